import { joinOwners, type Provenance } from '../model/artifact.ts'
import type { Job } from './job.ts'

/** The pairs of target and source in a record that lie outside the run. */
export function keptOwners(record: Provenance | undefined, keep: Job['keep']): Provenance[] {
  if (!record) return []
  const singly = (names: string[]) => (names.length < 2 ? [names] : names.map((name) => [name]))
  return singly(record.targets)
    .flatMap((targets) => singly(record.sources).map((sources) => ({ targets, sources })))
    .filter((owner) => keep(owner))
}

/**
 * The parts that a shared file should hold: those produced, once each, and those kept, each behind
 * the part that it followed before.
 */
export function combineParts<T extends Provenance>(
  produced: T[],
  recorded: T[],
  keyOf: (part: T) => string,
  keep: Job['keep'],
): T[] {
  const parts = new Map<string, T>()
  for (const part of produced) {
    const twin = parts.get(keyOf(part))
    parts.set(keyOf(part), { ...(twin ?? part), ...joinOwners(twin ? [twin, part] : [part]) })
  }
  const leading: T[] = []
  const followers = new Map<string, T[]>()
  let run = leading
  for (const record of recorded) {
    const key = keyOf(record)
    const part = parts.get(key)
    const kept = keptOwners(record, keep)
    if (part) {
      parts.set(key, { ...part, ...joinOwners([part, ...kept]) })
      followers.set(key, (run = followers.get(key) ?? []))
    } else if (kept.length > 0) run.push(record)
    else {
      // An edited part has a new key, but the same sources.
      const isSuccessor = ([other, { sources }]: [string, T]) =>
        !followers.has(other) && sources.some((source) => record.sources.includes(source))
      const successor = [...parts].find(isSuccessor)
      if (successor) followers.set(successor[0], (run = []))
    }
  }
  return [...leading, ...[...parts].flatMap(([key, part]) => [part, ...(followers.get(key) ?? [])])]
}
