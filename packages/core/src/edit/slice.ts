// Chooses the sources that an edit is built with: those that it changes, and what they refer to.
import { isPackageKey, OPTIONAL_KINDS, packageKey } from '../fs/trace.ts'
import { isSkillFile } from '../project/classify.ts'
import type { Owner } from '../types/artifact.ts'
import type { Slice, Trace } from '../types/cache.ts'
import type { SourceSummary } from '../types/diagnostic.ts'
import { groupBy, unique } from '../utils/data.ts'
import { memoized, memoizedWeakly, once } from '../utils/memo.ts'
import { childOf, foldersAbove, nameOf, parentOf } from '../utils/paths.ts'

export type OwnedPath = Owner & { path: string }

/** Names that could mean the same source have one key. */
function keyOf(name: string): string {
  if (isPackageKey(name)) return name
  return name
    .slice(name.lastIndexOf(':') + 1)
    .normalize()
    .toLowerCase()
}

const hasFolder = ({ kind, path }: SourceSummary) => kind === 'skill' && isSkillFile(nameOf(path))

/** For each source, the keys of all that it may be called. */
export function keysOf(sources: SourceSummary[], trace: Trace): string[][] {
  const named = groupBy(
    trace.names.flatMap((list) => list()),
    ({ path }) => path,
  )
  return sources.map((source) => {
    const { kind, id, path } = source
    if (kind === 'framework' || kind === 'addon') return [packageKey(id)]
    const file = hasFolder(source) ? nameOf(parentOf(path)) : nameOf(path).split('.')[0]!
    const others = (named.get(path) ?? []).flatMap(({ names, asciiId, package: home }) => [
      ...names,
      ...(asciiId ? [asciiId] : []),
      packageKey(home),
    ])
    return unique([id, file, ...others].map(keyOf))
  })
}

export type Outline = ReturnType<typeof outlineOf>

/** The lookups into a whole build that hold for as long as only texts change. */
export function outlineOf(sources: SourceSummary[], keys: string[][], outputs: OwnedPath[]) {
  const summaries = groupBy(sources, ({ path }) => path)
  const pairs = sources.flatMap(({ path }, at) => keys[at]!.map((key) => ({ key, path })))
  const byKey = groupBy(pairs, ({ key }) => key)
  const bySource = groupBy(pairs, ({ path }) => path)

  const holders = new Set(sources.flatMap(({ path }) => foldersAbove(parentOf(path))))
  /** The file or folder that hides each optional source from discovery. */
  const places = new Map<string, string>()
  for (const [path, all] of summaries) {
    if (!all.every(({ kind }) => OPTIONAL_KINDS.includes(kind))) continue
    const place = hasFolder(all[0]!) ? parentOf(path) : path
    if (place !== '' && !holders.has(place)) places.set(place, path)
  }

  const sortedOut = memoized((folder: string) =>
    memoizedWeakly((entries: { name: string }[]) =>
      groupBy(entries, ({ name }) => places.get(childOf(folder, name))),
    ),
  )
  const viewOf = (slice: Set<string>): Pick<Slice, 'hides' | 'narrow'> => ({
    hides: (path) => places.has(path) && !slice.has(places.get(path)!),
    narrow(folder, entries) {
      const bySource = sortedOut(folder)(entries) as Map<string | undefined, typeof entries>
      return [undefined, ...slice].flatMap((source) => bySource.get(source) ?? [])
    },
  })

  const positions = new Map<string, number>()
  const written = new Map<string, string[]>(sources.map(({ path }) => [path, []]))
  outputs.forEach(({ path, sources }, at) => {
    positions.set(path, at)
    for (const source of sources) written.get(source)?.push(path)
  })
  const firstBelow = once(() => {
    const first = new Map<string, number>()
    for (const [path, at] of positions)
      for (let folder = parentOf(path); !first.has(folder); folder = parentOf(folder))
        first.set(folder, at)
    return first
  })
  const called = (name: string) => byKey.get(keyOf(name))?.map(({ path }) => path) ?? []

  return {
    summaries,
    viewOf,
    optional: new Set(places.values()),
    positions,
    written,
    called,
    /** The sources whose names could clash with those of `source`. */
    rivalsOf: (source: string) =>
      (bySource.get(source) ?? []).flatMap(({ key }) => (isPackageKey(key) ? [] : called(key))),
    /** The sources that a text may stand for: as a name, a path in one, or a path in its output. */
    meantBy(text: string): string[] {
      const isPath = text.includes('/')
      const output = positions.get(text) ?? (isPath ? firstBelow().get(text) : undefined)
      const holding = [text, ...(isPath ? foldersAbove(text) : [])].flatMap(
        (each) => places.get(each) ?? [],
      )
      const [owner] = output === undefined ? [] : outputs[output]!.sources
      return [...called(text), ...holding, ...(owner ? [owner] : [])]
    },
  }
}

/** Past a quarter of the project, two builds of a slice gain little. */
const limitFor = ({ summaries }: Outline) => Math.max(32, summaries.size / 4)

/** Adds `sources` and their rivals to `slice`. False if it has become too large. */
export function widen(slice: Set<string>, sources: Iterable<string>, outline: Outline): boolean {
  const queue = [...sources]
  for (const source of queue) {
    if (slice.has(source)) continue
    if (slice.add(source).size > limitFor(outline)) return false
    queue.push(...outline.rivalsOf(source))
  }
  return true
}
