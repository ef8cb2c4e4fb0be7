// Parses the directives of a body, and the target names in `only` and `except`.
import { canonicalTarget } from '../platforms/names.ts'
import type { Condition } from '../types/definition.ts'
import type { Range } from '../types/document.ts'
import { unique } from '../utils/data.ts'
import { DIRECTIVE_PREFIX, isFor } from '../utils/definitions.ts'
import { codeFinder } from '../utils/markdown.ts'
import { didYouMean, isKebabCase, nearest } from '../utils/names.ts'

/** From each name to the targets that it stands for: itself, its family and its successor. */
export type TargetNames = Map<string, string[]>

/** Custom targets exist only in JavaScript, so ESLint and the CLI cannot check their names. */
const CUSTOM = 'custom:'
/** Every passage in a block carries its targets. */
export const MAX_NAMES = 100

const withoutPrefix = (name: string) => name.replace(CUSTOM, '')

function problemWith(name: string, known: TargetNames): string | undefined {
  if (known.has(name)) return undefined
  if (name === 'ir') return 'The IR is not a platform: it keeps every passage. Remove "ir".'
  if (name.startsWith(CUSTOM) && isKebabCase(withoutPrefix(name))) {
    const custom = [...known.keys()].filter((each) => each.startsWith(CUSTOM)).map(withoutPrefix)
    const meant = nearest(withoutPrefix(name), custom)
    return meant && `Unknown target "${name}". Did you mean "${CUSTOM}${meant}"?`
  }
  const advice = didYouMean(name, known.keys()) || ` For one of your own, write "${CUSTOM}<id>".`
  return `Unknown target "${name}".${advice}`
}

export function readTargets(list: string, known: TargetNames) {
  const names = (list.match(/[^\s,]+/g) ?? []).map(canonicalTarget)
  if (names.length > MAX_NAMES) {
    return { ids: [], problems: [`This names more than ${MAX_NAMES} targets. Name fewer.`] }
  }
  const problems = names.flatMap((name) => problemWith(name, known) ?? [])
  if (names.length === 0) problems.push('Name the targets here, such as "claude, codex".')
  const ids = unique(names.flatMap((name) => known.get(name) ?? withoutPrefix(name)))
  return { ids, problems }
}

/** The condition of a block inside another. */
export function narrow(outer: Condition, by: 'only' | 'except', ids: string[]): Condition {
  if (by === 'only') return { only: ids.filter((id) => isFor(outer, id)) }
  if (outer.only) return { only: outer.only.filter((id) => !ids.includes(id)) }
  return { except: unique([...(outer.except ?? []), ...ids]) }
}

export function targetNames(
  platforms: { id: string; family?: string; predecessor?: string }[],
  custom: { id: string }[],
): TargetNames {
  const familyOf = (name: string) =>
    platforms
      .filter(({ id, family, predecessor }) => [id, family, predecessor].includes(name))
      .map(({ id }) => id)
  const names = new Map(platforms.map(({ id }) => [id, familyOf(id)]))
  for (const { id } of custom) names.set(id, [id]).set(CUSTOM + id, [id])
  return names
}

interface Text {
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
      offset,
      name,
      isInCode,
      isQuoted,
      argument: rest.trim(),
      isClosed: close !== '',
      indent: line && body.slice(line.start, offset),
    })
  }
  skip(body.length, body.length)
  return parts
}
