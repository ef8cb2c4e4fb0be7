// Reads what is ours in a folder: the manifest, plus what an interrupted build got done.
import fs from 'node:fs'
import path from 'node:path'
import { currentCache } from '../fs/snapshot.ts'
import { markChanged, use } from '../fs/steps.ts'
import type { Cache, Dependency } from '../types/cache.ts'
import { unique } from '../utils/data.ts'
import { memoizedWeakly } from '../utils/memo.ts'
import { parentOf } from '../utils/paths.ts'
import { hashOf, matchesHash } from './content.ts'
import {
  LOCAL,
  PARTS,
  openDisk,
  PENDING,
  prefixOf,
  resolveLinks,
  STAGE,
  STATE,
  unlessMissing,
  type Disk,
} from './disk.ts'
import type { Draft } from './draft.ts'
import { OutputError } from './errors.ts'
import { openGit, type Git } from './git.ts'
import { emptyManifest, parseManifest, partsOf, type Manifest } from './manifest.ts'
import { reconcile } from './reconcile.ts'
import {
  isWhole,
  parseCommitted,
  parseLocal,
  readStored,
  storedChanges,
  storedStamp,
  toStored,
  type Stored,
  type Update,
} from './store.ts'
import type { Settled } from './unchanged.ts'

/** A folder's manifest as it was last read or written. It holds while its files have this stamp. */
interface Known {
  stamp: string
  stored: Stored
  manifest: Manifest
  /** `manifest`, if the stored texts say just that, and no other file had to be consulted. */
  exact?: Manifest | undefined
  recorded?: { prefix: string; output: Recorded } | undefined
  settled?: Settled | undefined
  /** The whole manifest as a rewrite left it. Its text in `stored` is empty until a plan needs it. */
  whole?: { file: string; bytes: Buffer } | undefined
}

export interface State extends Pick<Known, 'stored' | 'exact' | 'settled'> {
  /** What is ours on disk, counting what an interrupted build got done. */
  manifest: Manifest
  git: Git
  /** Every path that an interrupted build may have been working on. */
  interrupted?: string[]
  /** Present if `manifest` and `stored` are only an excerpt. */
  excerpt?: {
    stamp: string
    /** The whole manifest, with the records of a changed excerpt. To be called once. */
    formatWhole: (next: Manifest) => Buffer
  }
}

/** While this exists, the shared file has not been replaced yet. */
export function stagedShare(file: string): string {
  return `${STAGE}/shared-${hashOf(file)}`
}

/** Steps depend on a manifest as they do on a read of the snapshot. */
type Entry = Dependency & { value: Known | undefined }

const entriesOf = memoizedWeakly<object, Map<string, Entry>>(() => new Map())
/** Commands that run without a cache ask for the manifest many times too. */
const NO_CACHE = {}

function entryOf(cache: Cache | undefined, { base }: Disk): Entry {
  const entries = entriesOf(cache ?? NO_CACHE)
  if (!entries.has(base))
    entries.set(base, { value: undefined, version: 0, users: new Set(), usedIn: 0 })
  return entries.get(base)!
}

/** Saves the next build from reading what this one wrote. Needs the lock, if there are changes. */
export function rememberManifest(
  cache: Cache | undefined,
  disk: Disk,
  before: Stored,
  { next, settled, changes, keepsOwners }: Update & { next: Manifest; settled?: Settled },
): void {
  const entry = entryOf(cache, disk)
  const known = entry.value?.stored === before ? entry.value : undefined
  if (changes.length === 0) {
    if (known?.exact) known.settled = settled
    return
  }
  const stored = new Map(before)
  for (const [file, text] of changes) {
    if (text === undefined) stored.delete(file)
    else stored.set(file, text.toString())
  }
  const recorded = keepsOwners ? known?.recorded : undefined
  entry.value = { stamp: storedStamp(disk), stored, manifest: next, exact: next, recorded, settled }
  // The steps of a build ask what is ours and whose, and never for a whole file's hash.
  if (!keepsOwners) markChanged(entry)
}

/** The same for a plan of an excerpt, which changes no path and no owner. */
export function rememberExcerpt({ wanted, disk, state, next, update }: Draft): void {
  const known = entryOf(wanted.cache, disk).value
  if (!known?.exact || known.stamp !== state.excerpt!.stamp) return
  for (const [file, content] of update().changes) {
    if (Buffer.isBuffer(content)) known.whole = { file, bytes: content }
    known.stored.set(file, typeof content === 'string' ? content : '')
  }
  for (const [file, record] of next.files) known.exact.files.set(file, record)
  for (const { path } of wanted.outputs) known.settled?.files.delete(path)
  known.stamp = storedStamp(disk)
}

/** The bytes that the last rewrite left, if they are current. `take` them before they are changed. */
export function rewrittenManifest(cache: Cache | undefined, disk: Disk, stamp: string) {
  const known = entryOf(cache, disk).value
  const take = () => known && (known.whole = undefined)
  return { bytes: known?.stamp === stamp ? known.whole?.bytes : undefined, take }
}

function parseStored(disk: Disk, git: Git, stored: Stored): Pick<Known, 'manifest' | 'exact'> {
  const local = parseLocal(stored)
  if (local && storedChanges(stored, toStored(local, true)).length === 0)
    return { manifest: local, exact: local }
  const committed = parseCommitted(stored)
  if (local || committed.length > 1) return { manifest: reconcile(disk, git, committed, local) }
  const manifest = committed[0] ?? emptyManifest()
  return { manifest, exact: isWhole(stored) ? manifest : undefined }
}

/**
 * A part that is edited in place leaves the stamp as it is. So a plan (`isFresh`) reads all texts
 * again, unless it follows its own build's reading, or runs in a watcher.
 */
function readManifest(disk: Disk, git: Git, cache: Cache | undefined, isFresh: boolean): Known {
  const entry = entryOf(cache, disk)
  const [stamp, known] = [storedStamp(disk), entry.value]
  if (isFresh && known?.whole) known.stored.set(known.whole.file, known.whole.bytes.toString())
  const isTrusted = !isFresh || (known?.exact && (cache?.isSingle || cache?.trustsEvents))
  if (known?.stamp !== stamp || !isTrusted) {
    const stored = readStored(disk)
    const isSame =
      known?.exact &&
      known.stored.size === stored.size &&
      [...stored].every(([file, text]) => known.stored.get(file) === text)
    entry.value = isSame
      ? { ...known, stamp, settled: undefined }
      : { stamp, stored, ...parseStored(disk, git, stored) }
    if (!isSame) markChanged(entry)
  }
  if (cache) use(cache, entry)
  return entry.value!
}

export function readState(disk: Disk, { isFresh = false, cache = currentCache() } = {}): State {
  if (disk.stat(STATE)?.isDirectory() === false) {
    const message = `${STATE} must be a real folder, not a file or a link. Move it away.`
    throw new OutputError('unsafe-path', message)
  }
  for (const folder of [PARTS, parentOf(LOCAL)]) {
    if (disk.stat(folder)?.isDirectory() !== false) continue
    throw new OutputError('unsafe-path', `${folder} must be a real folder. Move it away.`)
  }
  const git = openGit(disk.base)
  const { stored, manifest: before, exact, settled } = readManifest(disk, git, cache, isFresh)
  const pendingText = unlessMissing(() => fs.readFileSync(disk.absolute(PENDING), 'utf8'))
  if (pendingText === undefined) return { manifest: before, stored, exact, settled, git }

  const manifest = structuredClone(before)
  const pending = pendingText === '' ? emptyManifest() : parseManifest(pendingText)
  const shared = [...manifest.shared.keys(), ...pending.shared.keys()]
  const interrupted = [...manifest.files.keys(), ...pending.files.keys(), ...shared]
  for (const [file, record] of pending.files) {
    if (manifest.files.get(file)?.hash === record.hash || !disk.stat(file)?.isFile()) continue
    if (matchesHash(disk.read(file), record.hash)) manifest.files.set(file, record)
  }
  for (const file of shared) {
    if (disk.stat(stagedShare(file))) continue
    const record = pending.shared.get(file)
    if (record) manifest.shared.set(file, record)
    else manifest.shared.delete(file)
  }
  for (const folder of pending.userFolders) manifest.userFolders.add(folder)
  return { manifest, stored, git, interrupted }
}

/** `folder` is absolute, and may lead through links. */
export function manifestIn(folder: string): Manifest {
  return readState(openDisk(resolveLinks(folder))).manifest
}

/** What earlier builds left in a folder. Paths are relative to the root. */
interface Recorded {
  /** The whole files that are ours. */
  files: Set<string>
  /** The shared files that we made. */
  created: string[]
  sources: string[]
  targets: string[]
}

const NOTHING: Recorded = { files: new Set(), created: [], sources: [], targets: [] }

function summarize({ files, shared }: Manifest, prefix: string): Recorded {
  if (files.size + shared.size === 0) return NOTHING
  const owners = [...files.values(), ...[...shared.values()].flatMap(partsOf)]
  return {
    files: new Set([...files.keys()].map((file) => prefix + file)),
    created: [...shared].flatMap(([file, { created }]) => (created ? prefix + file : [])),
    sources: unique(owners.flatMap(({ sources }) => sources)),
    targets: unique(owners.flatMap(({ targets }) => targets)),
  }
}

/**
 * Nothing, if the manifest cannot be read: writing reports that. It stays the same object for as
 * long as only the content of files changes.
 */
export function recordedOutput(root: string, base: string): Recorded {
  try {
    const disk = openDisk(resolveLinks(path.resolve(root, base)))
    const { manifest } = readState(disk)
    const [known, prefix] = [entryOf(currentCache(), disk).value!, prefixOf(root, base)]
    if (manifest !== known.manifest) return summarize(manifest, prefix)
    if (known.recorded?.prefix !== prefix)
      known.recorded = { prefix, output: summarize(manifest, prefix) }
    return known.recorded.output
  } catch {
    return NOTHING
  }
}
