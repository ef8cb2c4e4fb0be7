// Finds repairs for YAML that does not parse but has one sensible meaning.
import type { Range, SyntaxProblem, TextEdit } from '../../types/document.ts'
import { indentOf, isBlank, linesOf, trimmedEnd, type Line } from '../../utils/text.ts'
import { quote } from '../edits.ts'
import { warning } from '../nodes.ts'
import { closingMark, lengthWithoutComment, requote, splitLine } from './broken-values.ts'

export const NO_BREAK = '\u00a0'
/** A line's indentation and dashes, and the gap after its key. */
const SPACED_STRUCTURE = /^[ \u00a0-]*(?:[\p{L}_$][\p{L}\p{N}_-]*:[ \u00a0]+)?/gmu

/** Text copied from a web page has no-break spaces. One fix replaces all, and moves no offset. */
export function noBreakRepair(text: string, { start, end }: Range): SyntaxProblem | undefined {
  const fix = [...text.slice(start, end).matchAll(SPACED_STRUCTURE)]
    .filter(([lead]) => lead.includes(NO_BREAK))
    .map(({ 0: lead, index }) => ({
      start: start + index + lead.indexOf(NO_BREAK),
      end: start + index + lead.length,
      text: lead.slice(lead.indexOf(NO_BREAK)).replaceAll(NO_BREAK, ' '),
    }))
  const message = 'This is a no-break space, which YAML takes for text. Use an ordinary space.'
  return (
    fix[0] && warning('noBreakSpace', { start: fix[0].start, end: fix[0].start + 1 }, message, fix)
  )
}

const SPACES = '  '

const leadingTabs = (text: string) => text.search(/[^\t]|$/)

/** The column of `index` in a line once its leading tabs are spaces. */
function columnOf(text: string, index: number): number {
  return index + leadingTabs(text) * (SPACES.length - 1)
}

/** One fix for every tab that indents: replacing only some of them would change the nesting. */
function tabRepair(lines: Line[], blockScalars: Line[][]): SyntaxProblem | undefined {
  // In a block scalar, tabs beyond those of its first line are text.
  const indenting = new Map<Line, number>()
  for (const content of blockScalars) {
    const tabs = leadingTabs(content.find(({ text }) => !isBlank(text))?.text ?? '')
    for (const line of content) indenting.set(line, tabs || Infinity)
  }
  const fix: TextEdit[] = []
  let fieldIndent: string | undefined
  for (const line of lines) {
    const { text, start } = line
    if (isBlank(text) || (!indenting.has(line) && /^[ \t]*#/.test(text))) continue
    const indent = /^[ \t]/.exec(text)?.[0]
    // Within one top-level field, a mix means different things at different tab widths.
    if (indent && fieldIndent && indent !== fieldIndent) return undefined
    fieldIndent = indent
    const tabs = Math.min(leadingTabs(text), indenting.get(line) ?? Infinity)
    if (tabs > 0) fix.push({ start, end: start + tabs, text: SPACES.repeat(tabs) })
  }
  const [first] = fix
  const message = 'YAML does not allow tabs as indentation. Use spaces.'
  return first && warning('tabIndent', { start: first.start, end: first.end }, message, fix)
}

/** AIOX tasks head their lists with Markdown labels, inside the YAML. */
const LABEL = /^\*\*(?:(entrada)|sa(?:i|í|i\u0301)da)(?::\*\*|\*\*:)(?=[ \t]|$)/i
const STRUCTURE = /^[ \t]*(?:#|-(?:[ \t]|$)|[\p{L}\p{N}_-]+:(?:[ \t]|$))/u

const replace = (
  messageId: SyntaxProblem['messageId'],
  range: Range,
  text: string,
  message: string,
) => warning(messageId, range, message, [{ ...range, text }])

/** A bold label or a key such as `*.ts`, at `start`. */
function keyRepair(
  rest: string,
  key: string | undefined,
  start: number,
): SyntaxProblem | undefined {
  const [label, isInputs] = LABEL.exec(rest) ?? []
  if (label) {
    const text = isInputs ? 'inputs:' : 'outputs:'
    const message = `\`${label}\` is Markdown, not YAML. Write \`${text}\`.`
    return replace('markdownLabel', { start, end: start + label.length }, text, message)
  }
  if (key === undefined || !/^(?:[@`%]|\*+[./])/.test(key)) return undefined
  const message = `This key starts with ${key[0]}, which is not valid YAML. Quote it.`
  return replace('unquotedKey', { start, end: start + key.length }, quote(key, 'yaml'), message)
}

/** The index past the last line from `from` on that is indented beyond `column`. */
function endOfNested(lines: Line[], from: number, column: number): number {
  let end = from
  for (let index = from; index < lines.length; index++) {
    const { text } = lines[index]!
    if (isBlank(text)) continue
    if (columnOf(text, indentOf(text)) <= column) break
    end = index + 1
  }
  return end
}

/** A value with the lines under it, where it is clear which of them belong to it. */
function valueRange(source: string, start: number, line: Line, nested: Line[]): Range | undefined {
  const first = source.slice(start, trimmedEnd(source, line))
  const more = nested.filter(({ text }) => !/^[ \t]*(?:#|$)/.test(text))
  const length = lengthWithoutComment(first)
  const last = more.at(-1)
  if (!last) return { start, end: trimmedEnd(source, { start, end: start + length }) }
  if (/^["'[{]/.test(first)) {
    // Repaired so that the error is about the lines under it, which are the real mistake.
    const isListUnder = closingMark(first) >= 0 && /^[ \t]*- /.test(more[0]!.text)
    return isListUnder ? { start, end: start + first.length } : undefined
  }
  const isProse = ({ text, start: at }: Line) =>
    at > last.start || (!STRUCTURE.test(text) && !/^ *\t|[ \t]# /.test(text))
  if (length < first.length || !nested.every(isProse)) return undefined
  return { start, end: trimmedEnd(source, last) }
}

/** Warnings whose fixes give the one sensible reading of YAML that does not parse, in one pass. */
export function findRepairs(source: string): SyntaxProblem[] {
  const lines = [...linesOf(source)]
  const repairs: SyntaxProblem[] = []
  const blockScalars: Line[][] = []
  let hasAnchors = false
  for (let index = 0; index < lines.length;) {
    const line = lines[index++]!
    const parts = splitLine(line.text)
    const { keyAt, isItem } = parts
    const rest = line.text.slice(keyAt)
    // What follows `? ` is all one key.
    if (/^\?[ \t]/.test(rest)) continue
    // `- *help: Show it` and `- **Note**: text` are sentences.
    const isSentence = isItem && /^[@*`%]/.test(rest)
    const { key, valueAt } = isSentence ? { key: undefined, valueAt: keyAt } : parts
    const repairedKey = isSentence ? undefined : keyRepair(rest, key, line.start + keyAt)
    if (repairedKey) repairs.push(repairedKey)
    if (key === undefined && !isItem) continue

    const typed = line.text.slice(valueAt)
    hasAnchors ||= /^&\S/.test(typed)
    if (/^(?:[&!]\S*(?:[ \t]+|$)){0,2}(?:#|$)/.test(typed)) continue
    const owner = key === undefined ? line.text.lastIndexOf('-', keyAt - 1) : keyAt
    const nested = lines.slice(index, endOfNested(lines, index, columnOf(line.text, owner)))
    index += nested.length
    if (/^[|>]/.test(typed)) {
      blockScalars.push(nested)
      continue
    }
    const range = valueRange(source, line.start + valueAt, line, nested)
    const requoted = range && requote(source.slice(range.start, range.end), key, hasAnchors)
    if (requoted) repairs.push(replace('unquotedValue', range, requoted.text, requoted.message))
  }
  const tabs = tabRepair(lines, blockScalars)
  return tabs ? [...repairs, tabs] : repairs
}
