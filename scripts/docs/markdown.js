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
