// The files that a build must never overwrite or remove: those of all sources, also behind links.
import path from 'node:path'
import { attempt, snapshot } from '../fs/snapshot.ts'
import { step } from '../fs/steps.ts'
import { openTree, walk } from '../fs/tree.ts'
import { isSkillFile } from '../project/classify.ts'
import { clientPlacements } from '../project/client-files.ts'
import { discover } from '../project/discover.ts'
import { isSharedFile } from '../project/finder.ts'
import type { Cache } from '../types/cache.ts'
import type { Config } from '../types/options.ts'
import type { Placement } from '../types/source.ts'
import { unique } from '../utils/data.ts'
import { memoized } from '../utils/memo.ts'
import { childOf, nameOf, parentOf, relativePath } from '../utils/paths.ts'
import { prefixOf, resolveLinks } from './disk.ts'
import type { OutputFolder } from './plan.ts'
import type { PreviousOutput } from './scope.ts'

type Placed = Placement & { path: string }

export interface ReadSources {
  /** Every definition that was read, also the broken ones. */
  sourceFiles: string[]
  /** Those that lie in a client's own place. */
  inPlace?: Placed[]
  cache?: Cache
}

const pathsOf = ({ path, inPlace }: Placed) => [path, ...(inPlace?.paths ?? [])]

/** Every file of every source that we know of, whether or not this run builds it. */
export function protectedFiles(
  config: Config,
  previous: PreviousOutput,
  { sourceFiles, inPlace = [], cache }: ReadSources,
): Required<Pick<OutputFolder, 'sources' | 'hosts'>> {
  const [placed, shared] = [inPlace, inPlace.filter(isSharedFile)].map((all) =>
    all.flatMap(pathsOf),
  )
  const input = [sourceFiles, placed, shared, previous.sources, previous.records]
  return step(cache, 'protected files', input, () => {
    const unfiltered = { ...config, include: undefined, exclude: [] }
    const tree = openTree(unfiltered, previous.generated, cache)
    const isFiltered = config.include !== undefined || config.exclude.length > 0
    const unread = isFiltered ? discover(unfiltered, tree).candidates.map(({ path }) => path) : []
    const former = previous.sources.filter((file) => !previous.generated.has(file))
    const all = unique([...sourceFiles, ...unread, ...former])
    // The folder of a skill in the root is the whole project, which includes the files that we edit.
    const folders = all
      .filter((file) => isSkillFile(nameOf(file)))
      .map(parentOf)
      .filter((folder) => folder !== '')
    const assets = folders.flatMap((folder) => walk(tree, folder).map(({ path }) => path))
    const sources = new Set([...all, ...assets, ...placed!])

    // An instruction or settings file that this run does not read is told by its path.
    const read = new Set(sourceFiles)
    const unreadHosts = [...sources].filter(
      (file) =>
        !read.has(file) &&
        clientPlacements(file).some((place) => isSharedFile(place) && place.inPlace?.scope === ''),
    )
    return { sources, hosts: new Set([...shared!, ...unreadHosts]) }
  })
}

/** A path that is not reached by listing the project's own folders. */
const IS_ELSEWHERE = /(?:^|\/)(?:\.{0,2}|node_modules)(?:\/|$)|[:\\]/

/** Relative to `base`, the real output folder. A link is protected along with the file behind it. */
export function locateSources(wanted: OutputFolder, base: string, which: 'sources' | 'hosts') {
  const { root, cache, [which]: sources = new Set<string>() } = wanted
  return step(cache, `real ${which} in ${wanted.base}`, [root, base, sources], () => {
    const disk = snapshot(cache)
    const resolve = (file: string) => {
      const absolute = path.resolve(root, file)
      return relativePath(base, attempt(() => disk.realPath(absolute)) ?? resolveLinks(absolute))
    }
    // The listings that found the sources also say which are links, so few paths need resolving.
    const plainNames = memoized((folder: string) => {
      const entries = attempt(() => disk.list(path.resolve(root, folder))) ?? []
      return new Set(entries.filter(({ type }) => type !== 'link').map(({ name }) => name))
    })
    const locate = memoized((file: string): string => {
      if (IS_ELSEWHERE.test(file) || !plainNames(parentOf(file)).has(nameOf(file)))
        return resolve(file)
      const folder = locate(parentOf(file))
      // From above the base, a path may lead back into it.
      const isAbove = nameOf(folder) === '..'
      return isAbove ? resolve(file) : childOf(folder, nameOf(file))
    })
    const prefix = prefixOf(root, wanted.base)
    const inBase = [...sources].filter((source) => source.startsWith(prefix))
    return new Set([
      ...inBase.map((source) => source.slice(prefix.length)),
      ...[...sources].map(locate),
    ])
  })
}
