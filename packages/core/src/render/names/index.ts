// Resolves a name once, among the sources, and says what each target calls that definition.
import { track } from '../../fs/steps.ts'
import { currentSlice } from '../../fs/trace.ts'
import { commandName } from '../../kinds/command.ts'
import type { Cache } from '../../types/cache.ts'
import type { Definition, Project } from '../../types/definition.ts'
import type { RenderContext } from '../../types/job.ts'
import type { Mention, Mentioner, Spell } from '../../types/names.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { loosePluginId, sourcePaths, writtenAt } from '../../utils/definitions.ts'
import { memoized, memoizedWeakly, once } from '../../utils/memo.ts'
import { isKebabCase, toKebabCase } from '../../utils/names.ts'
import { childOf, nameOf, parentOf } from '../../utils/paths.ts'
import { catalogOf } from '../catalog.ts'
import { isMeantFor, startJob } from '../job.ts'
import { originalFor } from '../originals.ts'
import { commandWords, keptName, keptPath, separatorOf } from './kept.ts'

type Group = Project['packages'][number]

/** Something that has a name in the sources. */
export interface Named extends Mentioner {
  kind: string
  /** What it is called there, without its package. */
  names: string[]
  /** Its id in ASCII, which names it where nothing else has that name. */
  asciiId?: string
  /** Absent for what no target gets. */
  member?: Definition
  group?: Group
}

export type NameIndex = ReturnType<typeof indexNames>

const KINDS = ['skill', 'command', 'task', 'agent']
/** Claude Code calls a plugin's workflow `plugin:name` too. It is a file of the package to us. */
const WORKFLOWS = 'workflows'

/** Claude Code 2.1.358 puts the folders of a plugin's agent into its name. */
function withFolders({ kind, origin }: Definition, name: string): string {
  const folders = kind === 'agent' && /^agents\/(.+)\//.exec(origin.inPlugin?.path ?? '')?.[1]
  return folders ? `${folders.replaceAll('/', ':')}:${name}` : name
}

export function indexNames(project: Project, contexts: RenderContext[], cache?: Cache) {
  const contextOf = new Map(contexts.map((context) => [context.target.id, context]))

  function namesOf(definition: Definition): string[] {
    const { kind, id, title, origin } = definition
    if (kind === 'command')
      return [commandWords(definition).join(separatorOf(definition, contexts[0]!.registry)), id]
    const path = writtenAt(origin)
    const folder = kind === 'skill' && /\/skill\.md$/i.test(path) ? [nameOf(parentOf(path))] : []
    return [id, withFolders(definition, id), ...folder, ...(title ? [title] : [])]
  }

  function named(definition: Definition, group?: Group): Named[] {
    const { kind, origin, package: home } = definition
    if (!KINDS.includes(kind)) return []
    const member = group && definition
    const id = origin.writtenId ?? definition.id
    const names = unique(
      [...namesOf({ ...definition, id }), definition.id].map((it) => it.normalize()),
    )
    const asciiId = isKebabCase(id) ? undefined : toKebabCase(id)
    return [{ kind, path: origin.path, package: home, names, asciiId, member, group }]
  }

  function workflowsOf(group: Group): Named[] {
    if (!group.manifest || group.folder === undefined) return []
    const folder = childOf(group.folder, WORKFLOWS)
    return (contexts[0]?.disk?.list(folder) ?? []).flatMap(({ name }) => {
      const names = /^(.+)\.[cm]?js$/.exec(name)?.slice(1)
      const path = childOf(folder, name)
      return names ? { kind: 'workflow', path, package: group.manifest!.id, names, group } : []
    })
  }

  const all = once(() =>
    [
      ...project.packages.flatMap((group) => group.members.flatMap((it) => named(it, group))),
      ...(project.leftOut ?? []).flatMap((definition) => named(definition)),
    ]
      .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
      .concat(project.packages.flatMap(workflowsOf)),
  )
  cache?.trace.names.push(all)
  const slice = currentSlice()
  const tableOf = (keysOf: (each: Named) => string[]) =>
    once(() => {
      const pairs = all().flatMap((each) => keysOf(each).map((key) => ({ key, each })))
      return groupBy(pairs, ({ key }) => key)
    })
  const byName = tableOf(({ names }) => names)
  const byQualified = tableOf(({ names, package: home }) =>
    home ? names.map((name) => `${home}:${name}`) : [],
  )
  const byAsciiId = tableOf(({ asciiId, package: home }) =>
    asciiId ? [asciiId, ...(home ? [`${home}:${asciiId}`] : [])] : [],
  )
  const byPath = once(() => new Map(all().map((each) => [each.path, each])))
  const built = once(
    () => new Map(project.definitions.flatMap((it) => sourcePaths(it).map((path) => [path, it]))),
  )
  const catalogFor = memoizedWeakly(catalogOf)

  /** Most words name nothing. */
  const isName = memoized((word: string) =>
    [byName, byQualified, byAsciiId].some((table) => table().has(word.normalize())),
  )
  const meanings = new Map<string, Named | undefined>()

  function resolve(mention: Mention, from: Mentioner): Named | undefined {
    slice?.ask(mention.name, from.path)
    if (!isName(mention.name)) return undefined
    const key = `${mention.form} ${mention.wants} ${from.package ?? ''} ${mention.name}`
    if (!meanings.has(key)) meanings.set(key, lookUp(mention, from.package))
    return meanings.get(key)
  }

  /** A name without its package means the one in the source's own package, and then one in none. */
  function lookUp({ name, form, wants }: Mention, home?: string): Named | undefined {
    const fitting = (table: typeof byName) =>
      (table().get(name.normalize()) ?? [])
        .map(({ each }) => each)
        .filter(({ kind }) => !wants || (kind === 'agent') === (wants === 'agent'))
    const [qualified] = fitting(byQualified)
    // In a text, `api` may be the start of `api設計`.
    const [inAscii, ...others] = fitting(byAsciiId).filter(
      ({ asciiId, names }) => form === 'value' || !names.some((it) => it.startsWith(asciiId!)),
    )
    const fallback = others.length === 0 ? inAscii : undefined
    if (qualified ?? form === 'qualified') return qualified ?? fallback
    // The client's own, beside which a plugin's is `/plugin:help`.
    if (form === 'slash' && name === 'help' && home) return undefined
    const matches = fitting(byName).filter(({ kind }) => kind !== 'workflow')
    if (matches.length === 0) return fallback
    // A word may be another package's name by chance.
    const isSurelyName = form === 'value' || (form === 'slash' && /[:_-]/.test(name))
    return (
      matches.find((each) => each.package === home) ??
      matches.find((each) => each.package === undefined) ??
      (isSurelyName && matches.length === 1 ? matches[0] : undefined)
    )
  }

  /** What a client calls it, apart from a plugin's name, and as what it has it. */
  function nameIn({ path, member, group }: Named, context: RenderContext) {
    const { target } = context
    const definition = target.plugin ? member : built().get(path)
    if (!member || !definition) return undefined
    const original = originalFor(context, definition)
    const meant = target.plugin && group!.manifest ? [member, group!.manifest] : [member]
    if (!original && !meant.every((each) => isMeantFor(each, target))) return undefined
    const isAgent = definition.kind === 'agent' && target.agents !== undefined
    const kept = keptName(definition, target)
    if (kept) return { name: withFolders(definition, kept), isAgent }
    const { writtenId } = definition.origin
    if (original && writtenId && definition.kind !== 'command') return { name: writtenId, isAgent }
    if (isAgent) return { name: definition.id, isAgent }
    if (original && definition.kind === 'command') {
      const separator = target.commands?.names?.separator
      const words = commandWords(definition)
      return { name: separator ? words.join(separator) : words.at(-1)!, isAgent }
    }
    const name = catalogFor(target.plugin ? group!.members : project.definitions).nameOf(definition)
    const isCommand = definition.kind === 'command' || definition.kind === 'task'
    return { name: isCommand ? commandName(startJob(context, definition), name) : name, isAgent }
  }
  const calledIn = memoizedWeakly((each: Named) =>
    memoized((target: string) => nameIn(each, contextOf.get(target)!)),
  )

  function pluginOf({ package: home }: Named, { config }: RenderContext): string {
    return home ?? loosePluginId(project, config)
  }

  /** Whether its package is written as the plugin that it was. */
  function isAtHome({ member, group }: Named, { target }: RenderContext): boolean {
    if (member) return keptPath(member, target) !== undefined
    return target.plugin !== undefined && group?.manifest?.dialect === target.family
  }

  function spellOne(meant: Named, mention: Mention, from: Mentioner, context: RenderContext) {
    const { target } = context
    const called = calledIn(meant)(target.id)
    const isQualified = ![...meant.names, meant.asciiId].includes(mention.name.normalize())
    if (isAtHome(meant, context) && (called ?? !meant.member)) {
      const source = byPath().get(from.path)
      if (isQualified || !source || isAtHome(source, context)) return mention.name
    }
    if (!called) return undefined
    const { name, isAgent } = called
    // A client that keeps a display name is called by it.
    const isTitle = mention.name === meant.member!.title && meant.member!.dialect === target.family
    if (isTitle && isAgent && mention.name.includes(' ')) return mention.name
    const kind = isAgent ? 'agent' : meant.kind === 'command' ? 'command' : 'skill'
    // Claude Code 2.1.358 finds a plugin's skill by its bare name, but no agent or nested command.
    const needsPlugin = isQualified || name.includes(':') || (isAgent && mention.form !== 'prose')
    const hasPlugin = needsPlugin && target.plugin?.qualifies?.includes(kind)
    return hasPlugin ? `${pluginOf(meant, context)}:${name}` : name
  }

  /** For a matcher that covers a whole plugin, such as `plugin:.*`. */
  function spellAll(mention: Mention, from: Mentioner, target: string): string | undefined {
    slice?.ask(mention.name, from.path)
    const home = mention.name.slice(0, -':*'.length)
    const names = all()
      .filter((each) => each.package === home)
      .flatMap((it) => spell({ ...mention, name: `${home}:${it.names[0]}` }, from, target) ?? [])
    const isRight = names.every((name) => name.startsWith(`${home}:`))
    return isRight ? undefined : `(?:${unique(names).join('|')})`
  }

  const spell: Spell = (mention, from, target) => {
    const context = contextOf.get(target)
    if (!context || context.target.cloud) return undefined
    if (mention.name.endsWith(':*')) return spellAll(mention, from, target)
    const meant = resolve(mention, from)
    return meant && spellOne(meant, mention, from, context)
  }

  /** By target. Its arguments are texts, so that all steps that ask about a name share one call. */
  function spellings(
    name: string,
    form: Mention['form'],
    wants: Mention['wants'],
    path: string,
    home?: string,
  ) {
    const [mention, from] = [
      { name, form, wants },
      { path, package: home },
    ]
    if (name.endsWith(':*')) return contexts.map(({ target }) => spell(mention, from, target.id))
    const meant = resolve(mention, from)
    return (
      meant &&
      contexts.map((it) => (it.target.cloud ? undefined : spellOne(meant, mention, from, it)))
    )
  }
  const tracked = track(cache, `names:${contexts[0]?.target.id}`, { spellings })()
  const indexOf = new Map(contexts.map(({ target }, index) => [target.id, index]))
  const spellInStep: Spell = ({ name, form, wants }, from, target) =>
    tracked.spellings(name, form, wants, from.path, from.package)?.[indexOf.get(target) ?? -1]

  return {
    resolve,
    spell,
    spellInStep: cache && !cache.isSingle ? spellInStep : spell,
    builtFrom: (path: string) => built().get(path),
  }
}
