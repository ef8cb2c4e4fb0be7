import type { Cache } from './model/cache.ts'
import { prepare, type Compilation } from './compile.ts'
import { checkFreshness, type Freshness } from './freshness.ts'
import { failingWarnings, hasErrors, type Diagnostic } from './model/diagnostic.ts'
import type { Options } from './model/options.ts'
import { planOutput, writeOutput, type Change } from './output/index.ts'
import { noteUnchanged } from './unchanged.ts'

export interface BuildResult extends Compilation {
  changes: Change[]
  /** Under `check`, how the output on disk differs. */
  diffs: Freshness['diffs']
}

/** Writes a compilation, unless it failed. Under `check`, only compares it with the disk. */
export async function write(compilation: Compilation): Promise<BuildResult> {
  const { config, failed } = compilation
  const untouched = { ...compilation, changes: [], diffs: [] }
  if (failed || !config) return untouched
  const isFailure = (diagnostics: Diagnostic[]) =>
    hasErrors(diagnostics) || failingWarnings(diagnostics, config).length > 0
  const finish = ({ diagnostics = [], ...rest }: Partial<BuildResult>) => ({
    ...untouched,
    ...rest,
    diagnostics: compilation.diagnostics.concat(diagnostics),
    failed: isFailure(diagnostics),
  })

  const jobs = compilation.jobs()
  if (config.check) return finish(checkFreshness(jobs))
  if (config.failOnWarning) {
    // A failed build writes nothing, so its warnings have to be known beforehand.
    const planned = jobs.flatMap((job) => planOutput(job).diagnostics)
    const warnings = failingWarnings(planned, config)
    if (warnings.length > 0) return finish({ diagnostics: warnings })
  }
  const result = finish(await writeOutput(jobs))
  if (!result.failed && result.changes.length === 0 && !result.isIncremental)
    noteUnchanged(result, config)
  return result
}

/** One run from the command line, where paths and targets narrow the project's own. */
export function build(options: Options, cache?: Cache): Promise<BuildResult> {
  return write(prepare(options, { isPartial: true, cache }))
}
