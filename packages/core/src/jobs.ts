// Which folders a run writes in, and what it has to spare there.
import { isSkillFile } from './discover/classify.ts'
import { discover } from './discover/index.ts'
import { openTree } from './discover/tree.ts'
import { walk } from './discover/walk.ts'
import { isAlwaysBundled, type Earlier } from './earlier.ts'
import type { Output, Provenance } from './model/artifact.ts'
import type { Cache } from './model/cache.ts'
import { unique } from './model/data.ts'
import type { Config } from './model/options.ts'
import { nameOf, parentOf } from './model/paths.ts'
import type { Job } from './output/index.ts'

interface Work {
  outputs: Output[]
  /** Every definition that was read, also the broken ones. */
  definitions: string[]
  /** Whether earlier output is none of this run's business: narrowed away, or skipped. */
  isOutside: Job['keep']
  cache?: Cache
}

export function jobsFor(config: Config, earlier: Earlier, work: Work): Job[] {
  const { root, outDir, force } = config
  const { outputs, isOutside, cache } = work
  const sources = sourceFiles(config, earlier, work)
  const bundle = { root, base: outDir, outputs, sources, keep: isOutside, force, cache }
  if (!config.install) return [bundle]

  const isBundled = ({ targets }: Provenance) => targets.some(isAlwaysBundled)
  const installation = { ...bundle, base: '', outputs: outputs.filter((item) => !isBundled(item)) }
  const bundles: Job = {
    ...bundle,
    outputs: outputs.filter(isBundled),
    keep: (owner) => !isBundled(owner) || isOutside(owner),
  }
  const hasBundles = bundles.outputs.length > 0 || earlier.hasBundles
  return hasBundles ? [installation, bundles] : [installation]
}

/** Every file of every source that we know of, whether or not this run builds it. */
function sourceFiles(
  config: Config,
  earlier: Earlier,
  { definitions: read, cache }: Work,
): Set<string> {
  const unfiltered = { ...config, include: undefined, exclude: [] }
  const tree = openTree(unfiltered, earlier.generated, cache)
  const isFiltered = config.include !== undefined || config.exclude.length > 0
  const unread = isFiltered ? discover(unfiltered, tree).candidates.map(({ path }) => path) : []
  const former = earlier.sources.filter((file) => !earlier.generated.has(file))
  const definitions = unique([...read, ...unread, ...former])
  // Around a skill in the root lies the whole project, with the files that we are meant to edit.
  const folders = definitions
    .filter((file) => isSkillFile(nameOf(file)))
    .map(parentOf)
    .filter((folder) => folder !== '')
  const assets = folders.flatMap((folder) => walk(tree, folder).map(({ path }) => path))
  return new Set([...definitions, ...assets])
}
