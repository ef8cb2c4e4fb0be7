// Text: decoding, lines and positions, and literals for other syntaxes.
import { isUtf8 } from 'node:buffer'
import type * as Encoding from '@exodus/bytes/encoding-lite.js'
import type * as Jsonc from 'jsonc-parser'
import type { Position } from '../types/diagnostic.ts'
import type { Range } from '../types/document.ts'
import { lazyModule } from './memo.ts'

const encoding = lazyModule<typeof Encoding>('@exodus/bytes/encoding-lite.js')
const jsonc = lazyModule<typeof Jsonc>('jsonc-parser')

/** For nearly every file, which then needs no library loaded. It drops a byte order mark too. */
const UTF8 = new TextDecoder()

/** UTF-8, unless a byte order mark says UTF-16. Invalid bytes become U+FFFD: see `encodingProblem`. */
export function decodeText(bytes: Uint8Array): string {
  return isUtf8(bytes) ? UTF8.decode(bytes) : encoding().legacyHookDecode(bytes)
}

/** Whether `decodeText` has no bytes to replace. */
export function isDecodable(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true
  try {
    new TextDecoder(encoding().getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes)
    return true
  } catch {
    return false
  }
}

export function isPlainText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0)
}

/** A file's text for a prompt. `undefined` if it is binary, or wrongly encoded. */
export function promptText(bytes: Uint8Array): string | undefined {
  const text = decodeText(bytes)
  return isDecodable(bytes) && !text.includes('\0') ? withLf(text) : undefined
}

/** With `\n` for every line end, as the model has all text. */
export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

/**
 * An equal text that shares no memory with this one. V8 holds a header joined to a body as two
 * pointers until it is read, and from then on as a copy of both; and a slice keeps its whole text.
 */
export function flatCopy(text: string): string {
  return `${text}\n`.slice(0, -1)
}

/** Whether a text opens as a JSON object does, or as one does under a comment or a code fence. */
export const OPENS_AS_JSON = /^\s*(?:\{|\/[/*]|```)/

/** Parses JSON that may have comments and trailing commas. `undefined` if it is broken. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    const errors: Jsonc.ParseError[] = []
    try {
      const data: unknown = jsonc().parse(text, errors, { allowTrailingComma: true })
      return errors.length === 0 ? data : undefined
    } catch {
      // It nests too deep for the parser.
      return undefined
    }
  }
}

/** Left raw by JSON, but a line break or forbidden in YAML. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
}

/** One UTF-16 unit as JSON, JavaScript, YAML and TOML all take it. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
}

/** A string literal that reads back as `text` in YAML 1.1 and 1.2. */
export function yamlQuoted(text: string): string {
  return JSON.stringify(text).replace(UNPRINTABLE, unicodeEscape)
}

export function jsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** `12,345`. `toLocaleString` would load the locale data, which is slow. */
export function withThousands(number: number): string {
  return String(number).replace(/\B(?=(?:\d{3})+$)/g, ',')
}

const MAX_NAMED = 5

/** `a, b, c, d, e and 20 more`, so that a message stays readable. */
export function someOf(names: string[], max = MAX_NAMED): string {
  const rest = names.length - max
  return names.slice(0, max).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

/** `text` and `end` leave out the line break; `next` is just past it. */
export interface Line extends Range {
  text: string
  next: number
}

const REST_OF_LINE = /[^\r\n]*/y

/** From `start`, which is within the text, to the end of its line. */
export function lineAt(text: string, start: number): Line {
  REST_OF_LINE.lastIndex = start
  REST_OF_LINE.test(text)
  const end = REST_OF_LINE.lastIndex
  const next = Math.min(end + (text.startsWith('\r\n', end) ? 2 : 1), text.length)
  return { text: text.slice(start, end), start, end, next }
}

export function* linesOf(text: string, from = 0): Generator<Line, undefined> {
  for (let line, start = from; start < text.length; start = line.next)
    yield (line = lineAt(text, start))
}

/** The line break that a fix should insert: the first one in the text. */
export function lineEnding(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n'
}

export function isBlank(text: string): boolean {
  return !/[^ \t]/.test(text)
}

/** How many spaces and tabs a line starts with. */
export function indentOf(text: string): number {
  let indent = 0
  while (indent < text.length && (text[indent] === ' ' || text[indent] === '\t')) indent++
  return indent
}

/** Where `range` ends without its trailing white space, in YAML's narrow sense of that. */
export function trimmedEnd(text: string, { start, end }: Range): number {
  while (end > start && ' \t\r\n'.includes(text.charAt(end - 1))) end--
  return end
}

/** How many of the ascending `offsets` are at or before `offset`. */
export function countUpTo(offsets: readonly number[], offset: number): number {
  let low = 0
  let high = offsets.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (offsets[middle]! <= offset) low = middle + 1
    else high = middle
  }
  return low
}

export function positionFinder(text: string): (offset: number) => Position {
  // Found only as far as asked for, which is seldom past the frontmatter.
  const lineStarts = [0]
  const lineBreak = /\r\n?|\n/g
  let isComplete = false
  return (wanted) => {
    const offset = Math.max(0, Math.min(wanted, text.length))
    while (!isComplete && lineStarts.at(-1)! <= offset) {
      isComplete = !lineBreak.test(text)
      if (!isComplete) lineStarts.push(lineBreak.lastIndex)
    }
    const line = countUpTo(lineStarts, offset)
    return { line, column: offset - lineStarts[line - 1]! + 1 }
  }
}

/** Whether JSON, YAML or TOML has nothing but comments, or a mapping without keys. */
export function holdsNoData(text: string): boolean {
  return /^(?:\s|(?:#|\/\/).*(?:[\r\n]|$)|---)*(?:\{\s*\}\s*)?$/.test(text)
}
