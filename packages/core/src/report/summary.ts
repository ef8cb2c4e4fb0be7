// The one line that sums up a build.
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import { groupBy } from '../utils/data.ts'
import { hasErrors } from '../utils/diagnostics.ts'
import { memoizedWeakly } from '../utils/memo.ts'
import type { Style } from './diagnostics.ts'
import { causesOf, isListed, placesOf } from './groups.ts'
import { colorsFor, count, printable } from './text.ts'

interface Summarised {
  config?: Pick<Config, 'targets' | 'outDir' | 'failOnWarning' | 'install' | 'home' | 'check'>
  sources: readonly unknown[]
  outputs: readonly unknown[]
  diagnostics: readonly Diagnostic[]
  failed: boolean
  changes?: readonly unknown[]
}

interface SummaryStyle extends Style {
  /** How the user asks for the whole list. Default: `--verbose`. */
  verboseOption?: string
}

export function formatSummary(result: Summarised, style: SummaryStyle = {}): string {
  const { config, sources, outputs, diagnostics, failed, changes = [] } = result
  const colors = colorsFor(style.color)
  const counts = tally(diagnostics)
  const hint = hintOf(diagnostics, style)
  if (failed || !config) {
    const reason = config?.failOnWarning && !hasErrors(diagnostics) ? ' (failOnWarning is set)' : ''
    const outcome = changes.length === 0 ? ' Nothing was written.' : ''
    const status = config?.check ? 'Check failed' : 'Build failed'
    return `${colors.red(status)} with ${counts}${reason}.${outcome}${hint}`
  }
  const scope = `${count(sources.length, 'source')} for ${count(config.targets.length, 'target')}`
  const place = config.home
    ? 'your user-level folders'
    : config.install
      ? 'the project'
      : printable(config.outDir)
  const files = `${count(outputs.length, 'file')} in ${place}`
  const verb = config.check ? 'Checked' : config.install || config.home ? 'Installed' : 'Built'
  const changed = changes.length === 0 ? 'up to date' : `${changes.length} changed`
  return `${colors.green(verb)} ${scope}: ${files}, ${changed}.${counts && ` ${counts}.`}${hint}`
}

/** For a report without a summary: its counts, if it has left something out. Otherwise empty. */
export function formatCounts(diagnostics: readonly Diagnostic[], style: SummaryStyle = {}): string {
  const hint = hintOf(diagnostics, style)
  return hint && `${tally(diagnostics)}.${hint}`
}

function hintOf(diagnostics: readonly Diagnostic[], style: SummaryStyle): string {
  if (style.verbose || style.quiet) return ''
  const isOther = ({ severity }: Diagnostic) => severity !== 'error'
  const causes = causesOf(diagnostics)
  const isWhole =
    causes.every(isListed) && causes.length === placesOf(diagnostics).filter(isOther).length
  return isWhole ? '' : ` ${style.verboseOption ?? '--verbose'} lists all.`
}

/** Counts as the whole list has them: the same diagnostic for several targets counts once. */
const tally = memoizedWeakly((diagnostics: readonly Diagnostic[]): string => {
  const places = placesOf(diagnostics)
  const amounts = groupBy(places, ({ severity, suppressed }) => (suppressed ? 'known' : severity))
  const nouns = [
    ['error', 'error'],
    ['warning', 'warning'],
    ['known', 'suppressed warning'],
    ['info', 'notice'],
  ] as const
  return nouns
    .flatMap(([key, noun]) => (amounts.has(key) ? count(amounts.get(key)!.length, noun) : []))
    .join(', ')
})
