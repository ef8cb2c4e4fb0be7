import type { Finding, TextEdit } from '../../model/document.ts'
import { isBlank, type Line } from '../lines.ts'
import { warning } from '../reading.ts'

const SPACES = '  '

const leadingTabs = (text: string) => text.search(/[^\t]|$/)

/** The column of `index` in a line once its leading tabs are spaces. */
export function columnOf(text: string, index: number): number {
  return index + leadingTabs(text) * (SPACES.length - 1)
}

/** One fix for every tab that indents: replacing only some of them would change the nesting. */
export function tabRepair(lines: Line[], blockScalars: Line[][]): Finding | undefined {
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
  return first && warning({ start: first.start, end: first.end }, message, fix)
}
