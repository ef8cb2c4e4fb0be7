import type { Document } from '../model/document.ts'
import type { Kind } from '../model/extension.ts'
import type { Placement, Source } from '../model/source.ts'

/** One dialect. Both functions are pure. */
export interface Reader {
  kinds: Kind[]
  recognizes(document: Document, placement: Placement): boolean
  read(document: Document, placement: Placement): Source
}
