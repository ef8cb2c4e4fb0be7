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
import { toSavedTrace, type SavedTrace } from './saved-trace.ts'

/**
 * A path is as it was if it has this stamp or, failing that, if these reads have this digest. The
 * stamp is null where the times were too recent to be trusted.
 */
type SavedRead = [path: string, stamp: string | null, kinds?: ReadKind[], digest?: string]
type SavedOutput = [path: string, output: KnownOutput]

/** One line of JSON for each, after a checksum. Each is parsed only if it is needed. */
type Lines = [reads: string, outputs: string, report: string, trace: string]

/** Each narrowed run has a file of its own, and one of texts. The folder is emptied at this many. */
const MAX_FILES = 16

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

/** Fails for a file that is damaged, or from another project, other options, agentmill or Node. */
function checksumOf(file: string, content: Uint8Array | string): string {
  return hashOf([hashOf(content), file, process.version, stampOfCode()].join('\n'))
}

function load(file: string): Lines | undefined {
  // Reading a named pipe would never return.
  if (!statOf(file)?.isFile()) return undefined
  return attempt(() => {
    const bytes = fs.readFileSync(file)
    const content = bytes.subarray(bytes.indexOf('\n') + 1)
    const isValid = bytes.toString('utf8', 0, bytes.indexOf('\n')) === checksumOf(file, content)
    return isValid ? (content.toString().split('\n') as Lines) : undefined
  })
}

/** Without the file the next build only takes longer, so a failure is not reported. */
function store(file: string, lines: Lines): void {
  const temporary = `${file}.${process.pid}`
  attempt(() => {
    const folder = path.dirname(file)
    fs.mkdirSync(folder, { recursive: true })
    const others = fs.readdirSync(folder).filter((name) => !name.startsWith(path.basename(file)))
    if (others.length >= MAX_FILES) for (const name of others) fs.rmSync(path.join(folder, name))
    const content = Buffer.from(lines.join('\n'))
    fs.writeFileSync(temporary, `${checksumOf(file, content)}\n`, { flag: 'wx' })
    fs.appendFileSync(temporary, content)
    fs.renameSync(temporary, file)
  })
  attempt(() => fs.rmSync(temporary, { force: true }))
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
  const known = outputs.map((output): SavedOutput => [output, cache.outputs.get(output)!])
  const reads = report ? [...cache.entries.values()].map(toSaved) : []
  const trace = keys && toSavedTrace(file, cache, keys)
  store(
    file,
    [reads, known, report ?? null, trace ?? null].map((part) => JSON.stringify(part)) as Lines,
  )
}

/** What the last build knew of its outputs, so that this one need not read them. */
export function savedOutputs(file: string): Map<string, KnownOutput> {
  return new Map(JSON.parse(load(file)?.[1] ?? '[]') as SavedOutput[])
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

/** The content of a file that had only just been written is compared, until its times are stable. */
function isStillWritten([file, known]: SavedOutput): boolean {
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
  if (lines[2] === 'null') return false
  const reads = JSON.parse(lines[0]) as SavedRead[]
  const trace = once(() => JSON.parse(lines[3]) as SavedTrace | null)
  const files: string[] = []
  for (const read of reads) {
    if (isStillValid(read)) continue
    if (!trace()?.files[read[0]]?.text) return false
    files.push(read[0])
  }
  const outputs = JSON.parse(lines[1]) as SavedOutput[]
  const recent = outputs.filter(([, { isStable }]) => !isStable)
  if (!outputs.every(isStillWritten)) return false
  const saved = { file, lines, reads, outputs, report: JSON.parse(lines[2]) as BuildReport }
  if (files.length > 0) return { ...saved, edited: { files: unique(files), trace: trace()! } }
  if (recent.some(([, { isStable }]) => isStable))
    store(file, [JSON.stringify(reads), JSON.stringify(outputs), lines[2], lines[3]])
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
  store(file, [
    JSON.stringify(kept.concat(added.map(toSaved))),
    JSON.stringify(known),
    report.diagnostics === old.diagnostics ? lines[2] : JSON.stringify(report),
    JSON.stringify(trace),
  ])
}
