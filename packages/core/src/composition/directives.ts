// Splits a body into text and directives.
import { codeFinder } from '../model/code-ranges.ts'
import type { Range } from '../model/document.ts'
import { DIRECTIVE_PREFIX } from '../model/passages.ts'

export interface Text {
  type: 'text'
  offset: number
  text: string
}

export interface Directive {
  type: 'directive'
  offset: number
  name: string
  argument: string
  isClosed: boolean
  isInCode: boolean
  /** It stands in code without `!`, so its text stays, in the `Text` around it. */
  isQuoted: boolean
  /** For one that has a line to itself, which goes with it: what the line was indented by. */
  indent?: string
}

const DIRECTIVE = new RegExp(`<!--\\s*${DIRECTIVE_PREFIX}[ \\t]*([\\w-]*)(!*)(.*?)(-->|$)`, 'gm')
const REST_OF_LINE = /[ \t]*(?:\n|$)/y

/** Install mode's own block, in a file such as CLAUDE.md. It closes with `end` too. */
export function generatedBlock(body: string): Range | undefined {
  const start = body.search(/^<!-- agentmill:begin \(generated/m)
  if (start < 0) return undefined
  const closing = '\n<!-- agentmill:end -->'
  const last = body.lastIndexOf(closing)
  return last > start ? { start, end: last + closing.length } : undefined
}

function ownLine(body: string, start: number, end: number) {
  let lineStart = start
  while (lineStart > 0 && ' \t>'.includes(body[lineStart - 1]!)) lineStart--
  REST_OF_LINE.lastIndex = end
  const isAlone = (lineStart === 0 || body[lineStart - 1] === '\n') && REST_OF_LINE.test(body)
  return isAlone ? { start: lineStart, end: REST_OF_LINE.lastIndex } : undefined
}

export function splitDirectives(body: string): (Text | Directive)[] {
  const parts: (Text | Directive)[] = []
  const codeAt = codeFinder(body)
  const block = generatedBlock(body)
  let next = 0
  const skip = (start: number, end: number) => {
    if (start > next) parts.push({ type: 'text', offset: next, text: body.slice(next, start) })
    next = end
  }
  for (const match of body.matchAll(DIRECTIVE)) {
    const { 0: whole, 1: name = '', 2: marks = '', 3: rest = '', 4: close, index: offset } = match
    if (block && offset >= block.start && offset < block.end) continue
    if (marks.length > 1) {
      const mark = offset + whole.indexOf('!!')
      skip(mark, mark + 1)
      continue
    }
    const isInCode = codeAt(offset) !== undefined
    const isQuoted = isInCode && marks === ''
    const end = offset + whole.length
    const line = isQuoted || name === 'value' ? undefined : ownLine(body, offset, end)
    if (!isQuoted) skip(line?.start ?? offset, line?.end ?? end)
    parts.push({
      type: 'directive',
      ...{ offset, name, isInCode, isQuoted },
      argument: rest.trim(),
      isClosed: close !== '',
      indent: line && body.slice(line.start, offset),
    })
  }
  skip(body.length, body.length)
  return parts
}
