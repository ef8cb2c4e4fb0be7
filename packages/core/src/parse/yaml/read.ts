// Parses YAML into located nodes, retries with repairs, and explains syntax errors.
import type { CST, ErrorCode, YAMLError } from 'yaml'
import type { Range, SyntaxProblem, TextEdit } from '../../types/document.ts'
import { isData } from '../../utils/data.ts'
import { indentOf, linesOf, trimmedEnd, type Line } from '../../utils/text.ts'
import { applyEdits, offsetBefore } from '../edits.ts'
import { error, isError, MAX_NESTING_DEPTH, tooDeep, type Reading } from '../nodes.ts'
import { closingMark, splitLine } from './broken-values.ts'
import { correctMisreadings } from './misreadings.ts'
import { toNodes, yaml } from './nodes.ts'
import { findRepairs, NO_BREAK, noBreakRepair } from './repairs.ts'
import { readSimple } from './simple.ts'

type Explanation = Pick<SyntaxProblem, 'range' | 'message'>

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
  if (closingMark(value) >= 0) return undefined
  const message = /^["']/.test(value)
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
function explainError(source: string, { code, message, pos }: YAMLError): Explanation {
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

const OPTIONS = {
  schema: 'core',
  resolveKnownTags: false,
  // The library's own check takes quadratic time.
  uniqueKeys: false,
} as const

/** Only the first error is reported, and the library makes an `Error` of each stray token. */
const MAX_ERROR_TOKENS = 100

/** Any YAML. `origin` maps an offset in `source` to one in the document's `text`. */
export function readGeneral(
  source: string,
  origin: (offset: number) => number,
  text: string,
): Reading {
  const { Composer, Lexer, Parser, isScalar } = yaml()
  const parser = new Parser()
  const tokens: CST.Token[] = []
  let stoppedAt: number | undefined
  let errorTokens = 0
  // Fed by hand, to stop at the limit before anything recurses.
  for (const lexeme of new Lexer().lex(source)) {
    const { offset } = parser
    for (const token of parser.next(lexeme)) {
      tokens.push(token)
      if (token.type === 'error') errorTokens++
    }
    if (errorTokens > MAX_ERROR_TOKENS) break
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > MAX_NESTING_DEPTH + 2) {
      stoppedAt = offset
      break
    }
  }
  tokens.push(...parser.end())
  const documents = [...new Composer(OPTIONS).compose(tokens, true, source.length)]

  // Later errors mostly follow from the first.
  const [firstError] = documents.flatMap(({ errors }) => errors).sort((a, b) => a.pos[0] - b.pos[0])
  // Broken lines pile up on the stack too, and then the first of them is the thing to report.
  if (stoppedAt !== undefined) {
    const isBrokenAbove = firstError && firstError.pos[0] < source.lastIndexOf('\n', stoppedAt)
    if (!isBrokenAbove) return { problems: [tooDeep(origin(stoppedAt))] }
  }
  if (firstError) {
    const { range, message } = explainError(source, firstError)
    return {
      problems: [
        error('invalidYaml', { start: origin(range.start), end: origin(range.end) }, message),
      ],
    }
  }
  // A `---` before or after the only content is harmless.
  const [first, second] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.range[0] === contents.range[1]),
  )
  if (second) {
    const start = origin(second.range[0])
    const message = 'A second YAML document starts here. Keep one definition in each file or block.'
    return { problems: [error('secondDocument', { start, end: start + 1 }, message)] }
  }
  const { root, problems } = toNodes(first?.contents ?? null, { source, origin, text })
  return problems.some(isError) ? { problems: problems.filter(isError) } : { root, problems }
}

function shifted<T extends Range>(range: T, by: number): T {
  return { ...range, start: range.start + by, end: range.end + by }
}

function readWith(text: string, range: Range, edits: TextEdit[]): Reading {
  // The library does not take a lone carriage return for a line break.
  const source = applyEdits(text.slice(range.start, range.end), edits).replace(/\r(?!\n)/g, '\n')
  const before = offsetBefore(edits)
  const origin = (offset: number) => Math.min(range.start + before(offset), range.end)
  const root = readSimple(source, origin)
  return root ? { root, problems: [] } : readGeneral(source, origin, text)
}

function readRepaired(text: string, range: Range): Reading {
  let reading = readWith(text, range, [])
  let repairs: SyntaxProblem[] = []
  if (!reading.root) {
    const found = findRepairs(text.slice(range.start, range.end))
    const edits = found.flatMap(({ fix = [] }) => fix)
    if (edits.length > 0) reading = readWith(text, range, edits)
    repairs = found.map((repair) => ({
      ...repair,
      range: shifted(repair.range, range.start),
      fix: repair.fix?.map((edit) => shifted(edit, range.start)),
    }))
  }
  // While the block's structure is in doubt, so is every repair: only the errors are reported.
  if (!reading.root) return reading
  const repaired = new Set(repairs.map((repair) => repair.range.start))
  return {
    root: reading.root,
    problems: [...repairs, ...reading.problems],
    misreadings: correctMisreadings(text, reading.root, repaired),
  }
}

export function readYaml(text: string, range: Range): Reading {
  const reading = readRepaired(text, range)
  // In YAML that reads as fields, a no-break space may be meant, unless it indents a key.
  const data = reading.root?.data
  const isMeant = isData(data) && !Object.keys(data).some((key) => key.startsWith(NO_BREAK))
  const repair = isMeant ? undefined : noBreakRepair(text, range)
  const again = repair && readRepaired(applyEdits(text, repair.fix!), range)
  return again?.root ? { ...again, problems: [repair!, ...again.problems] } : reading
}
