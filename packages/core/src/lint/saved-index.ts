// Keeps a project's sources and their names for the next process, which checks them by `stat`.
import path from 'node:path'
import { extendedAt } from '../fs/extended.ts'
import { check, createCache, entryOf, look, stampOf, statOf, withCache } from '../fs/snapshot.ts'
import { openTree } from '../fs/tree.ts'
import { hashOf } from '../output/content.ts'
import { load, parse, store } from '../output/saved-file.ts'
import { isStillValid, toSaved, type SavedRead } from '../output/saved-reads.ts'
import type { Candidate } from '../project/finder.ts'
import type { SavedIndex } from '../project/lookup.ts'
import type { Cache } from '../types/cache.ts'
import type { Kind } from '../types/kind.ts'
import type { Config } from '../types/options.ts'
import { once } from '../utils/memo.ts'
import { generatedFiles, type OutputIn } from './generated.ts'

/** The candidates of the kinds that rules have asked for, with all that the search depends on. */
interface Search {
  found: Partial<Record<Kind, Candidate[]>>
  reads: SavedRead[]
  /** After a merge or an interrupted build, a manifest's text alone does not tell its files. */
  outputs: [folder: string, digest: string][]
}

/** What a file with this stamp is called, if its place gives it this name. */
type Names = [stamp: string, name: string, names: string[]]

/** Reading this many paths again in each run costs less than saving. */
const MAX_OUTDATED = 20
const ABSENT = ['ENOENT', 'ENOTDIR']

/** Another user, or a process with fewer open files, may get an answer with the same stamps. */
function hasFailedRead({ entries }: Cache): boolean {
  const isFailure = (value: unknown) =>
    value instanceof Error && !ABSENT.includes((value as NodeJS.ErrnoException).code ?? '')
  return [...entries.values()].some(({ reads }) =>
    Object.values(reads).some(({ value }) => isFailure(value)),
  )
}

/**
 * `undefined` without a `node_modules` folder. Nothing is read until a rule asks for a name.
 * `shared` is the snapshot that the texts of sources are read through.
 */
export function savedIndex(config: Config, shared: Cache, outputIn: OutputIn) {
  const modules = path.join(config.root, 'node_modules')
  if (!statOf(modules)?.isDirectory()) return undefined
  const file = path.join(modules, '.cache', 'agentmill-lint', 'index')
  const version = JSON.stringify([stampOf(statOf(import.meta.filename)), config])
  const digestOf = (folder: string) => hashOf([...outputIn(folder)].join('\0'))

  // The search has a snapshot of its own, so that it does not depend on the text of a linted file.
  const cache = createCache()
  const outputs: Search['outputs'] = []
  const ownTree = once(() => {
    const generated = generatedFiles(config.root, cache, (folder) => {
      outputs.push([folder, digestOf(folder)])
      return outputIn(folder)
    })
    return openTree(config, generated, cache)
  })
  const found: Search['found'] = {}

  let outdated = 0
  function isValid(read: SavedRead): boolean {
    const [, stamp] = read
    const isSame = isStillValid(read)
    if (read[1] !== stamp) outdated++
    return isSame
  }

  /** The search of an earlier process, if it still holds. */
  let earlier: Search | undefined
  const names = once(() => {
    const [search, known] = (load(file, version)?.map(parse) ?? []) as [Search?, [string, Names][]?]
    const isSameOutput = ([folder, digest]: [string, string]) => digestOf(folder) === digest
    if (search?.reads.every(isValid) && search.outputs.every(isSameOutput)) earlier = search
    return new Map(known)
  })
  /** The stamps of the files whose saved names were used, which no snapshot knows of. */
  const trusted = new Map<string, string>()
  let hasChanged = false

  function save(): void {
    const hasSearched = cache.entries.size > 0
    // A check renews the stamps, which then no longer belong to the results.
    if (hasChanged || hasFailedRead(cache)) return
    const reads = [...cache.entries.values()].map(toSaved)
    const search = hasSearched ? { found, reads, outputs } : earlier
    const sources = Object.values(search?.found ?? {}).flat()
    const known = sources.flatMap(({ path }) =>
      names().has(path) ? [[path, names().get(path)]] : [],
    )
    store(file, version, [search, known])
  }

  let isSaving = false
  /** Once, when the rules of the current file have run. */
  function saveSoon(): void {
    if (isSaving) return
    isSaving = true
    queueMicrotask(() => {
      isSaving = false
      outdated = 0
      save()
    })
  }

  const index: SavedIndex = {
    candidates(kind, search) {
      names()
      if (outdated > MAX_OUTDATED) saveSoon()
      if (earlier?.found[kind]) return earlier.found[kind]
      // The new reads replace the saved ones, so they have to cover the saved kinds too.
      for (const each of [...(Object.keys(earlier?.found ?? {}) as Kind[]), kind])
        found[each] ??= withCache(cache, () => search(ownTree(), each))
      saveSoon()
      return found[kind]!
    },
    names({ path: source, placement: { name } }, read) {
      if (extendedAt(config, source)) return read()
      const absolute = path.join(config.root, source)
      const known = names().get(source)
      if (known?.[1] === name && known[0] === look(absolute).stamp) {
        trusted.set(absolute, known[0])
        return known[2]
      }
      const result = read()
      // The text may have been read some time ago, and this stamp was taken just before.
      const { stamp, isStable } = entryOf(shared, absolute)
      if (result && isStable) {
        names().set(source, [stamp, name, result])
        if (++outdated > MAX_OUTDATED) saveSoon()
      }
      return result
    },
  }

  /** Whether all that the index has answered from still holds. */
  function isCurrent(): boolean {
    hasChanged ||=
      check(cache).length > 0 ||
      earlier?.reads.every(isValid) === false ||
      [...trusted].some(([each, stamp]) => look(each).stamp !== stamp)
    return !hasChanged
  }
  return { ...index, isCurrent }
}
