// Each function gives `undefined` for whatever it is not sure of.
import type { Range } from '../../model/document.ts'
import { indentOf } from '../lines.ts'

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
export function simpleScalar(typed: string): string | number | boolean | null | undefined {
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
export function flowItems(typed: string): (Range & { data: unknown })[] | undefined {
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
export function blockScalar(header: string, lines: string[]): string | undefined {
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
