export { compile, type CompileResult } from './compile.ts'
export type { Artifact } from './model/artifact.ts'
export type { Diagnostic, Severity, SourceSummary } from './model/diagnostic.ts'
export type { Kind } from './model/extension.ts'
export type { Options } from './model/options.ts'
export type { TargetId } from './model/target-ids.ts'
export {
  defineTarget,
  type CustomTarget,
  type TargetContext,
  type TargetFile,
} from './model/custom-target.ts'
export type * from './model/ir.ts'
