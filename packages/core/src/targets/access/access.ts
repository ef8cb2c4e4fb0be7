// What a definition may do, and what happens where a platform cannot hold it to that.
import { unique } from '../../model/data.ts'
import type { Agent, Common } from '../../model/extension.ts'
import { parseToolName, WRITING_TOOLS } from '../../model/tools.ts'
import { report, take, type Job } from '../job.ts'
import { codeList } from '../syntax/markdown.ts'
import { covers, namesTool } from './rules.ts'

export type Restricted = Common &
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
  const plansOnly = job.extension.permissionMode === 'plan' && !job.carried.has('permissionMode')
  if (plansOnly) take(job, 'permissionMode')
  const denied = unique([
    ...(take(job, 'disallowedTools') ?? []),
    ...(take(job, 'readOnly') || plansOnly ? WRITING_TOOLS : []),
    ...(take(job, 'canDelegate') === false ? ['Agent'] : []),
  ])
  if (!tools && denied.length === 0) return undefined
  const allowed = tools?.filter((tool) => !covers(denied, tool))
  const field = RESTRICTING.find((name) => job.extension[name] !== undefined) ?? 'tools'
  return { allowed, denied, field }
}

/** Whether any use of the tool is permitted. */
export function mayUse({ allowed, denied }: Access, name: string): boolean {
  if (covers(denied, name)) return false
  return !allowed || namesTool(allowed, name)
}

/** Without the denials of tools that are not allowed in the first place. */
export function deniedInEffect(access: Access): string[] {
  return access.denied.filter((rule) => mayUse({ ...access, denied: [] }, parseToolName(rule).name))
}

export function isReadOnly(access: Access): boolean {
  const canChange = (name: string) => mayUse(access, name)
  // Those who deny tools by hand name the three that they know.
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

/** States the restriction in the prompt and reports it. `gap` completes "<Platform> …". */
export function reportUnenforced(job: Job, access: Access, gap: string) {
  job.notes.push(inWords(access))
  report(job, {
    code: 'widened-access',
    field: [access.field],
    topic: 'tool limits not fully enforced',
    message: `${job.platform.title} ${gap}. The prompt states the limit, but the model could go past it.`,
  })
}

/** For a format with no way to restrict anything. */
export function stateAccess(job: Job<Restricted>, form: string) {
  const access = accessOf(job)
  if (access) reportUnenforced(job, access, `cannot limit the tools of a ${form}`)
}

export function reportMissingTools(job: Job, access: Access, tools: string[]) {
  if (tools.length === 0) return
  report(job, {
    code: 'dropped-field',
    field: [access.field],
    topic: 'tools with no equivalent omitted',
    message: `${job.platform.title} has no equivalent of ${tools.join(', ')}, so the ${job.extension.kind} goes without.`,
  })
}

/** The modes that only ever hold an agent back. Losing the others makes it ask more often. */
export function reportPermissionMode(job: Job<Restricted>) {
  const { permissionMode } = job.extension
  if (job.carried.has('permissionMode')) return
  if (permissionMode !== 'default' && permissionMode !== 'dontAsk') return
  take(job, 'permissionMode')
  report(job, {
    code: 'widened-access',
    field: ['permissionMode'],
    topic: 'permissionMode not enforced',
    message: `${job.platform.title} has no "${permissionMode}" mode for an agent; the session's permissions apply.`,
  })
}

/** For a platform with one switch for both ways of changing a file, when that switch is off. */
export function reportJointDenial(job: Job, access: Access) {
  const lost = ['Write', 'Edit'].find((name) => mayUse(access, name))
  if (!lost) return
  report(job, {
    code: 'degraded',
    field: [access.field],
    topic: 'Write and Edit denied together',
    message: `${job.platform.title} cannot deny one of Write and Edit alone, so this also loses ${lost}.`,
  })
}
