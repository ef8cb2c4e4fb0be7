// Adds a hook for one target: its file, the launcher, and the client's registration. See docs/reference/hooks.md.
import { PLUGIN_ROOT } from '../../kinds/mcp-server/connection.ts'
import { PLUGIN_ROOT_VARIABLE } from '../../read/script-imports.ts'
import type { HookSpec, LauncherEvent, NativeEvent } from '../../types/hooks.ts'
import type { Job } from '../../types/job.ts'
import type { HookFile, IndexEntry } from '../../types/launcher.ts'
import { filled } from '../../utils/data.ts'
import { nativeEvent } from '../../utils/hook-events.ts'
import { childOf } from '../../utils/paths.ts'
import { jsonFile } from '../../utils/text.ts'
import {
  addAssets,
  addEntry,
  addFile,
  degrade,
  fitsCommand,
  isMeantFor,
  markCarried,
  widen,
} from '../job.ts'
import { serversForHook } from '../mcp/tool-names.ts'
import { addScriptsToPlugin } from '../plugins/files.ts'
import { packageRoot } from '../references/package-root.ts'
import { resolveAbilities } from './abilities.ts'
import { guestsOf } from './clients.ts'
import { FILES, fromAnyProject, HOOKS, LAUNCHER, launcherText } from './launcher.ts'
import { requiredFiles } from './scripts.ts'

const DEFAULT_PRIORITY = 100
/** Seconds for all hooks of an event. The launcher applies each hook's own, shorter timeout. */
const EVENT_LIMIT = 3600

const TOOLS_BY_EVENT: Record<string, string> = {
  'pre-bash': '^Bash$',
  'post-bash': '^Bash$',
  'pre-write': '^(Write|Edit|NotebookEdit)$',
  'post-write': '^(Write|Edit|NotebookEdit)$',
  'pre-agent': '^Agent$',
}

const APPROXIMATIONS: Partial<Record<LauncherEvent, string>> = {
  'pre-command': 'before every prompt',
  'post-command': 'after every turn',
  'post-session': 'only when a session is deleted',
  'post-tool': 'only after MCP tools',
}

/** Where a hook's own files go, relative to the destination. It is the same for every platform. */
export function hookFolder(id: string): string {
  return `${FILES}/${toFileName(id)}`
}

/** Where a job's hook finds its files: in its package, if it runs one's, or else in a folder of its own. */
export function filesFolder(job: Job): string {
  const { definition, target } = job
  const isAtRoot = 'claudeHooks' in definition || definition.origin.packageFolder !== undefined
  if (target.plugin && isAtRoot) return PLUGIN_ROOT
  return packageRoot(job) ?? hookFolder(job.definition.id)
}

/** An installed package runs where it lies, so nothing is copied there. */
export function addHookFiles(job: Job, folder: string) {
  if (folder === PLUGIN_ROOT) addScriptsToPlugin(job)
  else if (folder === (job.definition.origin.packageFolder || '.')) markCarried(job, 'files')
  else addAssets(job, folder)
}

function toFileName(id: string): string {
  return id.replace(/[^\w.-]/g, '-')
}

function reportApproximation(job: Job, { event, payload }: HookSpec, native: NativeEvent) {
  // Claude Code's own hooks ask for every prompt and turn in the first place.
  if (!native.isApproximate || (payload && event.endsWith('-command'))) return
  const when = [native.name, APPROXIMATIONS[event]].filter(Boolean).join(', ')
  const message = `${job.target.title} has no ${event} event, so the hook runs on ${when}.`
  degrade(
    job,
    ['event'],
    'hook event approximated',
    message,
    APPROXIMATIONS[event] ? 'warning' : 'info',
  )
}

function reportOtherClients(job: Job, clients: string[], isGuard: boolean) {
  const titles = job.registry.filter(({ id }) => clients.includes(id)).map(({ title }) => title)
  const message = `${job.target.title} has hooks only for ${titles.join(' and ')}, so this one is not ${isGuard ? 'enforced' : 'run'} in other clients.`
  if (job.diagnostics.some((each) => each.message === message)) return
  if (isGuard) widen(job, [], 'hook for some clients only', message)
  else degrade(job, [], 'hook for some clients only', message, 'info')
}

/** Adds the launcher and says how to turn it on, once for all hooks of a definition. */
function addLauncher(job: Job, approval: string | undefined) {
  const path = childOf(job.destination.dir, LAUNCHER)
  if (job.parts.some((part) => part.path === path)) return
  addFile(job, LAUNCHER, launcherText(job))
  if (!approval) return
  const message = `${job.target.title} skips hooks until you ${approval}.`
  degrade(job, [], 'hooks off until approved', message, 'info')
}

/** The guests that would run this hook although it is not for them. */
function unwantedGuests({ target, definition, registry }: Job, { notIn }: HookSpec) {
  if (target.hooks?.clients) return undefined
  const guests = guestsOf(target, registry).filter(
    (guest) => !isMeantFor(definition, guest) || notIn?.includes(guest.id),
  )
  return filled(guests.map(({ id }) => id))
}

/** False where the platform has no such event, which is for the caller to report. */
export function addHook(job: Job, spec: HookSpec): boolean {
  const { id, event, command } = spec
  const format = job.target.hooks
  const native = nativeEvent(format?.events[event])
  if (!format || !native.name) return false
  fitsCommand(job, ['command'], [command, spec.env])

  const seconds = format.limits?.[event] ?? EVENT_LIMIT
  // The launcher needs a moment to answer before the client gives up.
  const eventTimeout = seconds - Math.ceil(seconds / 10)
  const folder = spec.env?.[PLUGIN_ROOT_VARIABLE] ?? filesFolder(job)
  const hook: HookFile = {
    id,
    description: spec.description,
    command: fromAnyProject(job, command),
    priority: spec.priority ?? DEFAULT_PRIORITY,
    tool: spec.tool ?? TOOLS_BY_EVENT[event],
    ...resolveAbilities(job, format, spec, eventTimeout),
    eventTimeout,
    payload: spec.payload,
    script: spec.script,
    env: spec.env,
    addsContext: spec.addsContext,
    behavior: spec.behavior,
    limits: spec.limits,
    policy: spec.policy,
    subject: spec.subject,
    servers: serversForHook(job, event),
    notIn: unwantedGuests(job, spec),
    needs: filled(requiredFiles(command, job.definition.files ?? [], folder)),
  }
  const entry: IndexEntry = { file: `${toFileName(id)}.json`, canBlock: hook.canBlock }
  addFile(job, `${HOOKS}/${job.target.id}/${event}/${entry.file}`, jsonFile(hook))
  addEntry(job, `${HOOKS}/index.json`, { at: [job.target.id, event], value: entry, mode: 'item' })
  format.register(job, { ...native, event, seconds })
  reportApproximation(job, spec, native)
  if (format.clients) reportOtherClients(job, format.clients, hook.canBlock)
  addLauncher(job, format.approval)
  return true
}
