import type { Position } from './diagnostic.ts'
import type { Extension } from './extension.ts'
import type { Source } from './source.ts'

interface CompositionProblem {
  severity: 'error' | 'warning'
  message: string
  /** The file that holds the directive: the source, or a fragment. */
  path: string
  position: Position
  /** The directive in the source itself that leads here. */
  site: Position
}

/** A source with its directives carried out. */
export interface Composition {
  problems: CompositionProblem[]
  /** The paths of the fragments that it reads. */
  fragments: string[]
  /** All its text, whichever target it is for. */
  text: string
  /** The source, described by the text that all targets get if it has no description of its own. */
  described: Source
  /** The source's definition with the composed body. */
  apply: (extension: Extension) => Extension
}
