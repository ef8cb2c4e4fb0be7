import type { Document } from '../model/document.ts'
import type { Kind } from '../model/extension.ts'
import type { Placement, Source } from '../model/source.ts'

/** One dialect. Its functions are pure. */
export interface Reader {
  kinds: Kind[]
  recognizes(document: Document, placement: Placement): boolean
  /** For a dialect whose definition is not just the frontmatter. `read` gets the result. */
  withBlocks?(document: Document, placement: Placement): Document
  /** `read` is called even when the block does not parse. */
  readsBrokenBlocks?: boolean
  read(document: Document, placement: Placement): Source
}
