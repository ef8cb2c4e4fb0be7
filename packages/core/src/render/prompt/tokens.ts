// Tells a body's placeholders from its literal text, once for all targets.
import { DEFAULT_DIALECT } from '../../platforms/names.ts'
import type { Invocable } from '../../types/definition.ts'
import type { Range } from '../../types/document.ts'
import type { Meaning, Syntax, Token } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Kind } from '../../types/kind.ts'
import { codeFinder, findFences, type CodeKind } from '../../utils/markdown.ts'
import { memoizedWeakly } from '../../utils/memo.ts'

export interface ParsedBody {
  tokens: Token[]
  /** Where `$1` was taken for text although the author may have meant an argument. */
  ambiguous?: number
}

type Source = Invocable & { kind: Kind }

const PLACEHOLDER =
  /\\?\$ARGUMENTS(?:\[\d+\]|(?!\w))|\\?\$\w+|\$\{(?:CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT|input:[^}\n]{1,200})\}|\{baseDir\}|(?<!\S)!`[^`\n]+`|^```!\n[^]*?\n```/gm
const ESCAPE = /(?<!\\)\\(?=\$(?:\d|ARGUMENTS))/g
const PRICE_TAIL =
  /^(?:[.,]\d|[+%]|[-–]\$?\d\d|\/(?:mo|month|yr|year|hr?|hour|day|week|user|seat)\b| (?:per|each|an? (?:day|week|month|year)|[mb]illion|thousand|USD)\b)/i

function declaredCount({ argumentHint = '', arguments: declared = [] }: Source): number {
  const hinted = argumentHint.match(/\[[^\]]{0,200}\]|<[^>]{0,200}>|\S+/g) ?? []
  return Math.max(declared.length, hinted.length)
}

const argumentIndexes = memoizedWeakly(
  ({ arguments: declared = [] }: Source) =>
    new Map(declared.map(({ name }, index) => [name, index] as const).reverse()),
)

/** The meaning of every match but `$<digit>`, which depends on the rest of the body. */
function meaningOf(text: string, source: Source, hasInputs: boolean): Meaning | undefined {
  if (text.startsWith('\\')) return undefined
  if (text === '${CLAUDE_PLUGIN_ROOT}') return { type: 'plugin-folder' }
  if (text === '${CLAUDE_SKILL_DIR}' || text === '{baseDir}') {
    return source.kind === 'skill' || source.files ? { type: 'skill-folder' } : undefined
  }
  if (source.kind !== 'skill' && source.kind !== 'command') return undefined
  if (text === '$ARGUMENTS') return { type: 'all-arguments' }
  if (text.startsWith('$ARGUMENTS[')) return { type: 'argument', index: Number(text.slice(11, -1)) }
  if (text.startsWith('${input:')) {
    const name = text.slice(8, -1).split(':')[0]!
    return hasInputs ? { type: 'input', name } : undefined
  }
  if (text.startsWith('```') || text.startsWith('!')) {
    const command = text.startsWith('!') ? text.slice(2, -1) : text.slice(5, -4)
    return source.dialect === DEFAULT_DIALECT ? { type: 'shell', command } : undefined
  }
  const name = text.slice(1)
  const index = argumentIndexes(source).get(name)
  return index === undefined ? undefined : { type: 'argument', index, name }
}

/**
 * Claude Code counts from `$0`; its older versions, and most people, from `$1`. A body that never
 * uses the first by Claude's count is read as counting from 1. A gap in the numbers that no
 * declared argument explains makes the rest prices.
 */
function numberPositionals(candidates: Token[], found: Token[], source: Source): Token[] {
  const used = new Set(candidates.map(({ text }) => Number(text[1])))
  const countsFromZero = used.has(0) || found.some(({ text }) => text.startsWith('$ARGUMENTS['))
  const first = countsFromZero ? 0 : 1
  let end = first + Math.min(declaredCount(source), 10)
  while (used.has(end)) end++
  return candidates
    .filter(({ text }) => Number(text[1]) < end)
    .map((token) => ({ ...token, type: 'argument', index: Number(token.text[1]) - first }))
}

const ONLY_SHELL = /^(?:\s*!`[^`\n]+`)+\s*$/

/**
 * Tells whether an offset is in a code block that shows text. A block of nothing but inline shell
 * is a frame for its output instead, unless it is marked as Markdown. Ask in ascending order.
 */
function exampleFinder(body: string): (offset: number) => boolean {
  let examples: Range[] | undefined
  let next = 0
  return (offset) => {
    examples ??= findFences(body)
      .filter(
        ({ info, content: { start, end } }) =>
          /^(?:md|markdown)\b/.test(info) || !ONLY_SHELL.test(body.slice(start, end)),
      )
      .map(({ content }) => content)
    while ((examples[next]?.end ?? Infinity) <= offset) next++
    return (examples[next]?.start ?? Infinity) <= offset
  }
}

function placeholders(source: Source, hasInputs: boolean): { found: Token[]; ambiguous?: number } {
  const { body } = source
  const found: Token[] = []
  const numbered: (Token & { code?: CodeKind })[] = []
  const isInvoked = source.kind === 'skill' || source.kind === 'command'
  const codeAt = codeFinder(body)
  const isExample = exampleFinder(body)
  const pattern = new RegExp(PLACEHOLDER)
  for (let match = pattern.exec(body); match; match = pattern.exec(body)) {
    const { 0: text, index: offset } = match
    if (/^\$\d$/.test(text)) {
      const isPrice = PRICE_TAIL.test(body.slice(offset + 2, offset + 14))
      if (isInvoked && !isPrice) numbered.push({ type: 'text', offset, text, code: codeAt(offset) })
      continue
    }
    if (/^[!`]/.test(text) && (codeAt(offset) === 'span' || isExample(offset))) {
      // Other placeholders count in code too, and this text may hold some.
      pattern.lastIndex = offset + 1
      continue
    }
    const meaning = meaningOf(text, source, hasInputs)
    if (meaning) found.push({ ...meaning, offset, text })
  }
  const takesArguments = declaredCount(source) > 0 || found.some(({ text }) => /^\$ARG/.test(text))
  const candidates = takesArguments ? numbered.filter(({ code }) => !code) : []
  const positionals = numberPositionals(candidates, found, source)
  const ambiguous = numbered.find(
    ({ text, code }) =>
      /[01]/.test(text) && (takesArguments ? code === 'span' : !code && source.kind === 'command'),
  )
  const inShell = found.find(({ type, text }) => type === 'shell' && /(?<!\\)\$\d/.test(text))
  const all = [...found, ...positionals].sort((a, b) => a.offset - b.offset)
  return { found: all, ambiguous: (ambiguous ?? inShell)?.offset }
}

function tokenize(source: Source, syntax?: Syntax): ParsedBody {
  const { body } = source
  const tokens: Token[] = []
  const isInvoked = source.kind === 'skill' || source.kind === 'command'
  const unescapes = source.dialect === DEFAULT_DIALECT && isInvoked && body.includes('\\$')
  let offset = 0
  const addText = (end: number) => {
    const text = body.slice(offset, end)
    tokens.push({ type: 'text', offset, text: unescapes ? text.replace(ESCAPE, '') : text })
  }
  const own = source.kind === 'command' ? syntax?.read?.(body) : undefined
  const { found, ambiguous } = own
    ? { found: own, ambiguous: undefined }
    : placeholders(source, syntax?.inputs ?? false)
  for (const token of found) {
    addText(token.offset)
    tokens.push(token)
    offset = token.offset + token.text.length
  }
  addText(body.length)
  return { tokens, ambiguous }
}

const parsed = new WeakMap<Source, ParsedBody>()

export function parseBody({ definition, registry }: Job<Invocable>): ParsedBody {
  let result = parsed.get(definition)
  if (!result) {
    const syntax = registry.find(({ id }) => id === definition.dialect)?.commands?.syntax
    parsed.set(definition, (result = tokenize(definition, syntax)))
  }
  return result
}
