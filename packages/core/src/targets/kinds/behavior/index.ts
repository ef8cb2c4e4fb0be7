import type { Behavior } from '../../../model/extension.ts'
import type { Job } from '../../job.ts'
import type { SkillRequest } from '../skill.ts'

export function adaptBehavior(job: Job<Behavior>): SkillRequest {
  return { job, reason: 'has no behaviors' }
}
