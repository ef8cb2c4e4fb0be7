// The snapshot of the disk. It remembers each read, also of a path that is absent, until a watcher's
// event or a check by `stat` shows that the answer has changed.
import fs from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Cache, ReadKind, SnapshotEntry } from '../types/cache.ts'
import { foldPath } from '../utils/paths.ts'
import { addToIndex, indexOf } from './path-index.ts'
import { createTrace, keepText, noteReader } from './readers.ts'
import { dropUnusedSteps, isUnused, markChanged, use } from './steps.ts'

export type EntryType = 'file' | 'folder' | 'link' | 'other'

export function createCache({ isSingle = false } = {}): Cache {
  const maps = { entries: new Map(), steps: new Map(), tracked: new Map(), outputs: new Map() }
  return { ...maps, trace: createTrace(), isSingle, trustsEvents: false, unreported: [], build: 0 }
}

/** For a disk access whose failure is reported elsewhere, or means that nothing is there. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** A path through a file and a symlink loop count as missing too. */
export function statOf(file: string): fs.Stats | undefined {
  return attempt(() => fs.statSync(file, { throwIfNoEntry: false }))
}

/** A second write within one tick of the file system's clock would leave the times as they are. */
function hasStableTimes({ ctimeMs }: fs.Stats, readAt = Date.now()): boolean {
  // A round timestamp suggests a coarse clock: FAT has a resolution of two seconds.
  const tick = ctimeMs % 10 === 0 ? 3000 : 50
  return readAt - ctimeMs > tick
}

export function stampOf(stats: fs.Stats | undefined): string {
  // A template would keep each piece as a string of its own, at four times the memory.
  return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(' ') : ''
}

function typeIn(stats: fs.Stats | fs.Dirent): EntryType {
  if (stats.isFile()) return 'file'
  if (stats.isDirectory()) return 'folder'
  return stats.isSymbolicLink() ? 'link' : 'other'
}

type Place = Pick<SnapshotEntry, 'path' | 'stats'>

/** Without stats, the call is made again for the error that it throws. */
const requireStats = ({ path, stats }: Place) => stats ?? fs.statSync(path)

/** Windows has no executable bit, so there a file that starts with `#!` counts as executable. */
function isExecutable(place: Place): boolean {
  const stats = requireStats(place)
  if (process.platform !== 'win32') return (stats.mode & 0o100) !== 0
  return stats.isFile() && fs.readFileSync(place.path).toString('latin1', 0, 2) === '#!'
}

const READS = {
  type: ({ stats }: Place) => stats && typeIn(stats),
  size: (place: Place) => requireStats(place).size,
  isExecutable,
  bytes: ({ path }: Place): Buffer => fs.readFileSync(path),
  list: ({ path }: Place) =>
    fs
      .readdirSync(path, { withFileTypes: true })
      .map((dirent) => ({ name: dirent.name, type: typeIn(dirent) })),
  realPath: ({ path }: Place) => fs.realpathSync.native(path),
  link: ({ path }: Place) => attempt(() => fs.readlinkSync(path)),
} satisfies Record<ReadKind, unknown>

const FROM_STATS: ReadKind[] = ['type', 'size', 'isExecutable']

/** What a read gives, or the error that it throws. */
export function answerTo(kind: ReadKind, place: Place): unknown {
  try {
    return READS[kind](place)
  } catch (error) {
    return error
  }
}

/** A path's state now. It is taken before any read, so that a change in between shows later. */
export function look(file: string, realFolder?: string): Omit<SnapshotEntry, 'reads'> {
  const own = attempt(() => fs.lstatSync(file, { throwIfNoEntry: false }))
  const isLink = own?.isSymbolicLink() === true
  const stats = isLink ? statOf(file) : own
  const isPlain = realFolder === undefined || realFolder === path.dirname(file)
  const below = isPlain ? file : path.join(realFolder, path.basename(file))
  const real = (isLink && attempt(() => fs.realpathSync.native(file))) || below
  const stamp = isLink ? `${stampOf(own)} ${stampOf(stats)} ${real}` : stampOf(own)
  const isStable = (!own || hasStableTimes(own)) && (!stats || hasStableTimes(stats))
  return { path: file, real, stats, isLink, stamp, isStable }
}

export function entryOf(cache: Cache, file: string): SnapshotEntry {
  let entry = cache.entries.get(file)
  if (!entry) {
    const folder = path.dirname(file)
    const above = folder === file ? undefined : entryOf(cache, folder)
    cache.entries.set(file, (entry = { ...look(file, above?.real), reads: {} }))
    if (cache.index) addToIndex(cache.index, entry)
  }
  return entry
}

function reader<K extends ReadKind>(cache: Cache | undefined, kind: K) {
  type Answer = ReturnType<(typeof READS)[K]>
  if (!cache) {
    const needsStats = FROM_STATS.includes(kind)
    return (file: string) =>
      READS[kind]({ path: file, stats: needsStats ? statOf(file) : undefined }) as Answer
  }
  return (file: string) => {
    const entry = entryOf(cache, file)
    // A single build keeps a file's bytes only where its stamp cannot stand for them.
    if (cache.isSingle && kind === 'bytes' && entry.isStable && entry.stats?.isFile()) {
      entry.reads.bytes ??= { value: undefined, version: 0, users: new Set(), usedIn: 0 }
      return READS[kind](entry) as Answer
    }
    let read = entry.reads[kind]
    if (!read) {
      read = { value: answerTo(kind, entry), version: 0, users: new Set(), usedIn: 0 }
      entry.reads[kind] = read
      cache.observer?.onRead(file, kind)
    }
    use(cache, read)
    if (read.value instanceof Error) throw read.value
    return read.value as Answer
  }
}

function contentReader(cache: Cache | undefined) {
  const [read, sizeOf] = [reader(cache, 'bytes'), reader(cache, 'size')]
  if (!cache) return { read, sizeOf }
  return {
    sizeOf: (file: string) => cache.slice?.texts.get(file)?.length ?? sizeOf(file),
    read(file: string): Buffer {
      noteReader(cache, file)
      const bytes = cache.slice?.texts.get(file) ?? read(file)
      if (cache.isSingle && !cache.slice) keepText(cache.trace, entryOf(cache, file), bytes)
      return bytes
    },
  }
}

let current: Cache | undefined

export const currentCache = () => current

/** Sends the reads of `work`, which is synchronous, and of the trees that it opens through `cache`. */
export function withCache<T>(cache: Cache | undefined, work: () => T): T {
  const outer = current
  current = cache
  try {
    return work()
  } finally {
    current = outer
  }
}

/** Reads by absolute path: through the snapshot if there is one, or else from the disk. */
export function snapshot(cache = current) {
  const typeOf = reader(cache, 'type')
  return {
    exists: (file: string) => typeOf(file) !== undefined,
    /** Follows links. `undefined` if nothing is there. */
    typeOf,
    ...contentReader(cache),
    isExecutable: reader(cache, 'isExecutable'),
    list: reader(cache, 'list'),
    realPath: reader(cache, 'realPath'),
    /** `undefined` for what is no link. */
    readLink: reader(cache, 'link'),
  }
}

export function isSameAnswer(a: unknown, b: unknown): boolean {
  return a instanceof Error && b instanceof Error
    ? a.message === b.message
    : isDeepStrictEqual(a, b)
}

/** Looks at a path again, and tells whether any read of it now has another answer. */
export function refresh(cache: Cache, entry: SnapshotEntry, isNamed: boolean): boolean {
  const now = look(entry.path, cache.entries.get(path.dirname(entry.path))?.real)
  const isTrusted = entry.isStable && !isNamed && now.stamp === entry.stamp
  const isInPlace = now.real === entry.real
  const isElsewhere = !isInPlace || now.isLink !== entry.isLink
  Object.assign(entry, now)
  if (isElsewhere && cache.index) addToIndex(cache.index, entry)
  let hasChanged = false
  for (const [kind, read] of Object.entries(entry.reads)) {
    // A failure can have its cause elsewhere, such as in the permissions of a folder above.
    if (isTrusted && isInPlace && !(entry.stats && read.value instanceof Error)) continue
    const value = answerTo(kind as ReadKind, entry)
    if (isSameAnswer(read.value, value)) continue
    cache.observer?.onChange(entry.path, kind as ReadKind, read)
    if (cache.changed?.has(read) === false)
      cache.changed.set(read, { file: entry.path, kind: kind as ReadKind, before: read.value })
    read.value = value
    markChanged(read)
    hasChanged = true
  }
  return hasChanged
}

/** Compares all of the snapshot with the disk, by `stat`. Returns the paths that have changed. */
export function check(cache: Cache): string[] {
  const changed = [...cache.entries.values()].filter((entry) => refresh(cache, entry, false))
  return [...cache.unreported.splice(0), ...changed.map((entry) => entry.path)]
}

/**
 * Takes in a watcher's events: these absolute paths, what is below them, and the folders above.
 * With `isShallow`, it looks below a folder only if that has been replaced.
 * Returns the paths whose reads have changed, which is none for an event that does not matter.
 */
export function invalidate(cache: Cache, files: Iterable<string>, { isShallow = false } = {}) {
  const named = new Set<string>()
  const above = new Set<string>()
  for (const file of files) {
    const real = cache.entries.get(path.dirname(file))?.real
    for (const each of real ? [file, path.join(real, path.basename(file))] : [file]) {
      named.add(foldPath(each))
      for (let at = foldPath(each); !above.has((at = path.dirname(at)));) above.add(at)
    }
  }
  const { byFoldedPath, byFolder, links } = indexOf(cache)
  const visited = new Set<string>()
  const changed = cache.unreported.splice(0)

  function visit(file: string, isBelow: boolean): void {
    const entry = cache.entries.get(file)
    if (!entry || visited.has(file)) return
    visited.add(file)
    const { real, stats } = entry
    const isNamed = named.has(foldPath(file)) || named.has(foldPath(real))
    if (refresh(cache, entry, isNamed)) changed.push(file)
    const isOther = entry.real !== real || entry.stats?.ino !== stats?.ino
    const isFolder = !entry.stats?.isFile() || !stats?.isFile()
    if (isFolder && ((isNamed && !isShallow) || isBelow || isOther))
      for (const child of byFolder.get(file) ?? []) visit(child, true)
  }

  const found = [...named, ...above].flatMap((key) => [...(byFoldedPath.get(key) ?? [])])
  // No event names a link when another link on its way changes. A folder comes before its entries.
  for (const file of [...found, ...links].sort((a, b) => a.length - b.length)) visit(file, false)
  return changed
}

/** All that the last build read or looked for, which is what to watch. */
export function watchSet(cache: Cache): SnapshotEntry[] {
  return [...cache.entries.values()].filter(({ reads }) =>
    Object.values(reads).some((read) => !isUnused(cache, read)),
  )
}

/** Forgets the steps and reads that the last build did not need. */
export function dropUnused(cache: Cache): void {
  dropUnusedSteps(cache)
  const needed = new Set<string>()
  for (const entry of [...cache.entries.values()].reverse()) {
    const reads = Object.entries(entry.reads)
    const used = reads.filter(([, read]) => !isUnused(cache, read))
    if (used.length < reads.length) entry.reads = Object.fromEntries(used)
    if (used.length > 0 || needed.has(entry.path)) needed.add(path.dirname(entry.path))
    else cache.entries.delete(entry.path)
  }
}

/** Begins a whole build, and brings the snapshot up to date. */
export function startBuild(cache: Cache): void {
  dropUnused(cache)
  cache.build++
  cache.unreported = []
  if (!cache.trustsEvents) check(cache)
  const { trace, changed } = cache
  // The stages for the whole project read a changed file again if they still need it.
  for (const { file, kind } of changed?.values() ?? []) {
    const others = kind === 'bytes' && trace.readers.get(file)?.filter(Boolean)
    if (others) trace.readers.set(file, others)
  }
  trace.names = []
  cache.changed = new Map()
}

/** The hash of an output's content, if its `stats`, just taken, show that it is as it was. */
export function knownHash(cache: Cache | undefined, file: string, stats: fs.Stats) {
  const known = cache?.outputs.get(file)
  return known?.isStable && known.stamp === stampOf(stats) ? known.hash : undefined
}

/** `stats` are from just before the output was read, or from just after it was written. */
export function rememberHash(
  cache: Cache | undefined,
  file: string,
  stats: fs.Stats,
  hash: string,
) {
  cache?.outputs.set(file, { stamp: stampOf(stats), isStable: hasStableTimes(stats), hash })
}
