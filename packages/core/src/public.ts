// What users import. Only the types that this file leads to are published.
import { prepare } from './compile.ts'
import type { Artifact } from './model/artifact.ts'
import type { Diagnostic, SourceSummary } from './model/diagnostic.ts'
import type { Options } from './model/options.ts'
import { toArtifacts } from './output/index.ts'

export type { Artifact, Diagnostic, Options, SourceSummary }
export type { Severity } from './model/diagnostic.ts'
export type { Kind } from './model/extension.ts'
export type { TargetId } from './model/target-ids.ts'
export {
  defineTarget,
  type CustomTarget,
  type TargetContext,
  type TargetFile,
} from './model/custom-target.ts'
export type * from './model/ir.ts'

export interface CompileResult {
  sources: SourceSummary[]
  artifacts: Artifact[]
  diagnostics: Diagnostic[]
}

/** Compiles the sources in memory. A mistake in them or in the options is a diagnostic. */
export function compile(options?: Options): Promise<CompileResult> {
  const { sources, outputs, diagnostics } = prepare(options)
  return Promise.resolve({ sources, artifacts: toArtifacts(outputs), diagnostics })
}
