import type { Output } from '../model/artifact.ts'
import type { Cache } from '../model/cache.ts'
import { groupBy } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Project } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
import { TARGET_IDS } from '../model/target-ids.ts'
import { checkBudgets } from './budgets.ts'
import { emitAll, type Emitted } from './emit.ts'
import { gather } from './gather.ts'
import type { Tree } from './job.ts'
import { emitMarketplace } from './marketplace.ts'
import { PLATFORMS } from './platforms/index.ts'

export interface Rendered {
  outputs: Output[]
  diagnostics: Diagnostic[]
}

/** In our own order, so that the order in the config cannot change a shared file. */
function treesOf(config: Config): Tree[] {
  const platforms = TARGET_IDS.filter((id) => id !== 'ir')
    .filter((id) => config.targets.includes(id))
    .map((id) => PLATFORMS[id])
  const installed = platforms.filter(({ bundleOnly }) => config.install && !bundleOnly)
  return platforms.map((platform) =>
    installed.includes(platform)
      ? { platform, config, prefix: '', peers: installed }
      : { platform, config, prefix: `${config.outDir}/${platform.id}/`, peers: [platform] },
  )
}

export function renderTargets(project: Project, config: Config, cache?: Cache): Rendered {
  const trees = treesOf(config)
  const emitted: Emitted = { pieces: [], diagnostics: [], cache }
  for (const together of groupBy(trees, ({ prefix }) => prefix).values()) {
    if (together[0]!.platform.id === 'claude-plugin')
      emitMarketplace(together[0]!, project, emitted)
    else emitAll(together, project.extensions, emitted)
  }
  const outputs = gather(emitted.pieces, emitted.diagnostics)
  const overruns = trees.flatMap((tree) => checkBudgets(tree, outputs))
  return { outputs, diagnostics: emitted.diagnostics.concat(overruns) }
}
