// Renders Claude Code's `hooks.json`: as written for Claude Code, through the launcher elsewhere.
import type { ClaudeHooks } from '../../kinds/hook.ts'
import { PLUGIN_ROOT_VARIABLE, PROJECT_DIR_VARIABLE } from '../../read/script-imports.ts'
import { addAsTyped } from '../../render/hooks/as-typed.ts'
import { guestsOf } from '../../render/hooks/clients.ts'
import { addHook, addHookFiles, filesFolder } from '../../render/hooks/index.ts'
import { movePaths } from '../../render/hooks/launcher.ts'
import {
  forOwnScript,
  handlerKey,
  OWN_KEY,
  reportGuestGaps,
} from '../../render/hooks/own-script.ts'
import { scriptChecks, toShippedScripts } from '../../render/hooks/scripts.ts'
import {
  addEntry,
  degrade,
  drop,
  fitsCommand,
  isMeantFor,
  isOwnDialect,
  markCarried,
  take,
  widen,
} from '../../render/job.ts'
import { addScriptsToPlugin } from '../../render/plugins/files.ts'
import { keepersOf, unlessKept } from '../../render/settings.ts'
import type { Data } from '../../types/document.ts'
import type { LauncherEvent } from '../../types/hooks.ts'
import type { Job } from '../../types/job.ts'
import { GUARDS } from '../../utils/claude-events.ts'
import { mappingsIn, mapTexts, textOf, valueBelow } from '../../utils/data.ts'
import { escapeInQuotes, expansionIn, mapByQuoting } from '../../utils/shell.ts'
import { DEFAULT_DIALECT } from '../names.ts'
import { readRootFromEnvironment, translateHandler, type Handler } from './translate-handler.ts'

/** Claude Code keeps what the launcher would change, such as a PermissionRequest hook's "allow". */
const RUN_DIRECTLY: LauncherEvent[] = [
  'pre-permission',
  'on-compact',
  'post-compact',
  'on-notification',
]

/** The plugin's data folder, and what its user answered when asked for `userConfig`. */
const OF_PLUGINS = /CLAUDE_PLUGIN_(?:DATA|OPTION_\w+)|user_config\.\w+/

function handlersOf(job: Job<ClaudeHooks>): Handler[] {
  return Object.entries(take(job, 'claudeHooks')).flatMap(([event, groups]) =>
    groups.flatMap((group, groupIndex) =>
      mappingsIn(group.hooks).map((handler, index) => ({
        id: `${job.definition.id}.${groupIndex + 1}.${index + 1}`,
        key: handlerKey(event, groupIndex),
        event,
        group,
        handler: withShippedScripts(job, handler),
        field: ['claudeHooks', event, groupIndex, 'hooks', index],
      })),
    ),
  )
}

/** A bundle is used in another project, which lacks the scripts of this one. */
function withShippedScripts({ destination, definition }: Job<ClaudeHooks>, handler: Data): Data {
  const shipped = destination.selfContained ? (definition.files ?? []) : []
  const moved = mapTexts(handler, (text) => toShippedScripts(text, shipped))
  if (!definition.origin.inPlace || typeof moved.command !== 'string') return moved
  // A project's own hook may also name a script by its path from the root.
  const paths = shipped.map(({ path }) => path)
  const command = mapByQuoting(moved.command, (part, quote) =>
    movePaths(part, paths, expansionIn(quote, `\${${PLUGIN_ROOT_VARIABLE}}`)),
  )
  return { ...moved, command }
}

function addToPlugin(job: Job<ClaudeHooks>) {
  const path = 'hooks/hooks.json'
  const description = take(job, 'description')
  if (description) addEntry(job, path, { at: ['description'], value: description, mode: 'set' })
  for (const [event, groups] of Object.entries(take(job, 'claudeHooks'))) {
    for (const group of groups) {
      addEntry(job, path, {
        at: ['hooks', event],
        value: withShippedScripts(job, group),
        mode: 'item',
      })
    }
  }
  addScriptsToPlugin(job)
}

/** Outside a plugin, nothing sets the plugin's folder. */
function addToSettings(job: Job, { event, group, handler, field }: Handler, folder: string) {
  fitsCommand(job, field, [handler.command, handler.args])
  const store = job.config.home?.store
  const root = `${store ?? `\${${PROJECT_DIR_VARIABLE}}`}/${folder}`
  const { command } = handler
  const isInShell = typeof command === 'string' && !handler.args && handler.shell !== 'powershell'
  const moved = mapTexts(handler, (text) =>
    text.replaceAll(`\${${PLUGIN_ROOT_VARIABLE}}`, () => root),
  )
  if (isInShell && command.includes(PLUGIN_ROOT_VARIABLE)) {
    // A PermissionRequest hook that does not run leaves the question to the user.
    const blocks = GUARDS.includes(event) && event !== 'PermissionRequest' && handler.async !== true
    const checks = blocks ? scriptChecks(command, job.definition.files ?? [], folder, store) : ''
    const base = store ? escapeInQuotes(store) : `$${PROJECT_DIR_VARIABLE}`
    moved.command = `${checks}export ${PLUGIN_ROOT_VARIABLE}="${base}/${folder}"; ${readRootFromEnvironment(command)}`
  }
  const value = { ...group, hooks: [moved] }
  addEntry(job, job.target.hooks!.path, { at: ['hooks', event], value, mode: 'item' })
}

function reportLost(job: Job<ClaudeHooks>, { event, handler, field }: Handler) {
  const type = String(handler.type)
  const name = textOf(valueBelow(handler, OWN_KEY, 'event')) ?? event
  const what = type === 'command' ? `this ${name} hook` : `a hook of the type "${type}"`
  const message = `agentmill cannot run ${what} in ${job.target.title}, so it is left out`
  // An event that Claude Code lacks keeps its own client's name.
  if (GUARDS.includes(event) || /^(?:[Bb]efore|pre)/.test(event))
    widen(job, field, 'hook not enforced', `${message} and is not enforced.`)
  else {
    // It goes on running where it was written, and no edit gives another client its event.
    const isSettled = type === 'command' && runsInPlace(job)
    drop(job, field, 'hook omitted', `${message}.`, isSettled ? 'info' : 'warning')
  }
}

/** The project's scripts run where they lie, so none is copied. */
function runsInPlace({ definition, destination }: Job): boolean {
  return definition.origin.inPlace !== undefined && !destination.selfContained
}

/** Message texts for `asyncRewake`, whose own loss gets the warning. */
const WORDING_KEYS = ['rewakeMessage', 'rewakeSummary']

/** Whether anything was written. */
function addHandler(job: Job<ClaudeHooks>, each: Handler, folder: string): boolean {
  const { id, field } = each
  const { target, destination, definition } = job
  const { specs, ignored } = translateHandler(each)
  const host = destination.targets.find(({ id }) => id === 'claude')
  const isOwn = definition.dialect === DEFAULT_DIALECT
  const guests =
    host && isOwn && isMeantFor(definition, host) ? guestsOf(host, destination.targets) : []
  const isShared = guests.length > 0
  // Only the launcher can keep a hook from firing twice in a client that also reads these settings.
  const isExact =
    specs.length > 0 &&
    ignored.length === 0 &&
    specs.every((spec) => host?.hooks?.events[spec.event] && !RUN_DIRECTLY.includes(spec.event))

  const isTranslatable = specs.length > 0 && ignored.length === 0
  if (addAsTyped(job, each.handler, folder, isTranslatable)) return !target.plugin
  const unset = OF_PLUGINS.exec(JSON.stringify(each.handler))?.[0]
  if (unset && !(unset.includes('DATA') && target.plugin?.hasDataFolder)) {
    const message = `Only a plugin in its own client has ${unset}, so it is not set in ${target.title}.`
    degrade(
      job,
      field,
      unset.includes('DATA') ? 'plugin data folder missing' : 'plugin option missing',
      message,
    )
  }
  if (target.id === 'claude' && isOwn && !(isShared && isExact)) {
    addToSettings(job, each, folder)
    return true
  }
  if (guests.includes(target) && !isExact && specs.some((it) => target.hooks?.events[it.event])) {
    const message = `${target.title} reads Claude Code's settings, so a copy of this hook could fire twice. There it runs untranslated, and ${target.title} may ignore its answer.`
    degrade(job, field, "hook left to Claude Code's settings", message)
    return false
  }
  const env = runsInPlace(job) ? undefined : { [PLUGIN_ROOT_VARIABLE]: folder }
  const notIn = keepersOf(job, each.key)
  const added = specs.map((spec) =>
    addHook(job, forOwnScript(job, each.handler, { ...spec, id, env, notIn })),
  )
  if (added.length === 0 || added.includes(false)) reportLost(job, each)
  if (!added.includes(true)) return false
  for (const key of ignored) {
    const at = key === 'matcher' ? [...field.slice(0, 3), key] : [...field, key]
    const message = `${target.title} runs this hook without its "${key}".`
    degrade(
      job,
      at,
      `hook's ${key} omitted`,
      message,
      WORDING_KEYS.includes(key) ? 'info' : 'warning',
    )
  }
  return true
}

export function renderClaudeHooks(job: Job<ClaudeHooks>) {
  if (job.target.id === 'claude-plugin' && isOwnDialect(job)) {
    addToPlugin(job)
    return
  }
  const folder = filesFolder(job)
  const written: boolean[] = []
  for (const each of handlersOf(job)) {
    if (keepersOf(job, each.key).includes(job.target.id))
      reportGuestGaps(job, each.event, each.handler, each.field)
    unlessKept(job, each.key, (own) => written.push(addHandler(own, each, folder)))
  }
  if (written.includes(true) && !runsInPlace(job)) addHookFiles(job, folder)
  else markCarried(job, 'files')
}
