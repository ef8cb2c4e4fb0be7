// Decides what a hook may do in a client, and reports what the client cannot give it.
import type { HookFormat, HookSpec, LauncherEvent } from '../../types/hooks.ts'
import type { Job } from '../../types/job.ts'
import type { Target } from '../../types/platform.ts'
import { groupBy } from '../../utils/data.ts'
import { asksUser, canBlockOn } from '../../utils/hook-events.ts'
import { degrade, drop, widen } from '../job.ts'
import { compileFilter } from './filter.ts'

const DEFAULT_TIMEOUT = 60
/** The longest default among the clients, on which a hook in their settings may rely. */
const CLIENT_TIMEOUT = 600

/** Whether a hook can put a question to the user, in every client that runs this file. */
export function canAsk(format: HookFormat, registry: Target[]): boolean {
  const sharing = registry.filter(({ id }) => format.clients?.includes(id))
  return [format, ...sharing.flatMap(({ hooks }) => hooks ?? [])].every(({ protocol }) =>
    asksUser(protocol),
  )
}

export function canModifyOn(event: LauncherEvent): boolean {
  return /^pre-(bash|write|agent|tool)$/.test(event)
}

/** A matcher that takes any name is about no tool in particular. */
function reportUnseen(job: Job, format: HookFormat, { event, tool = '' }: HookSpec) {
  const { unseen = {}, unseenInSubagents = [] } = format
  const matcher = new RegExp(tool)
  if (event !== 'pre-tool' || matcher.test('AnyOtherTool')) return
  const missed = Object.keys(unseen).filter((name) => matcher.test(name))
  for (const [reason, names] of groupBy(missed, (name) => unseen[name]!)) {
    const message = `${job.target.title} ${reason}, so this guard never runs for ${names.join(', ')}.`
    widen(job, ['event'], 'tool not seen by hooks', message)
  }
  const delegated = unseenInSubagents.filter((name) => matcher.test(name))
  if (delegated.length === 0) return
  const message = `${job.target.title} runs no hooks in a subagent, so there this guard does not see ${delegated.join(', ')}.`
  widen(job, ['event'], 'subagents not checked', message)
}

function resolveBlocking(job: Job, format: HookFormat, { event, canBlock, payload }: HookSpec) {
  if (canBlock === false) return false
  if (payload && format.resumes?.includes(event)) return true
  if (payload && event === 'post-prompt') {
    const message = `${job.target.title} runs this hook after a turn, but the hook cannot make the model go on.`
    degrade(job, ['event'], 'hook cannot resume a turn', message)
  }
  if (!canBlockOn(event)) {
    const message = `${job.target.title} cannot block on ${event}, so the hook only observes.`
    if (canBlock) drop(job, ['canBlock'], 'canBlock omitted', message)
    return false
  }
  if (!format.cannotBlock?.includes(event)) return true
  const message = `${job.target.title} cannot block on ${event}, so the hook runs but stops nothing.`
  widen(job, ['event'], 'hook cannot block', message)
  return false
}

function resolveModifying(job: Job, format: HookFormat, { event, canModify, payload }: HookSpec) {
  const isPossible = canModifyOn(event) && !format.cannotModify?.includes(event)
  if (canModify && !isPossible) {
    const message = `${job.target.title} lets no hook modify anything on ${event}, so its changes are ignored.`
    drop(job, ['canModify'], 'canModify omitted', message)
  }
  if (canModify && isPossible && format.modifyCaveat) {
    degrade(job, ['canModify'], 'rewrites limited', `${job.target.title} ${format.modifyCaveat}.`)
  }
  return isPossible && (canModify ?? payload !== undefined)
}

export function takesContext(
  { takesNoContext, protocol: { replies } }: HookFormat,
  event: LauncherEvent,
) {
  return !takesNoContext && (!replies || (replies.contextEvents?.includes(event) ?? true))
}

export function resolveAbilities(job: Job, format: HookFormat, spec: HookSpec, limit: number) {
  const usual = job.definition.origin.inPlace ? CLIENT_TIMEOUT : DEFAULT_TIMEOUT
  const { event, timeout = Math.min(usual, limit) } = spec
  const filter = spec.filter?.length ? compileFilter(event, spec.filter) : undefined
  if (spec.filter?.length && !filter) {
    const message = `${job.target.title} has no file or command to filter on ${event}, so the hook always runs.`
    drop(job, ['filter'], 'filter omitted', message)
  }
  if (timeout > limit) {
    const message = `${job.target.title} gives the ${event} hooks ${limit} seconds together, so this one is stopped then.`
    degrade(job, ['timeout'], 'hook timeout shortened', message)
  }
  const { sessionSources: sources } = format
  const isWanted = (source: string) => new RegExp(spec.subject ?? '').test(source)
  if (event === 'pre-session' && sources && !sources.some(isWanted)) {
    const message = `${job.target.title} runs session hooks only on ${sources.join(', ')}, so this one's matcher never matches.`
    degrade(job, ['event'], 'hook never runs', message)
  }
  if (spec.addsContext && !takesContext(format, event)) {
    const message = `${job.target.title} does not pass on what this hook prints, so the model will not see it.`
    degrade(job, ['event'], 'hook output not passed on', message)
  }
  const canBlock = resolveBlocking(job, format, spec)
  if (canBlock) reportUnseen(job, format, spec)
  return {
    filter,
    timeout: Math.min(timeout, limit),
    canBlock,
    canModify: resolveModifying(job, format, spec),
  }
}
