// Keeps reads of the snapshot for another process: their stored form, their check, and the file.
import fs from 'node:fs'
import path from 'node:path'
import { answerTo, attempt, look, statOf } from '../fs/snapshot.ts'
import type { ReadKind, SnapshotEntry } from '../types/cache.ts'
import { hashOf } from './content.ts'

/**
 * A path is as it was if it has this stamp or, failing that, if these reads have this digest. The
 * stamp is null where the times were too recent to be trusted.
 */
export type SavedRead = [path: string, stamp: string | null, kinds?: ReadKind[], digest?: string]

/** Each narrowed run has a file of its own, so the folder is emptied when it holds this many. */
const MAX_FILES = 8

/** Fails for a file that is damaged, or from another project, other options, agentmill or Node. */
function checksumOf(file: string, content: Uint8Array, version: string): string {
  return hashOf([hashOf(content), file, process.version, version].join('\n'))
}

/** The text that was stored with this `version`, which stands for all else that it depends on. */
export function load(file: string, version: string): string | undefined {
  // Reading a named pipe would never return.
  if (!statOf(file)?.isFile()) return undefined
  return attempt(() => {
    const bytes = fs.readFileSync(file)
    const content = bytes.subarray(bytes.indexOf('\n') + 1)
    const checksum = bytes.toString('utf8', 0, bytes.indexOf('\n'))
    return checksum === checksumOf(file, content, version) ? content.toString() : undefined
  })
}

/** Without the file the next run only takes longer, so a failure is not reported. */
export function store(file: string, version: string, text: string): void {
  const temporary = `${file}.${process.pid}`
  attempt(() => {
    const folder = path.dirname(file)
    fs.mkdirSync(folder, { recursive: true })
    const others = fs.readdirSync(folder).filter((name) => name !== path.basename(file))
    if (others.length >= MAX_FILES) for (const name of others) fs.rmSync(path.join(folder, name))
    const content = Buffer.from(text)
    fs.writeFileSync(temporary, `${checksumOf(file, content, version)}\n`, { flag: 'wx' })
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
export function toSaved(entry: SnapshotEntry): SavedRead {
  const { path, stamp, isStable, stats, reads } = entry
  if (isStable && !stats?.isDirectory()) return [path, stamp]
  const answers = Object.values(reads).map(({ value }) => value)
  return [path, isStable ? stamp : null, Object.keys(reads) as ReadKind[], digestOf(entry, answers)]
}

/** Renews the stamp of a path whose reads are the same. */
export function isStillValid(saved: SavedRead): boolean {
  const [file, stamp, kinds, digest] = saved
  const now = look(file)
  if (now.stamp === stamp) return true
  if (!kinds || (kinds.includes('bytes') && !now.stats?.isFile())) return false
  saved[1] = now.isStable ? now.stamp : null
  const answers = kinds.map((kind) => answerTo(kind, now))
  return digestOf(now, answers) === digest
}
