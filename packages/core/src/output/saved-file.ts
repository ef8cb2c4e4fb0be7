// The file of a saved snapshot: its layout, its checksum and its atomic replacement.
import crypto from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { attempt, stampOf, statOf } from '../fs/snapshot.ts'
import { borrowBytes, hashOf } from './content.ts'

/** One line of JSON for each, after a checksum. Each is decoded only if it is needed. */
const LINES = ['reads', 'outputs', 'report', 'artifacts', 'diagnostics', 'trace'] as const
export type Lines<T = Buffer> = Record<(typeof LINES)[number], T>

export const parse = (line: Buffer): unknown => JSON.parse(line.toString())

/** Of the checksum, with its line end. */
const HEAD_LENGTH = 17
const ITEMS_PER_WRITE = 200

/** Each narrowed run has a file of its own, and one of texts. The folder is emptied at this many. */
const MAX_FILES = 16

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
function checksumOf(file: string, content: crypto.Hash): string {
  return `${hashOf([content.digest('hex'), file, process.version, stampOfCode()].join('\n'))}\n`
}

export function load(file: string): Lines | undefined {
  // Reading a named pipe would never return.
  const bytes = statOf(file)?.isFile() && attempt(() => fs.readFileSync(file))
  if (!bytes) return undefined
  const hash = crypto.createHash('sha256').update(bytes.subarray(HEAD_LENGTH))
  if (bytes.toString('utf8', 0, HEAD_LENGTH) !== attempt(() => checksumOf(file, hash)))
    return undefined
  let next = HEAD_LENGTH
  const nextLine = () => bytes.subarray(next, (next = bytes.indexOf('\n', next) + 1) - 1)
  return Object.fromEntries(LINES.map((name) => [name, nextLine()])) as Lines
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

function writeLines(descriptor: number, file: string, lines: Lines<unknown>): void {
  const hash = crypto.createHash('sha256')
  fs.writeFileSync(descriptor, Buffer.alloc(HEAD_LENGTH))
  for (const name of LINES) {
    for (const piece of piecesOf(lines[name])) {
      const bytes = borrowBytes(piece)
      hash.update(bytes)
      fs.writeFileSync(descriptor, bytes)
    }
  }
  fs.writeSync(descriptor, checksumOf(file, hash), 0)
}

/** Without the file the next build only takes longer, so a failure is not reported. */
export function store(file: string, lines: Lines<unknown>): void {
  const temporary = `${file}.${process.pid}`
  attempt(() => {
    const folder = path.dirname(file)
    fs.mkdirSync(folder, { recursive: true })
    const others = fs.readdirSync(folder).filter((name) => !name.startsWith(path.basename(file)))
    if (others.length >= MAX_FILES) for (const name of others) fs.rmSync(path.join(folder, name))
    const descriptor = fs.openSync(temporary, 'wx')
    try {
      writeLines(descriptor, file, lines)
    } finally {
      fs.closeSync(descriptor)
    }
    fs.renameSync(temporary, file)
  })
  attempt(() => fs.rmSync(temporary, { force: true }))
}
