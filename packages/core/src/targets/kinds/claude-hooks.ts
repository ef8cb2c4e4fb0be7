// Claude Code's own `hooks.json`: as written where it is understood, through the launcher elsewhere.
import type { Data, DataPath } from '../../model/data.ts'
import type { Hook } from '../../model/extension.ts'
import { pathsBelow, PLUGIN_ROOT, PROJECT_DIR } from '../../model/plugin-paths.ts'
import { readRootFromEnvironment, translateHandler } from '../hooks/claude-handlers.ts'
import { addHook, GUESTS, hookFolder } from '../hooks/index.ts'
import {
  addAssets,
  addEntry,
  addFile,
  degrade,
  isMeantFor,
  report,
  take,
  type Job,
} from '../job.ts'
import type { Platform } from '../platform.ts'
import { fitsCommand } from '../unwritable.ts'

/** A hook on these can stop something. */
const GUARDS = ['PreToolUse', 'PermissionRequest', 'UserPromptSubmit', 'UserPromptExpansion']
const BUILT_FOLDER = /^(?:agents|commands|skills|rules)\//

interface Handler {
  id: string
  event: string
  group: Data
  handler: Data
  field: DataPath
}

function handlersOf(job: Job<Hook>): Handler[] {
  return Object.entries(take(job, 'claudeHooks') ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group, groupIndex) =>
      (group.hooks as Data[]).map((handler, index) => ({
        id: `${job.extension.id}.${groupIndex + 1}.${index + 1}`,
        event,
        group,
        handler: withShippedScripts(job, handler),
        field: ['claudeHooks', event, groupIndex, 'hooks', index],
      })),
    ),
  )
}

function mapTexts<T>(value: T, change: (text: string) => string): T {
  const revive = (_: string, item: unknown) => (typeof item === 'string' ? change(item) : item)
  return JSON.parse(JSON.stringify(value), revive) as T
}

/** A bundle is used in another project, which lacks the scripts of this one. */
function withShippedScripts({ prefix, extension }: Job<Hook>, handler: Data): Data {
  if (prefix === '') return handler
  const isShipped = (path: string) => extension.files?.some((file) => file.path === path)
  const reference = new RegExp(String.raw`\$\{?${PROJECT_DIR}\}?("?/[^\s"';&|]+)`, 'g')
  return mapTexts(handler, (text) =>
    text.replace(reference, (whole, rest: string) =>
      pathsBelow(PROJECT_DIR, whole).some(isShipped) ? `\${${PLUGIN_ROOT}}${rest}` : whole,
    ),
  )
}

function addToPlugin(job: Job<Hook>) {
  const path = 'hooks/hooks.json'
  const description = take(job, 'description')
  if (description) addEntry(job, path, { at: ['description'], value: description, mode: 'set' })
  for (const [event, groups] of Object.entries(take(job, 'claudeHooks') ?? {})) {
    for (const value of groups) addEntry(job, path, { at: ['hooks', event], value, mode: 'item' })
  }
  for (const file of take(job, 'files') ?? []) {
    if (!BUILT_FOLDER.test(file.path)) addFile(job, file.path, file.content, file.executable)
  }
}

/** Outside a plugin, nothing sets the plugin's folder. */
function addToSettings(job: Job<Hook>, { event, group, handler, field }: Handler, folder: string) {
  fitsCommand(job, field, [handler.command, handler.args])
  const root = `\${${PROJECT_DIR}}/${folder}`
  const { command } = handler
  const isInShell = typeof command === 'string' && !handler.args && handler.shell !== 'powershell'
  const moved = mapTexts(handler, (text) => text.replaceAll(`\${${PLUGIN_ROOT}}`, root))
  if (isInShell && command.includes(PLUGIN_ROOT)) {
    moved.command = `export ${PLUGIN_ROOT}="$${PROJECT_DIR}/${folder}"; ${readRootFromEnvironment(command)}`
  }
  const value = { ...group, hooks: [moved] }
  addEntry(job, '.claude/settings.json', { at: ['hooks', event], value, mode: 'item' })
}

function reportLost(job: Job<Hook>, { event, handler, field }: Handler) {
  const isGuard = GUARDS.includes(event)
  const what =
    handler.type === 'command'
      ? `this ${event} hook`
      : `a hook of the type "${String(handler.type)}"`
  report(job, {
    code: isGuard ? 'widened-access' : 'dropped-field',
    field,
    topic: isGuard ? 'hook not enforced' : 'hook omitted',
    message: `${job.platform.title} cannot run ${what}, so it is left out${isGuard ? ' and guards nothing there' : ''}.`,
  })
}

/** Whether anything was written. */
function addHandler(job: Job<Hook>, each: Handler, folder: string): boolean {
  const { id, event, field } = each
  const { platform, peers, extension } = job
  const { specs, ignored } = translateHandler(event, each.group, each.handler)
  const present = peers.filter((peer) => isMeantFor(extension, peer)).map((peer) => peer.id)
  const isGuest = (peer: Platform) => GUESTS.some((guest) => guest === peer.id)
  const isShared = present.includes('claude') && peers.some(isGuest)
  // Only the launcher can tell that a guest has the same hook. It knows no event for each prompt.
  const isExact = specs.length > 0 && ignored.length === 0 && event !== 'UserPromptSubmit'

  if (JSON.stringify(each.handler).includes('CLAUDE_PLUGIN_DATA')) {
    degrade(
      job,
      field,
      'plugin data folder missing',
      `Only a plugin has CLAUDE_PLUGIN_DATA, so it is not set in ${platform.title}.`,
    )
  }
  if (platform.id === 'claude' && !(isShared && isExact)) {
    addToSettings(job, each, folder)
    return true
  }
  if (isShared && isGuest(platform) && specs.length > 0 && !isExact) {
    degrade(
      job,
      field,
      "hook left to Claude Code's settings",
      `${platform.title} gets this hook only by reading Claude Code's settings, since a copy would fire twice.`,
    )
    return false
  }
  const added = specs.map((spec) => addHook(job, { ...spec, id, env: { [PLUGIN_ROOT]: folder } }))
  if (added.length === 0 || added.includes(false)) reportLost(job, each)
  if (!added.includes(true)) return false
  for (const key of ignored) {
    const at = key === 'matcher' ? [...field.slice(0, 3), key] : [...field, key]
    degrade(
      job,
      at,
      `hook's ${key} omitted`,
      `${platform.title} runs this hook without its "${key}".`,
    )
  }
  return true
}

export function adaptClaudeHooks(job: Job<Hook>): undefined {
  if (job.platform.id === 'claude-plugin') {
    addToPlugin(job)
    return
  }
  const folder = hookFolder(job.extension.id)
  const written = handlersOf(job).map((each) => addHandler(job, each, folder))
  if (written.includes(true)) addAssets(job, folder)
  else take(job, 'files')
}
