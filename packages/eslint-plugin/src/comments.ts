// Finds the comments that may be ESLint directives, also in YAML that does not parse.
import type * as Yaml from 'yaml'
import {
  findFences,
  findFrontmatter,
  isTooLong,
  lazyModule,
  type Range,
} from '../../core/src/index.ts'

export interface Comment extends Range {
  /** Without `#`, `<!--` and `-->`. */
  value: string
}

const yaml = lazyModule<typeof Yaml>('yaml')

/** A code span is matched only so that a comment inside it is not. */
const CODE_SPAN_OR_COMMENT = /(?<!`)(`+)(?!`)[^\r\n]*?(?<!`)\1(?!`)|<!--([^]*?)(-->|$)/g

/** Many prompts speak of ESLint, and finding their comments means loading a lexer. */
const MAY_HOLD_DIRECTIVE = /(?:#|<!--)\s*eslint/

function yamlComments(text: string, { start, end }: Range): Comment[] {
  const { Lexer, CST } = yaml()
  const comments: Comment[] = []
  let offset = start
  let isScalar = false
  for (const token of new Lexer().lex(text.slice(start, end))) {
    // These three are the lexer's own marks, and take no room in the text.
    if (token !== CST.SCALAR && token !== CST.DOCUMENT && token !== CST.FLOW_END) {
      if (!isScalar && token.startsWith('#')) {
        const value = token.slice(1).trimEnd()
        comments.push({ start: offset, end: offset + 1 + value.length, value })
      }
      offset += token.length
    }
    isScalar = token === CST.SCALAR
  }
  return comments
}

function htmlComments(text: string, { start, end }: Range): Comment[] {
  return [...text.slice(start, end).matchAll(CODE_SPAN_OR_COMMENT)].flatMap((match) => {
    const [whole, , value, closing] = match
    if (!value || !closing) return []
    return { start: start + match.index, end: start + match.index + whole.length, value }
  })
}

function markdownComments(text: string): Comment[] {
  const frontmatter = findFrontmatter(text)
  const parts = frontmatter ? [yamlComments(text, frontmatter.range)] : []
  let start = frontmatter?.next ?? 0
  for (const { info, content, outer } of findFences(text, start)) {
    parts.push(htmlComments(text, { start, end: outer.start }))
    // Most fences are samples. `--fix` would delete a sample's own directive as unused.
    if (/^ya?ml\b/i.test(info)) {
      parts.push(
        yamlComments(text, content).filter(({ value }) => /agentmill(?:-yml)?\//.test(value)),
      )
    }
    start = outer.end
  }
  return [...parts.flat(), ...htmlComments(text, { start, end: text.length })]
}

export function findDirectiveComments(file: string, text: string): Comment[] {
  if (!text.includes('eslint') || !MAY_HOLD_DIRECTIVE.test(text)) return []
  if (/\.jsonc?$/i.test(file) || isTooLong(text)) return []
  const comments = /\.ya?ml$/i.test(file)
    ? yamlComments(text, { start: 0, end: text.length })
    : markdownComments(text)
  return comments.filter(({ value }) =>
    /^\s*eslint(?:-enable|-disable(?:(?:-next)?-line)?)?(?:\s|$)/.test(value),
  )
}
