import type { Severity } from './diagnostic.ts'
import type { Finding } from './document.ts'
import type { Config } from './options.ts'
import type { Source } from './source.ts'

/** What a check may know besides its own file. */
export type CheckContext = Pick<Config, 'targets'>

/** One rule, written once for the build and for ESLint. */
export interface Check {
  /** The lint rule's name, and the code of its diagnostics. */
  name: string
  description: string
  /** In a build, for findings that give none of their own. */
  severity: Severity
  run(source: Source, context: CheckContext): Finding[]
}
