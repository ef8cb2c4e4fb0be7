import type { Diagnostic } from '../../model/diagnostic.ts'
import { parentOf } from '../../model/paths.ts'
import type { Place } from './places.ts'

export interface OriginalFile {
  /** The path in its skill's folder. Empty for the definition itself. */
  asset: string
  content: Buffer
  mode: number
}

/** A hand-written definition in a client's folder. */
export interface Original {
  path: string
  place: Place
  id: string
  /** Where its source belongs. */
  source: string
  /** The definition comes last, so that a copy cut short is not yet a source. */
  files: OriginalFile[]
  /** Why it cannot become a source. */
  problem?: string | undefined
}

/** Where a file lies if its definition lies at `definition`. */
export function pathOf({ asset }: OriginalFile, definition: string): string {
  return asset ? `${parentOf(definition)}/${asset}` : definition
}

export function areIdentical(a: Original, b: Original): boolean {
  const isSame = (file: OriginalFile, other: OriginalFile) =>
    file.asset === other.asset &&
    file.content.equals(other.content) &&
    (file.mode & 0o100) === (other.mode & 0o100)
  return (
    a.files.length === b.files.length &&
    a.files.every((file, index) => isSame(file, b.files[index]!))
  )
}

export function leftAlone(path: string, reason: string): Diagnostic {
  return { severity: 'warning', code: 'not-imported', message: `Not imported: ${reason}`, path }
}
