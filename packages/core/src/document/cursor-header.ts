import { isData } from '../model/data.ts'
import type { Block, Range } from '../model/document.ts'
import { parseBlock } from './block.ts'
import { applyEdits } from './edits.ts'
import { linesOf, trimmedEnd } from './lines.ts'

const LITERAL_FIELD = /^(description|globs):[ \t]+(?=[^ \t])/
const STRING_SYNTAX = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[|>][+-]?)(?:[ \t]+#.*)?$/
const LIST_SYNTAX = /^\[(?:.*\](?:[ \t]+#.*)?)?$/s

/**
 * Cursor takes the rest of a `description` or `globs` line as it is, so `globs: *.ts,*.js` is right
 * and quoting it would be wrong. Such values are hidden from YAML behind filler of the same length.
 */
export function parseCursorHeader(text: string, range: Range): Block {
  const header = text.slice(0, range.end)
  const literals = new Map<string, Range>()
  for (const line of linesOf(header, range.start)) {
    const [lead, name] = LITERAL_FIELD.exec(line.text) ?? []
    if (!lead || !name || literals.has(name)) continue
    const value = { start: line.start + lead.length, end: trimmedEnd(header, line) }
    const typed = header.slice(value.start, value.end)
    const continues = /^\s*?[ \t][^\s#]/.test(header.slice(line.next))
    const isYaml = STRING_SYNTAX.test(typed) || (name === 'globs' && LIST_SYNTAX.test(typed))
    if (!isYaml && !continues) literals.set(name, value)
  }
  const filler = [...literals.values()].map((at) => ({
    ...at,
    text: 'x'.repeat(at.end - at.start),
  }))
  const block = parseBlock(applyEdits(header, filler), range, 'yaml', 'frontmatter')
  if (isData(block.data)) {
    for (const [name, { start, end }] of literals) block.data[name] = header.slice(start, end)
  }
  // What is left to repair on a `globs` line is a list such as `[*.ts]`.
  const globs = block.locate(['globs'])?.value.start
  return { ...block, problems: block.problems.filter(({ range }) => range.start !== globs) }
}
