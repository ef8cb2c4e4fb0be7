// Keeps reads of the snapshot for another process: their stored form and their check.
import { answerTo, look } from '../fs/snapshot.ts'
import type { ReadKind, SnapshotEntry } from '../types/cache.ts'
import { hashOf } from './content.ts'

/**
 * A path is as it was if it has this stamp or, failing that, if these reads have this digest. The
 * stamp is null where the times were too recent to be trusted.
 */
export type SavedRead = [path: string, stamp: string | null, kinds?: ReadKind[], digest?: string]

function digestOf({ isLink, real }: Omit<SnapshotEntry, 'reads'>, answers: unknown[]): string {
  const plain = answers.map((answer) => {
    if (answer instanceof Error) return answer.message
    return answer instanceof Uint8Array ? hashOf(answer) : answer
  })
  return hashOf(JSON.stringify([isLink && real, plain]))
}

/** A folder's times change with any file in it, such as a bundler's temporary one. */
export function toSaved(entry: SnapshotEntry): SavedRead {
  const { path, stamp, isStable, stats, reads } = entry
  if (isStable && !stats?.isDirectory()) return [path, stamp]
  const answers = Object.values(reads).map(({ value }) => value)
  return [path, isStable ? stamp : null, Object.keys(reads) as ReadKind[], digestOf(entry, answers)]
}

/** Renews the stamp of a path whose reads are the same. */
export function isStillValid(saved: SavedRead): boolean {
  const [file, stamp, kinds, digest] = saved
  const now = look(file)
  if (now.stamp === stamp) return true
  if (!kinds || (kinds.includes('bytes') && !now.stats?.isFile())) return false
  saved[1] = now.isStable ? now.stamp : null
  const answers = kinds.map((kind) => answerTo(kind, now))
  return digestOf(now, answers) === digest
}
