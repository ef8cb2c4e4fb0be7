// A source may name an MCP tool as a project does, `mcp__<server>__<tool>`, or as a plugin does,
// `mcp__plugin_<plugin>_<server>__<tool>`. A target gets it by what the server is called there.
import { DEFAULT_DIALECT } from '../../platforms/names.ts'
import type { BaseDefinition, Definition } from '../../types/definition.ts'
import type { Data, DataPath } from '../../types/document.ts'
import type { LauncherEvent } from '../../types/hooks.ts'
import type { Job, RenderContext, ShippedServer } from '../../types/job.ts'
import { filled, isData, mappingsIn, unique, valueBelow } from '../../utils/data.ts'
import { memoizedWeakly, once } from '../../utils/memo.ts'
import { toId, toKebabCase } from '../../utils/names.ts'
import { nameOf } from '../../utils/paths.ts'
import { parseToolName } from '../../utils/tools.ts'
import { degrade, isMeantFor, widen } from '../job.ts'
import { asInToolName, renameInMatcher, spellingsOf, type Renaming } from './matchers.ts'

const LISTS = ['tools', 'disallowedTools', 'allowedTools', 'usedTools']

const serversOf = ({ catalog }: RenderContext) => catalog?.servers?.() ?? []

const stemOf = ({ origin }: Definition) => nameOf(origin.path).replace(/\.\w+$/, '')

function namesIn(definition: Definition): [name: string, written: string][] {
  if (definition.kind === 'mcp-server' && !('servers' in definition)) {
    const { id, package: home, namespace } = definition
    const stem = toKebabCase(stemOf(definition))
    const prefixes = [[home], [namespace], [home, namespace]]
    return [[id, prefixes.some((each) => [...each, stem].join('-') === id) ? stem : id]]
  }
  const integrations = 'integrations' in definition ? (definition.integrations ?? []) : []
  return [
    ...Object.keys(('servers' in definition && definition.servers) || {}),
    ...integrations.filter(({ kind, endpoint }) => kind === 'mcp' && endpoint).map((it) => it.name),
  ].map((name) => [name, name])
}

/** `plugin` is the one that all of `definitions` are written into. */
export function shippedServers(
  contexts: RenderContext[],
  definitions: Definition[],
  plugin?: string,
): ShippedServer[] {
  const loose = toKebabCase(contexts[0]?.config.marketplace.name ?? 'agents')
  const packages = unique(definitions.flatMap((each) => each.package ?? []))
  return definitions.flatMap((definition) =>
    namesIn(definition).map(([name, written]) => {
      const { package: home, origin } = definition
      // Identical servers of several packages are built once.
      const sharing = packages.filter((id) => origin.copies?.some((at) => at.includes(`${id}/`)))
      const readers = contexts.filter(({ target }) => isMeantFor(definition, target))
      const knownAs = plugin ? [plugin] : [home ?? loose, ...sharing]
      const targets = readers.map(({ target }) => target.id)
      const stem = stemOf(definition)
      const isFileName = toKebabCase(stem) === written || toId(stem) === origin.writtenId
      const typed = !('servers' in definition) && isFileName ? stem : written
      return { name, written, typed, package: home, plugin, knownAs, targets }
    }),
  )
}

/** The names that help the launcher to read a client's name for a tool. */
export function serversForHook(job: Job, event: LauncherEvent): string[] | undefined {
  if (!event.endsWith('-tool') || job.target.hooks?.protocol.isScriptFormat) return undefined
  return filled(unique(serversOf(job).map(({ name }) => name)))
}

const nameInClient = ({ target }: RenderContext, name: string) =>
  target.mcp?.serverName?.(name) ?? asInToolName(name)

/** A plain name means the server of the definition's own package first, and then one of none. */
function renamingFor(
  definition: BaseDefinition,
  context: RenderContext,
  inClient = (name: string) => nameInClient(context, name),
): Renaming {
  const servers = serversOf(context).filter(({ targets }) => targets.includes(context.target.id))
  const qualified = context.target.plugin?.serverName
  const calledHere = ({ name, plugin }: ShippedServer) =>
    plugin && qualified ? asInToolName(qualified(plugin, name)) : inClient(name)
  const renaming: Renaming = { plain: new Map(), byPlugin: new Map() }
  const taken = new Set(servers.flatMap(({ name, written }) => [name, written].map(asInToolName)))
  const namesOf = ({ name, written, typed }: ShippedServer) =>
    unique([name, written, taken.has(asInToolName(typed)) ? name : asInToolName(typed)])
  const names = new Map(servers.map((server) => [server, namesOf(server)]))
  for (const [server, own] of names) {
    for (const name of own) {
      const all = servers.filter((other) => names.get(other)!.includes(name))
      const nearest = [definition.package, undefined]
        .map((home) => all.filter((other) => other.package === home))
        .find((matches) => matches.length > 0)
      renaming.plain.set(asInToolName(name), unique((nearest ?? all).map(calledHere)))
      for (const plugin of server.knownAs.map(asInToolName)) {
        const known = renaming.byPlugin.get(plugin) ?? new Map<string, string>()
        renaming.byPlugin.set(plugin, known.set(asInToolName(name), calledHere(server)))
      }
    }
  }
  return renaming
}

function renameEntry(entry: string, renaming: Renaming): string[] {
  if (!entry.startsWith('mcp__')) return [entry]
  const whole = `${asInToolName(entry)}__`
  const [name, called] =
    spellingsOf(renaming).find(([each]) => whole.startsWith(`mcp__${each}__`)) ?? []
  if (!name || !called || called.includes(name)) return [entry]
  return called.map((server) => `mcp__${server}${entry.slice(`mcp__${name}`.length)}`)
}

/** Gives the names by which the job's target knows a tool of the build's servers. */
export function toolRenamer(job: Job): (entry: string) => string[] {
  const renaming = once(() => renamingFor(job.definition, job))
  return (entry) => (entry.startsWith('mcp__') ? renameEntry(entry, renaming()) : [entry])
}

/** Claude Code's groups of handlers by event, or a behavior's actions by event. */
function renameInHooks(hooks: Data, renaming: Renaming): Data {
  const renameItem = (item: unknown): unknown => {
    if (!isData(item)) return item
    const copy = { ...item }
    if (typeof item.matcher === 'string') copy.matcher = renameInMatcher(item.matcher, renaming)
    for (const key of ['if', 'tool']) {
      const rule = item[key]
      if (typeof rule === 'string') copy[key] = renameEntry(rule, renaming)[0]
    }
    if (Array.isArray(item.hooks)) copy.hooks = item.hooks.map(renameItem)
    return copy
  }
  const renameAll = (items: unknown) => (Array.isArray(items) ? items.map(renameItem) : items)
  return Object.fromEntries(Object.entries(hooks).map(([event, all]) => [event, renameAll(all)]))
}

const namesServerTools = memoizedWeakly((definition: Definition) => {
  const named = [...LISTS, 'claudeHooks', 'hooks'].map((key) => valueBelow(definition, key))
  return JSON.stringify([named, definition.native?.hooks]).includes('mcp__')
})

/** The definition with each tool of the build's servers named as this target knows it. */
export function withServerNames<E extends Definition>(definition: E, context: RenderContext): E {
  const { mcp } = context.target
  if (!mcp || !namesServerTools(definition)) return definition

  const view = { ...definition } as Data
  const { claudeHooks, hooks } = view
  const { native } = definition
  const inClient = (name: string) => nameInClient(context, name)
  const inLists = renamingFor(definition, context)
  for (const key of LISTS) {
    const list = view[key] as string[] | undefined
    if (list) view[key] = unique(list.flatMap((entry) => renameEntry(entry, inLists)))
  }
  // The launcher undoes a change of punctuation, so that a script gets the name that it expects.
  const forHook = (name: string) =>
    asInToolName(toKebabCase(inClient(name)) === toKebabCase(name) ? name : inClient(name))
  const inHooks = renamingFor(definition, context, forHook)
  if (isData(claudeHooks)) view.claudeHooks = renameInHooks(claudeHooks, inHooks)
  if (isData(hooks)) view.hooks = renameInHooks(hooks, inHooks)
  if (isData(native?.hooks))
    view.native = { ...native, hooks: renameInHooks(native.hooks, inHooks) }
  return view as E
}

function reportForeignPlugin(job: Job, field: DataPath, text: string, what: string) {
  const name = /mcp__plugin_[\w-]*/.exec(text)?.[0]
  if (!name) return
  const message = `${name} is how Claude Code names a tool of a plugin that is not in this build. ${job.target.title} has no tool of that name, so ${what}. Add its plain name, mcp__<server>__<tool>.`
  widen(job, field, "another plugin's tool", message)
}

/** Reports the denials and guards in a job's view that will not find the tools that they mean. */
export function checkServerNames(job: Job<Definition>) {
  const { definition, target } = job
  if (!target.mcp || target.family === DEFAULT_DIALECT) return
  const isPlain = (text: string) => /mcp__(?!plugin_)/.test(text)
  if ('disallowedTools' in definition) {
    const { disallowedTools: denied = [] } = definition
    const allowed = definition.kind === 'agent' ? definition.tools : undefined
    const hasPlainTwin = (entry: string) =>
      denied.some((other) => isPlain(other) && entry.endsWith(`_${other.slice('mcp__'.length)}`))
    for (const [index, entry] of denied.entries()) {
      if (allowed?.some((tool) => parseToolName(tool).server) === false) break
      if (hasPlainTwin(entry)) continue
      reportForeignPlugin(job, ['disallowedTools', index], entry, 'this denies nothing')
    }
  }
  if (!('claudeHooks' in definition) || !target.hooks) return
  for (const [event, groups] of Object.entries(definition.claudeHooks)) {
    for (const [index, { matcher }] of mappingsIn(groups).entries()) {
      if (typeof matcher !== 'string') continue
      const field = ['claudeHooks', event, index, 'matcher']
      if (event === 'PreToolUse' && !isPlain(matcher)) {
        reportForeignPlugin(job, field, matcher, 'this guard never runs for it')
      }
      if (target.mcp.toolName?.separator === '' && /mcp__(?!plugin_)[\w(]/.test(matcher)) {
        const message = `${target.title} does not tell this hook a tool's server, so it also runs for the tools of other servers that fit the rest of the matcher.`
        degrade(job, field, 'hook runs for every server', message)
      }
    }
  }
}
