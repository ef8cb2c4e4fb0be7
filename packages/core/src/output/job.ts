import type { Output, Provenance } from '../model/artifact.ts'
import type { Cache } from '../model/cache.ts'
import type { Diagnostic } from '../model/diagnostic.ts'

/** Everything that one run wants in one folder. */
export interface Job {
  /** Absolute. */
  root: string
  /** The only folder written to, relative to the root: the `outDir`, or `''` to install. */
  base: string
  outputs: Output[]
  /** Relative to the root. Never overwritten or removed, not through a link either. */
  sources: Set<string>
  /**
   * Whether a recorded owner lies outside this run. It is asked about one target and one source at
   * a time (no source, for an output that has none). A file, entry or section that the run does not
   * produce stays if any such pair is kept. One that it does produce gets the new content, and the
   * kept pairs stay among its owners.
   */
  keep: (owner: Provenance) => boolean
  /** Replace hand-written and hand-edited files, keeping a backup. */
  force: boolean
  cache?: Cache
}

export interface Change {
  /** Relative to the root, with links resolved. */
  path: string
  action: 'create' | 'update' | 'remove'
}

export interface Result {
  diagnostics: Diagnostic[]
  /** Sorted by path. The manifest and backups are not among them. */
  changes: Change[]
}

export interface Plan extends Result {
  /** A unified diff from what is on disk to what the build would write. */
  diff: (change: Change) => string
}
