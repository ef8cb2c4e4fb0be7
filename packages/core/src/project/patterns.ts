// What an entry of `include` reaches, and whether it asks for a client's own files by name.
import type * as BraceExpansion from 'brace-expansion'
import { asOnDisk, includedBy, type Tree } from '../fs/tree.ts'
import type { Config } from '../types/options.ts'
import { lazyModule, once } from '../utils/memo.ts'
import { globBase, matchFiles, matchTrees, nameOf } from '../utils/paths.ts'
import { CLIENT_FILES, CLIENT_FOLDERS, CLIENT_PLACES } from './client-files.ts'

const braces = lazyModule<typeof BraceExpansion>('brace-expansion')
const MAX_ALTERNATIVES = 1000

export interface Pattern {
  /** As it was written. */
  text: string
  /** Relative to the root. */
  path: string
  /** The file or folder where the search starts. */
  base: string
  isGlob: boolean
  /** The clients' folders and files that it spells out, such as `.claude` and `AGENTS.md`. */
  names: Set<string>
  /** It asks for nothing but clients' folders and files. */
  isForClients: boolean
  /** Whether it leaves out this file or folder because Git ignores it. */
  skips(path: string, isFolder?: boolean): boolean
  matches(file: string): boolean
}

const FILE_NAMES = CLIENT_PLACES.flatMap(({ path, ending }) => (ending ? [] : nameOf(path)))

export function parsePattern(text: string, tree: Tree): Pattern {
  const path = asOnDisk(tree, tree.relative(text))
  const start = tree.exists(path) ? undefined : globBase(path)
  const isGlob = start !== undefined
  const base = isGlob ? asOnDisk(tree, start) : path
  const alternatives =
    isGlob && path.includes('{') ? braces().expand(path, { max: MAX_ALTERNATIVES }) : [path]
  const foldersIn = (each: string) =>
    each.split('/').filter((name) => CLIENT_FOLDERS.includes(name))
  const files = alternatives.map(nameOf).filter((name) => FILE_NAMES.includes(name))
  const isForClients = alternatives.every(
    (each) => foldersIn(each).length > 0 || CLIENT_FILES.includes(nameOf(each)),
  )
  // A file or folder that the pattern spells out is wanted, even if Git ignores it.
  const followsGit = once(() => isForClients && !tree.isIgnored(base, !tree.resolve(base)?.isFile))
  const skips = (file: string, isFolder?: boolean) => followsGit() && tree.isIgnored(file, isFolder)
  const isBelow = (file: string) =>
    path ? file === path || file.startsWith(`${path}/`) : !file.startsWith('../')
  const matches = isGlob ? matchTrees([path]) : isBelow
  return {
    text,
    path,
    base,
    isGlob,
    names: new Set([...alternatives.flatMap(foldersIn), ...files]),
    isForClients,
    skips,
    matches: (file) => matches(file) && !skips(file),
  }
}

/** Whether `include` reaches a path, whatever Git ignores. */
export function includeFilter(config: Config, tree: Tree): (path: string) => boolean {
  return matchTrees(includedBy(config).map((glob) => tree.relative(glob) || '**'))
}

/** Whether one of the patterns has exactly this file name, and matches a path. */
export function matchByName(patterns: string[], name: string): (path: string) => boolean {
  const named = patterns.filter((pattern) => nameOf(pattern) === name)
  const matches = matchFiles(named)
  return (path) => nameOf(path) === name && (named.includes(path) || matches(path))
}
