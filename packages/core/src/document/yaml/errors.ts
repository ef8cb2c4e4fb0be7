import type { ErrorCode, YAMLError } from 'yaml'
import type { Range } from '../../model/document.ts'
import { indentOf, linesOf, trimmedEnd, type Line } from '../lines.ts'
import { closingBracket, closingQuote, splitLine } from './line-syntax.ts'

interface Explanation {
  range: Range
  message: string
}

const NOT_A_FIELD =
  'This line is not a `key: value` field. Put a colon and a space after the key, or indent the line if it continues the value above.'
const MISALIGNED = 'This line does not line up with those around it. Indent it like its siblings.'

const MESSAGES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT:
    'Tabs and spaces are mixed here, so the nesting is unclear. Indent with spaces only.',
  BAD_DQ_ESCAPE:
    'In double quotes a backslash starts an escape, and this is not one. Use single quotes, or write `\\\\`.',
  BAD_INDENT: MISALIGNED,
  MULTILINE_IMPLICIT_KEY: NOT_A_FIELD,
  BLOCK_AS_IMPLICIT_KEY:
    'YAML cannot tell which key this belongs to. Check the indentation, and quote text that holds `: `.',
}

/** The library notices an unclosed quote or bracket only later, or at a quote in another field. */
function unclosed(source: string, lines: Line[], index: number): Explanation | undefined {
  const above = lines.slice(0, index + 1)
  const opensValue = (line: Line) => /^["'[{]/.test(line.text.slice(splitLine(line.text).valueAt))
  const line = above.findLast(opensValue)
  if (!line) return undefined
  const { keyAt, valueAt, key } = splitLine(line.text)
  const start = line.start + valueAt
  const ownIndent = key === undefined ? indentOf(line.text) : keyAt
  const sibling = lines.find(
    ({ start: at, text }) =>
      at > start && /^[ \t]*[^\s#\]}]/.test(text) && indentOf(text) <= ownIndent,
  )
  if (sibling && sibling.start < lines[index]!.start) return undefined
  const value = source.slice(start, sibling?.start)
  const isQuote = /^["']/.test(value)
  if ((isQuote ? closingQuote(value) : closingBracket(value)) >= 0) return undefined
  const message = isQuote
    ? `This quote is never closed. Add the closing ${value[0]}, and indent any further lines of the value.`
    : `This \`${value[0]}\` is never closed. Close it, or quote the value if it is text.`
  return { range: { start, end: trimmedEnd(source, line) }, message }
}

/** A list or a field indented under a key that already has a value. */
function underScalar(above?: Line, line?: Line): Explanation | undefined {
  if (!above || !line) return undefined
  const { key, keyAt, valueAt } = splitLine(above.text)
  const indent = indentOf(line.text)
  const isList = /^-(?:[ \t]|$)/.test(line.text.slice(indent))
  if (key === undefined || !/^[^|>#&]/.test(above.text.slice(valueAt))) return undefined
  if (isList ? indent < keyAt : indent <= keyAt || splitLine(line.text).key === undefined)
    return undefined
  const message = isList
    ? `\`${key}\` has both a value on its own line and this list under it. Keep one of the two.`
    : `This field is indented under \`${key}\`, which already has a value. Line it up with \`${key}\`, or remove that value.`
  return { range: { start: line.start + indent, end: line.end }, message }
}

/** The library's error in plain words, at the place to change. */
export function explainError(source: string, { code, message, pos }: YAMLError): Explanation {
  const lines = [...linesOf(source)].filter(({ text }) => !/^[ \t]*(?:#|$)/.test(text))
  const index = lines.findLastIndex(({ start }) => start <= pos[0])
  const line = lines[index]
  const start = Math.min(pos[0], line?.end ?? pos[0])
  const range = { start, end: Math.max(start, Math.min(pos[1], line?.end ?? start)) }
  const known = MESSAGES[code]
  if (known && (code === 'TAB_AS_INDENT' || code === 'BAD_DQ_ESCAPE'))
    return { range, message: known }
  const fallback = message.startsWith('Implicit map keys need')
    ? NOT_A_FIELD
    : `This is not valid YAML (${message.slice(0, 100)}). Check the indentation, and quote the value if it is text.`
  return (
    unclosed(source, lines, index) ??
    underScalar(lines[index - 1], line) ??
    underScalar(line, lines[index + 1]) ?? { range, message: known ?? fallback }
  )
}
