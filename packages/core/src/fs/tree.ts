// The view of the disk that a build reads its sources through. It records every path that is used.
import path from 'node:path'
import { MAX_SOURCE_LENGTH, tooLong } from '../parse/nodes.ts'
import type { Cache, Slice } from '../types/cache.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import { compareText } from '../utils/data.ts'
import { memoized } from '../utils/memo.ts'
import { childOf, foldPath, matchTrees, nameOf, parentOf, relativePath } from '../utils/paths.ts'
import { decodeText } from '../utils/text.ts'
import { extendedAt, inExtended, isExcludedIn, onDisk } from './extended.ts'
import { projectIgnoreTest } from './git-ignore.ts'
import { attempt, snapshot, type EntryType } from './snapshot.ts'
import { readingAs, WHOLE_PROJECT } from './trace.ts'

export { attempt } from './snapshot.ts'

/** A character of UTF-8 or UTF-16, or a byte order mark, takes at most three bytes. */
const MAX_SOURCE_BYTES = 3 * (MAX_SOURCE_LENGTH + 1)
const TOO_LONG = 'SOURCE_TOO_LONG'
/** What Node.js makes of the bytes of a name that are not UTF-8. */
const NOT_UTF8 = '\uFFFD'

export interface DirEntry {
  name: string
  path: string
  type: 'file' | 'folder' | 'broken-link'
  /** The real path of a symlink's target. */
  link?: string
}

export type Tree = ReturnType<typeof openTree>

/** `path.resolve` is slow, and most paths need only to be joined. */
const NEEDS_RESOLVING = /(?:^|\/)\.{0,2}(?:\/|$)/
const NEVER_SEARCHED = new Set(['node_modules', '.git'])
/** What macOS, Emacs and Word put beside a file, with that file's extension. */
const SIDECAR_FILE = /^(?:\._|\.#|~\$)/

export function includedBy({ include = [] }: Config): string[] {
  return include.filter((pattern) => !pattern.startsWith('!'))
}

function excludedBy({ include = [], exclude }: Pick<Config, 'include' | 'exclude'>): string[] {
  const negated = include.filter((pattern) => pattern.startsWith('!'))
  return [...exclude, ...negated.map((pattern) => pattern.slice(1))]
}

/** Our own output, which is never a source. */
export interface Generated extends Pick<ReadonlySet<string>, 'has'> {
  /** Drops entries that `has` accepts from a listing, faster than a test of each. */
  narrow?: Slice['narrow']
}

/** The files under the root, less the excluded and the generated. Lists each folder once. */
export function openTree(config: Config, generated: Generated, cache?: Cache) {
  const disk = snapshot(cache)
  const diagnostics: Diagnostic[] = []
  const absolute = memoized((file: string) => {
    const isPlain = path.sep === '/' && config.root !== '/' && !NEEDS_RESOLVING.test(file)
    const isJoined = isPlain && !extendedAt(config, file)
    return isJoined ? `${config.root}/${file}` : onDisk(config, file)
  })
  const relative = (pattern: string) =>
    relativePath(config.root, extendedAt(config, pattern) ? pattern : absolute(pattern))
  const isExcluded = matchTrees(excludedBy(config).map(relative).filter(Boolean))
  const inOutDir = `${config.outDir}/`
  function isLeftOut(file: string): boolean {
    if (generated.has(file) || file === config.outDir || file.startsWith(inOutDir)) return true
    // The project's `exclude` may well name all of `node_modules`.
    const extended = extendedAt(config, file)
    return extended ? isExcludedIn(extended, file) : isExcluded(file)
  }

  const list = memoized(readFolder)

  const entriesIn = memoized((folder: string) => {
    const entries = new Map<string, DirEntry>()
    for (const entry of list(folder)) {
      const folded = foldPath(entry.name)
      if (!entries.has(folded)) entries.set(folded, entry)
      entries.set(entry.name, entry)
    }
    return entries
  })

  function readFolder(folder: string): DirEntry[] {
    try {
      const all = disk.list(absolute(folder))
      return (generated.narrow?.(folder, all) ?? all)
        .map(({ name, type }) => toEntry(type, name, childOf(folder, name)))
        .filter((entry) => entry !== undefined)
        .sort((a, b) => compareText(a.name, b.name))
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code !== 'ENOENT' && code !== 'ENOTDIR') diagnostics.push(unreadable(folder, error))
      return []
    }
  }

  function toEntry(type: EntryType, name: string, file: string): DirEntry | undefined {
    if (NEVER_SEARCHED.has(name) || SIDECAR_FILE.test(name) || isLeftOut(file)) return undefined
    if (name.includes(NOT_UTF8) && !exists(file)) return { name, path: file, type: 'broken-link' }
    if (type !== 'link') return entryOf(type, name, file)
    const link = attempt(() => realPath(file))
    const behind = link && disk.typeOf(link)
    if (!behind) return { name, path: file, type: 'broken-link' }
    const entry = entryOf(behind, name, file)
    return entry && { ...entry, link }
  }

  /** Ignores letter case and Unicode normalization, but prefers an exact match. */
  function find(folder: string, below: string): DirEntry | undefined {
    const slash = below.indexOf('/')
    const name = slash < 0 ? below : below.slice(0, slash)
    const entries = entriesIn(folder)
    const entry = entries.get(name) ?? entries.get(foldPath(name))
    return entry && slash >= 0 ? find(entry.path, below.slice(slash + 1)) : entry
  }

  const has = (folder: string, below: string) =>
    find(folder, below)?.path === childOf(folder, below)

  const inputs = new Set<string>()
  function read(file: string): Buffer {
    inputs.add(file)
    return disk.read(absolute(file))
  }

  /** `read` for a file that will be decoded. Throws if its size shows that it is past the limit. */
  function readSource(file: string): Buffer {
    inputs.add(file)
    if (disk.sizeOf(absolute(file)) <= MAX_SOURCE_BYTES) return read(file)
    throw Object.assign(new RangeError(tooLong().message), { code: TOO_LONG })
  }

  const isExecutable = (file: string) => disk.isExecutable(absolute(file))
  const realPath = (file: string) => disk.realPath(absolute(file))
  const fromRoot = (real: string) => relativePath(disk.realPath(config.root), real)
  const exists = (file: string) => disk.exists(absolute(file))

  /** A path with its symlinks resolved, relative to the root. `undefined` if it does not exist. */
  const resolve = (file: string) =>
    attempt(() => {
      const real = realPath(file)
      const below = (extendedAt(config, file) && inExtended(config, real)) ?? fromRoot(real)
      return { path: below, isFile: disk.typeOf(real) === 'file' }
    })

  const isBroken = (file: string) => find(parentOf(file), nameOf(file))?.type === 'broken-link'
  // The rules are kept, and so serve more sources than the first that asks.
  const isIgnored = projectIgnoreTest(config, (file) =>
    exists(file)
      ? (readingAs(WHOLE_PROJECT, () => attempt(() => decodeText(read(file)))) ?? '')
      : '',
  )

  return {
    /** The folder of the extended package that holds a path. */
    packageOf: (file: string) => extendedAt(config, file)?.path,
    isBroken,
    isIgnored,
    inputs,
    resolve,
    read,
    readSource,
    exists,
    absolute,
    relative,
    isLeftOut,
    list,
    isExecutable,
    realPath,
    find,
    has,
    diagnostics,
  }
}

/** A file's text, or none. One that cannot be read or decoded is reported when it is loaded. */
export function sniff(tree: Tree, file: string): string {
  // Without its null characters, a wrongly encoded source is still recognised, and so reported.
  return attempt(() => decodeText(tree.readSource(file)).replaceAll('\0', '')) ?? ''
}

/** Sockets, pipes and devices are neither files nor folders; reading one could hang. */
function entryOf(type: EntryType, name: string, path: string): DirEntry | undefined {
  return type === 'file' || type === 'folder' ? { name, path, type } : undefined
}

/** For absolute paths. A folder is inside itself. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)
}

/** Why an entry of the type `broken-link` cannot be opened. */
export function whyBroken(file: string): string {
  return file.includes(NOT_UTF8)
    ? 'its name is not UTF-8. Rename it.'
    : 'broken symlink. Repair or remove it.'
}

export function unreadable(file: string, error: unknown): Diagnostic {
  const { code, message } = error as NodeJS.ErrnoException
  const place = { severity: 'error', code: 'unreadable-file', path: file || '.' } as const
  if (code === TOO_LONG) return { ...place, message: tooLong().message, line: 1, column: 1 }
  if (code === 'ERR_FS_FILE_TOO_LARGE') {
    return {
      ...place,
      message:
        'This file is larger than 2 GiB, the most that a build copies. Leave it out with "exclude".',
    }
  }
  if (code === 'ENOENT' && file.includes(NOT_UTF8))
    return { ...place, message: `Cannot read this: ${whyBroken(file)}` }
  const advice =
    code === 'ENOENT' || code === 'ELOOP'
      ? 'Broken symlink: repair or remove it.'
      : 'Check its permissions, or leave it out with "exclude".'
  return { ...place, message: `Cannot read this (${code ?? message}). ${advice}` }
}

/**
 * The files and broken symlinks below `start`, in order. Symlink loops are skipped. Without
 * `followLinks`, a symlink to a folder is returned instead of entered.
 */
export function walk(
  tree: Tree,
  start: string,
  accept: (entry: DirEntry) => boolean = () => true,
  { followLinks = true } = {},
): DirEntry[] {
  const found: DirEntry[] = []
  const visit = (folder: string, ancestors: string[]) => {
    for (const entry of tree.list(folder)) {
      const { link } = entry
      const isLeaf = entry.type !== 'folder' || (link !== undefined && !followLinks)
      const isLoop =
        !isLeaf &&
        link !== undefined &&
        ancestors.some((above) => isInside(tree.realPath(above), link))
      if (isLoop || !accept(entry)) continue
      if (isLeaf) found.push(entry)
      else visit(entry.path, [entry.path, ...ancestors])
    }
  }
  visit(start, [start])
  return found
}

const BEYOND_ASCII = /\P{ASCII}/u

/** In any letter case. Also below a folder that is not searched, such as `node_modules`. */
export function entryLike(tree: Tree, path: string): DirEntry | undefined {
  return tree.find(parentOf(path), nameOf(path)) ?? tree.find('', path)
}

/** An accent may be stored apart from its letter. Letter case counts where it does for the disk. */
export function entryAt(tree: Tree, path: string): DirEntry | undefined {
  const entry = entryLike(tree, path)
  return entry?.path.normalize() === path.normalize() || (entry && tree.exists(path))
    ? entry
    : undefined
}

/** `path` with its accents as the disk has them. */
export function asOnDisk(tree: Tree, path: string): string {
  return (BEYOND_ASCII.test(path) && entryAt(tree, path)?.path) || path
}

/** `path` with its accents as `text` has them, so that a link to it works on every system. */
export function asNamedIn(text: string, path: string): string {
  if (!BEYOND_ASCII.test(path)) return path
  const forms = [path, path.normalize('NFC'), path.normalize('NFD')]
  const encodings = (form: string) => [form, form.replaceAll(' ', '%20'), encodeURI(form)]
  return forms.find((form) => encodings(form).some((each) => text.includes(each))) ?? path
}
