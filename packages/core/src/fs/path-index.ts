// Finds the entries of the snapshot that an event concerns, without a walk through all of them.
import path from 'node:path'
import type { Cache, PathIndex, SnapshotEntry } from '../types/cache.ts'
import { foldPath } from '../utils/paths.ts'

function addTo(groups: Map<string, Set<string>>, key: string, file: string): void {
  groups.set(key, (groups.get(key) ?? new Set<string>()).add(file))
}

export function addToIndex(index: PathIndex, { path: file, real, isLink }: SnapshotEntry): void {
  addTo(index.byFoldedPath, foldPath(file), file)
  if (real !== file) addTo(index.byFoldedPath, foldPath(real), file)
  addTo(index.byFolder, path.dirname(file), file)
  if (isLink) index.links.add(file)
  else index.links.delete(file)
}

/** Made on first use, and from then on kept up to date by the snapshot. */
export function indexOf(cache: Cache): PathIndex {
  if (!cache.index) {
    cache.index = { byFoldedPath: new Map(), byFolder: new Map(), links: new Set() }
    for (const entry of cache.entries.values()) addToIndex(cache.index, entry)
  }
  return cache.index
}
