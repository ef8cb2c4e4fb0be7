// How the manifest is kept on disk. Git cannot merge two additions at one place in a file, so what
// is committed has a part for each source. Beside it, a local copy says what this checkout wrote.
import fs from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { Owner } from '../types/artifact.ts'
import { compareText } from '../utils/data.ts'
import { hashOf } from './content.ts'
import { LOCAL, MANIFEST, PARTS, STATE, statOf, unlessMissing, type Disk } from './disk.ts'
import { OutputError } from './errors.ts'
import { sidesOf } from './git.ts'
import {
  emptyManifest,
  formatFileRecord,
  formatManifest,
  formatSharedRecord,
  hasSameOwners,
  parseManifest,
  partsOf,
  SPLIT_VERSION,
  type Manifest,
} from './manifest.ts'
import { hashOfValue } from './merge/editor.ts'
import type { State } from './recovery.ts'

/** The texts of the manifest's files, by path. */
export type Stored = Map<string, string>

const HEAD = `{\n  "version": ${SPLIT_VERSION},\n  "parts": "manifest/"\n}\n`
/** That folder must also stay ignored on a branch that has no installation. */
export const LOCAL_IGNORE_FILE: [string, string] = [`${STATE}/local/.gitignore`, '*\n']
const IGNORE_FILES: [string, string][] = [
  [`${STATE}/.gitignore`, '/backup/\n/lock-*\n/logs/\n/pending.json\n/stage/\n'],
  LOCAL_IGNORE_FILE,
]
export const FIXED_FILES = [MANIFEST, LOCAL, ...IGNORE_FILES.map(([file]) => file)]

export function readStored({ absolute }: Disk): Stored {
  const names = unlessMissing(() => fs.readdirSync(absolute(PARTS))) ?? []
  const parts = names.filter((name) => /^[^.].*\.json$/.test(name)).sort(compareText)
  const stored: Stored = new Map()
  for (const file of [...FIXED_FILES, ...parts.map((name) => `${PARTS}/${name}`)]) {
    const text = unlessMissing(() => fs.readFileSync(absolute(file), 'utf8'))
    if (text !== undefined) stored.set(file, text.replaceAll('\r\n', '\n'))
  }
  return stored
}

/** Changes when a build or Git changes the manifest, since both replace files. */
export function storedStamp({ absolute }: Disk): string {
  const stats = [...FIXED_FILES, PARTS].map((file) => statOf(absolute(file)))
  return absolute(stats.map((each) => each && `${each.ino} ${each.size} ${each.ctimeMs}`).join())
}

const isPart = (file: string) => file.startsWith(`${PARTS}/`)

export function isSplit(stored: Stored): boolean {
  return [...stored.keys()].some(isPart)
}

/** Whether the manifest is in the one file of a bundle, and without a merge conflict. */
export function isWhole(stored: Stored): boolean {
  const text = stored.get(MANIFEST)
  if (text === undefined) return stored.size === 0
  return stored.size === 1 && /^\{\s*"version": 1,/.test(text) && !sidesOf(text)
}

/** What the committed files record, with each side of a merge conflict by itself. */
export function parseCommitted(stored: Stored): Manifest[] {
  return [...stored]
    .filter(([file]) => file === MANIFEST || isPart(file))
    .flatMap(([file, text]) =>
      // A side is empty where its branch has deleted the file.
      (sidesOf(text)?.filter((side) => side.trim()) ?? [text]).map((side) =>
        parseManifest(side, file),
      ),
    )
}

/** A local copy that is damaged is as good as none, since the next build writes it anew. */
export function parseLocal(stored: Stored): Manifest | undefined {
  try {
    return stored.has(LOCAL) ? parseManifest(stored.get(LOCAL)!) : undefined
  } catch (error) {
    if (error instanceof OutputError) return undefined
    throw error
  }
}

/** A flat name, which no rule that ignores the source's folder matches. */
export function partPath(source: string): string {
  const words = source
    .replace(/(?:\/SKILL)?\.\w+$/, '')
    .toLowerCase()
    .match(/[a-z\d]+/g)
  return `${PARTS}/${words?.join('-').slice(-60).replace(/^-/, '') ?? 'project'}-${hashOf(source).slice(0, 8)}.json`
}

export const sourcesOf = ({ sources }: Owner) => (sources.length === 0 ? [''] : sources)

/** Each part holds all that is needed to remove its source's output, and nothing of another source. */
function splitBySource({ files, shared, userFolders }: Manifest, only?: Set<string>) {
  const parts = new Map<string, Manifest>()
  const partFor = (source: string, file: string) => {
    if (!parts.has(source)) parts.set(source, emptyManifest())
    const part = parts.get(source)!
    for (const folder of userFolders)
      if (file.startsWith(`${folder}/`)) part.userFolders.add(folder)
    return part
  }
  const singly = <T extends Owner>(record: T): [string, T][] =>
    sourcesOf(record)
      .filter((source) => only?.has(source) ?? true)
      .map((source) => [
        source,
        record.sources.length < 2 ? record : { ...record, sources: [source] },
      ])

  for (const [file, record] of files) {
    if (only && record.sources.length === 1 && !only.has(record.sources[0]!)) continue
    for (const [source, own] of singly(record)) partFor(source, file).files.set(file, own)
  }
  for (const [file, record] of shared) {
    const { entries = [], sections = [], containers = [], isUnordered, ...facts } = record
    const recordFor = (source: string) => {
      const part = partFor(source, file)
      if (!part.shared.has(file)) part.shared.set(file, { ...facts })
      return part.shared.get(file)!
    }
    for (const [source, own] of sections.flatMap(singly))
      (recordFor(source).sections ??= []).push(own)
    for (const [source, own] of entries.flatMap(singly))
      (recordFor(source).entries ??= []).push(own)
    for (const container of containers) {
      const inside = entries.filter(({ at }) => container.at.every((key, n) => key === at[n]))
      const owners = inside.length > 0 ? inside : partsOf(record).slice(0, 1)
      for (const source of new Set(owners.flatMap(singly).map(([name]) => name)))
        (recordFor(source).containers ??= []).push(container)
    }
  }
  return parts
}

export function formatParts(manifest: Manifest, only?: Set<string>): [string, string][] {
  return [...splitBySource(manifest, only)].map(([source, part]) => [
    partPath(source),
    formatManifest(part, SPLIT_VERSION)!,
  ])
}

/** The files that hold a manifest: none if it is empty. */
export function toStored(manifest: Manifest, split: boolean): Stored {
  const whole = formatManifest(manifest)
  if (whole === undefined) return new Map()
  if (!split) return new Map([[MANIFEST, whole]])
  return new Map([...IGNORE_FILES, ...formatParts(manifest), [MANIFEST, HEAD], [LOCAL, whole]])
}

function holdsSameData(a: string, b: string | undefined): boolean {
  try {
    return a === b || (b !== undefined && hashOfValue(JSON.parse(a)) === hashOfValue(JSON.parse(b)))
  } catch {
    return false
  }
}

/** What to write, and with no text what to remove. */
type Changes = [file: string, text: string | undefined][]

/** What a formatter has changed stays. */
export function storedChanges(before: Stored, after: Stored): Changes {
  const isCurrent = (file: string, text: string) =>
    file.endsWith('.json') ? holdsSameData(text, before.get(file)) : before.has(file)
  // The user may have an ignore file of their own here.
  const isOurs = (file: string, text: string) =>
    file.endsWith('.json') || new Map(IGNORE_FILES).get(file) === text
  return [
    ...[...after].filter(([file, text]) => !isCurrent(file, text)),
    ...[...before]
      .filter(([file, text]) => !after.has(file) && isOurs(file, text))
      .map(([file]): [string, undefined] => [file, undefined]),
  ]
}

/** The earlier and the later record of each path where they differ. */
function differences<T>(before: Map<string, T>, after: Map<string, T>, format: (of: T) => string) {
  const found: [T | undefined, T | undefined][] = []
  let kept = 0
  for (const [file, record] of after) {
    const old = before.get(file)
    if (old) kept++
    if (old !== record && !(old && holdsSameData(format(old), format(record))))
      found.push([old, record])
  }
  if (kept === before.size) return found
  for (const [file, old] of before) if (!after.has(file)) found.push([old, undefined])
  return found
}

export interface Update {
  changes: [file: string, content: string | Buffer | undefined][]
  /** Only the content of whole files has changed. */
  keepsOwners?: boolean
}

/**
 * The changes that make the stored files hold `next`. With `exact`, the manifest that they are known
 * to hold now, only the parts of the sources whose records differ are formatted.
 */
export function updateStored(
  { stored, exact, excerpt }: Pick<State, 'stored' | 'exact' | 'excerpt'>,
  next: Manifest,
  split: boolean,
): Update {
  const isPartial =
    exact &&
    (split ? stored.has(LOCAL) && isSplit(stored) : stored.size === 1 && stored.has(MANIFEST)) &&
    next.files.size + next.shared.size > 0 &&
    isDeepStrictEqual(exact.userFolders, next.userFolders)
  if (!isPartial) return { changes: storedChanges(stored, toStored(next, split)) }

  const files = differences(exact.files, next.files, formatFileRecord)
  const shared = differences(exact.shared, next.shared, formatSharedRecord)
  if (files.length + shared.length === 0) return { changes: [], keepsOwners: true }
  const keepsOwners = shared.length === 0 && files.every(([a, b]) => a && b && hasSameOwners(a, b))
  const whole = excerpt?.formatWhole(next) ?? formatManifest(next)!
  if (!split) return { changes: [[MANIFEST, whole]], keepsOwners }

  const owners = [...files.flat(), ...shared.flat().flatMap((record) => record && partsOf(record))]
  const sources = new Set(owners.flatMap((owner) => (owner ? sourcesOf(owner) : [])))
  const before = [...sources]
    .map(partPath)
    .flatMap((file): [string, string][] => (stored.has(file) ? [[file, stored.get(file)!]] : []))
  const parts = storedChanges(new Map(before), new Map(formatParts(next, sources)))
  return { changes: [...parts, [LOCAL, whole]], keepsOwners }
}
