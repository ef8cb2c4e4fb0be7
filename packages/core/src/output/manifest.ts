// The manifest, our record of what we wrote: its format, and how recorded owners carry over.
import type { Owner, SettingsEntry, Share } from '../types/artifact.ts'
import { compareText, groupBy, isData } from '../utils/data.ts'
import { joinOwners } from '../utils/definitions.ts'
import { isOutputPath, MANIFEST } from './disk.ts'
import { OutputError } from './errors.ts'

/** A manifest in one file. */
const VERSION = 1
/** A manifest with a part for each source. */
export const SPLIT_VERSION = 2

export interface FileRecord extends Owner {
  hash: string
  /** Recognises the content after a formatter has been at it. */
  fingerprint?: string | undefined
  /** Never stored. No record can say whether the file was edited, as after a merge. */
  isMerged?: true
}

export interface EntryRecord extends SettingsEntry {
  /** The user had this value already, so it stays when its source goes. */
  adopted?: true
}

export interface SectionRecord extends FileRecord {
  /** How many lines of the block are this section's. */
  lines: number
}

/** An object or list that we added to, and that has to be put back once it is empty again. */
export interface Container {
  at: string[]
  /** What stood between its brackets. Absent if we made it. */
  inside?: string
}

export interface SharedRecord {
  format: Share['format']
  /** The file did not exist before. */
  created?: true
  /** What a JSON file held that had nothing but blank space in it. */
  wasBlank?: string
  entries?: EntryRecord[]
  containers?: Container[]
  sections?: SectionRecord[]
  /** Never stored. It joins several records, so it may hold parts that the file does not. */
  isUnordered?: true
}

export interface Manifest {
  files: Map<string, FileRecord>
  shared: Map<string, SharedRecord>
  /** Folders that we found empty. Any other goes with the last file in it. */
  userFolders: Set<string>
}

export function emptyManifest(): Manifest {
  return { files: new Map(), shared: new Map(), userFolders: new Set() }
}

/** One line per file. Undefined when there is nothing to record. */
export function formatManifest(
  { files, shared, userFolders }: Manifest,
  version = VERSION,
): string | undefined {
  if (files.size + shared.size === 0) return undefined
  // Git merges changes to two lines only if there is another between them.
  const separator = version === VERSION ? ',\n' : ',\n\n'
  return `{
  "version": ${version},
  "files": ${formatTable(files, separator, formatFileRecord)},
  "shared": ${formatTable(shared, separator, formatSharedRecord)},
  "userFolders": ${JSON.stringify([...userFolders].sort(compareText))}
}
`
}

export function formatFileRecord({ hash, targets, sources, fingerprint }: FileRecord): string {
  return JSON.stringify(
    fingerprint ? [hash, targets, sources, fingerprint] : [hash, targets, sources],
  )
}

/** Containers get one order, outer before inner, so that the text does not depend on earlier builds. */
export function formatSharedRecord({ isUnordered, ...record }: SharedRecord): string {
  const containers = record.containers?.toSorted(
    (a, b) => a.at.length - b.at.length || compareText(a.at.join('\n'), b.at.join('\n')),
  )
  return JSON.stringify({ ...record, ...(containers && { containers }) })
}

export const formatLine = (file: string, record: string) => `    ${JSON.stringify(file)}: ${record}`

const LINES_PER_RUN = 500

function formatTable<T>(
  records: Map<string, T>,
  separator: string,
  format: (record: T) => string,
): string {
  const files = [...records.keys()].sort(compareText)
  // Joined at once, the pieces of each line are collected young, and never reach the old heap.
  const runs: string[] = []
  for (let at = 0; at < files.length; at += LINES_PER_RUN) {
    const run = files.slice(at, at + LINES_PER_RUN)
    runs.push(run.map((file) => formatLine(file, format(records.get(file)!))).join(separator))
  }
  return runs.length === 0 ? '{}' : `{\n${runs.reduce((all, run) => all + separator + run)}\n  }`
}

export function parseManifest(text: string, name = MANIFEST): Manifest {
  const damaged = (reason: string) => {
    const what = name === MANIFEST ? 'The manifest' : `The manifest's part ${name}`
    const message = `${what} is damaged: ${reason}. Restore it from version control, or delete it: the next build then takes over what it recognises as its own.`
    return new OutputError('invalid-manifest', message)
  }
  let data: unknown
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ''))
  } catch {
    throw damaged('it is not valid JSON')
  }
  if (!isData(data)) throw damaged('it is not an object')
  const { version, files, shared, userFolders } = data
  if (typeof version === 'number' && version > SPLIT_VERSION) {
    const message = `A newer agentmill wrote this manifest (format ${version}; this one reads ${SPLIT_VERSION}). Upgrade agentmill.`
    throw new OutputError('invalid-manifest', message)
  }
  if (version === SPLIT_VERSION && typeof data.parts === 'string') return emptyManifest()
  const isKnown = version === VERSION || version === SPLIT_VERSION
  if (!isKnown || !isData(files) || !isData(shared) || !isTexts(userFolders)) {
    throw damaged('a field is missing or has the wrong type')
  }
  return {
    files: parseTable(files, damaged, toFileRecord),
    shared: parseTable(shared, damaged, (value) => (isSharedRecord(value) ? value : undefined)),
    userFolders: new Set(userFolders),
  }
}

function parseTable<T>(
  table: object,
  damaged: (reason: string) => Error,
  parse: (value: unknown) => T | undefined,
): Map<string, T> {
  const records = new Map<string, T>()
  for (const [file, value] of Object.entries(table)) {
    if (!isOutputPath(file)) throw damaged(`"${file}" is outside the folder that it describes`)
    const record = parse(value)
    if (!record) throw damaged(`the record of "${file}" is malformed`)
    records.set(file, record)
  }
  return records
}

export function toFileRecord(value: unknown): FileRecord | undefined {
  const [hash, targets, sources, fingerprint] = Array.isArray(value) ? (value as unknown[]) : []
  const isValid = typeof hash === 'string' && isTexts(targets) && isTexts(sources)
  if (!isValid) return undefined
  return { hash, targets, sources, ...(typeof fingerprint === 'string' && { fingerprint }) }
}

function isSharedRecord(value: unknown): value is SharedRecord {
  if (!isData(value)) return false
  const isOwned = (part: Record<string, unknown>) => isTexts(part.targets) && isTexts(part.sources)
  const all = (list: unknown = [], test: typeof isOwned) =>
    Array.isArray(list) && list.every((item) => isData(item) && test(item))
  return (
    ['json', 'toml', 'markdown', 'ignore'].some((format) => format === value.format) &&
    all(value.entries, (entry) => isOwned(entry) && isTexts(entry.at) && entry.at.length > 0) &&
    all(value.containers, ({ at, inside = '' }) => isTexts(at) && typeof inside === 'string') &&
    all(value.sections, (section) => isOwned(section) && Number.isInteger(section.lines))
  )
}

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string')
}

/**
 * Whether a recorded owner lies outside this run. It is called with one target and one source at
 * a time (no source, for an artifact that has none). A file, entry or section that the run does not
 * produce stays if any such pair is kept. One that it does produce gets the new content, and the
 * kept pairs stay among its owners.
 */
export type Keep = (owner: Owner) => boolean

export function partsOf({ entries = [], sections = [] }: SharedRecord): Owner[] {
  return [...entries, ...sections]
}

export function hasSameOwners(a: Owner, b: Owner): boolean {
  const isSame = (x: string[], y: string[]) =>
    x === y || (x.length === y.length && x.every((name, index) => name === y[index]))
  return isSame(a.targets, b.targets) && isSame(a.sources, b.sources)
}

/** The pairs of target and source in a record that lie outside the run. */
export function keptOwners(record: Owner | undefined, keep: Keep): Owner[] {
  if (!record) return []
  const singly = (names: string[]) => (names.length < 2 ? [names] : names.map((name) => [name]))
  return singly(record.targets)
    .flatMap((targets) => singly(record.sources).map((sources) => ({ targets, sources })))
    .filter((owner) => keep(owner))
}

/**
 * The parts that a shared file should hold: those produced, once each, and those kept, each behind
 * the part that it followed before. A part that `isPinned` stays in its recorded place like a kept one.
 */
export function combineParts<T extends Owner>(
  produced: T[],
  recorded: T[],
  keyOf: (part: T) => string,
  keep: Keep,
  isPinned?: (part: T) => boolean,
): T[] {
  const parts = new Map<string, T>()
  for (const [key, same] of groupBy(produced, keyOf)) {
    parts.set(key, { ...same[0]!, ...joinOwners(same) })
  }
  const pinned = new Map<string, T>()
  for (const record of isPinned ? recorded.filter(isPinned) : []) {
    const key = keyOf(record)
    const part = parts.get(key)
    if (!part) continue
    pinned.set(key, { ...part, ...joinOwners([part, ...keptOwners(record, keep)]) })
    parts.delete(key)
  }
  // For each source, its parts from last to first.
  const bySource = groupBy(
    [...parts]
      .flatMap(([key, { sources }], index) => sources.map((source) => ({ key, index, source })))
      .reverse(),
    ({ source }) => source,
  )
  const leading: T[] = []
  const followers = new Map<string, T[]>()
  const firstUnplaced = (source: string) => {
    const queue = bySource.get(source) ?? []
    while (queue.length > 0 && followers.has(queue.at(-1)!.key)) queue.pop()
    return queue.slice(-1)
  }
  let run = leading
  for (const record of recorded) {
    const key = keyOf(record)
    const part = parts.get(key)
    const kept = keptOwners(record, keep)
    if (part) {
      parts.set(key, { ...part, ...joinOwners([part, ...kept]) })
      followers.set(key, (run = followers.get(key) ?? []))
    } else if (pinned.has(key) || kept.length > 0) run.push(pinned.get(key) ?? record)
    else {
      // An edited part has a new key, but the same sources.
      const [successor] = record.sources.flatMap(firstUnplaced).sort((a, b) => a.index - b.index)
      if (successor) followers.set(successor.key, (run = []))
    }
  }
  return [...leading, ...[...parts].flatMap(([key, part]) => [part, ...(followers.get(key) ?? [])])]
}
