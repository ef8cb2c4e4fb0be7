// Finds fenced code blocks and code spans, following https://spec.commonmark.org/0.31.2/.
// A full parser would take longer than the rest of a build. Unlike in CommonMark, HTML does not
// hide the Markdown in it, because prompts put fences inside tags such as `<example>`.
import type { Range } from '../types/document.ts'
import { matchesOf } from './matches.ts'
import { indentOf, lineAt } from './text.ts'

export type CodeKind = 'fence' | 'span'

export interface Fence {
  /** What follows the opening marker, trimmed: `yaml`, `json title="x"`, or nothing. */
  info: string
  /** The lines between the markers, with their indentation and any `>`. */
  content: Range
  /** From the opening line to the end of the closing one, without its line break. */
  outer: Range
}

/** A fence, or text that may hold code spans. `isIndented` marks a fence in an indented code block. */
type Leaf = Range & { fence?: Fence; isIndented?: boolean }

interface OpenFence {
  marker: string
  fence: Fence
  isIndented: boolean
}

/** A block quote, or a list item as the indentation of its content. */
type Container = '>' | number

/** Each line is matched against all open containers, so this limit keeps the scan linear. */
const MAX_CONTAINERS = 100
const LETTER = /^[A-Za-z]/
const QUOTE = /^ {0,3}> ?/
const LIST_MARKER = /^ {0,3}(?:[-+*]|(\d{1,9})[.)])(?= |$)/
const THEMATIC_BREAK = /^ {0,3}([-*_]) *\1 *\1(?:\1| )*$/
const SETEXT_UNDERLINE = /^ {0,3}(?:=+|-+) *$/
const HEADING_OR_COMMENT = /^ {0,3}(?:#{1,6}(?: |$)|<!--)/
const FENCE_MARKER = /```|~~~/g
const OPENING_FENCE = /^ *(`{3,}(?=[^`]*$)|~{3,})/
const CLOSING_FENCE = /^ {0,3}(`+|~+) *$/

const isEmpty = (text: string) => indentOf(text) === text.length

function expandTabs(line: string): string {
  if (!line.includes('\t')) return line
  let added = 0
  return line.replaceAll('\t', (_, index: number) => {
    const width = 4 - ((index + added) % 4)
    added += width - 1
    return ' '.repeat(width)
  })
}

/** How many of the open containers a line continues, and the line without their prefixes. */
function continueContainers(line: string, open: Container[]): [depth: number, rest: string] {
  let depth = 0
  for (const container of open) {
    const width = container === '>' ? QUOTE.exec(line)?.[0].length : container
    if (!width || (container !== '>' && !isEmpty(line.slice(0, width)))) break
    line = line.slice(width)
    depth++
  }
  return [depth, line]
}

/** The containers that a line opens, at most `limit`, and the line without their markers. */
function openContainers(line: string, inParagraph: boolean, limit: number): [Container[], string] {
  const opened: Container[] = []
  while (opened.length < limit) {
    const [quote] = QUOTE.exec(line) ?? []
    if (quote) {
      opened.push('>')
      line = line.slice(quote.length)
      continue
    }
    const [marker, number = '1'] = LIST_MARKER.exec(line) ?? []
    if (!marker || THEMATIC_BREAK.test(line)) break
    const content = line.slice(marker.length)
    // Only a list that starts at 1, and with content, can interrupt a paragraph.
    if (inParagraph && opened.length === 0 && (isEmpty(content) || Number(number) !== 1)) break
    const gap = isEmpty(content) || indentOf(content) > 4 ? 1 : indentOf(content)
    opened.push(marker.length + gap)
    line = content.slice(gap)
  }
  return [opened, line]
}

function leafOf({ fence, isIndented }: OpenFence): Leaf {
  return { start: fence.outer.start, end: fence.outer.end, fence, isIndented }
}

/** The last unindented line after a blank one, up to `end`. Outside a fence, nothing is open there. */
function lastFreshStart(text: string, start: number, end: number): number {
  const part = text.slice(start, end + 1)
  let at = part.lastIndexOf('\n\n')
  while (at > 0 && !/\S/.test(part.charAt(at + 2))) at = part.lastIndexOf('\n\n', at - 1)
  return at > 0 ? start + at + 2 : start
}

/** The start of the first line from `start` on that has `marker`, or else the end of the text. */
function lineWith(text: string, marker: string, start: number): number {
  let at = text.indexOf(marker, start)
  if (at < 0) return text.length
  while (at > start && text[at - 1] !== '\n' && text[at - 1] !== '\r') at--
  return at
}

/** Gives every fence, but may pass over other leaves that end before the offset that is `wanted`. */
function* leavesOf(text: string, from: number, wanted: () => number): Generator<Leaf, undefined> {
  let containers: Container[] = []
  let open: OpenFence | undefined
  let paragraph: Range | undefined
  let isItemEmpty = false
  let [nextMarker, needed] = [-1, -1]
  for (let start = from; ;) {
    if (open && containers.length === 0) start = lineWith(text, open.marker, start)
    if (!open && start > needed) {
      FENCE_MARKER.lastIndex = start
      if (start > nextMarker) nextMarker = FENCE_MARKER.exec(text)?.index ?? text.length
      needed = Math.min(nextMarker, wanted())
      const fresh = lastFreshStart(text, start, needed)
      if (fresh > start) [start, containers, paragraph] = [fresh, [], undefined]
    }
    if (start >= text.length) break
    const line = lineAt(text, start)
    start = line.next
    if (!open && containers.length === 0 && LETTER.test(line.text)) {
      paragraph = { start: paragraph?.start ?? line.start, end: line.end }
      continue
    }
    const [matched, inner] = continueContainers(expandTabs(line.text), containers)
    // A list item can begin with at most one blank line.
    const depth = isItemEmpty && isEmpty(inner) ? Math.min(matched, containers.length - 1) : matched
    const isContinued = depth === containers.length
    if (open) {
      if (isContinued && !CLOSING_FENCE.exec(inner)?.[1]!.startsWith(open.marker)) continue
      open.fence.content.end = line.start
      open.fence.outer.end = isContinued ? line.end : line.start
      yield leafOf(open)
      if (open.isIndented) containers.pop()
      open = undefined
      if (isContinued) continue
    }

    const inParagraph = paragraph !== undefined && isContinued
    const [opened, rest] = openContainers(inner, inParagraph, MAX_CONTAINERS - depth)
    const isIndented = indentOf(rest) >= 4
    const marker = OPENING_FENCE.exec(rest)?.[1]
    const isUnderline = inParagraph && opened.length === 0 && SETEXT_UNDERLINE.test(rest)
    const isSingleLine = isUnderline || HEADING_OR_COMMENT.test(rest) || THEMATIC_BREAK.test(rest)
    const isText = !isEmpty(rest) && !isSingleLine && (!marker || isIndented)
    if (paragraph && isText && opened.length === 0) {
      // A paragraph goes on even where the line lacks the prefixes of its containers.
      paragraph.end = line.end
      continue
    }
    if (paragraph) yield paragraph
    paragraph = undefined
    if (!isContinued || opened.length > 0) containers = containers.slice(0, depth).concat(opened)
    isItemEmpty = isEmpty(rest) && typeof opened.at(-1) === 'number'
    if (marker) {
      const info = line.text.slice(line.text.indexOf(marker) + marker.length).trim()
      const end = text.length
      const fence = { info, content: { start: line.next, end }, outer: { start: line.start, end } }
      open = { marker, fence, isIndented }
      if (isIndented) containers.push(indentOf(rest))
    } else if (isText && !isIndented) paragraph = { start: line.start, end: line.end }
    else if (rest.includes('`')) yield line
  }
  if (open) yield leafOf(open)
  if (paragraph) yield paragraph
}

function* spansIn(text: string, { start, end }: Range): Generator<Range, undefined> {
  const inner = text.slice(start, end)
  if (!inner.includes('`')) return
  const runs = matchesOf(inner, /(\\*)(`+)|\\+/g).filter((run) => run[2])
  // For each run of backticks, the index of the run that would close it.
  const closers: (number | undefined)[] = []
  const nextOfLength = new Map<number, number>()
  // A backslash escapes the first backtick of an opening run, but not of a closing one.
  const openingLength = (run: RegExpExecArray) => run[2]!.length - (run[1]!.length % 2)
  const endOf = (run: RegExpExecArray) => start + run.index + run[0].length
  for (let index = runs.length - 1; index >= 0; index--) {
    closers[index] = nextOfLength.get(openingLength(runs[index]!))
    nextOfLength.set(runs[index]![2]!.length, index)
  }
  for (let index = 0; index < runs.length; index++) {
    const closer = closers[index]
    if (closer === undefined) continue
    yield { start: endOf(runs[index]!) - openingLength(runs[index]!), end: endOf(runs[closer]!) }
    index = closer
  }
}

/** The fenced code blocks from the line at `from` on. An unclosed one ends with its container. */
export function findFences(text: string, from = 0): Fence[] {
  const fences: Fence[] = []
  for (const { fence, isIndented } of leavesOf(text, from, () => Infinity))
    if (fence && !isIndented) fences.push(fence)
  return fences
}

/** Gives the one of the ascending `ranges` that holds an offset. Ask in ascending order. */
function rangeFinder<R extends Range>(ranges: Iterator<R, undefined>) {
  let next: IteratorResult<R, undefined> | undefined
  return (offset: number): R | undefined => {
    next ??= ranges.next()
    while (next.value && next.value.end <= offset) next = ranges.next()
    return next.value && next.value.start <= offset ? next.value : undefined
  }
}

/**
 * Tells whether an offset is in code. Ask in ascending order. Prompts indent ordinary text too, so
 * of an indented code block only the fences and spans in it count.
 */
export function codeFinder(markdown: string): (offset: number) => CodeKind | undefined {
  let wanted = 0
  const leafAt = rangeFinder(leavesOf(markdown, 0, () => wanted))
  let last: { leaf: Leaf; spanAt: (offset: number) => Range | undefined } | undefined
  return (offset) => {
    const leaf = leafAt((wanted = offset))
    if (!leaf || leaf.fence) return leaf && 'fence'
    if (leaf !== last?.leaf) last = { leaf, spanAt: rangeFinder(spansIn(markdown, leaf)) }
    return last.spanAt(offset) && 'span'
  }
}
