// Parses JSON into located nodes, with fixes for comments and trailing commas.
import type * as Jsonc from 'jsonc-parser'
import type { Range, SyntaxProblem, TextEdit } from '../types/document.ts'
import { lazyModule } from '../utils/memo.ts'
import {
  error,
  invisibleCause,
  isError,
  listNode,
  mappingNode,
  MAX_NESTING_DEPTH,
  tooDeep,
  warning,
  withoutDuplicates,
  type Node,
  type Reading,
} from './nodes.ts'

const jsonc = lazyModule<typeof Jsonc>('jsonc-parser')

const MESSAGES: Record<string, string> = {
  InvalidSymbol: 'This is not JSON. Put keys and text in double quotes.',
  PropertyNameExpected: 'A key is missing here. Write one in double quotes.',
  ValueExpected: 'A value is missing here. Add one.',
  ColonExpected: 'A colon is missing before this. Add one after the key.',
  CommaExpected: 'A comma is missing before this. Add one.',
  CloseBraceExpected: 'An object is still open here. Close it with `}`.',
  CloseBracketExpected: 'A list is still open here. Close it with `]`.',
  EndOfFileExpected: 'The JSON has ended before this. Remove it, or the bracket that closed early.',
  UnexpectedEndOfComment: 'This comment is never closed. End it with `*/`.',
  UnexpectedEndOfString: 'This quote is never closed. Close it, and write a line break as `\\n`.',
  InvalidEscapeCharacter: 'A backslash in this string starts no escape. Write it as `\\\\`.',
  InvalidUnicode: '`\\u` needs four hexadecimal digits. Write a plain backslash as `\\\\`.',
  InvalidCharacter: 'This string holds a control character. Write a tab as `\\t`.',
}
const BAD_NUMBER = 'This is not a JSON number. Correct it, or put it in double quotes.'

/** With the spaces before it, and with its line if it has that to itself. */
function commentRemoval(text: string, { start, end }: Range): TextEdit {
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--
  const ownsLine = start === 0 || text[start - 1] === '\n'
  const lineBreak = ownsLine ? (/^\r?\n/.exec(text.slice(end, end + 2))?.[0] ?? '') : ''
  return { start, end: end + lineBreak.length, text: '' }
}

/** Comments and trailing commas; or the one place that is too deep for the recursive parser. */
function scanTokens(text: string, block: Range): SyntaxProblem[] {
  const source = text.slice(block.start, block.end)
  const scanner = jsonc().createScanner(source)
  const findings: SyntaxProblem[] = []
  const open: string[] = []
  let comma: Range | undefined
  while (scanner.getPosition() < source.length) {
    scanner.scan()
    const start = block.start + scanner.getTokenOffset()
    const range = { start, end: block.start + scanner.getPosition() }
    const first = text.charAt(start)
    if (/\s/.test(first)) continue
    if (first === '/') {
      const message = 'JSON has no comments, and strict readers reject them. Remove this one.'
      findings.push(warning('jsonComment', range, message, [commentRemoval(text, range)]))
      continue
    }
    if (first === '[' || first === '{') open.push(first === '[' ? ']' : '}')
    if (open.length > MAX_NESTING_DEPTH) return [tooDeep(start)]
    if (first === open.at(-1)) {
      open.pop()
      const message = 'JSON allows no comma after the last item. Remove it.'
      if (comma) findings.push(warning('trailingComma', comma, message, [{ ...comma, text: '' }]))
    }
    comma = first === ',' ? range : undefined
  }
  return findings
}

export function readJson(text: string, block: Range, allowsComments: boolean): Reading {
  const tokenProblems = scanTokens(text, block)
  if (tokenProblems.some(isError)) return { problems: tokenProblems }

  const rangeOf = ({ offset, length }: { offset: number; length: number }): Range => ({
    start: block.start + offset,
    end: Math.min(block.start + offset + length, block.end),
  })
  const errors: Jsonc.ParseError[] = []
  const source = text.slice(block.start, block.end)
  const tree = jsonc().parseTree(source, errors, { allowTrailingComma: true })
  // Later errors mostly follow from the first.
  const [firstError] = errors
  if (firstError) {
    const message =
      invisibleCause(source.slice(firstError.offset)) ??
      MESSAGES[jsonc().printParseErrorCode(firstError.error)] ??
      BAD_NUMBER
    return { problems: [error('invalidJson', rangeOf(firstError), message)] }
  }

  const problems = allowsComments ? [] : tokenProblems
  function convert(node: Jsonc.Node): Node {
    const { type, children = [] } = node
    if (type === 'array') return listNode(children.map(convert), rangeOf(node))
    if (type !== 'object') return { data: node.value, value: rangeOf(node) }
    const written = children.map((property): [string, Node] => {
      const [key, value] = property.children as [Jsonc.Node, Jsonc.Node]
      return [key.value as string, { ...convert(value), key: rangeOf(key) }]
    })
    const entries = withoutDuplicates(written, problems, (entry, previous) => {
      const removal = { start: previous.value.end, end: entry.value.end, text: '' }
      return /\/[/*]/.test(text.slice(removal.start, removal.end)) ? undefined : removal
    })
    return mappingNode(entries, rangeOf(node))
  }
  const root = convert(tree!)
  return problems.some(isError) ? { problems: problems.filter(isError) } : { root, problems }
}
