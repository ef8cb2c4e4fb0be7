import { formatDiagnostics, formatSections, formatTotals } from '../../../core/src/index.ts'
import { validate, verdictsToJson, type Validation } from '../../../core/src/index.ts'
import { EXIT, type Input } from '../command.ts'
import { print, printJson, printProblem } from '../print.ts'
import type { VALIDATE_FLAGS } from '../table.ts'

export function run({ flags, positionals }: Input<typeof VALIDATE_FLAGS>): Promise<number> {
  const result = validate({ ...flags, paths: positionals })
  const isMisused = result.diagnostics.some(
    ({ severity, code }) => severity === 'error' && code === 'invalid-option',
  )
  if (flags.json) printJson(verdictsToJson(result))
  else {
    report(result, flags.verbose ?? result.verdicts.length === 1)
    if (!isMisused) print(formatTotals(result))
  }
  return Promise.resolve(isMisused ? EXIT.badUsage : result.failed ? EXIT.failed : EXIT.ok)
}

function report(result: Validation, verbose: boolean): void {
  const sections = formatSections(result)
  if (sections) print(`${sections}\n`)
  const problems = formatDiagnostics({ ...result, sources: result.verdicts }, { verbose })
  if (problems) printProblem(`${problems}\n`)
}
