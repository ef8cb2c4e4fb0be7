import fs from 'node:fs'
import path from 'node:path'
import { unlessUntouched, type Cache } from '../model/cache.ts'
import { compareText } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { memoized } from '../model/lazy.ts'
import type { Config } from '../model/options.ts'
import { childOf } from '../model/paths.ts'
import { mayBeCut, readBounded } from '../model/source-size.ts'
import { decodeText } from '../model/text.ts'
import { matchTrees } from './globs.ts'

export interface Entry {
  name: string
  path: string
  type: 'file' | 'folder' | 'broken-link'
  /** Where a symbolic link really leads. */
  link?: string
}

export type Tree = ReturnType<typeof openTree>

/** `path.resolve` is slow, and most paths need only to be joined. */
const NEEDS_RESOLVING = /(?:^|\/)\.{0,2}(?:\/|$)/
const NEVER_SEARCHED = new Set(['node_modules', '.git'])
/** What macOS, Emacs and Word put beside a file, under that file's own ending. */
const STAND_IN = /^(?:\._|\.#|~\$)/

const loosely = (name: string) => name.toLowerCase().normalize()

/** The files under the root, less the excluded and the generated. Lists each folder once. */
export function openTree(
  config: Config,
  generated: Pick<ReadonlySet<string>, 'has'>,
  cache?: Cache,
) {
  const listings = new Map<string, Entry[]>()
  const diagnostics: Diagnostic[] = []
  /** Every look at the disk needs an absolute path, so this holds all that a build depends on. */
  const visited = new Set<string>()
  const absolute = memoized((file: string) => {
    const isPlain = path.sep === '/' && config.root !== '/' && !NEEDS_RESOLVING.test(file)
    const whole = isPlain ? `${config.root}/${file}` : path.resolve(config.root, file)
    visited.add(whole)
    return whole
  })
  const relative = (pattern: string) =>
    path.relative(config.root, absolute(pattern)).replaceAll(path.sep, '/')
  const negated = (config.include ?? []).filter((glob) => glob.startsWith('!'))
  const isExcluded = matchTrees(
    [...config.exclude, ...negated.map((glob) => glob.slice(1))].map(relative).filter(Boolean),
  )
  const inOutDir = `${config.outDir}/`
  const isLeftOut = (file: string) =>
    generated.has(file) || file === config.outDir || file.startsWith(inOutDir) || isExcluded(file)

  function list(folder: string): Entry[] {
    let entries = listings.get(folder)
    if (!entries) listings.set(folder, (entries = readFolder(folder)))
    return entries
  }

  const entriesIn = memoized((folder: string) => {
    const entries = new Map<string, Entry>()
    for (const entry of list(folder)) {
      const loose = loosely(entry.name)
      if (!entries.has(loose)) entries.set(loose, entry)
      entries.set(entry.name, entry)
    }
    return entries
  })

  function fromDisk<T>(store: 'files' | 'folders', file: string, load: (file: string) => T): T {
    const whole = absolute(file)
    return cache
      ? unlessUntouched(cache[store], file, fs.statSync(whole), () => load(whole))
      : load(whole)
  }

  function readFolder(folder: string): Entry[] {
    try {
      return fromDisk('folders', folder, (whole) => fs.readdirSync(whole, { withFileTypes: true }))
        .map((dirent) => toEntry(dirent, childOf(folder, dirent.name)))
        .filter((entry) => entry !== undefined)
        .sort((a, b) => compareText(a.name, b.name))
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code !== 'ENOENT' && code !== 'ENOTDIR') diagnostics.push(unreadable(folder, error))
      return []
    }
  }

  function toEntry(dirent: fs.Dirent, file: string): Entry | undefined {
    const { name } = dirent
    if (NEVER_SEARCHED.has(name) || STAND_IN.test(name) || isLeftOut(file)) return undefined
    if (!dirent.isSymbolicLink()) return typed(dirent, name, file)
    try {
      const link = realPath(file)
      const entry = typed(fs.statSync(link), name, file)
      return entry && { ...entry, link }
    } catch {
      return { name, path: file, type: 'broken-link' }
    }
  }

  /** Whatever the letter case and the form of the accents, but an exact match first. */
  function find(folder: string, below: string): Entry | undefined {
    const slash = below.indexOf('/')
    const name = slash < 0 ? below : below.slice(0, slash)
    const entries = entriesIn(folder)
    const entry = entries.get(name) ?? entries.get(loosely(name))
    return entry && slash >= 0 ? find(entry.path, below.slice(slash + 1)) : entry
  }

  const has = (folder: string, below: string) =>
    find(folder, below)?.path === childOf(folder, below)

  const inputs = new Set<string>()
  function read(file: string): Buffer {
    inputs.add(file)
    return fromDisk('files', file, readBounded)
  }

  /** For a file that is only copied, and so may have any size. */
  function readWhole(file: string): Buffer {
    const bytes = read(file)
    return mayBeCut(bytes) ? fs.readFileSync(absolute(file)) : bytes
  }

  const isExecutable = (file: string) => (fs.statSync(absolute(file)).mode & 0o100) !== 0
  const realPath = (file: string) => fs.realpathSync.native(absolute(file))
  const exists = (file: string) => fs.existsSync(absolute(file))

  /** Where a path leads once links are followed, from the root. `undefined` if nowhere. */
  function resolve(file: string) {
    try {
      const real = fs.realpathSync.native(absolute(file))
      const below = path.relative(fs.realpathSync.native(config.root), real)
      return { path: below.replaceAll(path.sep, '/'), isFile: fs.statSync(real).isFile() }
    } catch {
      return undefined
    }
  }

  return {
    inputs,
    visited,
    resolve,
    read,
    readWhole,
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
export function glanceAt(tree: Tree, file: string): string {
  try {
    return decodeText(tree.read(file))
  } catch {
    return ''
  }
}

/** Sockets, pipes and devices are neither files nor folders; reading one could hang. */
function typed(stats: fs.Dirent | fs.Stats, name: string, path: string): Entry | undefined {
  if (stats.isDirectory()) return { name, path, type: 'folder' }
  return stats.isFile() ? { name, path, type: 'file' } : undefined
}

/** For absolute paths. A folder is inside itself. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)
}

export function unreadable(file: string, error: unknown): Diagnostic {
  const { code, message } = error as NodeJS.ErrnoException
  const advice =
    code === 'ENOENT' || code === 'ELOOP'
      ? 'It is a link that leads nowhere. Repair or remove it.'
      : 'Check its permissions, or leave it out with "exclude".'
  return {
    severity: 'error',
    code: 'unreadable-file',
    message: `Cannot read this (${code ?? message}). ${advice}`,
    path: file || '.',
  }
}
