// A cache file for another process: a checksum, then values as one line of JSON each.
import crypto from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { attempt, statOf } from '../fs/snapshot.ts'
import { borrowBytes, hashOf } from './content.ts'

export const parse = (line: Buffer): unknown => JSON.parse(line.toString())

/** Of the checksum, with its line end. */
const HEAD_LENGTH = 17
const ITEMS_PER_WRITE = 200

/** Each narrowed run has a file of its own, and one of texts. The folder is emptied at this many. */
const MAX_FILES = 16

/** Fails for a file that is damaged, or from another project, other options, agentmill or Node. */
function checksumOf(file: string, version: string, content: crypto.Hash): string {
  return `${hashOf([content.digest('hex'), file, process.version, version].join('\n'))}\n`
}

/** The lines that were stored with this `version`, which stands for all else that they depend on. */
export function load(file: string, version: string): Buffer[] | undefined {
  // Reading a named pipe would never return.
  const bytes = statOf(file)?.isFile() && attempt(() => fs.readFileSync(file))
  if (!bytes) return undefined
  const hash = crypto.createHash('sha256').update(bytes.subarray(HEAD_LENGTH))
  if (bytes.toString('utf8', 0, HEAD_LENGTH) !== checksumOf(file, version, hash)) return undefined
  const lines: Buffer[] = []
  for (let start = HEAD_LENGTH; start < bytes.length; start += lines.at(-1)!.length + 1)
    lines.push(bytes.subarray(start, bytes.indexOf('\n', start)))
  return lines
}

/** A line as it was loaded, or a value as JSON. A list is never in memory as one text. */
function* piecesOf(value: unknown): Generator<Buffer | string> {
  if (Buffer.isBuffer(value)) yield value
  else if (!(Symbol.iterator in Object(value))) yield JSON.stringify(value ?? null)
  else {
    let [items, lead] = [[] as unknown[], '[']
    for (const item of value as Iterable<unknown>) {
      if (items.length === ITEMS_PER_WRITE) {
        yield lead + JSON.stringify(items).slice(1, -1)
        ;[items, lead] = [[], ',']
      }
      items.push(item)
    }
    yield lead + JSON.stringify(items).slice(1)
  }
  yield '\n'
}

function writeLines(descriptor: number, file: string, version: string, lines: unknown[]): void {
  const hash = crypto.createHash('sha256')
  fs.writeFileSync(descriptor, Buffer.alloc(HEAD_LENGTH))
  for (const line of lines) {
    for (const piece of piecesOf(line)) {
      const bytes = borrowBytes(piece)
      hash.update(bytes)
      fs.writeFileSync(descriptor, bytes)
    }
  }
  fs.writeSync(descriptor, checksumOf(file, version, hash), 0)
}

/** Without the file the next run only takes longer, so a failure is not reported. */
export function store(file: string, version: string, lines: unknown[]): void {
  const temporary = `${file}.${process.pid}`
  attempt(() => {
    const folder = path.dirname(file)
    fs.mkdirSync(folder, { recursive: true })
    const others = fs.readdirSync(folder).filter((name) => !name.startsWith(path.basename(file)))
    if (others.length >= MAX_FILES) for (const name of others) fs.rmSync(path.join(folder, name))
    const descriptor = fs.openSync(temporary, 'wx')
    try {
      writeLines(descriptor, file, version, lines)
    } finally {
      fs.closeSync(descriptor)
    }
    fs.renameSync(temporary, file)
  })
  attempt(() => fs.rmSync(temporary, { force: true }))
}
