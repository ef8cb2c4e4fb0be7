// The pipeline for a resolved config: load the project, render it, and select what this run covers.
// Nothing here writes.
import type { SuppressionEdits } from './config/suppressions.ts'
import type { PendingEdit } from './edit/watched.ts'
import { renderIrTargets } from './formats/ir/targets.ts'
import { withFormatters } from './formatters/index.ts'
import { withCache } from './fs/snapshot.ts'
import { useSettings } from './fs/steps.ts'
import { readingAs, WHOLE_PROJECT } from './fs/trace.ts'
import { reportHidden } from './output/hidden.ts'
import { readPreviousOutput, runScope, type PreviousOutput, type RunScope } from './output/scope.ts'
import { openDisk } from './project/disk.ts'
import { reviewExtended } from './project/extends-review.ts'
import { loadProject } from './project/load.ts'
import { renderTargets } from './render/index.ts'
import type { Output } from './types/artifact.ts'
import type { Cache } from './types/cache.ts'
import type { Project } from './types/definition.ts'
import type { Diagnostic } from './types/diagnostic.ts'
import type { Disk } from './types/disk.ts'
import type { Config } from './types/options.ts'
import { unique } from './utils/data.ts'
import { SUPPRESSIONS_FILE } from './utils/paths.ts'

/** A compiled project that has not been written yet. */
export interface Compilation extends RunScope {
  root: string
  /** Absent when the options are invalid, as is `project`. */
  config?: Config
  project?: Project
  /** The user's own files, as rendering saw them. */
  disk?: Disk
  /** All artifacts, also those of a failed run and those outside a narrowed one. */
  rendered: Output[]
  /** Absolute paths of the files that were read. */
  inputs: () => string[]
  /** What was read. Absent from a single build that saves no snapshot. */
  cache?: Cache
  /** Which of the cache's builds this is. */
  build?: number
  previous?: PreviousOutput
  /** Present if only a slice was compiled, and the rest is from the last build. */
  edit?: PendingEdit
}

export interface Run {
  cache?: Cache
  edits?: SuppressionEdits
}

/** Reads through the current cache. Without `run.cache`, it keeps no steps. */
export function compileWith(config: Config, notes: Diagnostic[], run: Run): Compilation {
  return readingAs(WHOLE_PROJECT, () => runStages(config, notes, run))
}

function runStages(config: Config, notes: Diagnostic[], run: Run): Compilation {
  const { cache } = run
  const previous = readPreviousOutput(config)
  if (cache) useSettings(cache, JSON.stringify([config, previous.targets]))
  // A narrowed run also loads the sources of earlier builds, so that every id stays the same.
  const companions = config.narrowed.sources || config.narrowed.packages ? previous.sources : []
  // A user-level install reads the clients' own files as an installation in the project does.
  const reading = config.home ? { ...config, install: true } : config
  const loaded = loadProject(reading, previous.generated, companions, cache)
  const { disk, tree } = openDisk(config, previous.generated, cache)
  if (tree.exists(SUPPRESSIONS_FILE)) tree.inputs.add(SUPPRESSIONS_FILE)
  // The folders and files that targets share depend on all installed targets, not only this run's.
  const native = renderTargets(
    loaded.project,
    { ...config, targets: previous.targets },
    cache,
    disk,
  )
  const fromIr = renderIrTargets(loaded.project, config)
  const review = reviewExtended(loaded, config, previous.targets)
  const plain = native.outputs.concat(fromIr.outputs, review.outputs)
  const outputs = config.home ? plain : withFormatters(plain, config, disk)
  const diagnostics = native.diagnostics.concat(fromIr.diagnostics, review.diagnostics, notes)
  if (config.home) diagnostics.push(...reportHidden(config.home, outputs))
  const scope = runScope(config, previous, loaded, { outputs, diagnostics }, run)
  return {
    root: config.root,
    config,
    project: loaded.project,
    ...scope,
    folders: () => withCache(cache, scope.folders),
    rendered: outputs,
    inputs: () => unique([...loaded.inputs(), ...[...tree.inputs].map(tree.absolute)]),
    disk,
    cache,
    build: cache?.build,
    previous,
  }
}
