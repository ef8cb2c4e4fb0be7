import type { CST } from 'yaml'
import { MAX_NESTING_DEPTH, tooDeep } from '../limits.ts'
import { error, isError, type Reading } from '../reading.ts'
import { explainError } from './errors.ts'
import { yaml } from './library.ts'
import { toNodes } from './nodes.ts'

const OPTIONS = {
  schema: 'core',
  resolveKnownTags: false,
  // The library's own check takes quadratic time.
  uniqueKeys: false,
} as const

/** Only the first error is reported, and the library makes an `Error` of each stray token. */
const MOST_STRAYS = 100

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
  let strays = 0
  // Fed by hand, to stop at the limit before anything recurses.
  for (const lexeme of new Lexer().lex(source)) {
    const { offset } = parser
    for (const token of parser.next(lexeme)) {
      tokens.push(token)
      if (token.type === 'error') strays++
    }
    if (strays > MOST_STRAYS) break
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > MAX_NESTING_DEPTH + 2) {
      stoppedAt = offset
      break
    }
  }
  tokens.push(...parser.end())
  const documents = [...new Composer(OPTIONS).compose(tokens, true, source.length)]

  // Later errors are mostly echoes of the first.
  const [fault] = documents.flatMap(({ errors }) => errors).sort((a, b) => a.pos[0] - b.pos[0])
  // Broken lines pile up on the stack too, and then the first of them is the thing to report.
  if (stoppedAt !== undefined && !(fault && fault.pos[0] < source.lastIndexOf('\n', stoppedAt))) {
    return { problems: [tooDeep(origin(stoppedAt))] }
  }
  if (fault) {
    const { range, message } = explainError(source, fault)
    return { problems: [error({ start: origin(range.start), end: origin(range.end) }, message)] }
  }
  // A `---` before or after the only content is harmless.
  const [first, second] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.range[0] === contents.range[1]),
  )
  if (second) {
    const start = origin(second.range[0])
    const message = 'A second YAML document starts here. Keep one definition in each file or block.'
    return { problems: [error({ start, end: start + 1 }, message)] }
  }
  const { root, problems } = toNodes(first?.contents ?? null, { source, origin, text })
  return problems.some(isError) ? { problems: problems.filter(isError) } : { root, problems }
}
