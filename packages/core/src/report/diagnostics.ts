// Formats diagnostics for a terminal: grouped, with code frames and diffs.
import fs from 'node:fs'
import { resolve } from 'node:path'
import { MAX_SOURCE_LENGTH } from '../parse/nodes.ts'
import type { Diagnostic, Position, SourceSummary } from '../types/diagnostic.ts'
import { nounOf } from '../types/kind.ts'
import { groupBy } from '../utils/data.ts'
import { memoized } from '../utils/memo.ts'
import { decodeText, withLf } from '../utils/text.ts'
import {
  causesOf,
  groupByCause,
  groupByPlace,
  isListed,
  shownOf,
  type Detail,
  type Diagnosed,
  type Group,
} from './groups.ts'
import { colorsFor, count, printable, type Colors } from './text.ts'

const WIDTH = 100
const LINES_BEFORE = 2
const LINES_AFTER = 1

/** No encoding takes more than four bytes for a character. */
const MAX_BYTES = 4 * MAX_SOURCE_LENGTH

/** A source's text, for display. Undefined when it is unreadable or too large to be a source. */
export function readForDisplay(file: string): string | undefined {
  try {
    const stats = fs.statSync(file)
    // Reading a named pipe would never return.
    return stats.isFile() && stats.size <= MAX_BYTES ? decodeText(fs.readFileSync(file)) : undefined
  } catch {
    // The build has reported the file, or the next one will find it deleted.
    return undefined
  }
}

function codeFrame(lines: string[], { line, column }: Position, colors: Colors): string[] {
  const marked = lines[line - 1]
  if (marked === undefined) return []
  const offset = Math.max(0, Math.min(column - 1, marked.length))
  const start = offset < WIDTH ? 0 : offset - WIDTH / 2
  const first = Math.max(1, line - LINES_BEFORE)
  const shown = lines.slice(first - 1, line + LINES_AFTER)
  const digits = String(first + shown.length - 1).length
  const gutter = (label: number | '') => colors.dim(`${String(label).padStart(digits)} |`)

  return shown.flatMap((text, index) => {
    const row = `${gutter(first + index)} ${clip(text, start)}`.trimEnd()
    if (first + index !== line) return `  ${row}`
    const indent = ' '.repeat(displayWidth(clip(marked.slice(0, offset), start)))
    return [`${colors.red('>')} ${row}`, `  ${gutter('')} ${indent}${colors.red('^')}`]
  })
}

function clip(text: string, start: number): string {
  const before = start > 0 && text ? '…' : ''
  const after = text.length > start + WIDTH ? '…' : ''
  return before + printable(text.slice(start, start + WIDTH)) + after
}

const DOUBLE_WIDTH =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/gu

function displayWidth(text: string): number {
  return Array.from(text.replace(/\p{M}/gu, '').replace(DOUBLE_WIDTH, '  ')).length
}

type Diffs = readonly (() => string)[]

interface Reported extends Diagnosed {
  root: string
  sources: readonly Pick<SourceSummary, 'path' | 'kind'>[]
  diffs?: Diffs
}

export interface Style extends Detail {
  /** Default: where the terminal supports it. */
  color?: boolean
}

const MAX_NAMED_TARGETS = 4

/** Errors, then a line for each cause of warnings. Empty when there is nothing to show. */
export function formatDiagnostics(result: Reported, style: Style = {}): string {
  const shown = shownOf(result, style)
  if (shown.length === 0) return ''
  const colors = colorsFor(style.color)
  const linesOf = memoized((path: string) => {
    const text = readForDisplay(resolve(result.root, path))
    return text === undefined ? [] : withLf(text).split('\n')
  })
  const failures = groupByPlace(shown.filter(({ severity }) => severity === 'error'))
  const isOutdated = ({ first }: Group) => first.code === 'out-of-date'
  const outdated = failures.filter(isOutdated).map((place) => formatPlace(place, colors))
  const diffs = formatDiffs(result.diffs ?? [], style)
  const errors = failures
    .filter((place) => !isOutdated(place))
    .map((place) => {
      const { path, line, column = 1 } = place.first
      const frame = path && line ? codeFrame(linesOf(path), { line, column }, colors) : []
      return [formatPlace(place, colors), ...frame].join('\n')
    })
  const others = shown.filter(({ severity }) => severity !== 'error')
  const notes = style.verbose
    ? groupByPlace(others).map((place) => formatPlace(place, colors))
    : formatCauses(
        style.quiet ? groupByCause(others) : causesOf(result.diagnostics),
        result.sources,
        colors,
      )
  return [...errors, outdated.join('\n'), diffs, notes.join('\n')].filter(Boolean).join('\n\n')
}

function formatCauses(causes: Group[], sources: Reported['sources'], colors: Colors): string[] {
  // A manifest may hold hooks and servers too, and is then only a file.
  const kinds = new Map<string, string>()
  for (const { path, kind } of sources)
    kinds.set(path, (kinds.get(path) ?? nounOf(kind)) === nounOf(kind) ? nounOf(kind) : 'file')
  const kept = causes.filter(isListed)
  const lines = kept.map((cause) => formatCause(cause, kinds, colors))
  const hidden = causes.length - kept.length
  return hidden > 0 ? [...lines, colors.dim(`… and ${count(hidden, 'more cause')}`)] : lines
}

export function formatPlace({ first, targets }: Group, colors: Colors): string {
  const message = first.message.split('\n').map(printable).join('\n  ')
  return formatLine(first, message, [...targets].join(', '), colors)
}

/** The first diagnostic stands for the others, which are counted. */
function formatCause(group: Group, kinds: Map<string, string>, colors: Colors): string {
  const { first, members, targets, paths } = group
  // Each target may word the same thing in its own way.
  const byTarget = [...groupBy(members, ({ target }) => target).values()]
  const repeats = Math.max(...byTarget.map((own) => groupByPlace(own).length))
  const isSingle = repeats === 1 && paths.size <= 1
  // Its further lines may list what a package will run.
  if (isSingle && first.message.includes('\n')) return formatPlace(group, colors)
  const names =
    targets.size > MAX_NAMED_TARGETS ? count(targets.size, 'target') : [...targets].join(', ')
  const line = formatLine(first, printable(first.message.replaceAll('\n', ' ')), names, colors)
  if (isSingle) return line
  const [noun = 'file', ...others] = new Set([...paths].map((path) => kinds.get(path) ?? 'file'))
  const files = count(paths.size, others.length > 0 ? 'file' : noun)
  const times = count(repeats, 'time')
  const extent = paths.size > 1 ? files : paths.size === 1 ? `${times} in ${files}` : times
  return `${line} ${colors.bold(printable(`(${first.topic ? `${first.topic}: ` : ''}${extent})`))}`
}

function formatLine(first: Diagnostic, message: string, targets: string, colors: Colors): string {
  const where = location(first)
  const tags = printable([first.code, targets].filter(Boolean).join(': '))
  const text = `${label(first, colors)} ${message} ${colors.dim(`[${tags}]`)}`
  return where ? `${colors.bold(where)} ${text}` : text
}

function location({ path, line, column = 1 }: Diagnostic): string {
  return path ? printable(line ? `${path}:${line}:${column}` : path) : ''
}

function label({ severity, suppressed }: Diagnostic, colors: Colors): string {
  if (suppressed) return colors.dim('suppressed')
  if (severity === 'info') return colors.cyan('notice')
  return severity === 'error' ? colors.red('error') : colors.yellow('warning')
}

/** Together these fill a screen, and one long file does not take all of it. */
const MAX_DIFF_LINES = { all: 40, file: 20 }

/** Empty when no file differs. */
export function formatDiffs(diffs: Diffs, { verbose, color }: Style = {}): string {
  const colors = colorsFor(color)
  const more = (amount: number, noun: string) =>
    colors.dim(`… and ${count(amount, `more ${noun}`)} (--verbose shows all)`)
  const shown: string[] = []
  for (const [index, diff] of diffs.entries()) {
    if (!verbose && shown.length >= MAX_DIFF_LINES.all) {
      shown.push(more(diffs.length - index, 'file'))
      break
    }
    const lines = diff()
      .replace(/\r?\n$/, '')
      .split(/\r?\n/)
    const kept = verbose ? lines : lines.slice(0, MAX_DIFF_LINES.file)
    for (const line of kept) shown.push(colorDiffLine(printable(line), colors))
    if (kept.length < lines.length) shown.push(more(lines.length - kept.length, 'line'))
  }
  return shown.join('\n')
}

function colorDiffLine(line: string, colors: Colors): string {
  if (line.startsWith('+')) return colors.green(line)
  if (line.startsWith('-')) return colors.red(line)
  return line.startsWith('@@') ? colors.cyan(line) : line
}
