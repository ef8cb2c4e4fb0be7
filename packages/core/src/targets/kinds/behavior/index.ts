// No client knows behaviors. One becomes a skill, hooks, and automations that wait to be turned on.
import type { Behavior, BehaviorAction, BehaviorEvent } from '../../../model/extension.ts'
import { report, take, type Job } from '../../job.ts'
import type { SkillRequest } from '../skill.ts'
import { addBehaviorFolder } from './folder.ts'
import { behaviorSections } from './prompt.ts'
import { addSessionHooks, isSessionEvent } from './session.ts'
import { addUnattended } from './unattended.ts'

function reportUnfilledInputs(job: Job<Behavior>) {
  for (const [index, input] of (job.extension.inputs ?? []).entries()) {
    if (!input.required || input.default !== undefined) continue
    report(job, {
      code: 'degraded',
      field: ['inputs', index],
      topic: 'input unset on events',
      message: `A script that an event starts gets no value for "${input.name}". Give it a default.`,
    })
  }
}

export function adaptBehavior(job: Job<Behavior>, name: string): SkillRequest {
  addBehaviorFolder(job)
  addSessionHooks(job, name)
  const hooks = Object.entries(take(job, 'hooks') ?? {}) as [BehaviorEvent, BehaviorAction[]][]
  for (const [event, actions] of hooks) {
    if (!isSessionEvent(event)) addUnattended(job, event, actions, name)
  }
  if (hooks.some(([, actions]) => actions.some(({ script }) => script))) reportUnfilledInputs(job)
  job.notes.push(...behaviorSections(job))
  return { job, reason: 'has no behaviors' }
}
