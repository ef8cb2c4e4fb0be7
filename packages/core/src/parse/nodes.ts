// What the YAML and JSON parsers share: located nodes, findings and limits.
import { isDeepStrictEqual } from 'node:util'
import type {
  Block,
  Data,
  DataPath,
  Located,
  Misreading,
  Problem,
  Range,
  SyntaxProblem,
  TextEdit,
} from '../types/document.ts'
import { withThousands } from '../utils/text.ts'

/** Characters in one source. */
export const MAX_SOURCE_LENGTH = 2_000_000
/** Lists and mappings inside one another. */
export const MAX_NESTING_DEPTH = 64
/** Characters that the aliases of one YAML block may stand for in all. */
export const MAX_ALIAS_EXPANSION = 1_000_000

export function isTooLong(text: string): boolean {
  return text.length > MAX_SOURCE_LENGTH
}

/** A value and where it was typed. Every parser here produces these. */
export interface Node extends Located {
  data: unknown
  /** By key, or by index as a string. */
  children?: Map<string, Node>
}

/** `root` is absent when a problem is an error. */
export interface Reading {
  root?: Node
  problems: SyntaxProblem[]
  misreadings?: Misreading[]
}

export function error<const Id extends string>(
  messageId: Id,
  range: Range,
  message: string,
): Problem<Id> {
  return { range, messageId, message, severity: 'error' }
}

export function warning<const Id extends string>(
  messageId: Id,
  range: Range,
  message: string,
  fix?: TextEdit[],
): Problem<Id> {
  return { range, messageId, message, severity: 'warning', ...(fix && { fix }) }
}

export function isError({ severity }: SyntaxProblem): boolean {
  return severity === 'error'
}

export function listNode(items: Node[], value: Range): Node {
  const children = new Map(items.map((item, index) => [String(index), item]))
  return { data: items.map(({ data }) => data), value, children }
}

export function mappingNode(children: Map<string, Node>, value: Range): Node {
  // fromEntries defines its properties, so `__proto__` is a key like any other.
  const data: Data = Object.fromEntries([...children].map(([name, child]) => [name, child.data]))
  return { data, value, children }
}

function locate(root: Node | undefined, path: DataPath): Located | undefined {
  let node = root
  for (const step of path) node = node?.children?.get(String(step))
  return node && (node.key ? { key: node.key, value: node.value } : { value: node.value })
}

export function toBlock(
  { root, problems, misreadings = [] }: Reading,
  where: Pick<Block, 'syntax' | 'place' | 'range'>,
): Block {
  return {
    ...where,
    data: root?.data,
    problems: problems.toSorted((a, b) => a.range.start - b.range.start),
    misreadings,
    locate: (path) => locate(root, path),
  }
}

export function tooLong(
  advice = 'Split it, or exclude it if it is not a definition.',
): SyntaxProblem {
  const message = `This file has more than ${withThousands(MAX_SOURCE_LENGTH)} characters. ${advice}`
  return error('tooLong', { start: 0, end: 1 }, message)
}

export function tooDeep(start: number): SyntaxProblem {
  const message = `Lists and mappings are nested more than ${MAX_NESTING_DEPTH} deep here. Flatten them.`
  return error('tooDeep', { start, end: start + 1 }, message)
}

export function tooExpanded(start: number): SyntaxProblem {
  const message = `The aliases up to here stand for more than ${withThousands(MAX_ALIAS_EXPANSION)} characters. Use fewer aliases, or smaller anchored values.`
  return error('tooExpanded', { start, end: start + 1 }, message)
}

/** The first entry under each key. A repeated key is clear only when both values agree. */
export function withoutDuplicates(
  written: [name: string, entry: Node][],
  problems: SyntaxProblem[],
  removalOf: (entry: Node, previous: Node) => TextEdit | undefined,
): Map<string, Node> {
  const entries = new Map<string, Node>()
  // Comparing costs as much as the larger value, so a key is compared only until it differs.
  const conflicting = new Set<string>()
  for (const [index, [name, entry]] of written.entries()) {
    const first = entries.get(name)
    const range = entry.key ?? entry.value
    if (!first) entries.set(name, entry)
    else if (!conflicting.has(name) && isDeepStrictEqual(first.data, entry.data)) {
      const removal = removalOf(entry, written[index - 1]![1])
      const message = `\`${name}\` is repeated with the same value. Remove one.`
      problems.push({
        ...warning('duplicateKey', range, message, removal && [removal]),
        isDuplicateKey: true,
      })
    } else {
      conflicting.add(name)
      const message = `\`${name}\` is set twice, to different values. Keep one, or merge them.`
      problems.push(error('conflictingKey', range, message))
    }
  }
  return entries
}

/** The cause of a syntax error at the start of `text`, where that is a character that editors do not show. */
export function invisibleCause(text: string): string | undefined {
  const [found] = /^(?:[^\S \t\r\n]|\p{Cf})/u.exec(text) ?? []
  if (!found) return undefined
  const code = found.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')
  return found === '\u00a0'
    ? 'This is a no-break space. Use an ordinary space.'
    : `This is the invisible character U+${code}. Remove it.`
}
