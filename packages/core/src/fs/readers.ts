// The part of the trace that the snapshot keeps: who has read each file.
import type { Cache, SnapshotEntry, Trace } from '../types/cache.ts'

/** An edit of a larger file builds the whole project, unless a watcher has its old content. */
const MAX_KEPT_BYTES = 256 * 1024

export function createTrace(): Trace {
  const maps = { readers: new Map(), viewers: new Map(), texts: new Map() }
  return { ...maps, words: new Set(), names: [], needsAll: false }
}

export function noteReader(cache: Cache | undefined, file: string): void {
  if (cache?.trace.reader === undefined) return
  const { trace, slice } = cache
  // To the stages of a slice, a hidden source is just another file of the user's.
  if (trace.reader || !slice || slice.texts.has(file)) addOnce(trace.readers, file, trace.reader!)
}

export function addOnce(lists: Map<string, string[]>, key: string, item: string): void {
  const list = lists.get(key)
  if (!list) lists.set(key, [item])
  else if (!list.includes(item)) list.push(item)
}

/** For the next process, which builds an edit from the old text and the new. */
export function keepText({ reader, texts }: Trace, entry: SnapshotEntry, bytes: Buffer): void {
  if (!reader || bytes.length > MAX_KEPT_BYTES) return
  // Nothing else holds a source's own bytes once they are decoded, unlike those of its assets.
  texts.set(entry.path, entry.path.endsWith(reader) && entry.isStable ? undefined : bytes)
}
