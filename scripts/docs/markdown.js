// Markdown helpers for the generators.
import path from 'node:path'

export const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``)

/** Both paths start at the repository's root. */
export const link = (text, to, from) =>
  `[${text}](${path.posix.relative(path.posix.dirname(from), to)})`

export function table({ headings, rows }) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n')
}

/** A table without its empty rows and columns. The first column only names the rows. */
export function compactTable(headings, allRows) {
  const rows = allRows.filter(([, ...cells]) => cells.some(Boolean))
  if (rows.length === 0) return ''
  const used = (cells) =>
    cells.filter((_, column) => rows.some((row) => row[column])).map((cell) => cell || '')
  return table({ headings: used(headings), rows: rows.map(used) })
}

export const codes = (names) => names.map(code).join(', ')

/** A falsy item is left out. */
export const bullets = (items) =>
  items
    .filter(Boolean)
    .map((item) => `- ${item}`)
    .join('\n')
