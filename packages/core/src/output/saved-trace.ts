// What a new process needs to build an edit from a slice: the trace, and the old texts. Those lie
// end to end in a file beside the saved snapshot, and only an edited one is read.
import fs from 'node:fs'
import path from 'node:path'
import { attempt, stampOf, statOf } from '../fs/snapshot.ts'
import type { Cache, SnapshotEntry } from '../types/cache.ts'
import { hashOf } from './content.ts'

type SavedText = [offset: number, length: number, hash: string, mode: number]

export interface SavedTrace {
  /** For each source of the report. */
  keys: string[][]
  viewers: [string, string[]][]
  words: string[]
  /** By absolute path. */
  files: Record<string, { readers: string[]; text?: SavedText }>
}

const textsFileOf = (file: string) => `${file}.texts`

/** `undefined` if the file is no longer the one that the build read. */
function readAgain({ path: file, stamp, stats }: SnapshotEntry): Buffer | undefined {
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK)
  try {
    const bytes = Buffer.allocUnsafe(stats!.size)
    const isWhole = fs.readSync(descriptor, bytes) === bytes.length
    return isWhole && stampOf(fs.fstatSync(descriptor)) === stamp ? bytes : undefined
  } finally {
    fs.closeSync(descriptor)
  }
}

/** Adds the cache's readers and texts to `files`. The texts go to the end of `target`. */
function addFiles(files: SavedTrace['files'], target: string, { trace, entries }: Cache): void {
  const descriptor = fs.openSync(target, 'a')
  try {
    let offset = fs.fstatSync(descriptor).size
    for (const [file, readers] of trace.readers) {
      const known = (files[file] ??= { readers })
      if (known.readers !== readers) known.readers = [...new Set([...known.readers, ...readers])]
      const entry = entries.get(file)
      if (!trace.texts.has(file) || !entry?.stats || entry.isLink) continue
      const bytes = trace.texts.get(file) ?? attempt(() => readAgain(entry))
      if (!bytes) continue
      known.text = [offset, bytes.length, hashOf(bytes), entry.stats.mode]
      offset += bytes.length
      fs.writeFileSync(descriptor, bytes)
    }
  } finally {
    fs.closeSync(descriptor)
  }
}

/** With `saved`, adds an edit's trace to that. A text that is lost on the way fails its hash. */
export function toSavedTrace(file: string, cache: Cache, keys: string[][], saved?: SavedTrace) {
  const { viewers, words, needsAll } = cache.trace
  const [target, files] = [textsFileOf(file), saved?.files ?? {}]
  return attempt((): SavedTrace | undefined => {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    if (!saved) fs.rmSync(target, { force: true })
    if (needsAll) return undefined
    addFiles(files, target, cache)
    return { keys, viewers: [...viewers], words: [...words], files }
  })
}

/** `undefined` if the file of texts is damaged, or another build has replaced it. */
export function readSavedText(file: string, [offset, length, hash]: SavedText): Buffer | undefined {
  // Opening a named pipe would never return.
  if (!statOf(textsFileOf(file))?.isFile()) return undefined
  return attempt(() => {
    const [descriptor, bytes] = [fs.openSync(textsFileOf(file), 'r'), Buffer.alloc(length)]
    try {
      fs.readSync(descriptor, bytes, 0, length, offset)
    } finally {
      fs.closeSync(descriptor)
    }
    return hashOf(bytes) === hash ? bytes : undefined
  })
}
