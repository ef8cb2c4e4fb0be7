// The folder that the specification gives a behavior. No client reads it by itself.
import { unlessEmpty } from '../../../model/data.ts'
import type { Behavior } from '../../../model/extension.ts'
import { childOf } from '../../../model/paths.ts'
import { addAssets, addFile, type Job } from '../../job.ts'
import type { Platform } from '../../platform.ts'
import { withFrontmatter } from '../../syntax/yaml.ts'

export function behaviorFolder(platform: Platform, id: string): string {
  return childOf(platform.home, `behaviors/${id}`)
}

function frontmatter(behavior: Behavior, platform: Platform) {
  const { id, version, description, mode, inputs, hooks, scripts, tone, routing, memory } = behavior
  return {
    name: id,
    version,
    description,
    platforms: [platform.family ?? platform.id],
    mode,
    triggers: behavior.triggerPhrases,
    ...{ inputs, hooks, scripts, tone, routing, memory },
    manifest: unlessEmpty({
      category: behavior.category,
      scope: behavior.metadata?.scope,
      requires: unlessEmpty({
        bins: behavior.constraints?.required_bins,
        env: behavior.requiredEnv,
      }),
      outputs: behavior.outputs,
      composable_with: behavior.composableWith,
    }),
  }
}

export function addBehaviorFolder(job: Job<Behavior>) {
  const { extension, platform } = job
  const folder = behaviorFolder(platform, extension.id)
  addFile(
    job,
    `${folder}/BEHAVIOR.md`,
    withFrontmatter(frontmatter(extension, platform), extension.body),
  )
  addAssets(job, folder)
}
