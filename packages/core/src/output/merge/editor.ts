// What the editors of shared files have in common: their interface, and helpers for parsed data.
import type { JsonLayout, SettingsEntry } from '../../types/artifact.ts'
import { dataOf, groupBy, isData, setKey, sortedByKey } from '../../utils/data.ts'
import { memoizedWeakly } from '../../utils/memo.ts'
import type { OutputError } from '../errors.ts'
import type { Container, Keep, SharedRecord } from '../manifest.ts'

export interface SharedFile {
  /** Absent if the file does not exist. */
  text?: string
  record?: SharedRecord
}

export interface MergeInput extends SharedFile {
  keep: Keep
  /** A user-level file, in which other projects may own the same entries. */
  isInHome?: boolean
  /** Called before something of the user's is overwritten. Throws, unless the build is forced. */
  onConflict: (error: OutputError) => void
  /** Called before a part of ours is replaced of which no record can say whether it was edited. */
  onMend?: () => void
  /** Called before a part of ours is replaced that differs from its record in layout only. */
  onReformatted?: () => void
  /** Whether a build may have added to the file without `record` saying so. */
  isRecordIncomplete?: () => boolean
}

export interface Merged {
  text: string
  /** Undefined once nothing in the file is ours. */
  parts: Omit<SharedRecord, 'format' | 'created'> | undefined
}

type Setting = Pick<SettingsEntry, 'at' | 'value' | 'mode'>

export interface Edit extends Setting {
  action: 'add' | 'remove'
}

/** Edits a settings format so that removing a setting and `tidy` undo adding it, byte for byte. */
export interface Editor {
  /** What a new file holds before the first entry. */
  blank: string
  parse: (text: string) => unknown
  comments: (text: string) => string[]
  /** Applies the edits in order, without parsing in between. Adds to `containers` what `tidy` will need. */
  edit: (text: string, edits: Edit[], containers: Container[], layout?: JsonLayout) => string
  /** Restores the containers that are empty again, and returns those still in use. */
  tidy?: (text: string, containers: Container[]) => { text: string; containers: Container[] }
}

export function nest(at: string[], value: unknown): unknown {
  return at.reduceRight((inner, key) => ({ [key]: inner }), value)
}

export function valueAt(data: unknown, at: string[]): unknown {
  return at.reduce(
    (value, key) => (isData(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  )
}

/** Equal for equal values, whatever the order of their keys. */
export function hashOfValue(value: unknown): string {
  return JSON.stringify([value], (_, part: unknown) => {
    if (typeof part === 'bigint') return String(part)
    return isData(part) ? sortedByKey(part) : part
  })
}

const indexesByHash = memoizedWeakly((list: unknown[]) =>
  groupBy(list.keys(), (index) => hashOfValue(list[index])),
)

/** Where a list holds a value. */
function indexesOf(list: unknown[], value: unknown): number[] {
  const [indexes, hash] = [indexesByHash(list), hashOfValue(value)]
  if (!indexes.has(hash)) indexes.set(hash, [])
  return indexes.get(hash)!
}

export function holds(data: unknown, { at, value, mode }: Setting): boolean {
  const found = valueAt(data, at)
  if (mode !== 'item') return found !== undefined && hashOfValue(found) === hashOfValue(value)
  return Array.isArray(found) && indexesOf(found, value).length > 0
}

/**
 * Applies an edit to parsed data, in place. Returns the index of a removed item, which becomes
 * `undefined` so that the other items keep theirs.
 */
export function editData(data: unknown, { action, at, value, mode }: Edit): number | undefined {
  let parent = dataOf(data)
  for (const key of at.slice(0, -1)) {
    if (!isData(valueAt(parent, [key]))) setKey(parent, key, {})
    parent = dataOf(parent[key])
  }
  const key = at.at(-1)!
  if (mode !== 'item') {
    setKey(parent, key, action === 'add' ? structuredClone(value) : undefined)
    return undefined
  }
  const found = valueAt(parent, [key])
  const list: unknown[] = Array.isArray(found) ? found : []
  setKey(parent, key, list)
  const indexes = indexesOf(list, value)
  if (action === 'add') {
    indexes.push(list.push(value) - 1)
    return undefined
  }
  const index = indexes.pop()!
  list[index] = undefined
  return index
}
