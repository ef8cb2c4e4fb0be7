import { formatDiagnostics, formatDiffs, migrateAiox } from '../../../core/src/index.ts'
import { EXIT, type Input } from '../command.ts'
import { print, printProblem } from '../print.ts'
import type { MIGRATE_FLAGS } from '../table.ts'

export function run({ flags, positionals }: Input<typeof MIGRATE_FLAGS>): number {
  const { 'dry-run': dryRun, ...selection } = flags
  const { root, diagnostics, summary } = migrateAiox({ ...selection, paths: positionals, dryRun })
  const problems = formatDiagnostics({ root, diagnostics, sources: [] }, { verbose: true })
  if (problems) printProblem(`${problems}\n`)
  if (summary) {
    const { migrated, current, withoutDefinition } = summary
    const diffs = migrated.map(({ diff }) => diff)
    const changes = dryRun
      ? formatDiffs(diffs, { verbose: true })
      : migrated.map(({ path }) => path).join('\n')
    if (changes) print(`${changes}\n`)
    const files = `${migrated.length} file${migrated.length === 1 ? '' : 's'}`
    const left = `${current} already V3, ${withoutDefinition} with no definition`
    print(
      dryRun
        ? `Would migrate ${files}; ${left}. Nothing was written.`
        : `Migrated ${files}; ${left}.`,
    )
  }
  if (diagnostics.some(({ code }) => code === 'invalid-option')) return EXIT.badUsage
  return diagnostics.some(({ severity }) => severity === 'error') ? EXIT.failed : EXIT.ok
}
