// An excerpt of the manifest, for a plan that gives some recorded files new content. Their lines are
// replaced in the stored text, of which no others are parsed or formatted.
import fs from 'node:fs'
import { attempt } from '../fs/snapshot.ts'
import type { Range } from '../types/document.ts'
import { compareText } from '../utils/data.ts'
import { matchesHash } from './content.ts'
import { LOCAL, MANIFEST, PENDING, prefixOf, type Disk } from './disk.ts'
import type { Draft } from './draft.ts'
import { OutputError } from './errors.ts'
import { openGit } from './git.ts'
import {
  formatLine,
  formatFileRecord,
  hasSameOwners,
  parseManifest,
  toFileRecord,
  type Manifest,
} from './manifest.ts'
import type { OutputFolder } from './plan.ts'
import { rewrittenManifest, type State } from './recovery.ts'
import {
  formatParts,
  isSplit,
  partPath,
  sourcesOf,
  storedChanges,
  storedStamp,
  type Stored,
} from './store.ts'

/** Never reported: the caller plans all outputs instead. */
export const NOT_PARTIAL = 'not-partial'

function needsAllOutputs(): never {
  throw new OutputError(NOT_PARTIAL, 'This change needs a plan of all outputs.')
}

/** The manifest as `formatManifest` lays it out: these two, with a line for each file between. */
const HEAD = '{\n  "version": 1,\n  "files": {'
const SHARED = '\n  "shared": '

/** A binary search, since the lines are sorted by path. */
function findLine(bytes: Buffer, sharedAt: number, file: string) {
  let [low, high] = [HEAD.length + 1, bytes.lastIndexOf('\n', sharedAt - 1)]
  while (low < high) {
    const start = bytes.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1
    const next = bytes.indexOf('\n', start) + 1
    const line = bytes.toString('utf8', start, next).replace(/,?\n$/, '')
    const [[path, value]] = Object.entries(JSON.parse(`{${line}}`) as object) as [[string, unknown]]
    if (path === file)
      return { start, end: start + Buffer.byteLength(line), record: toFileRecord(value) }
    if (compareText(path, file) < 0) low = next
    else high = start
  }
  return undefined
}

function readRecords(disk: Disk, { root, base, replaced = [], cache }: OutputFolder): State {
  const stamp = storedStamp(disk)
  const read = (file: string) => fs.readFileSync(disk.absolute(file), 'utf8')
  const name = disk.stat(LOCAL) ? LOCAL : MANIFEST
  const rewritten = rewrittenManifest(cache, disk, stamp)
  const bytes = rewritten.bytes ?? fs.readFileSync(disk.absolute(name))
  if (bytes.toString('utf8', 0, HEAD.length) !== HEAD || disk.stat(PENDING)) needsAllOutputs()
  const stored: Stored = new Map([[name, '']])
  const sharedAt = bytes.lastIndexOf(SHARED)
  const manifest = parseManifest(`${HEAD}},${bytes.toString('utf8', sharedAt)}`)
  const lines = new Map<string, Range>()
  function add(file: string) {
    const line = findLine(bytes, sharedAt, file) ?? needsAllOutputs()
    const record = line.record ?? needsAllOutputs()
    lines.set(file, line)
    manifest.files.set(file, record)
    return record
  }
  const prefix = prefixOf(root, base)
  for (const { path, content } of replaced)
    if (!matchesHash(Buffer.from(content), add(path.slice(prefix.length)).hash)) needsAllOutputs()

  if (name === LOCAL) {
    // A part is formatted anew from all the records of its source.
    const sources = new Set([...manifest.files.values()].flatMap(sourcesOf))
    const parts: Stored = new Map([...sources].map(partPath).map((file) => [file, read(file)]))
    for (const [file, part] of parts) {
      stored.set(file, part)
      for (const each of parseManifest(part).files.keys()) add(each)
    }
    if (storedChanges(parts, new Map(formatParts(manifest, sources))).length > 0) needsAllOutputs()
  }

  /** A new hash is as long as the old one, so as a rule no other byte moves. */
  function formatWhole(next: Manifest): Buffer {
    rewritten.take()
    let whole = bytes
    for (const [file, { start, end }] of [...lines].sort(([, a], [, b]) => b.start - a.start)) {
      const line = Buffer.from(formatLine(file, formatFileRecord(next.files.get(file)!)))
      if (line.length === end - start) line.copy(whole, start)
      else whole = Buffer.concat([whole.subarray(0, start), line, whole.subarray(end)])
    }
    return whole
  }
  const excerpt = { stamp, formatWhole }
  return { stored, manifest, exact: manifest, excerpt, git: openGit(disk.base) }
}

/** The records of the replaced files, of their sources' other files, and of all shared files. */
export function readExcerpt(disk: Disk, wanted: OutputFolder): State {
  return attempt(() => readRecords(disk, wanted)) ?? needsAllOutputs()
}

/** Keeps the records of all that is not `planned`. */
export function keepOthers({ state, next }: Draft, planned: Map<string, unknown>): void {
  const { files, shared, userFolders } = state.manifest
  for (const [file, record] of files)
    if (!planned.has(file) && !next.files.has(file)) next.files.set(file, record)
  for (const [file, record] of shared) next.shared.set(file, record)
  for (const folder of userFolders) next.userFolders.add(folder)
}

/** Any other change could bear on an output that this plan has not seen. */
export function requireSameOwners(draft: Draft): void {
  const { state, next } = draft
  const isSame =
    draft.diagnostics.length === 0 &&
    draft.isSplit === isSplit(state.stored) &&
    next.files.size === state.manifest.files.size &&
    [...state.manifest.files].every(([file, record]) => {
      const now = next.files.get(file)
      return now !== undefined && hasSameOwners(now, record)
    })
  if (!isSame) needsAllOutputs()
}
