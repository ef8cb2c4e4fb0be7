// What a definition may do, and what is reported where that cannot be enforced.
import type { Agent } from '../kinds/agent.ts'
import type { BaseDefinition } from '../types/definition.ts'
import type { Job } from '../types/job.ts'
import { unique } from '../utils/data.ts'
import {
  covers,
  FILE_WRITERS,
  namesTool,
  parseToolName,
  SHELL_TOOLS,
  WRITING_TOOLS,
} from '../utils/tools.ts'
import { degrade, drop, markCarried, take, widen } from './job.ts'
import { codeList } from './markdown.ts'

export type Restricted = BaseDefinition &
  Pick<Agent, 'tools' | 'disallowedTools' | 'readOnly' | 'canDelegate' | 'permissionMode'>

export interface Access {
  /** Absent: every tool that is not denied. */
  allowed?: string[]
  denied: string[]
  /** The field to point at in a report. */
  field: string
}

const RESTRICTING = [
  'tools',
  'disallowedTools',
  'readOnly',
  'canDelegate',
  'permissionMode',
] as const

/** `undefined` when nothing is restricted. */
export function accessOf(job: Job<Restricted>): Access | undefined {
  const tools = take(job, 'tools')
  const plansOnly = job.definition.permissionMode === 'plan' && !job.carried.has('permissionMode')
  if (plansOnly) markCarried(job, 'permissionMode')
  const denied = unique([
    ...(take(job, 'disallowedTools') ?? []),
    ...(take(job, 'readOnly') || plansOnly ? WRITING_TOOLS : []),
    ...(take(job, 'canDelegate') === false ? ['Agent'] : []),
  ])
  if (!tools && denied.length === 0) return undefined
  const allowed = tools?.filter((tool) => !covers(denied, tool))
  const field = RESTRICTING.find((name) => job.definition[name] !== undefined) ?? 'tools'
  return { allowed, denied, field }
}

/** Whether any use of the tool is permitted. */
export function mayUse({ allowed, denied }: Access, name: string): boolean {
  if (covers(denied, name)) return false
  return !allowed || namesTool(allowed, name)
}

/** The tools that a denial binds. One of paths also binds the other ways to those files. */
export function toolsUnder(denial: string): string[] {
  const { name, pattern } = parseToolName(denial)
  if (pattern === undefined) return [name]
  if (name === 'Read') return ['Read', 'Grep', 'Glob', ...WRITING_TOOLS]
  if (name === 'Bash') return SHELL_TOOLS
  return FILE_WRITERS.includes(name) ? WRITING_TOOLS : [name]
}

/** Without the denials of tools that are not allowed in the first place. */
export function deniedInEffect(access: Access): string[] {
  const mayUseAtAll = (name: string) => mayUse({ ...access, denied: [] }, name)
  return access.denied.filter((rule) => toolsUnder(rule).some(mayUseAtAll))
}

export function isReadOnly(access: Access): boolean {
  const canChange = (name: string) => mayUse(access, name)
  // A hand-written deny list usually names only these three.
  return !(access.allowed ? WRITING_TOOLS : ['Write', 'Edit', 'Bash']).some(canChange)
}

function inWords(access: Access): string {
  const { allowed } = access
  if (allowed?.length === 0) return 'Do not use any tool.'
  const stillDenied = deniedInEffect(access)
  return [
    allowed && `Use only these tools, or their equivalents here: ${codeList(allowed)}.`,
    stillDenied.length > 0 &&
      `Never use these tools, or their equivalents here: ${codeList(stillDenied)}.`,
    isReadOnly(access) && 'Do not create, change or delete any file.',
  ]
    .filter(Boolean)
    .join(' ')
}

export function stateInPrompt(job: Job, access: Access) {
  const note = inWords(access)
  if (!job.notes.includes(note)) job.notes.push(note)
}

/** States the restriction in the prompt and reports it. `gap` completes "<Platform> …". */
export function reportUnenforced(job: Job, access: Access, gap: string) {
  stateInPrompt(job, access)
  const message = `${job.target.title} ${gap}. The prompt states the limit, but the model could go past it.`
  widen(job, [access.field], 'tool limits not fully enforced', message)
}

/** For a format with no way to restrict anything. */
export function stateAccess(job: Job<Restricted>, form: string) {
  const access = accessOf(job)
  if (access) reportUnenforced(job, access, `cannot limit the tools of a ${form}`)
}

const BASIC_TOOLS = ['Read', 'Grep', 'Glob', 'Write', 'Edit', 'Bash', 'WebFetch', 'WebSearch']

export function reportMissingTools(job: Job, access: Access, tools: string[]) {
  if (tools.length === 0) return
  const message = `${job.target.title} has no equivalent of ${tools.join(', ')}, so the ${job.definition.kind} goes without.`
  // One client's own tools, such as its task list, are no loss in a client that works without them.
  const isLoss = tools.some(
    (tool) => tool.startsWith('mcp') || BASIC_TOOLS.includes(parseToolName(tool).name),
  )
  const remedy = ` If it needs them, leave ${job.target.id} out under "platforms".`
  drop(
    job,
    [access.field],
    'tools with no equivalent omitted',
    message + (isLoss ? remedy : ''),
    isLoss ? 'warning' : 'info',
  )
}

/** The modes that only ever hold an agent back. Losing the others makes it ask more often. */
export function reportPermissionMode(job: Job<Restricted>) {
  const { permissionMode } = job.definition
  if (job.carried.has('permissionMode')) return
  if (permissionMode !== 'default' && permissionMode !== 'dontAsk') return
  markCarried(job, 'permissionMode')
  const message = `${job.target.title} has no "${permissionMode}" mode for an agent; the session's permissions apply.`
  widen(job, ['permissionMode'], 'permissionMode not enforced', message)
}

/** For a platform with one switch for both ways of changing a file, when that switch is off. */
export function reportJointDenial(job: Job, access: Access) {
  const lost = ['Write', 'Edit'].find((name) => mayUse(access, name))
  if (!lost) return
  const message = `${job.target.title} cannot deny one of Write and Edit alone, so this also loses ${lost}.`
  degrade(job, [access.field], 'Write and Edit denied together', message)
}

/**
 * A subagent has tools of its own, so a denial also takes Agent away, unless the source asks for
 * it: by `canDelegate`, by naming the agents, or by listing it without being read-only.
 */
export function withoutDelegation(job: Job<Restricted>, access: Access): Access {
  const { canDelegate, readOnly } = job.definition
  const denials = access.denied.filter((rule) => parseToolName(rule).name !== 'Agent')
  const startsAny = covers(access.allowed ?? ['Agent'], 'Agent') && mayUse(access, 'Agent')
  if (denials.length === 0 || !startsAny) return access
  if (canDelegate ?? (access.allowed && !readOnly)) {
    const gap = `does not deny ${denials.join(', ')} to an agent that this one starts`
    reportUnenforced(job, access, gap)
    return access
  }
  const allowed = access.allowed?.filter((tool) => !covers(['Agent'], tool))
  return { ...access, allowed, denied: [...access.denied, 'Agent'] }
}

/** For a client whose subagents can delegate by default. `readOnly` alone needs no explanation. */
export function reportLostDelegation(job: Job<Restricted>, before: Access, after: Access) {
  if (before === after || (job.definition.readOnly && !before.allowed)) return
  const message = `${job.target.title} would give a subagent the tools that this agent is denied, so it may not start one. Set "canDelegate" to decide that yourself.`
  degrade(job, [before.field], 'delegation denied too', message, 'info')
}
