import type { Data } from './data.ts'
import type { Diagnostic } from './diagnostic.ts'
import type { Kind } from './extension.ts'

export type AioxVersion = 'V2' | 'V3' | 'unknown'

export interface Sections {
  present: string[]
  absent: string[]
}

/** What `validate` says about one file. */
export interface Verdict {
  path: string
  kind: Kind
  valid: boolean
  version: AioxVersion
  /** An AIOX definition, normalised. */
  parsed?: Data
  diff?: Record<'V2' | 'V3', Sections>
}

export interface Validation {
  root: string
  verdicts: Verdict[]
  /** Also those that concern no file among `verdicts`. */
  diagnostics: Diagnostic[]
  failed: boolean
}
