// Builds an edit without the rest of the project. The pipeline runs on a slice, with the old texts
// and with the new, and the difference is applied to the last build. See docs/development/architecture.md.
import { extendedAt } from '../fs/extended.ts'
import { withCache } from '../fs/snapshot.ts'
import { ALL_SOURCES, EDITABLE_KINDS, isPackageKey } from '../fs/trace.ts'
import { compileWith } from '../pipeline.ts'
import type { Cache, Slice } from '../types/cache.ts'
import type { Definition } from '../types/definition.ts'
import type { Config } from '../types/options.ts'
import { unique } from '../utils/data.ts'
import { hasErrors } from '../utils/diagnostics.ts'
import { relativePath } from '../utils/paths.ts'
import { decodeText } from '../utils/text.ts'
import { differenceOf, type LastBuild, type SliceBuild } from './difference.ts'
import { widen, type Outline } from './slice.ts'

/** A file whose content has changed, and nothing else about it. */
export interface Edit {
  /** Absolute. */
  file: string
  before: Buffer
  after: Buffer
}

/** Whether a successful build is a base for edits: it covers all sources and all that it rendered. */
export function takesEdits({ config, previous, diagnostics }: SliceBuildOf): boolean {
  const { narrowed, packages, customTargets, home, check, targets } = config!
  if (narrowed.sources || packages || customTargets.length > 0 || home || check) return false
  return previous!.targets.length === targets.length && !hasErrors(diagnostics)
}

type SliceBuildOf = Pick<SliceBuild, 'config' | 'previous' | 'diagnostics'>

/** Who is affected by the files, and whose questions decide what else the slice needs. */
function readersOf(edits: Edit[], { trace }: Cache, config: Config, outline: Outline) {
  const each = edits.map(({ file }) => trace.readers.get(file) ?? [])
  if (each.some((all) => all.length === 0)) return undefined
  const readers = unique(each.flat())
  const sources = readers.filter((reader) => !isPackageKey(reader))
  const isEditable = (path: string) =>
    outline.summaries.get(path)?.every(({ kind }) => EDITABLE_KINDS.includes(kind)) &&
    !extendedAt(config, path)
  if (trace.needsAll || !sources.every(isEditable)) return undefined
  const viewers = sources.flatMap((path) => trace.viewers.get(path) ?? [])
  const affected = new Set([...sources, ...viewers.filter((path) => outline.summaries.has(path))])
  const askers = new Set([...affected, ...readers.filter(isPackageKey).flatMap(outline.called)])
  return { affected, askers }
}

/** Any other file that a source has read may have served more of them, through a memo. */
function isPartOfReaders(edit: Edit, { project, root }: SliceBuild, { trace }: Cache): boolean {
  const path = relativePath(root, edit.file)
  const all = project!.definitions.concat(project!.packages.flatMap(({ members }) => members))
  const holds = ({ origin, files = [], projectFiles = [] }: Definition) =>
    origin.fragments?.includes(path) ||
    files.concat(projectFiles).some(({ content }) => content === edit.before)
  return trace.readers
    .get(edit.file)!
    .filter((reader) => reader !== path && !isPackageKey(reader))
    .every((reader) => all.some((each) => each.origin.path === reader && holds(each)))
}

function compileSlice(config: Config, cache: Cache, slice: Omit<Slice, 'facts'>): SliceBuild {
  const facts: unknown[] = []
  cache.slice = { ...slice, facts }
  try {
    return { ...withCache(cache, () => compileWith(config, [], {})), facts }
  } finally {
    cache.slice = undefined
  }
}

/** What `edits` change in the last build, or `undefined` if only a whole build can tell. */
export function compileEdits(config: Config, cache: Cache, edits: Edit[], last: LastBuild) {
  const { outline } = last
  const wordsIn = (bytes: Buffer) => {
    const words = [...cache.trace.words]
    const text = words.length > 0 ? decodeText(bytes) : ''
    return words.filter((word) => text.includes(word)).join('\n')
  }
  if (edits.some(({ before, after }) => wordsIn(before) !== wordsIn(after))) return undefined
  const files = edits.map(({ file }) => relativePath(config.root, file))
  if (files.some((file) => outline.positions.has(file))) return undefined
  const readers = readersOf(edits, cache, config, outline)
  const sources = new Set<string>()
  if (!readers || !widen(sources, readers.askers, outline)) return undefined

  /** Builds the slice, and adds what it turned out to lack. `undefined` if that is too much. */
  function build(version: 'before' | 'after'): SliceBuild | undefined {
    const asked = new Set<string>()
    const built = compileSlice(config, cache, {
      sources,
      texts: new Map(edits.map((edit) => [edit.file, edit[version]])),
      ...outline.viewOf(sources),
      ask(text, from) {
        if (readers!.askers.has(from)) asked.add(text)
      },
    })
    const meant = [...asked]
      .flatMap((text) => outline.meantBy(text))
      .filter((path) => outline.optional.has(path))
    const size = sources.size
    if (!widen(sources, meant, outline)) return undefined
    // All names are also wanted for a suggestion, where the slice still lacks a source.
    return asked.has(ALL_SOURCES) && sources.size === size ? undefined : built
  }

  for (;;) {
    const size = sources.size
    const after = build('after')
    if (!after) return undefined
    if (sources.size > size) continue
    const before = build('before')
    if (!before) return undefined
    if (sources.size > size) continue
    // The new text may be read where the old one was not.
    if (readersOf(edits, cache, config, outline)?.askers.size !== readers.askers.size)
      return undefined
    if (!edits.every((edit) => isPartOfReaders(edit, before, cache))) return undefined
    const scope = { slice: sources, affected: readers.affected, files }
    const difference = differenceOf(before, after, scope, last)
    return difference && { ...difference, after, affected: readers.affected }
  }
}
