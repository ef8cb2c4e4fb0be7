import type { Diagnostic, Severity, SourceSummary } from '../model/diagnostic.ts'
import { formatDiffs } from './diffs.ts'
import { codeFrame, lineReader } from './frame.ts'
import { type Group, groupByPlace, groupByTopic } from './groups.ts'
import { type Colors, colorsFor, count, printable } from './text.ts'

interface Reported {
  root: string
  sources: readonly Pick<SourceSummary, 'path' | 'kind'>[]
  diagnostics: readonly Diagnostic[]
  diffs?: readonly (() => string)[]
}

interface Style {
  /** List every warning and notice, and show whole diffs. */
  verbose?: boolean
  /** Default: where the terminal supports it. */
  color?: boolean
}

/** Up to this many warnings are each shown; more are grouped. */
const HANDFUL = 10
/** At two lines a group, these fill a screen. */
const MAX_GROUPS = { warning: 12, info: 8 }
const MAX_NAMED_TARGETS = 4

/** Empty when there is nothing to say. Errors come last, where the eye lands. */
export function formatDiagnostics(result: Reported, { verbose, color }: Style = {}): string {
  if (result.diagnostics.length === 0) return ''
  const colors = colorsFor(color)
  const kinds = new Map(result.sources.map(({ path, kind }) => [path, kind]))
  const having = (severity: Severity) =>
    result.diagnostics.filter((item) => item.severity === severity)

  const notes = (['info', 'warning'] as const).flatMap((severity) => {
    const diagnostics = having(severity)
    const places = groupByPlace(diagnostics)
    const isFew = severity === 'warning' && places.length <= HANDFUL
    if (verbose || isFew) return places.map((place) => located(place, colors))

    const groups = groupByTopic(diagnostics)
    const lines = groups
      .slice(0, MAX_GROUPS[severity])
      .map((group) => grouped(group, kinds, colors))
    const hidden = groups.slice(MAX_GROUPS[severity]).reduce((sum, { size }) => sum + size, 0)
    const noun = severity === 'info' ? 'more notice' : 'more warning'
    return hidden > 0 ? [...lines, colors.dim(`… and ${count(hidden, noun)}`)] : lines
  })

  const linesOf = lineReader(result.root)
  const failures = groupByPlace(having('error'))
  const isOutdated = ({ first }: Group) => first.code === 'out-of-date'
  const outdated = failures.filter(isOutdated).map((place) => located(place, colors))
  const diffs = formatDiffs(result.diffs ?? [], { verbose, color })
  const errors = failures
    .filter((place) => !isOutdated(place))
    .map((place) => {
      const { path, line, column = 1 } = place.first
      const frame = path && line ? codeFrame(linesOf(path), { line, column }, colors) : []
      return [located(place, colors), ...frame].join('\n')
    })
  return [notes.join('\n'), outdated.join('\n'), diffs, ...errors].filter(Boolean).join('\n\n')
}

function located({ first, targets }: Group, colors: Colors): string {
  const where = location(first)
  const tags = [first.code, [...targets].join(', ')].filter(Boolean).join(': ')
  const message = first.message.split('\n').map(printable).join('\n  ')
  const text = `${label(first.severity, colors)} ${message} ${colors.dim(`[${printable(tags)}]`)}`
  return where ? `${colors.bold(where)} ${text}` : text
}

function grouped(group: Group, kinds: Map<string, string>, colors: Colors): string {
  const { first, targets, paths, size } = group
  if (size === 1) return located(group, colors)
  const names =
    targets.size > MAX_NAMED_TARGETS ? count(targets.size, 'target') : [...targets].join(', ')
  const [noun = 'file', ...others] = new Set([...paths].map((path) => kinds.get(path) ?? 'file'))
  const extent =
    paths.size > 0 ? count(paths.size, others.length > 0 ? 'file' : noun) : count(size, 'time')
  const title = printable(`${first.topic ?? first.code}${names && ` for ${names}`}: ${extent}`)
  const heading = `${label(first.severity, colors)} ${title}`
  const example = printable(`${location(first)} ${first.message.replaceAll('\n', ' ')}`.trim())
  return `${heading}\n  ${colors.dim(example)}`
}

function location({ path, line, column = 1 }: Diagnostic): string {
  return path ? printable(line ? `${path}:${line}:${column}` : path) : ''
}

function label(severity: Severity, colors: Colors): string {
  if (severity === 'info') return colors.cyan('notice')
  return severity === 'error' ? colors.red('error') : colors.yellow('warning')
}
