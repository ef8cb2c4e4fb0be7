import { type Colors, colorsFor, count, printable } from './text.ts'

/** Together these fill a screen, and one long file does not take all of it. */
const MAX_LINES = { all: 40, file: 20 }

/** Empty when no file differs. */
export function formatDiffs(
  diffs: readonly (() => string)[],
  { verbose, color }: { verbose?: boolean; color?: boolean } = {},
): string {
  const colors = colorsFor(color)
  const more = (amount: number, noun: string) =>
    colors.dim(`… and ${count(amount, `more ${noun}`)} (--verbose shows all)`)
  const shown: string[] = []
  for (const [index, diff] of diffs.entries()) {
    if (!verbose && shown.length >= MAX_LINES.all) {
      shown.push(more(diffs.length - index, 'file'))
      break
    }
    const lines = diff()
      .replace(/\r?\n$/, '')
      .split(/\r?\n/)
    const kept = verbose ? lines : lines.slice(0, MAX_LINES.file)
    for (const line of kept) shown.push(painted(printable(line), colors))
    if (kept.length < lines.length) shown.push(more(lines.length - kept.length, 'line'))
  }
  return shown.join('\n')
}

function painted(line: string, colors: Colors): string {
  if (line.startsWith('+')) return colors.green(line)
  if (line.startsWith('-')) return colors.red(line)
  return line.startsWith('@@') ? colors.cyan(line) : line
}
