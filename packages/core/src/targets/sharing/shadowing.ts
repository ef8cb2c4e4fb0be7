import type { Data } from '../../model/data.ts'
import { isOwnDialect, report, type Job } from '../job.ts'

/** OpenClaw reads a project's `skills/` folder first, and so the source rather than our copy. */
export function isReadRaw({ platform, extension, config }: Job): boolean {
  const { kind, origin } = extension
  const readsSources = config.install && platform.skill.folders.includes('skills')
  return readsSources && kind === 'skill' && /^skills\/.+\/SKILL\.md$/.test(origin.path)
}

export function reportShadowing(job: Job, fields: Data, prompt: string) {
  const { extension, platform, overrides } = job
  const hasGates = typeof fields.metadata === 'object' && platform.id in fields.metadata!
  const lost = [
    extension.origin.isComposed && 'the effect of its directives',
    prompt.trim() !== extension.body.trim() && 'the translated prompt',
    !isOwnDialect(job) && Object.keys(overrides).length > 0 && 'the overrides',
    !isOwnDialect(job) && hasGates && 'the requirements',
    extension.namespace !== undefined && 'the namespace',
  ].filter(Boolean)
  if (lost.length === 0) return
  report(job, {
    code: 'degraded',
    field: [],
    topic: 'source read instead of its output',
    message: `${platform.title} prefers this source to the installed copy, and so goes without ${lost.join(', ')}. Keep the sources elsewhere, such as under plugins/<name>/.`,
  })
}
