// Reads a document's keys into the fields of a table, and has the tables that all dialects share.
import { canonicalTarget, NEUTRAL_DIALECT } from '../platforms/names.ts'
import type { Support } from '../types/definition.ts'
import type { Data, DataPath, Document, Range } from '../types/document.ts'
import type { IrConstraints, IrInstallStep, IrKnowledge, IrTrigger } from '../types/ir.ts'
import type { Header } from '../types/source.ts'
import { dataOf, isData, textOf, withoutNulls } from '../utils/data.ts'
import { firstLine } from '../utils/diagnostics.ts'
import { memoizedWeakly } from '../utils/memo.ts'
import { foldKey, normalizeKeys, typedPath } from '../utils/names.ts'
import * as value from './values.ts'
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
    findings: [],
  }
  const slice = (range?: Range) => range && document.text.slice(range.start, range.end).trim()
  const values: Data = {}
  const places: Record<string, DataPath> = {}
  const rest = new Map(Object.entries(written))

  for (const { name, typedKey, isSynonym } of matchKeys(Object.keys(written), table)) {
    if (name in places) continue
    const { type, key = name, neverEmpty } = table[name]!
    const raw = type.keys ? normalizeKeys(written[typedKey], type.keys) : written[typedKey]
    const range = () => block?.locate([typedKey])?.value
    const value = raw === null ? undefined : type.read(raw, () => slice(range()))
    if (isSynonym && value === undefined) continue
    rest.delete(typedKey)
    typedKeys.set(key, typedKey)
    if (raw === null && !neverEmpty) continue
    places[name] = [typedKey]
    header.data[key] = raw
    const where = () =>
      (raw === null ? block?.locate([typedKey])?.key : range()) ?? firstLine(document)
    if (value === undefined) {
      header.findings.push({
        range: where(),
        messageId: 'wrongType',
        message: `"${typedKey}" must be ${type.expected}.`,
      })
    } else {
      if (value !== '') values[name] = value
      if (!type.strict) header.understood.push(key)
      const message = type.warning?.(raw)
      if (message)
        header.findings.push({
          range: where(),
          messageId: 'looseValue',
          message,
          severity: 'warning',
        })
    }
  }
  for (const [key, value] of rest) {
    // A second spelling of a key must not replace the one that was read.
    if (value !== null && !typedKeys.has(key) && key !== '__proto__') header.data[key] = value
  }
  header.keys = { standard: standardKeys(table), read: typedKeys, unread: [...rest.keys()] }
  return { values: values as Values<T>, rest: Object.fromEntries(rest), places, header }
}

/** Adds an error that concerns no single key, such as a missing one. */
export function addFileError(header: Header, document: Document, message: string) {
  header.findings.push({ range: firstLine(document), messageId: 'missingKey', message })
}

const standardKeys = memoizedWeakly((table: Table) =>
  Object.entries(table).map(([name, { key = name }]) => key),
)

const SYNONYM = 3
const indexOf = memoizedWeakly(indexKeys)

/** The keys that the table knows, with the best spelling of each field first. */
function matchKeys(typedKeys: string[], table: Table) {
  const index = indexOf(table)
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

const LEVELS: Support[] = ['full', 'partial', 'experimental', 'none']
const LEVEL_OF_FLAG = { true: 'full', false: 'none' }

/** Reads to an empty record where the source goes everywhere. */
export const platforms: ValueType<Record<string, Support>> = {
  expected: `a list of targets, or a mapping from targets to ${LEVELS.join(', ')}`,
  read(raw, typed) {
    if (isData(raw)) return fromLevels(raw)
    const names = value.list.read(raw, typed)?.map(canonicalTarget)
    if (!names) return undefined
    if (names.includes('all') || names.includes('*')) return {}
    return { ...Object.fromEntries(names.map((name) => [name, 'full'])), '*': 'none' }
  },
}

function fromLevels(written: Data): Record<string, Support> | undefined {
  const entries: [string, Support][] = []
  for (const [name, raw] of Object.entries(written)) {
    const word = typeof raw === 'boolean' ? LEVEL_OF_FLAG[`${raw}`] : textOf(raw)?.toLowerCase()
    const level = LEVELS.find((each) => each === word)
    if (!level) return undefined
    entries.push([canonicalTarget(name), level])
  }
  if (entries.length === 0) return {}
  const { all, ...levels } = Object.fromEntries(entries)
  const onlyExcludes = entries.every(([, level]) => level === 'none')
  const others = levels['*'] ?? all ?? levels[NEUTRAL_DIALECT] ?? (onlyExcludes ? 'full' : 'none')
  return { ...levels, '*': others }
}

const overrides: ValueType<Record<string, Data>> = {
  expected: 'a mapping from targets to their keys, such as { codex: { model: gpt-5.4 } }',
  read(value) {
    if (!isData(value)) return undefined
    const byTarget = new Map<string, Data>()
    for (const [name, keys] of Object.entries(value)) {
      if (keys !== null && !isData(keys)) return undefined
      const target = canonicalTarget(name)
      byTarget.set(target, { ...byTarget.get(target), ...keys })
    }
    return Object.fromEntries(byTarget)
  },
}

/** Keeps a dialect's own spelling for its own target. What the author overrode still wins. */
export function keepFor(target: string, keys: Data, written?: Record<string, Data>) {
  if (Object.keys(keys).length === 0) return written
  return { ...written, [target]: { ...keys, ...written?.[target] } }
}

const author: ValueType<string | Data> = {
  expected: 'a name, or a mapping with a "name"',
  read: (raw, typed) =>
    isData(raw) && typeof raw.name === 'string' ? raw : value.text.read(raw, typed),
  keys: ['name', 'email', 'url'],
}

/** Strings are phrases and mappings are IR triggers. */
const triggers: ValueType<(string | IrTrigger)[]> = {
  expected: 'a list of phrases, or of mappings with a "kind"',
  read(raw) {
    const items: unknown[] = Array.isArray(raw) ? raw : [raw]
    const isClear = items.every((item) => typeof item === 'string' || isData(item))
    // Only the schema validates a mapping's keys; see `strict`.
    return isClear ? (items as (string | IrTrigger)[]) : undefined
  },
  strict: true,
}

const constraints: ValueType<IrConstraints> = {
  ...value.shape<IrConstraints>(),
  read: (raw) => (isData(raw) ? withoutNulls(raw) : undefined),
}

/** What frontmatter takes for every kind, in every dialect. */
export const COMMON = {
  name: { type: value.text },
  id: { type: value.text },
  title: { type: value.text },
  description: { type: value.text },
  namespace: { type: value.text },
  platforms: { type: platforms },
  overrides: { type: overrides },
  version: { type: value.text },
  author: { type: author },
  homepage: { type: value.text },
  license: { type: value.text },
  category: { type: value.text },
  emoji: { type: value.text },
  keywords: { type: value.list, synonyms: ['tags'] },
  capabilities: { type: value.list },
  metadata: { type: value.mapping },
  triggers: { type: triggers },
  triggerPhrases: { type: value.sentences },
  knowledge: { type: value.shapes<IrKnowledge>() },
  constraints: { type: constraints },
  install: { type: value.shapes<IrInstallStep>() },
} satisfies Table

/** What skills and commands share. */
export const INVOCABLE = {
  ...COMMON,
  argumentHint: { type: value.hint, key: 'argument-hint', synonyms: ['args'] },
  arguments: { type: value.parameters },
  options: { type: value.parameters },
  allowedTools: { type: value.toolList, key: 'allowed-tools' },
  disallowedTools: { type: value.toolList, key: 'disallowed-tools' },
  usedTools: { type: value.toolNames, key: 'tools' },
  model: { type: value.model },
  modelInvocable: { type: value.negated, key: 'disable-model-invocation' },
  userInvocable: { type: value.flag, key: 'user-invocable' },
} satisfies Table
