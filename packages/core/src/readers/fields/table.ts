import { dataOf, type Data, type DataPath } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import { firstLine, type Header } from '../../model/source.ts'
import { foldKey, respell, typedPath } from '../../model/spelling.ts'
import type { ValueType } from './values.ts'

interface Field<T> {
  type: ValueType<T>
  /** The standard spelling, where it is not the field's name. */
  key?: string
  /** Other keys that always mean this one. */
  aliases?: string[]
  /** Other keys that mean this one when their value fits. */
  synonyms?: string[]
  /** An empty value is an error, because ignoring it would lift a restriction. */
  neverEmpty?: boolean
}

/** The keys that a dialect knows, by the name of the field that each is read into. */
export type Table = Record<string, Field<unknown>>

export type Values<T extends Table> = {
  [Name in keyof T]?: T[Name] extends Field<infer Value> ? Value : never
}

export interface Fields<T extends Table> {
  values: Values<T>
  /** The keys that no field took. */
  rest: Data
  /** Where each field was written. */
  places: Partial<Record<string, DataPath>>
  header: Header
}

/** Reads a document's keys, in any letter case, into a table's fields. */
export function readFields<T extends Table>(document: Document, table: T): Fields<T> {
  const { block } = document
  const written = dataOf(block?.data)
  const typedKeys = new Map<string, string>()
  const header: Header = {
    data: {},
    locate(path) {
      const typedKey = typedKeys.get(String(path[0]))
      if (typedKey === undefined) return block?.locate(path)
      return block?.locate([typedKey, ...typedPath(written[typedKey], path.slice(1))])
    },
    understood: [],
    faults: [],
  }
  const values: Data = {}
  const places: Record<string, DataPath> = {}
  const rest = new Map(Object.entries(written))

  for (const { name, typedKey, isSynonym } of matchKeys(Object.keys(written), table)) {
    if (name in places) continue
    const { type, key = name, neverEmpty } = table[name]!
    const raw = type.keys ? respell(written[typedKey], type.keys) : written[typedKey]
    const range = () => block?.locate([typedKey])?.value
    const value = raw === null ? undefined : type.read(raw, () => slice(document, range()))
    if (isSynonym && value === undefined) continue
    rest.delete(typedKey)
    typedKeys.set(key, typedKey)
    if (raw === null && !neverEmpty) continue
    places[name] = [typedKey]
    header.data[key] = raw
    if (value === undefined) {
      const located = block?.locate([typedKey])
      header.faults.push({
        range: (raw === null ? located?.key : located?.value) ?? firstLine(document),
        message: `"${typedKey}" must be ${type.expected}.`,
      })
    } else {
      if (value !== '') values[name] = value
      if (!type.strict) header.understood.push(key)
      const message = type.doubt?.(raw)
      if (message)
        header.faults.push({ range: range() ?? firstLine(document), message, severity: 'warning' })
    }
  }
  for (const [key, value] of rest) {
    // A second spelling of a key must not replace the one that was read.
    if (value !== null && !typedKeys.has(key) && key !== '__proto__') header.data[key] = value
  }
  const standard = Object.entries(table).map(([name, { key = name }]) => key)
  header.keys = { standard, read: typedKeys, unread: [...rest.keys()] }
  return { values: values as Values<T>, rest: Object.fromEntries(rest), places, header }
}

function slice({ text }: Document, range?: { start: number; end: number }) {
  return range && text.slice(range.start, range.end).trim()
}

const SYNONYM = 3
const indexes = new WeakMap<Table, Map<string, { name: string; rank: number }>>()

/** The keys that the table knows, with the best spelling of each field first. */
function matchKeys(typedKeys: string[], table: Table) {
  let index = indexes.get(table)
  if (!index) indexes.set(table, (index = indexKeys(table)))
  return typedKeys
    .flatMap((typedKey) => {
      const match = index.get(foldKey(typedKey))
      if (!match) return []
      const { name } = match
      const rank = typedKey === (table[name]!.key ?? name) ? 0 : match.rank
      return [{ name, typedKey, rank, isSynonym: rank === SYNONYM }]
    })
    .sort((a, b) => a.rank - b.rank)
}

function indexKeys(table: Table) {
  const index = new Map<string, { name: string; rank: number }>()
  for (const [name, { key = name, aliases = [], synonyms = [] }] of Object.entries(table)) {
    for (const synonym of synonyms) index.set(foldKey(synonym), { name, rank: SYNONYM })
    for (const alias of aliases) index.set(foldKey(alias), { name, rank: 2 })
    index.set(foldKey(key), { name, rank: 1 })
  }
  return index
}
