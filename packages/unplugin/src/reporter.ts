import { formatDiagnostics, formatSummary } from '../../core/src/index.ts'
import type { Diagnostic, Outcome } from '../../core/src/index.ts'

/** How a bundler shows text. `error` fails its build, and may throw. */
export interface Reporter {
  info(text: string): void
  warn(text: string): void
  error(text: string): void
}

export function report(
  result: Outcome,
  diagnostics: Diagnostic[],
  reporter: Reporter,
  verbose?: boolean,
): void {
  const text = formatDiagnostics({ ...result, diagnostics }, { verbose })
  if (result.failed) reporter.error(`${formatSummary(result)}\n\n${text}\n`)
  else if (diagnostics.some(({ severity }) => severity !== 'info')) reporter.warn(text)
  else if (text) reporter.info(text)
}
