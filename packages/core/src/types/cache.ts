// What is kept between builds: a snapshot of the disk, and the results of steps.
import type { Stats } from 'node:fs'

/** What a step can depend on: a read, or another step. */
export interface Dependency {
  value: unknown
  /** Grows when `value` changes. */
  version: number
  users: Set<Step>
  /** The last build that asked for it. */
  usedIn: number
}

export interface Step extends Dependency {
  input: unknown
  compute: () => unknown
  isEqual: (a: never, b: never) => boolean
  /** In the order of their use, with the version that was seen. Absent until it has run. */
  dependencies?: Map<Dependency | Step, number>
  /** Something that it depends on, directly or not, may have changed. */
  isSuspect: boolean
  /** A call to a tracked object, which records no dependencies and is made again instead. */
  isCall?: boolean
}

export type ReadKind = 'type' | 'size' | 'isExecutable' | 'bytes' | 'list' | 'realPath' | 'link'

/** A path that was read or looked for. */
export interface SnapshotEntry {
  path: string
  /** `path` with its links resolved, as far as it exists. */
  real: string
  /** Of a link, those of its target. */
  stats?: Stats
  isLink: boolean
  stamp: string
  /** Whether any later change will show in the stamp. */
  isStable: boolean
  reads: Partial<Record<ReadKind, Dependency>>
}

/** The hash of an output's content, which holds while the file has this stamp. */
export interface KnownOutput {
  stamp: string
  isStable: boolean
  hash: string
}

/** Paths of the snapshot's entries. It may still hold some that the snapshot has dropped. */
export interface PathIndex {
  /** By an entry's own path and by its real one. */
  byFoldedPath: Map<string, Set<string>>
  byFolder: Map<string, Set<string>>
  links: Set<string>
}

/** Lets a watcher follow the snapshot without a walk through it. */
interface SnapshotObserver {
  /** A read that the snapshot did not have. */
  onRead(file: string, kind: ReadKind): void
  /** `read` still has the old answer, and is about to get another. */
  onChange(file: string, kind: ReadKind, read: Dependency): void
}

/** How the sources of the builds so far bore on each other. See `fs/trace.ts`. */
export interface Trace {
  reader?: string
  /** By absolute path: all that have read a file's bytes. */
  readers: Map<string, string[]>
  /** By a source's path: the sources that the catalog or the index gave its definition to. */
  viewers: Map<string, string[]>
  /** The words that all sources were searched for. */
  words: Set<string>
  /** What the last build's sources are called. */
  names: (() => { path: string; package?: string; names: string[]; asciiId?: string }[])[]
  /** Some source was given what only all the sources together make up. */
  needsAll: boolean
  /** By absolute path, in a single build: the small files as they were read, or none to read again. */
  texts: Map<string, Buffer | undefined>
}

/** The part of a project that an edit is built in. */
export interface Slice {
  /** The sources that it was chosen for. */
  sources: ReadonlySet<string>
  /** Whether discovery passes over a file or folder, which is relative to the root. */
  hides: (path: string) => boolean
  /** The entries of a folder that it does not hide. */
  narrow: <T extends { name: string }>(folder: string, entries: T[]) => T[]
  /** By absolute path: the content that the edited files have in this build. */
  texts: Map<string, Buffer>
  /** Notes a name or a path that the source `from` has looked up. */
  ask: (text: string, from: string) => void
  /** What stages for the whole project draw from texts. An edit must leave these as they are. */
  facts: unknown[]
}

export interface Cache {
  trace: Trace
  /** Set while a slice is compiled. */
  slice?: Slice
  /** The reads that have changed since the last build, with the answer that it got. */
  changed?: Map<Dependency, { file: string; kind: ReadKind; before: unknown }>
  /** By absolute path. A folder comes before what is in it. */
  entries: Map<string, SnapshotEntry>
  index?: PathIndex
  observer?: SnapshotObserver
  steps: Map<string, Step>
  /** The current object of each name that `track` was given, and the calls made to it. */
  tracked: Map<string, { object: object; calls: Map<string, Step> }>
  /** By absolute path. */
  outputs: Map<string, KnownOutput>
  /** For a single build, which records what it reads but keeps no steps. */
  isSingle: boolean
  /** Where a single build saves its snapshot. */
  file?: string
  /** Set by a watcher that passes every change to `invalidate`. Otherwise a build begins with `check`. */
  trustsEvents: boolean
  /** Changes by others that showed up when our own were taken in, for the next `invalidate`. */
  unreported: string[]
  /** Counts the builds. */
  build: number
  settings?: string
}
