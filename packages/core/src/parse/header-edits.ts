// Changes some top-level keys of a file's frontmatter, and leaves all its other lines as typed.
import { isDeepStrictEqual } from 'node:util'
import type { Block, Data, Document, TextEdit } from '../types/document.ts'
import { isData } from '../utils/data.ts'
import { memoizedWeakly, once } from '../utils/memo.ts'
import { withLf } from '../utils/text.ts'
import { parseDocument } from './document.ts'
import { applyEdits } from './edits.ts'
import { frontmatterValues } from './frontmatter.ts'

/** Frontmatter that every client reads alike. */
export interface TypedHeader {
  /** With its delimiters, the blank lines under it, and `\n` line ends. */
  text: string
  /** As gray-matter reads it. */
  data: Data
  /** The keys that another parser reads differently, or that end the frontmatter for some clients. */
  unsafe: string[]
  /** With offsets in `text`. */
  block: () => Block | undefined
}

export interface KeyChange {
  key: string
  /** Absent: the key is removed. */
  to?: { value: unknown; lines: string }
}

const DELIMITED = /^---\n(?:.*\n)+?---\n+$/
/** Text that a YAML 1.1 parser takes for something else unless it is quoted. */
const KEYWORD = /^(?:yes|no|on|off|y|n)$/i

function repaired(document: Document): string {
  const { text, bodyStart, block } = document
  const edits = block?.problems.flatMap(({ fix }) => fix ?? []) ?? []
  return withLf(applyEdits(text.slice(0, bodyStart), edits))
}

/** A source's header with its YAML repaired. Absent if it has none that can pass as typed. */
export const typedHeader = memoizedWeakly((document: Document): TypedHeader | undefined => {
  const { block, otherBlocks } = document
  if (block?.place !== 'frontmatter' || !isData(block.data) || otherBlocks?.length) return undefined
  const text = repaired(document)
  if (!DELIMITED.test(text)) return undefined
  const meant = block.data
  const data = frontmatterValues(text)
  if (!isDeepStrictEqual(Object.keys(data), Object.keys(meant))) return undefined
  const unsafe = Object.keys(data).filter((key) => {
    const value = data[key]
    return typeof meant[key] === 'string'
      ? value !== meant[key] || KEYWORD.test(meant[key]) || meant[key].includes('---')
      : typeof value === 'string'
  })
  const isAsTyped = block.problems.length === 0 && document.text.startsWith(text)
  const reparse = () => parseDocument('header.md', text).block
  return { text, data, unsafe, block: isAsTyped ? () => block : once(reparse) }
})

function editFor(header: TypedHeader, { key, to }: KeyChange): TextEdit | undefined {
  const { text, data } = header
  const lines = to?.lines ?? ''
  if (!Object.hasOwn(data, key)) {
    const start = key === 'name' ? '---\n'.length : text.lastIndexOf('---\n')
    return { start, end: start, text: lines }
  }
  const { key: name, value } = header.block()?.locate([key]) ?? {}
  if (!name || !value || text[name.start - 1] !== '\n') return undefined
  const end = text.indexOf('\n', Math.max(name.end, value.end) - 1) + 1
  return { start: name.start, end, text: lines }
}

const readBack = memoizedWeakly<TypedHeader, Map<string, Data>>(() => new Map())

/** The header after the changes. Absent if they would change another value too. */
export function editHeader(header: TypedHeader, changes: KeyChange[]): string | undefined {
  // An added `name` goes before an edit that starts at the same place.
  const edits = changes
    .toSorted((a, b) => Number(b.key === 'name') - Number(a.key === 'name'))
    .map((change) => editFor(header, change))
  if (!edits.every((edit) => edit !== undefined)) return undefined
  const text = applyEdits(header.text, edits)
  // Some clients end the frontmatter at the first three dashes, wherever they are.
  if (text.indexOf('---', 3) !== text.lastIndexOf('---\n')) return undefined
  if (changes.length === 0) return text
  const expected = new Map(Object.entries(header.data))
  for (const { key, to } of changes) {
    if (to) expected.set(key, JSON.parse(JSON.stringify(to.value)))
    else expected.delete(key)
  }
  if (expected.size === 0) return undefined
  const known = readBack(header)
  if (!known.has(text)) known.set(text, frontmatterValues(text))
  const isRight = isDeepStrictEqual(known.get(text), Object.fromEntries(expected))
  return isRight ? text : undefined
}
