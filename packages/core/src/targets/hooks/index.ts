// Registers a command with a client through the launcher. See docs/hooks.md.
import { filled } from '../../model/data.ts'
import { jsonFile } from '../../model/literals.ts'
import { PLATFORMS } from '../platforms/index.ts'
import { addFile, isMeantFor, type Job } from '../job.ts'
import { fitsCommand } from '../unwritable.ts'
import { reportApproval, reportApproximation, settleAbilities } from './abilities.ts'
import { HOOK_CLIENTS } from './clients.ts'
import { nativeEvent } from './events.ts'
import { HOOKS } from './launcher.ts'
import { FILES, fromPluginRoot } from './paths.ts'
import type { HookSpec } from './spec.ts'

export type { HookSpec }

const DEFAULT_PRIORITY = 100
/** Seconds for all hooks of an event. The launcher applies each hook's own, shorter timeout. */
const EVENT_LIMIT = 3600

/** They run the hooks in Claude Code's settings besides their own. */
export const GUESTS: (keyof typeof PLATFORMS)[] = ['copilot', 'cursor']
const TOOLS_BY_EVENT: Record<string, string> = {
  'pre-bash': '^Bash$',
  'post-bash': '^Bash$',
  'pre-write': '^(Write|Edit|NotebookEdit)$',
  'post-write': '^(Write|Edit|NotebookEdit)$',
  'pre-agent': '^Agent$',
}

/** Where a hook's own files go, relative to the tree. It is the same for every platform. */
export function hookFolder(id: string): string {
  return `${FILES}/${toFileName(id)}`
}

function toFileName(id: string): string {
  return id.replace(/[^\w.-]/g, '-')
}

/** The clients that would run this from Claude Code's settings although it is not for them. */
function unwantedGuests({ platform, extension }: Job): string[] | undefined {
  if (platform.id !== 'claude') return undefined
  const guests = GUESTS.filter((id) => !isMeantFor(extension, PLATFORMS[id]))
  return filled(guests)
}

/** False where the platform has no such event, which is for the caller to report. */
export function addHook(job: Job, spec: HookSpec): boolean {
  const { id, event, command } = spec
  const client = HOOK_CLIENTS[job.platform.id]
  const native = client && nativeEvent(client.events, event)
  if (!native) return false
  fitsCommand(job, ['command'], [command, spec.env])

  const seconds = client.limits?.[event] ?? EVENT_LIMIT
  // The launcher needs a moment to answer before the client gives up.
  const eventTimeout = seconds - Math.ceil(seconds / 10)
  const hook = {
    id,
    description: spec.description,
    command: job.platform.id === 'claude-plugin' ? fromPluginRoot(command) : command,
    priority: spec.priority ?? DEFAULT_PRIORITY,
    tool: spec.tool ?? TOOLS_BY_EVENT[event],
    ...settleAbilities(job, client, spec, eventTimeout),
    eventTimeout,
    payload: spec.payload,
    env: spec.env,
    addsContext: spec.addsContext,
    notIn: unwantedGuests(job),
  }
  const path = `${HOOKS}/${job.platform.id}/${event}/${toFileName(id)}.json`
  addFile(job, path, jsonFile(hook))
  client.register(job, { ...native, event, seconds })
  reportApproximation(job, spec, native)
  reportApproval(job, client)
  return true
}
