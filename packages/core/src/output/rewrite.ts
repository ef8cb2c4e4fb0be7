// Gives some recorded files new content, at a cost that does not depend on how many others there are.
import { isInstallable } from '../platforms/index.ts'
import type { FileOutput } from '../types/artifact.ts'
import type { Cache } from '../types/cache.ts'
import type { Config } from '../types/options.ts'
import { groupBy } from '../utils/data.ts'
import { NOT_PARTIAL } from './excerpt.ts'
import type { WriteResult } from './plan.ts'
import { writeOutput } from './write.ts'

/** Both have the same path and owners. */
export interface Rewrite {
  output: FileOutput
  before: FileOutput
}

/**
 * Undefined, with nothing written, if it takes a plan of all outputs: the manifest does not record
 * `before`, a file was edited by hand, a link is on the way, or a build was interrupted.
 */
export async function rewriteFiles(
  { root, outDir, install }: Config,
  rewrites: Rewrite[],
  cache: Cache,
): Promise<WriteResult | undefined> {
  const baseOf = ({ output }: Rewrite) =>
    install && output.targets.every(isInstallable) ? '' : outDir
  const plain = { root, sources: new Set<string>(), keep: () => false, force: false, cache }
  const result = await writeOutput(
    [...groupBy(rewrites, baseOf)].map(([base, own]) => ({
      ...plain,
      base,
      outputs: own.map(({ output }) => output),
      replaced: own.map(({ before }) => before),
    })),
  )
  return result.diagnostics.some(({ code }) => code === NOT_PARTIAL) ? undefined : result
}
