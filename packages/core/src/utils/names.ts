// Names and keys: kebab-case, letter case, and suggestions for a misspelt one.
import { createHash } from 'node:crypto'
import { matchesOf } from './matches.ts'
import type * as Levenshtein from 'fastest-levenshtein'
import type { Block, Data, DataPath } from '../types/document.ts'
import { isData } from './data.ts'
import { lazyModule, memoized, once } from './memo.ts'

const levenshtein = lazyModule<typeof Levenshtein>('fastest-levenshtein')

/** Comparing two texts costs the product of their lengths. */
const LONGEST_NAME = 200
/** Each misspelt word is compared with every candidate. */
const MAX_SUGGESTIONS = 100

export function isKebabCase(text: string): boolean {
  return /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(text)
}

export function withoutAccents(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '')
}

/** `Código Reviewer` and `codigoReviewer` both give `codigo-reviewer`. May be empty. */
export function toKebabCase(text: string): string {
  if (isKebabCase(text)) return text
  return withoutAccents(text)
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
}

/** Kebab case in any script, in one Unicode form: `Мой Навык` gives `мой-навык`. May be empty. */
export function toId(text: string): string {
  if (!hasOtherLetters(text)) return toKebabCase(text)
  return text
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1-$2')
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/(?:^|[^\p{L}\p{M}\p{N}])[^\p{L}\p{N}]*/gu, '-')
    .replace(/^-|-$/g, '')
    .normalize()
}

/** Whether a text is an id, however its characters are composed. */
export function isId(text: string): boolean {
  return isKebabCase(text) || (hasOtherLetters(text) && toId(text) === text.normalize('NFKC'))
}

/** Whether a text has letters other than a-z, or accents on those. */
export function hasOtherLetters(text: string): boolean {
  // Unicode classes are slow, so only the runs outside ASCII are tested, each with what precedes it.
  return matchesOf(text, /[\x80-\uffff]+/g).some(({ 0: run, index }) =>
    /[^\P{L}A-Za-z]|[A-Za-z]\p{M}/u.test(text.charAt(index - 1) + run),
  )
}

export function hashedId(start: string, whole: string): string {
  return `${start}-${createHash('sha256').update(whole).digest('hex').slice(0, 6)}`
}

/** For what has an ASCII name everywhere, such as a plugin. Empty for a text without letters. */
export function toAsciiId(text: string, kind: string): string {
  return toKebabCase(text) || (toId(text) && hashedId(kind, toId(text)))
}

/** The id from the first name, unless that has nothing of ASCII and a later one has only ASCII. */
export function idFrom(...names: (string | undefined)[]): string {
  const ids = names.map((name) => toId(name ?? '')).filter(Boolean)
  const [first = ''] = ids
  return toKebabCase(first) ? first : (ids.find((id) => isKebabCase(withoutAccents(id))) ?? first)
}

/** Two swapped letters are one typo, though they take two edits. */
function typoDistance(a: string, b: string): number {
  const distance = levenshtein().distance(a, b)
  const letters = (text: string) => Array.from(text).sort().join('')
  return distance === 2 && letters(a) === letters(b) ? 1 : distance
}

/** The candidate that `word` is most likely a misspelling of, if one is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined
  let shortest = Math.max(1, Math.floor(word.length / 3)) + 1
  for (const candidate of candidates) {
    const isLong = Math.min(word.length, candidate.length) > LONGEST_NAME
    if (isLong || Math.abs(word.length - candidate.length) >= shortest) continue
    const distance = typoDistance(word.toLowerCase(), candidate.toLowerCase())
    if (distance < shortest) [best, shortest] = [candidate, distance]
  }
  return best
}

/** `nearest` for a source that can hold thousands of both. Only the first words get an answer. */
export function nearestFinder(candidates: () => string[]): (word: string) => string | undefined {
  const known = once(candidates)
  let count = 0
  return memoized((word) => (count++ < MAX_SUGGESTIONS ? nearest(word, known()) : undefined))
}

/** A sentence to append to a message, with its leading space; empty without a match. */
export function suggestionFor(match: string | undefined): string {
  return match === undefined ? '' : ` Did you mean "${match}"?`
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  return suggestionFor(nearest(word, candidates))
}

/**
 * The keys of a mapping, or of each mapping in a list. An object gives keys with the keys below
 * them, and in it `*` stands for any name that the author chose.
 */
export type KeyShape = (string | Record<string, KeyShape>)[]

/** The same for `allowed-tools`, `allowedTools` and `Allowed_Tools`. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '')
}

/** One of these lower-case words, if `text` is it in any case. Other text stays as typed. */
export function inKnownCase(words: string[], text: string): string {
  const lower = text.toLowerCase()
  return words.includes(lower) ? lower : text
}

export function typedKey(data: Data, key: string): string | undefined {
  if (Object.hasOwn(data, key)) return key
  const folded = foldKey(key)
  return Object.keys(data).find((typed) => foldKey(typed) === folded)
}

/** A mapping's value under `key` in any letter case, with or without hyphens. */
export function valueOfKey(data: unknown, key: string): unknown {
  if (!isData(data)) return undefined
  const typed = typedKey(data, key)
  return typed === undefined ? undefined : data[typed]
}

/** Renames keys to their standard form. Of two forms of one key, the second stays as it was typed. */
export function normalizeKeys(value: unknown, shape: KeyShape): unknown {
  if (Array.isArray(value)) return value.map((item) => normalizeKeys(item, shape))
  if (!isData(value)) return value
  const known = shape.flatMap((each): [string, KeyShape | undefined][] =>
    typeof each === 'string' ? [[each, undefined]] : Object.entries(each),
  )
  const byTyped = new Map(known.map((entry) => [typedKey(value, entry[0]), entry]))
  const belowAny = known.find(([key]) => key === '*')?.[1]
  const entries = Object.entries(value).map(([typed, item]) => {
    const [key, below] = byTyped.get(typed) ?? [typed, belowAny]
    return [key, below ? normalizeKeys(item, below) : item]
  })
  return Object.fromEntries(entries)
}

/** The way into `data` as it was typed, for a `path` of standard keys. */
export function typedPath(data: unknown, path: DataPath): DataPath {
  let value = data
  return path.map((step) => {
    const typed = (isData(value) ? typedKey(value, String(step)) : undefined) ?? step
    value = (value as Data | null | undefined)?.[typed]
    return typed
  })
}

export function normalizeBlockKeys(block: Block, shape: KeyShape): Block {
  return {
    ...block,
    data: normalizeKeys(block.data, shape),
    locate: (path) => block.locate(typedPath(block.data, path)),
  }
}
