// Settles what a hook may do in a client, and reports what it asked for in vain.
import { report, type Job, type Loss } from '../job.ts'
import type { HookClient } from './clients.ts'
import type { NativeEvent } from './events.ts'
import { compileFilter } from './filter.ts'
import { canBlockOn, type HookSpec, type LauncherEvent } from './spec.ts'

const DEFAULT_TIMEOUT = 60
const MODIFIABLE = /^pre-(bash|write|agent|tool)$/
const TURN_ENDS = /^post-(command|agent)$/

const APPROXIMATIONS: Partial<Record<LauncherEvent, string>> = {
  'pre-command': 'before every prompt',
  'post-command': 'after every turn',
  'post-session': 'only when a session is deleted',
  'post-tool': 'only after MCP tools',
}

function lose(job: Job, code: Loss['code'], field: string, topic: string, why: string) {
  report(job, { code, field: [field], topic, message: `${job.platform.title} ${why}.` })
}

function settleBlocking(job: Job, client: HookClient, { event, canBlock, payload }: HookSpec) {
  if (canBlock === false) return false
  if (payload && TURN_ENDS.test(event) && client.resumes) return true
  if (!canBlockOn(event)) {
    const why = `cannot block on ${event}, so the hook only observes`
    if (canBlock) lose(job, 'dropped-field', 'canBlock', 'canBlock omitted', why)
    return false
  }
  if (!client.cannotBlock?.includes(event)) return true
  const why = `cannot block on ${event}, so the hook runs but stops nothing`
  lose(job, 'widened-access', 'event', 'hook cannot block', why)
  return false
}

function settleModifying(job: Job, client: HookClient, { event, canModify, payload }: HookSpec) {
  const isPossible = MODIFIABLE.test(event) && !client.cannotModify?.includes(event)
  if (canModify && !isPossible) {
    const why = `lets no hook modify anything on ${event}, so its changes are ignored`
    lose(job, 'dropped-field', 'canModify', 'canModify omitted', why)
  }
  if (canModify && isPossible && client.modifyCaveat) {
    lose(job, 'degraded', 'canModify', 'rewrites limited', client.modifyCaveat)
  }
  return isPossible && (canModify ?? payload === 'claude')
}

export function settleAbilities(job: Job, client: HookClient, spec: HookSpec, limit: number) {
  const { event, timeout = Math.min(DEFAULT_TIMEOUT, limit) } = spec
  const filter = spec.filter?.length ? compileFilter(event, spec.filter) : undefined
  if (spec.filter?.length && !filter) {
    const why = `has no file or command to filter on ${event}, so the hook always runs`
    lose(job, 'dropped-field', 'filter', 'filter omitted', why)
  }
  if (timeout > limit) {
    const why = `gives the ${event} hooks ${limit} seconds together, so this one is stopped then`
    lose(job, 'degraded', 'timeout', 'hook timeout shortened', why)
  }
  if (spec.addsContext && client.takesNoContext) {
    const why = 'does not pass on what a hook prints, so the model will not see it'
    lose(job, 'degraded', 'event', 'hook output not passed on', why)
  }
  return {
    filter,
    timeout: Math.min(timeout, limit),
    canBlock: settleBlocking(job, client, spec),
    canModify: settleModifying(job, client, spec),
  }
}

export function reportApproximation(job: Job, { event, payload }: HookSpec, native: NativeEvent) {
  // Claude Code's own hooks ask for every prompt and turn in the first place.
  if (!native.isApproximate || (payload && event.endsWith('-command'))) return
  const why = `has no ${event} event, so the hook runs on ${native.name}, ${APPROXIMATIONS[event]!}`
  lose(job, 'degraded', 'event', 'hook event approximated', why)
}

export function reportApproval(job: Job, { approval }: HookClient) {
  const topic = 'hooks off until approved'
  if (!approval || job.diagnostics.some((diagnostic) => diagnostic.topic === topic)) return
  const message = `${job.platform.title} skips hooks until you ${approval}.`
  report(job, { code: 'degraded', field: [], topic, message, severity: 'info' })
}
