import type { Output } from '../model/artifact.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Project } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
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

export function renderTargets(project: Project, config: Config): Rendered {
  const trees = config.targets.map((id): Tree => ({
    platform: PLATFORMS[id],
    config,
    prefix: `${config.outDir}/${id}/`,
  }))
  const emitted: Emitted = { pieces: [], diagnostics: [] }
  for (const tree of trees) {
    if (tree.platform.id === 'claude-plugin') emitMarketplace(tree, project, emitted)
    else emitAll(tree, project.extensions, emitted)
  }
  const outputs = gather(emitted.pieces, emitted.diagnostics)
  const overruns = trees.flatMap((tree) => checkBudgets(tree, outputs))
  return { outputs, diagnostics: emitted.diagnostics.concat(overruns) }
}
