// The pipeline: options, sources, targets. Nothing here writes.
import { resolveConfig } from './config/index.ts'
import { loadProject } from './load.ts'
import type { Artifact, Output } from './model/artifact.ts'
import { compareText } from './model/data.ts'
import { hasErrors, type Diagnostic, type SourceSummary } from './model/diagnostic.ts'
import type { Config, Options } from './model/options.ts'
import { ownedFiles, toArtifacts } from './output/index.ts'
import { renderTargets } from './targets/index.ts'

/** A compiled project that has not been written yet. */
export interface Compilation {
  root: string
  /** Absent when the options are wrong. */
  config?: Config
  sources: SourceSummary[]
  outputs: Output[]
  diagnostics: Diagnostic[]
  /** The errors that `skipInvalid` passed over; their sources keep their last output. */
  skipped: Diagnostic[]
  failed: boolean
  /** Absolute paths of the folders that hold sources. */
  watch: string[]
}

export interface CompileResult {
  sources: SourceSummary[]
  artifacts: Artifact[]
  diagnostics: Diagnostic[]
}

function byPlace(a: Diagnostic, b: Diagnostic): number {
  return (
    compareText(a.path ?? '', b.path ?? '') ||
    (a.line ?? 0) - (b.line ?? 0) ||
    (a.column ?? 0) - (b.column ?? 0)
  )
}

export function fails(diagnostics: Diagnostic[], config: Config): boolean {
  const hasWarnings = diagnostics.some(({ severity }) => severity === 'warning')
  return hasErrors(diagnostics) || (config.failOnWarning && hasWarnings)
}

export function prepare(options: Options = {}): Compilation {
  const { root, config, diagnostics: optionProblems } = resolveConfig(options)
  const nothing = { sources: [], outputs: [], skipped: [], watch: [] }
  if (!config) return { root, ...nothing, diagnostics: optionProblems, failed: true }

  const loaded = loadProject(config, ownedFiles(root, config.outDir))
  const rendered = renderTargets(loaded.project, config)
  const diagnostics = optionProblems.concat(loaded.diagnostics, rendered.diagnostics).sort(byPlace)

  const sourcePaths = new Set([...loaded.invalid, ...loaded.sources.map(({ path }) => path)])
  const isSkipped = ({ severity, path = '' }: Diagnostic) =>
    config.skipInvalid && severity === 'error' && sourcePaths.has(path)
  const failed = fails(
    diagnostics.filter((diagnostic) => !isSkipped(diagnostic)),
    config,
  )
  const { sources, watch } = loaded
  const outputs = failed ? [] : rendered.outputs
  const skipped = diagnostics.filter(isSkipped)
  return { root, config, sources, outputs, diagnostics, skipped, failed, watch }
}

/** Compiles the sources in memory. A mistake in them or in the options is a diagnostic. */
export function compile(options?: Options): Promise<CompileResult> {
  const { sources, outputs, diagnostics } = prepare(options)
  return Promise.resolve({ sources, artifacts: toArtifacts(outputs), diagnostics })
}

/** What `build --json` prints. */
export function toJson({ sources, outputs, diagnostics }: Compilation) {
  const artifacts = outputs.map(({ path, targets, sources }) => ({ path, targets, sources }))
  return { sources, artifacts, diagnostics }
}
