// Helpers for untyped data, lists and maps.
import type { Data } from '../types/document.ts'

export function isData(value: unknown): value is Data {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function dataOf(value: unknown): Data {
  return isData(value) ? value : {}
}

/** What lies at the end of these keys, through mappings only. */
export function valueBelow(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((each, key) => (isData(each) ? each[key] : undefined), value)
}

export function mappingsIn(list: unknown): Data[] {
  return Array.isArray(list) ? list.filter(isData) : []
}

/** The mapping in a JSON text. Empty for anything else. */
export function dataInJson(text: unknown): Data {
  try {
    return dataOf(JSON.parse(String(text)))
  } catch {
    return {}
  }
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

export function nonEmptyText(value: unknown): string | undefined {
  return textOf(value) || undefined
}

export function trimmedText(value: unknown): string | undefined {
  return textOf(value)?.trim() || undefined
}

/** `undefined` for an empty list or mapping. */
export function filled<T extends object>(collection: T): T | undefined {
  return Object.keys(collection).length > 0 ? collection : undefined
}

const AS_ASSIGNED = { enumerable: true, writable: true, configurable: true }

/** For a key that an author chose: assigning to `__proto__` would lose the value. */
export function setKey(data: Data, key: string, value: unknown): void {
  if (key !== '__proto__') data[key] = value
  else Object.defineProperty(data, key, { ...AS_ASSIGNED, value })
}

/** A copy without the keys whose value is `undefined`. */
export function defined<T extends object>(object: T): T {
  const copy: Data = {}
  for (const key in object) if (object[key] !== undefined) setKey(copy, key, object[key])
  return copy as T
}

/** Its defined values, if it has any. */
export function unlessEmpty<T extends object>(object: T): T | undefined {
  return filled(defined(object))
}

/** A copy without the keys that were written with no value. */
export function withoutNulls(data: Data): Data {
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null))
}

export function pickKeys(data: Data, isKept: (key: string) => boolean): Data {
  return Object.fromEntries(Object.entries(data).filter(([key]) => isKept(key)))
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)]
}

/** `push(...items)` overflows the stack at about 120,000 items, which one source can hold. */
export function append<T>(list: T[], ...others: Iterable<T>[]): void {
  for (const items of others) for (const item of items) list.push(item)
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

/** Orders by code unit. `localeCompare` would make the output depend on the machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0
}

/** Every string in nested data. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** The same text for equal data, whatever the order of its keys. */
export function sortedJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => (isData(value) ? sortedByKey(value) : value))
}

export function sortedByKey(data: Data): Data {
  return Object.fromEntries(Object.entries(data).sort(([a], [b]) => compareText(a, b)))
}

/** A copy of JSON data with each text changed, at every depth. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  const revive = (_: string, item: unknown) => (typeof item === 'string' ? change(item) : item)
  return JSON.parse(JSON.stringify(value), revive) as T
}
