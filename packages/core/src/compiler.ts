// Compiles a project from its options: as a whole or, in a watcher, only what an edit touches.
import { forGlobal, withoutGlobal } from './config/global.ts'
import { resolveConfig, type RunOptions } from './config/index.ts'
import { compileWatched, forgetBuild } from './edit/watched.ts'
import { createCache, startBuild, withCache } from './fs/snapshot.ts'
import { readingAs, WHOLE_PROJECT } from './fs/trace.ts'
import { hasSavedSnapshot, snapshotFile } from './output/saved-snapshot.ts'
import type { RunScope } from './output/scope.ts'
import { compileWith, type Compilation, type Run as PipelineRun } from './pipeline.ts'
import type { Owner } from './types/artifact.ts'
import type { Diagnostic } from './types/diagnostic.ts'
import type { Options } from './types/options.ts'

export type { Compilation }

type Run = RunOptions & PipelineRun & { isGlobal?: boolean }

export function compileProject(options: Options = {}, run: Run = {}): Compilation {
  const whole = () => compileWhole(options, run)
  const { cache, edits, isGlobal } = run
  const mayBeEdit = cache?.trustsEvents && !edits && !isGlobal
  return (mayBeEdit && compileWatched(() => configOf(options, run), cache, whole)) || whole()
}

/** The config of a build that is not for the user level. */
export function configOf(options: Options, run: Run) {
  const { config } = withCache(run.cache, () => resolveConfig(options, run))
  return config && withoutGlobal(config, options).config
}

function compileWhole(options: Options, run: Run): Compilation {
  if (run.cache) {
    forgetBuild(run.cache)
    startBuild(run.cache)
  }
  const reading = run.cache ?? createCache({ isSingle: true })
  const resolved = withCache(reading, () =>
    readingAs(WHOLE_PROJECT, () => resolveConfig(options, run)),
  )
  const { root, config: own, diagnostics: configErrors, inputs = [] } = resolved
  if (!own) return { ...invalidConfig(root, configErrors), inputs: () => inputs }
  const { config, diagnostics: notes } = run.isGlobal ? forGlobal(own) : withoutGlobal(own, options)
  if (!config) return invalidConfig(root, notes)
  // What a run with edits reports depends on a file that is not written yet.
  if (!run.cache && !run.edits && hasSavedSnapshot(config))
    reading.file = snapshotFile(options, run, root)
  const cache = reading.file ? reading : run.cache
  return withCache(cache, () => compileWith(config, notes, { ...run, cache }))
}

function invalidConfig(root: string, diagnostics: Diagnostic[]): Compilation {
  const empty = { sources: [], outputs: [], rendered: [] }
  return { root, diagnostics, failed: true, ...empty, folders: () => [], inputs: () => [] }
}

type Reported = Pick<RunScope, 'sources' | 'diagnostics'> & { outputs: OwnedPath[] }
type OwnedPath = Owner & { path: string }

/** What `build --json` prints. */
export function toJson({ sources, outputs, diagnostics }: Reported) {
  const artifacts = outputs.map(({ path, targets, sources }) => ({ path, targets, sources }))
  return { sources, artifacts, diagnostics }
}
