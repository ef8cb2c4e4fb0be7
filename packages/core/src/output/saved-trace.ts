// What a new process needs to build an edit from a slice: the trace, and the old texts. Those lie
// end to end in a file beside the saved snapshot, and only an edited one is read.
import fs from 'node:fs'
import path from 'node:path'
import { attempt, statOf } from '../fs/snapshot.ts'
import type { Cache } from '../types/cache.ts'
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

/** Adds the cache's readers and texts to `files`. The texts go to the end of `target`. */
function addFiles(files: SavedTrace['files'], target: string, { trace, entries }: Cache): void {
  const descriptor = fs.openSync(target, 'a')
  try {
    let offset = fs.fstatSync(descriptor).size
    const texts: Buffer[] = []
    for (const [file, readers] of trace.readers) {
      const known = (files[file] ??= { readers })
      if (known.readers !== readers) known.readers = [...new Set([...known.readers, ...readers])]
      const [bytes, entry] = [trace.texts.get(file), entries.get(file)]
      if (!bytes || !entry?.stats || entry.isLink) continue
      known.text = [offset, bytes.length, hashOf(bytes), entry.stats.mode]
      offset += bytes.length
      texts.push(bytes)
    }
    fs.writevSync(descriptor, texts)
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
