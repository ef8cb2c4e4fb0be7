// Brings the snapshot up to date with what a build has written, and saves it.
import path from 'node:path'
import type { BuildReport } from '../build.ts'
import { attempt, check, entryOf, invalidate, look, refresh, snapshot } from '../fs/snapshot.ts'
import { isInside } from '../fs/tree.ts'
import type { Output } from '../types/artifact.ts'
import type { Cache, KnownOutput } from '../types/cache.ts'
import type { Config } from '../types/options.ts'
import { hasErrors } from '../utils/diagnostics.ts'
import { hashOf, hashOfContent } from './content.ts'
import { PARTS, prefixOf, STATE } from './disk.ts'
import type { WriteResult } from './plan.ts'
import { savedOutputs, saveSnapshot } from './saved-snapshot.ts'
import type { PreviousOutput } from './scope.ts'
import { FIXED_FILES, partPath } from './store.ts'

interface Built {
  previous?: PreviousOutput
  outputs: Output[]
  rendered: Output[]
}

type Listing = { name: string }[]

/** Invalidates what we wrote. Returns the paths where somebody else has changed something as well. */
function invalidateOwn(cache: Cache, files: string[], states: string[]): string[] {
  const written = new Set(files)
  const above = new Set<string>()
  for (const file of [...files, ...states])
    for (let at = file; !above.has((at = path.dirname(at)));) above.add(at)
  const isOurs = (file: string) =>
    written.has(file) || above.has(file) || states.some((state) => isInside(file, state))

  const before = new Map<string, unknown>()
  for (const [file, { reads }] of cache.entries) if (reads.list) before.set(file, reads.list.value)
  const namesIn = (value: unknown) =>
    new Set(Array.isArray(value) ? (value as Listing).map(({ name }) => name) : [])

  // Our own writes are no edits.
  const { changed } = cache
  cache.changed = undefined
  // What a single build leaves outdated here, the next process finds by its stamp.
  const found = cache.isSingle
    ? [...cache.entries.values()]
        .filter((entry) => isOurs(entry.real) && refresh(cache, entry, false))
        .map((entry) => entry.path)
    : invalidate(cache, [...files, ...states])
  cache.changed = changed
  return found.filter((file) => {
    const entry = cache.entries.get(file)
    if (!entry || !isOurs(entry.real)) return true
    const bytes = entry.reads.bytes?.value
    if (written.has(entry.real) && bytes instanceof Uint8Array)
      return hashOf(bytes) !== cache.outputs.get(entry.real)?.hash
    const [old, now] = [namesIn(before.get(file)), namesIn(entry.reads.list?.value)]
    return [...old, ...now].some(
      (name) => old.has(name) !== now.has(name) && !isOurs(path.join(entry.real, name)),
    )
  })
}

/** What a build sees and reports depends on what was ours before it, so a repeat can differ. */
function isRepeatable({ previous, outputs, rendered }: Built, written: WriteResult): boolean {
  const { changes, diagnostics } = written
  if (diagnostics.length > 0 || changes.some(({ path }) => path.includes(`${STATE}/extends/`)))
    return false
  const created = new Set(changes.flatMap((each) => (each.action === 'create' ? each.path : [])))
  const isAdopted = (output: Output) =>
    'content' in output && !created.has(output.path) && !previous!.generated.has(output.path)
  const owners = new Set(rendered.flatMap(({ sources }) => sources))
  return !outputs.some(isAdopted) && previous!.sources.every((source) => owners.has(source))
}

/** Makes the manifest in `base` a part of the snapshot: with `sources`, only their parts of it. */
function readRecords(cache: Cache, base: string, sources?: string[]): void {
  const { list, read, typeOf } = snapshot(cache)
  attempt(() => list(path.join(base, STATE)))
  const listed = attempt(() => list(path.join(base, PARTS))) ?? []
  const parts = sources?.map(partPath) ?? listed.map(({ name }) => `${PARTS}/${name}`)
  for (const name of [...FIXED_FILES, ...parts]) {
    const file = path.join(base, name)
    if (typeOf(file) === 'file' && !entryOf(cache, file).isStable) attempt(() => read(file))
  }
}

/** The real path of an output, apart from a link at its end. */
export function realPathOf({ root }: Config, cache: Cache, file: string): string {
  const whole = path.resolve(root, file)
  return path.join(entryOf(cache, path.dirname(whole)).real, path.basename(whole))
}

/** The same for a path with no link below its output folder. It adds no folder to the snapshot. */
function plainPathFinder({ root, outDir }: Config, cache: Cache) {
  const [top, out] = ['', outDir].map((base) => entryOf(cache, path.resolve(root, base)).real)
  const prefix = prefixOf(root, outDir)
  return (file: string) => {
    const [base, below] = file.startsWith(prefix) ? [out!, file.slice(prefix.length)] : [top!, file]
    return path.sep === '/' && base !== '/' ? `${base}/${below}` : path.join(base, below)
  }
}

const basesOf = ({ root, outDir }: Config) => ['', outDir].map((base) => path.resolve(root, base))

const statesOf = (config: Config, cache: Cache) =>
  basesOf(config).map((base) => realPathOf(config, cache, path.join(base, STATE)))

/** Changes whenever a build, in any process, changes a manifest. */
export function stateStamps(config: Config, cache: Cache): string {
  return statesOf(config, cache)
    .map((state) => look(state).stamp)
    .join()
}

/** Takes in what an edit has written. False if somebody else has changed something as well. */
export function followRewrite(
  config: Config,
  cache: Cache,
  written: WriteResult,
  sources?: string[],
): boolean {
  const files = written.changes.map((change) => realPathOf(config, cache, change.path))
  if (hasErrors(written.diagnostics)) cache.unreported = check(cache)
  else cache.unreported = invalidateOwn(cache, files, statesOf(config, cache))
  if (cache.file) for (const base of basesOf(config)) readRecords(cache, base, sources)
  return cache.unreported.length === 0 && written.diagnostics.length === 0
}

/** Call it before a build writes, and the function that it returns afterwards. */
export function followWrite(config: Config, cache: Cache, built: Built) {
  const stampsBefore = stateStamps(config, cache)
  const saved = cache.file ? savedOutputs(cache.file) : new Map<string, KnownOutput>()
  if (cache.file) {
    cache.outputs = new Map(saved)
    const { read, typeOf } = snapshot(cache)
    for (const output of built.outputs) {
      const file = 'share' in output && path.resolve(config.root, output.path)
      if (file && typeOf(file) === 'file') attempt(() => read(file))
    }
  }

  /** `report` is absent if the build has failed. Returns whether edits can be built on this build. */
  return (written: WriteResult, report?: () => BuildReport, keys?: () => string[][]): boolean => {
    // A write that failed does not say how far it came.
    if (hasErrors(written.diagnostics)) {
      if (cache.trustsEvents) cache.unreported = check(cache)
      return false
    }
    const isIdle = written.changes.length === 0 && stateStamps(config, cache) === stampsBefore
    const plainPathOf = plainPathFinder(config, cache)
    if (!isIdle) {
      const changed = written.changes.map((change) => plainPathOf(change.path))
      cache.unreported = invalidateOwn(cache, changed, statesOf(config, cache))
    }
    if (!report || (cache.isSingle && !cache.file)) return false
    const isKnown =
      cache.unreported.length === 0 &&
      written.diagnostics.every(({ code }) => code !== 'edited-output') &&
      (isIdle || isRepeatable(built, written))
    const isBase = isKnown && written.diagnostics.length === 0
    if (!cache.file) return isBase

    // The writer notes each file that it has compared or written, by its real path.
    const isNoted = (file: string) => cache.outputs.get(file) !== saved.get(file)
    for (const output of built.outputs) {
      if ('share' in output || isNoted(plainPathOf(output.path))) continue
      const file = realPathOf(config, cache, output.path)
      if (isNoted(file)) continue
      const hash = hashOfContent(output)
      cache.outputs.set(file, { stamp: look(file).stamp, isStable: false, hash })
    }
    const shared = new Set(
      built.outputs.flatMap((output) =>
        'share' in output ? realPathOf(config, cache, output.path) : [],
      ),
    )
    const files = [...cache.outputs.keys()].filter((file) => isNoted(file) && !shared.has(file))
    for (const base of basesOf(config)) readRecords(cache, base)
    const known = isKnown ? report() : undefined
    saveSnapshot(cache.file, cache, files, known, isBase ? keys?.() : undefined)
    return false
  }
}
