import type { Common } from '../model/extension.ts'
import { MODEL_TIERS } from '../model/tiers.ts'
import { isOwnDialect, report, settingFor, take, type Job } from './job.ts'

/** The model in the platform's own terms. One that is not mapped is left out, never guessed. */
export function modelFor(job: Job<Common & { model?: string }>): string | undefined {
  const model = take(job, 'model')
  if (model === undefined || job.overrides.model !== undefined) return undefined
  const models = settingFor(job.platform, job.config.models)
  if (models && Object.hasOwn(models, model)) return models[model]
  if (isOwnDialect(job)) return model
  const isClaude = (job.platform.family ?? job.platform.id) === 'claude'
  if (isClaude && MODEL_TIERS.includes(model)) return model
  // Leaving the model out is how every client spells "inherit".
  if (model === 'inherit') return undefined
  report(job, {
    code: 'dropped-field',
    field: ['model'],
    topic: 'model omitted',
    message: `${job.platform.title} does not know the model "${model}", so the session's model is used. To choose one, set models.${job.platform.id}.${model}.`,
  })
  return undefined
}
