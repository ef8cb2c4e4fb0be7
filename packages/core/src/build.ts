// A whole build: compile, then write or check. A repeat with nothing to do is skipped.
import { compileProject, toJson, type Compilation } from './compiler.ts'
import type { RunOptions } from './config/index.ts'
import type { SuppressionEdits } from './config/suppressions.ts'
import { takesEdits } from './edit/index.ts'
import { findSavedBuild } from './edit/saved.ts'
import { keysOf } from './edit/slice.ts'
import { rememberBuild, type PendingEdit } from './edit/watched.ts'
import { checkFolder } from './output/check.ts'
import { removeEmptyState, withAbsolutePaths } from './output/home.ts'
import { planOutput, type Change } from './output/plan.ts'
import { rewriteFiles } from './output/rewrite.ts'
import type { RunSummary } from './output/scope.ts'
import { writeSuppressions } from './output/suppressions.ts'
import { writeOutput } from './output/write.ts'
import { followRewrite, followWrite } from './output/written.ts'
import type { Cache } from './types/cache.ts'
import type { Diagnostic } from './types/diagnostic.ts'
import type { Options } from './types/options.ts'
import { failingWarnings, hasErrors } from './utils/diagnostics.ts'

export interface BuildResult extends Compilation {
  changes: Change[]
  /** Under `check`, one for each file that differs. Lazy, because a report shows only a few. */
  diffs: (() => string)[]
  wroteSuppressions?: boolean
}

type BuildJson = ReturnType<typeof toJson>

/** What a build reports, without the content of its files. */
export interface BuildReport extends RunSummary, Pick<Compilation, 'root' | 'config'> {
  outputs: BuildJson['artifacts']
}

/** One run from the command line, where paths and targets narrow the project's own. */
export async function build(
  options: Options,
  cache?: Cache,
  edits?: SuppressionEdits,
): Promise<BuildResult> {
  const compilation = compileProject(options, { isPartial: true, cache, edits })
  const result = await writeCompilation(compilation, { keepsEdits: false })
  if (!edits || result.failed || !result.suppressions) return result
  const { isChanged, error } = writeSuppressions(result.root, result.suppressions)
  if (error) return { ...result, failed: true, diagnostics: [...result.diagnostics, error] }
  return { ...result, wroteSuppressions: isChanged }
}

/** `build --global`. No option leads here, so that nothing but the command line can. */
export async function buildGlobal(options: Options): Promise<BuildResult> {
  const compilation = compileProject(options, { isPartial: true, isGlobal: true })
  const result = await writeCompilation(compilation, { keepsEdits: false })
  if (result.config?.home && !result.config.check) removeEmptyState(result.config.home)
  return result
}

/**
 * Writes a compilation, unless it failed. Under `check`, only compares it with the disk.
 * In a bundler, an edit to an installed file is no reason to fail the app's build.
 */
export async function writeCompilation(
  compilation: Compilation,
  { keepsEdits = true } = {},
): Promise<BuildResult> {
  const { config, cache, failed, edit } = compilation
  if (edit)
    return (await writeEdit(compilation, edit)) ?? writeCompilation(edit.whole(), { keepsEdits })
  const untouched = { ...compilation, changes: [], diffs: [] }
  if (failed || !config) return untouched
  const isFailure = (diagnostics: Diagnostic[]) =>
    hasErrors(diagnostics) || failingWarnings(diagnostics, config).length > 0
  const finish = (outcome: Partial<BuildResult>) => {
    const { diagnostics = [], ...rest } = config.home
      ? withAbsolutePaths(config.home, outcome)
      : outcome
    return {
      ...untouched,
      ...rest,
      diagnostics: compilation.diagnostics.concat(diagnostics),
      failed: isFailure(diagnostics),
    }
  }

  const folders = compilation.folders()
  if (config.check) {
    const checks = folders.map((folder) => checkFolder({ ...folder, cache: undefined }))
    const diagnostics = checks.flatMap((check) => check.diagnostics)
    return finish({ diagnostics, diffs: checks.flatMap((check) => check.diffs) })
  }
  const afterWrite = cache && followWrite(config, cache, compilation)
  if (config.failOnWarning) {
    // A failed build writes nothing, so its warnings have to be known beforehand.
    const planned = folders.flatMap((folder) => planOutput(folder).diagnostics)
    const warnings = failingWarnings(planned, config)
    if (warnings.length > 0) return finish({ diagnostics: warnings })
  }
  const isLenient = keepsEdits && !config.failOnWarning
  const written = await writeOutput(
    folders.map((folder) => ({ ...folder, keepsEdits: isLenient && folder.base === '' })),
  )
  const result = finish(written)
  if (!cache || !afterWrite) return result
  const keys = takesEdits(compilation) ? () => keysOf(result.sources, cache.trace) : undefined
  const isBase = afterWrite(written, result.failed ? undefined : () => reportOf(result), keys)
  if (isBase && keys && cache.build === compilation.build) rememberBuild(cache, compilation)
  return result
}

/** `undefined` if nothing was written, and the whole project has to be built. */
async function writeEdit(compilation: Compilation, edit: PendingEdit) {
  const [config, cache] = [compilation.config!, compilation.cache!]
  const written = edit.start() && (await rewriteFiles(config, edit.rewrites, cache))
  if (!written) return undefined
  if (followRewrite(config, cache, written)) edit.finish()
  const { changes, diagnostics } = written
  if (diagnostics.length === 0) return { ...compilation, changes, diffs: [] }
  const all = compilation.diagnostics.concat(diagnostics)
  return { ...compilation, changes, diffs: [], diagnostics: all, failed: hasErrors(diagnostics) }
}

function reportOf(result: Compilation): BuildReport {
  const { sources, artifacts: outputs, diagnostics } = toJson(result)
  return { root: result.root, config: result.config, sources, outputs, diagnostics, failed: false }
}

/** The outcome of the last build, if a repeat of it would have nothing to do. */
export function cachedNoOpBuild(options: Options, run?: RunOptions): BuildReport | undefined {
  const saved = findSavedBuild(options, run)
  return saved && !saved.edited ? saved.report : undefined
}
