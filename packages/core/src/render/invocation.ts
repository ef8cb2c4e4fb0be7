// The frontmatter that skills and commands have in common.
import { DEFAULT_DIALECT } from '../platforms/names.ts'
import type { Invocable } from '../types/definition.ts'
import type { Data } from '../types/document.ts'
import type { Format } from '../types/format.ts'
import type { Job } from '../types/job.ts'
import { reportPermissionMode, stateAccess, type Restricted } from './access.ts'
import { modelFor, offer } from './format.ts'
import { markCarried, take, widen } from './job.ts'

/** Claude's names are the standard's only example, and mean nothing to a client with its own. */
function toolFields(job: Job<Invocable>, format: Format): Data {
  const join = (tools?: string[]) =>
    tools?.length ? tools.join(format.strict ? ' ' : ', ') : undefined
  const has = (key: string) => key in format.keys
  const denies = has('disallowed-tools') && job.definition.kind !== 'agent'
  const isUnderstood = job.target.family === DEFAULT_DIALECT || !job.target.tools
  const allows = has('allowed-tools') && isUnderstood
  return {
    'allowed-tools': allows ? join(take(job, 'allowedTools')) : undefined,
    'disallowed-tools': denies ? join(take(job, 'disallowedTools')) : undefined,
  }
}

/** Names alone can stand in frontmatter; richer declarations also go in the prompt. */
function argumentNames(job: Job<Invocable>, format: Format): string[] | undefined {
  const declared = job.definition.arguments
  if (!declared?.length || !('arguments' in format.keys)) return undefined
  if (declared.every((argument) => Object.keys(argument).length === 1))
    markCarried(job, 'arguments')
  return declared.map(({ name }) => name)
}

export function invocationFields(job: Job<Invocable>, format: Format): Data {
  const canHide = 'disable-model-invocation' in format.keys
  if (job.definition.modelInvocable) markCarried(job, 'modelInvocable')
  if (job.definition.userInvocable) markCarried(job, 'userInvocable')
  return {
    'argument-hint': offer(job, format, 'argument-hint', 'argumentHint'),
    arguments: argumentNames(job, format),
    ...toolFields(job, format),
    model: 'model' in format.keys ? modelFor(job) : undefined,
    'disable-model-invocation': canHide && take(job, 'modelInvocable') === false ? true : undefined,
    'user-invocable': offer(job, format, 'user-invocable', 'userInvocable'),
  }
}

export const USER_ONLY_NOTE = 'Follow these instructions only when the user asks for them by name.'

/** States in the prompt, and reports, the restrictions that the frontmatter could not hold. */
export function stateRestrictions(job: Job<Invocable & Restricted>, form: 'skill' | 'command') {
  const { definition, carried } = job
  if (definition.model === 'inherit') markCarried(job, 'model')
  const isEnforced = (field: 'tools' | 'disallowedTools') =>
    !definition[field] || carried.has(field)
  if (definition.kind === 'agent' || !isEnforced('tools') || !isEnforced('disallowedTools')) {
    stateAccess(job, form)
  }
  reportPermissionMode(job)
  if (carried.has('modelInvocable') || take(job, 'modelInvocable') !== false) return
  job.notes.push(USER_ONLY_NOTE)
  const message = `${job.target.title} cannot keep the model from starting a ${form} by itself. The prompt says not to.`
  widen(job, ['modelInvocable'], 'user-only not enforced', message)
}
