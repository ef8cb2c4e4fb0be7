// Fast path for YAML that is a few plain fields, as most frontmatter is. It reads those exactly as
// the library would; each function gives `undefined` for anything else. Without it, a cold build of
// 577 sources for six targets takes at least 10% more CPU. gray-matter cannot replace it, because
// diagnostics and misreadings need positions.
import type { Range } from '../../types/document.ts'
import { indentOf, linesOf, trimmedEnd, type Line } from '../../utils/text.ts'
import { listNode, mappingNode, type Node } from '../nodes.ts'

const NOT_PLAIN = /^(?:[?:,[\]{}#&*!|>'"%@`]|-(?: |$)|$)|: | #|:$/
const DECIMAL = /^(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?$/
const OTHER_NUMBER = /^[-+]?(?:[\d.]\d*(?:\.\d*)?(?:e[-+]?\d+)?|0[xo][\da-f]+|\.inf|\.nan)$/i

function doubleQuoted(typed: string): string | undefined {
  // JSON's strings are a subset of YAML's.
  try {
    return JSON.parse(typed) as string
  } catch {
    return undefined
  }
}

/** A scalar on one line, without a comment. */
function simpleScalar(typed: string): string | number | boolean | null | undefined {
  if (typed.startsWith('"')) return doubleQuoted(typed)
  if (typed.length > 1 && typed.startsWith("'") && typed.endsWith("'")) {
    const parts = typed.slice(1, -1).split("''")
    return parts.some((part) => part.includes("'")) ? undefined : parts.join("'")
  }
  if (NOT_PLAIN.test(typed)) return undefined
  if (/^(?:true|True|TRUE)$/.test(typed)) return true
  if (/^(?:false|False|FALSE)$/.test(typed)) return false
  if (/^(?:null|Null|NULL|~)$/.test(typed)) return null
  if (DECIMAL.test(typed)) return Number(typed)
  return OTHER_NUMBER.test(typed) ? undefined : typed
}

/** The items of `[a, "b"]`, with their offsets in `typed`. */
function flowItems(typed: string): (Range & { data: unknown })[] | undefined {
  if (!typed.startsWith('[') || !typed.endsWith(']')) return undefined
  const parts = typed.slice(1, -1).split(',')
  if (/^[ \r\n]*$/.test(parts.at(-1)!)) parts.pop()
  const items = []
  let offset = 1
  for (const part of parts) {
    const item = part.trim()
    if (/[^\S \r\n]/.test(part) || /[\r\n]/.test(item)) return undefined
    if (!/^["']/.test(item) && /[[\]{}]/.test(item)) return undefined
    const data = simpleScalar(item)
    if (data === undefined) return undefined
    const start = offset + part.indexOf(item)
    items.push({ data, start, end: start + item.length })
    offset += part.length + 1
  }
  return items
}

/** The text under a `|`, `|-`, `>` or `>-` header. */
function blockScalar(header: string, lines: string[]): string | undefined {
  const content = lines.slice(0, lines.findLastIndex((line) => line !== '') + 1)
  if (!content[0]) return undefined
  const indent = indentOf(content[0])
  const isFolded = header.startsWith('>')
  const isRegular = (line: string) => {
    const own = indentOf(line)
    return line === '' || (own < line.length && (isFolded ? own === indent : own >= indent))
  }
  if (!content.every(isRegular)) return undefined
  const literal = content.map((line) => line.slice(indent)).join('\n')
  const text = isFolded ? literal.replace(/\n(\n*)/g, (_, more: string) => more || ' ') : literal
  return header.endsWith('-') ? text : `${text}\n`
}

const UNUSUAL = /[^\n\r -~\u00a1-\u2027\u202a-\ufefe\uff00-\ufffd]/
/** Quotes are common only around a key with a wildcard, in a table of permissions. */
const KEY = /^ *([A-Za-z_][\w-]{0,99}|"[\w*-]{0,99}"):(?: +|$)/
const ITEM = /^ *- +/
const MAX_DEPTH = 8

/** `origin` maps an offset in `source` to one in the document. */
export function readSimple(source: string, origin: (offset: number) => number): Node | undefined {
  if (UNUSUAL.test(source)) return undefined
  const lines = [...linesOf(source)]
  const rangeOf = (start: number, end: number) => ({ start: origin(start), end: origin(end) })
  let index = 0

  /** The next line that is neither blank nor a comment. */
  function peek(): Line | undefined {
    while (index < lines.length && /^(?: *$|#)/.test(lines[index]!.text)) index++
    return lines[index]
  }

  function inline(lastLine: Line, start: number): Node | undefined {
    const end = trimmedEnd(source, { start, end: lastLine.end })
    const typed = source.slice(start, end)
    const items = flowItems(typed)?.map((item) => ({
      data: item.data,
      value: rangeOf(start + item.start, start + item.end),
    }))
    if (items) return listNode(items, rangeOf(start, end))
    const data = simpleScalar(typed)
    return data === undefined ? undefined : { data, value: rangeOf(start, end) }
  }

  /** A `[…]` that starts under its key, as Prettier wraps a long one. */
  function wrappedList(start: number, keyIndent: number): Node | undefined {
    while (index < lines.length) {
      const line = lines[index++]!
      if (indentOf(line.text) <= keyIndent) break
      if (line.text.endsWith(']')) return inline(line, start)
    }
    return undefined
  }

  function list(indent: number): Node | undefined {
    const items: Node[] = []
    const start = origin(lines[index]!.start + indent)
    for (let line = peek(); line && indentOf(line.text) === indent; line = peek()) {
      const lead = ITEM.exec(line.text)
      if (!lead) break
      const item = inline(line, line.start + lead[0].length)
      if (!item) return undefined
      items.push(item)
      index++
    }
    return listNode(items, { start, end: items.at(-1)!.value.end })
  }

  function valueAfter(line: Line, start: number, indent: number, depth: number): Node | undefined {
    const typed = source.slice(start, line.end)
    if (/^[|>]-?$/.test(typed)) {
      const first = index
      while (index < lines.length) {
        const { text } = lines[index]!
        if (text !== '' && indentOf(text) <= indent) break
        index++
      }
      const content = lines.slice(first, index)
      const texts = content.map(({ text }) => text)
      const data = blockScalar(typed, texts)
      if (data === undefined) return undefined
      const end = trimmedEnd(source, { start, end: content.at(-1)!.end })
      return { data, value: rangeOf(start, end) }
    }
    if (typed !== '') return inline(line, start)
    const next = peek()
    const nextIndent = next ? indentOf(next.text) : -1
    if (next && nextIndent >= indent && ITEM.test(next.text)) return list(nextIndent)
    if (next?.text[nextIndent] === '[') return wrappedList(next.start + nextIndent, indent)
    if (nextIndent > indent) return mapping(nextIndent, depth + 1)
    const afterColon = trimmedEnd(source, line)
    return { data: null, value: rangeOf(afterColon, afterColon) }
  }

  function mapping(indent: number, depth: number): Node | undefined {
    if (depth > MAX_DEPTH) return undefined
    const entries = new Map<string, Node>()
    const start = origin(lines[index]!.start + indent)
    let end = start
    for (let line = peek(); line && indentOf(line.text) >= indent; line = peek()) {
      const [lead, typed = ''] = KEY.exec(line.text) ?? []
      const name = typed.startsWith('"') ? typed.slice(1, -1) : typed
      if (!lead || indentOf(line.text) > indent || entries.has(name)) return undefined
      index++
      const entry = valueAfter(line, line.start + lead.length, indent, depth)
      if (!entry) return undefined
      entry.key = rangeOf(line.start + indent, line.start + indent + typed.length)
      entries.set(name, entry)
      end = entry.value.end
    }
    return mappingNode(entries, { start, end })
  }

  return peek() && mapping(0, 0)
}
