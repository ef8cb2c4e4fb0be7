import type { Position } from '../model/diagnostic.ts'
import type { DataPath } from '../model/data.ts'
import type { Document, Range, Suggestion } from '../model/document.ts'
import type { Source } from '../model/source.ts'

/** From a position to the end of its line. */
export function restOfLine({ text }: Document, { line, column }: Position): Range {
  let start = 0
  for (let current = 1; current < line; current++) start = text.indexOf('\n', start) + 1
  start += column - 1
  const lineEnd = /\r|\n|$/g
  lineEnd.lastIndex = start
  return { start, end: lineEnd.exec(text)?.index ?? text.length }
}

/** The line on which a field of the model was written. */
export function fieldRange({ document, extension }: Source, field: DataPath): Range {
  return restOfLine(document, extension?.origin.locate(field) ?? { line: 1, column: 1 })
}

/** Where `word` stands in a field: its first whole occurrence after the key. */
export function wordRange(source: Source, field: DataPath, word: string): Range {
  const { text, bodyStart, block } = source.document
  const line = fieldRange(source, field)
  const limit = block?.range.end ?? bodyStart
  const isWordPart = (char = '') => /[\w-]/.test(char)
  let start = text.indexOf(word, line.start)
  while (start >= 0 && start < limit && word !== '') {
    const end = start + word.length
    if (!isWordPart(text[start - 1]) && !isWordPart(text[end])) return { start, end }
    start = text.indexOf(word, end)
  }
  return line
}

/** Offers `replacement` for `word`, if `range` holds exactly that. */
export function respell({ text }: Document, range: Range, word: string, replacement?: string) {
  if (replacement === undefined || text.slice(range.start, range.end) !== word) return []
  const suggestion: Suggestion = {
    description: `Change to "${replacement}"`,
    edits: [{ ...range, text: replacement }],
  }
  return [suggestion]
}
