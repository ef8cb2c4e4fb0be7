import type { Diagnostic } from './diagnostic.ts'
import type { Kind } from './extension.ts'
import type { IrDocument } from './ir.ts'

export interface TargetFile {
  /** Relative to the target's bundle, with `/`. */
  path: string
  content: string | Uint8Array
  executable?: boolean
}

export interface TargetContext {
  kind: Kind
  /** Unique within its kind. Unlike the document's `name`, it is never shortened. */
  id: string
  /** Reports a loss at the source. Default: a `dropped-field` warning. */
  report: (message: string, details?: Partial<Pick<Diagnostic, 'severity' | 'code'>>) => void
}

export interface CustomTarget {
  /** Kebab-case. Its bundle goes to `<outDir>/<id>/`. */
  id: string
  /** Called once for each definition. */
  render: (document: IrDocument, context: TargetContext) => TargetFile[] | undefined
}

/** A target of your own, for the option `targets`. */
export function defineTarget(target: CustomTarget): CustomTarget {
  return target
}
