// What a build has read or looked for, and whether it would now read something else.
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Compilation } from '../compiler.ts'
import { onDisk } from '../fs/extended.ts'
import { watchSet, type snapshot } from '../fs/snapshot.ts'
import { isInside } from '../fs/tree.ts'
import type { Cache, Dependency, ReadKind } from '../types/cache.ts'
import { memoized, once } from '../utils/memo.ts'
import { toPosix } from '../utils/paths.ts'

/** `seen` is the answer that the build got. The snapshot moves on, also with the build's own writes. */
export type Inputs = Map<Dependency, { file: string; kind: ReadKind; seen: unknown }>

/** All reads of the last build. */
export function recordInputs(cache: Cache): Inputs {
  const inputs: Inputs = new Map()
  for (const { path: file, reads } of watchSet(cache)) {
    for (const kind in reads) {
      const read = reads[kind as ReadKind]!
      inputs.set(read, { file, kind: kind as ReadKind, seen: read.value })
    }
  }
  return inputs
}

/** Whether a change to this read of a path, or to its entry in a listing, starts no build. */
export type IsIgnored = (file: string, kind: ReadKind) => boolean

const SCRATCH_FILE = /(?:~|\.sw[a-px]|\.agentmill-tmp)$|^(?:4913|\.#.*|\.DS_Store|\.agentmill)$/

/** Ignores editors' scratch files, our own output, and `hostOutput`, which a bundler writes. */
export function ignoredBy(result: Compilation | undefined, hostOutput: string[] = []): IsIgnored {
  const { root = '.', config, sources = [], rendered = [], failed } = result ?? {}
  const holdsSources = memoized(
    (folder: string) =>
      isInside(root, folder) ||
      sources.some((source) => isInside(onDisk(config ?? { root }, source.path), folder)),
  )
  // A failed build writes nothing, and its cause may lie there.
  const ours = config && !failed ? ['.agentmill', config.outDir] : []
  const written = once(() => new Set(rendered.map((output) => output.path)))
  return (file, kind) =>
    SCRATCH_FILE.test(path.basename(file)) ||
    ours.some((folder) => isInside(file, path.resolve(root, folder))) ||
    hostOutput.some((folder) => isInside(file, folder) && !holdsSources(folder)) ||
    // An output whose content is read has a part that is the user's.
    (kind !== 'bytes' && !failed && written().has(toPosix(path.relative(root, file))))
}

type Listing = ReturnType<ReturnType<typeof snapshot>['list']>

function changedNames(before: Listing, after: Listing): string[] {
  const missingFrom = (listing: Listing, entries: Listing) => {
    const types = new Map(listing.map(({ name, type }) => [name, type]))
    return entries.filter(({ name, type }) => types.get(name) !== type).map(({ name }) => name)
  }
  return [...missingFrom(before, after), ...missingFrom(after, before)]
}

/** Compares with the snapshot, which `invalidate` or `check` has brought up to date. */
export function isOutdated(inputs: Inputs, isIgnored: IsIgnored): boolean {
  // Content first: it is what most edits change, and the cheapest to ask `isIgnored` about.
  const changed = [...inputs].filter(([{ value }, { seen }]) => value !== seen)
  changed.sort(([, a], [, b]) => Number(b.kind === 'bytes') - Number(a.kind === 'bytes'))
  for (const [{ value }, { file, kind, seen }] of changed) {
    if (isIgnored(file, kind)) continue
    const differs =
      Array.isArray(seen) && Array.isArray(value)
        ? changedNames(seen as Listing, value as Listing).some(
            (name) => !isIgnored(path.join(file, name), kind),
          )
        : !isDeepStrictEqual(seen, value)
    if (differs) return true
  }
  return false
}
