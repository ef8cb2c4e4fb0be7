// The snapshot as a build leaves it for the next process, in node_modules/.cache/agentmill.
// A repeat with nothing to do needs only this module, so it imports none of the pipeline.
import fs from 'node:fs'
import path from 'node:path'
import { inspect } from 'node:util'
import type { BuildReport } from '../build.ts'
import type { RunOptions } from '../config/index.ts'
import { answerTo, attempt, look, stampOf, statOf } from '../fs/snapshot.ts'
import type { Cache, KnownOutput, ReadKind, SnapshotEntry } from '../types/cache.ts'
import type { Config, Options } from '../types/options.ts'
import { groupBy, unique } from '../utils/data.ts'
import { once } from '../utils/memo.ts'
import { hashOf } from './content.ts'
import { STATE } from './disk.ts'
import { load, parse, store, type Lines } from './saved-file.ts'
import { toSavedTrace, type SavedTrace } from './saved-trace.ts'

/**
 * A path is as it was if it has this stamp or, failing that, if these reads have this digest. The
 * stamp is null where the times were too recent to be trusted.
 */
type SavedRead = [path: string, stamp: string | null, kinds?: ReadKind[], digest?: string]
type SavedOutput = [path: string, output: KnownOutput]

/** The dependencies of a custom target are unknown, and a check trusts nothing but the disk. */
export function hasSavedSnapshot({ root, home, check, customTargets }: Config): boolean {
  if (home || check || customTargets.length > 0) return false
  return statOf(path.join(root, 'node_modules'))?.isDirectory() === true
}

const startOf = ({ root }: Options) => path.resolve(typeof root === 'string' ? root : '.')

/** Named for the options as they were given. The config files are among the reads. */
export function snapshotFile(options: Options, { isPartial = false }: RunOptions, root: string) {
  // `force` matters only when there are changes.
  const { force, ...rest } = options
  const whole = { depth: null, maxArrayLength: null, maxStringLength: null, sorted: true }
  const name = hashOf(inspect([rest, typeof (force ?? false), isPartial, startOf(options)], whole))
  return path.join(root, 'node_modules', '.cache', 'agentmill', name)
}

function* mapLazily<T, U>(items: Iterable<T>, map: (item: T) => U): Generator<U> {
  for (const item of items) yield map(item)
}

function digestOf({ isLink, real }: Omit<SnapshotEntry, 'reads'>, answers: unknown[]): string {
  const plain = answers.map((answer) => {
    if (answer instanceof Error) return answer.message
    return answer instanceof Uint8Array ? hashOf(answer) : answer
  })
  return hashOf(JSON.stringify([isLink && real, plain]))
}

/** A folder's times change with any file in it, such as a bundler's temporary one. */
function toSaved(entry: SnapshotEntry): SavedRead {
  const { path, stamp, isStable, stats, reads } = entry
  if (isStable && !stats?.isDirectory()) return [path, stamp]
  const answers = Object.values(reads).map(({ value }) => value)
  return [path, isStable ? stamp : null, Object.keys(reads) as ReadKind[], digestOf(entry, answers)]
}

/** `report` is what a repeat of this build would give, if that is known. `keys` allow for edits. */
export function saveSnapshot(
  file: string,
  cache: Cache,
  outputs: string[],
  report?: BuildReport,
  keys?: string[][],
) {
  const { outputs: artifacts, diagnostics, ...rest } = report ?? {}
  store(file, {
    reads: report && mapLazily(cache.entries.values(), toSaved),
    outputs: mapLazily(outputs, (output): SavedOutput => [output, cache.outputs.get(output)!]),
    report: report && rest,
    artifacts,
    diagnostics,
    trace: keys && toSavedTrace(file, cache, keys),
  })
}

/** What the last build knew of its outputs, so that this one need not read them. */
export function savedOutputs(file: string): Map<string, KnownOutput> {
  const lines = load(file)
  return new Map(lines && (parse(lines.outputs) as SavedOutput[]))
}

/** Renews the stamp of a path whose reads are the same. */
function isStillValid(saved: SavedRead): boolean {
  const [file, stamp, kinds, digest] = saved
  const now = look(file)
  if (now.stamp === stamp) return true
  if (!kinds || (kinds.includes('bytes') && !now.stats?.isFile())) return false
  saved[1] = now.isStable ? now.stamp : null
  const answers = kinds.map((kind) => answerTo(kind, now))
  return digestOf(now, answers) === digest
}

const KEEP_MISSING = { throwIfNoEntry: false }
const ownStats = (file: string) => attempt(() => fs.lstatSync(file, KEEP_MISSING))

/** A folder that is moved, and replaced by a link to it, leaves the stamps of its files as they are. */
function hasLinkAbove(outputs: SavedOutput[]): boolean {
  const seen = new Set<string>()
  for (let [folder] of outputs) {
    while (!seen.has((folder = path.dirname(folder)))) {
      if (ownStats(folder)?.isSymbolicLink()) return true
      seen.add(folder)
    }
  }
  return false
}

/** The content of a file that had only just been written is compared, until its times are stable. */
function isStillWritten([file, known]: SavedOutput): boolean {
  if (known.isStable && stampOf(ownStats(file)) === known.stamp) return true
  const now = look(file)
  if (now.stamp !== known.stamp) return false
  if (known.isStable) return true
  known.isStable = now.isStable
  const bytes = answerTo('bytes', now)
  return bytes instanceof Uint8Array && hashOf(bytes) === known.hash
}

/** A saved build that is still on disk, and whose reads hold but for the content of some files. */
export interface SavedBuild {
  file: string
  lines: Lines
  reads: SavedRead[]
  outputs: SavedOutput[]
  report: BuildReport
  /** Absent if nothing has changed. `files` are absolute. */
  edited?: { files: string[]; trace: SavedTrace }
}

/** `false` if more has changed, and `undefined` if `root` has no snapshot for these options. */
export function checkSavedBuild(
  options: Options,
  run: RunOptions = {},
  root = startOf(options),
): SavedBuild | false | undefined {
  const file = snapshotFile(options, run, root)
  const lines = load(file)
  if (!lines) return undefined
  const reads = parse(lines.reads) as SavedRead[] | null
  if (!reads) return false
  const trace = once(() => parse(lines.trace) as SavedTrace | null)
  const files: string[] = []
  for (const read of reads) {
    if (isStillValid(read)) continue
    if (!trace()?.files[read[0]]?.text) return false
    files.push(read[0])
  }
  const outputs = parse(lines.outputs) as SavedOutput[]
  const recent = outputs.filter(([, { isStable }]) => !isStable)
  if (!outputs.every(isStillWritten) || hasLinkAbove(outputs)) return false
  const lists = { outputs: parse(lines.artifacts), diagnostics: parse(lines.diagnostics) }
  const report = { ...(parse(lines.report) as object), ...lists } as BuildReport
  const saved = { file, lines, reads, outputs, report }
  if (files.length > 0) return { ...saved, edited: { files: unique(files), trace: trace()! } }
  if (recent.some(([, { isStable }]) => isStable)) store(file, { ...lines, reads, outputs })
  return saved
}

/**
 * Saves a build again after an edit. `cache` has the reads of its slice and of the manifests, and
 * `rewritten` the hashes of the new outputs, by real path.
 */
export function saveEdited(
  { file, lines, reads, outputs, report: old, edited }: SavedBuild,
  cache: Cache,
  rewritten: Map<string, string>,
  { report, trace }: { report: BuildReport; trace: SavedTrace },
): void {
  const files = new Set(edited!.files)
  const isRead = (entry?: SnapshotEntry) => Object.keys(entry?.reads ?? {}).length > 0
  const isRecord = (each: string) =>
    each.includes(path.sep + STATE) && isRead(cache.entries.get(each))
  // An output's own record shows any change to it.
  const kept = reads.filter(([each]) => !files.has(each) && !rewritten.has(each) && !isRecord(each))
  const shared = groupBy(
    kept.filter(([each]) => cache.entries.has(each)),
    ([each]) => each,
  )
  const isSaved = ({ path, reads }: SnapshotEntry) =>
    shared
      .get(path)
      ?.some(
        ([, , kinds]) =>
          !kinds || Object.keys(reads).every((kind) => kinds.includes(kind as ReadKind)),
      )
  const added = [...cache.entries.values()].filter(
    (entry) => isRead(entry) && !rewritten.has(entry.path) && !isSaved(entry),
  )
  const known = outputs.map(([output, before]): SavedOutput => {
    const hash = rewritten.get(output)
    return [output, hash ? { stamp: look(output).stamp, isStable: false, hash } : before]
  })
  store(file, {
    ...lines,
    reads: kept.concat(added.map(toSaved)),
    outputs: known,
    ...(report.diagnostics !== old.diagnostics && { diagnostics: report.diagnostics }),
    trace,
  })
}
