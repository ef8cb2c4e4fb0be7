// The snapshot as a build leaves it for the next process, in node_modules/.cache/agentmill.
// A repeat with nothing to do needs only this module, so it imports none of the pipeline.
import fs from 'node:fs'
import { createRequire } from 'node:module'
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
import { load, parse, store } from './saved-file.ts'
import { isStillValid, toSaved, type SavedRead } from './saved-reads.ts'
import { toSavedTrace, type SavedTrace } from './saved-trace.ts'

type SavedOutput = [path: string, output: KnownOutput]

/** One line of JSON for each. Each is decoded only if it is needed. */
const LINES = ['reads', 'outputs', 'report', 'artifacts', 'diagnostics', 'trace'] as const
type Lines<T = Buffer> = Record<(typeof LINES)[number], T>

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

/** This copy of agentmill: its code, and the launcher files and assets that go into the output. */
function stampOfCode(): string {
  const { resolve } = createRequire(import.meta.url)
  const folders = ['#launcher/run.mjs', '#assets/m365/color.png'].flatMap(
    (name) => attempt(() => path.resolve(resolve(name), '../..')) ?? [],
  )
  const files = folders.flatMap((folder) =>
    fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((each) => `${folder}/${each}`),
  )
  return [import.meta.filename, ...files].map((file) => stampOf(statOf(file))).join()
}

function loadLines(file: string): Lines | undefined {
  const lines = statOf(file) && attempt(() => load(file, stampOfCode()))
  return lines && (Object.fromEntries(LINES.map((name, at) => [name, lines[at]])) as Lines)
}

function storeLines(file: string, lines: Lines<unknown>): void {
  const values = LINES.map((name) => lines[name])
  attempt(() => {
    store(file, stampOfCode(), values)
  })
}

function* mapLazily<T, U>(items: Iterable<T>, map: (item: T) => U): Generator<U> {
  for (const item of items) yield map(item)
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
  storeLines(file, {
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
  const lines = loadLines(file)
  return new Map(lines && (parse(lines.outputs) as SavedOutput[]))
}

const KEEP_MISSING = { throwIfNoEntry: false }
const ownStats = (file: string) => attempt(() => fs.lstatSync(file, KEEP_MISSING))

/** A folder that is moved, and replaced by a link to it, leaves the stamps of its files as they are. */
function hasLinkAbove(outputs: SavedOutput[]): boolean {
  const folders = new Set<string>()
  for (let [folder] of outputs)
    while (!folders.has((folder = path.dirname(folder)))) folders.add(folder)
  return [...groupBy([...folders], (folder) => path.dirname(folder))].some(([parent, own]) => {
    // One listing costs less than a stat for each of hundreds of skills.
    const entries = own.length > 8 && attempt(() => fs.readdirSync(parent, { withFileTypes: true }))
    const mayHave = !entries || entries.some((entry) => entry.isSymbolicLink())
    return mayHave && own.some((folder) => ownStats(folder)?.isSymbolicLink())
  })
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
  const lines = loadLines(file)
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
  // Comparing a few files again in each repeat costs less than saving all stamps.
  if (recent.filter(([, { isStable }]) => isStable).length > outputs.length / 50)
    storeLines(file, { ...lines, reads, outputs })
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
  storeLines(file, {
    ...lines,
    reads: kept.concat(added.map(toSaved)),
    outputs: known,
    ...(report.diagnostics !== old.diagnostics && { diagnostics: report.diagnostics }),
    trace,
  })
}
