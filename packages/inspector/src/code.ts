// A file as numbered lines of plain text.
import type { Diagnostic } from '../../core/src/index.ts'
import { h } from './dom.ts'

/** The browser lays out only the blocks that are in view, so a long file opens at once. */
const BLOCK_LINES = 200

export function linesOf(text: string): string[] {
  const lines = text.split(/\r\n|\r|\n/)
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines
}

interface Marks {
  /** The file beside it. Lines that are not in there are tinted. */
  other?: string[]
  diagnostics?: Diagnostic[]
}

export function code(key: string, label: string, lines: string[], marks: Marks): HTMLElement {
  const shared = marks.other && new Set(marks.other)
  const rows = lines.map((text, index) => {
    const differs = shared && text.trim() !== '' && !shared.has(text)
    return h(
      'div',
      { class: differs ? 'line differs' : 'line', 'data-line': index + 1 },
      h('span', {}, text),
    )
  })
  for (const { line = 0, severity, message } of marks.diagnostics ?? []) {
    const row = rows[line - 1]
    if (!row) continue
    row.classList.add('flagged', `is-${severity}`)
    row.title = row.title ? `${row.title}\n${message}` : message
  }
  const blocks = Array.from({ length: Math.ceil(rows.length / BLOCK_LINES) }, (_, index) =>
    h('div', index > 0 ? 'block' : {}, rows.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES)),
  )
  const names = { role: 'region', 'aria-label': label, 'data-scroll': key, 'data-key': key }
  return h('div', { class: 'code', tabindex: 0, ...names }, blocks)
}
