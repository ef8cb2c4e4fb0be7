import type { Job } from '../job.ts'
import type { SharedRecord } from '../manifest.ts'
import type { Refusal } from '../problems.ts'

export interface MergeInput {
  /** Undefined if the file does not exist. */
  text: string | undefined
  record: SharedRecord | undefined
  keep: Job['keep']
  /** Called before something of the user's is overwritten. Throws, unless the build is forced. */
  overrule: (refusal: Refusal) => void
}

export interface Merged {
  text: string
  /** Undefined once nothing in the file is ours. */
  parts: Omit<SharedRecord, 'format' | 'created'> | undefined
}
