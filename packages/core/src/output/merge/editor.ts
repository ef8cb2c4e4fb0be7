import type { Entry } from '../../model/artifact.ts'
import { compareText, isData } from '../../model/data.ts'
import type { Container } from '../manifest.ts'

export type Setting = Pick<Entry, 'at' | 'value' | 'mode'>

/** Edits a settings format so that `remove` and `tidy` undo `add` byte for byte. */
export interface Editor {
  /** What a new file holds before the first entry. */
  blank: string
  parse: (text: string) => unknown
  /** Notes in `containers` what `tidy` will need. */
  add: (text: string, setting: Setting, containers: Container[]) => string
  remove: (text: string, setting: Setting) => string
  /** Undefined while the container is in use. */
  tidy?: (text: string, container: Container) => string | undefined
}

export function valueAt(data: unknown, at: string[]): unknown {
  return at.reduce(
    (value, key) => (isData(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  )
}

/** Equal for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  return JSON.stringify([value], (_, part: unknown) => {
    if (typeof part === 'bigint') return String(part)
    if (!isData(part)) return part
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => compareText(a, b)))
  })
}

export function holds(data: unknown, { at, value, mode }: Setting): boolean {
  const found = valueAt(data, at)
  if (mode !== 'item') return found !== undefined && fingerprint(found) === fingerprint(value)
  return Array.isArray(found) && found.map(fingerprint).includes(fingerprint(value))
}

export function nest(at: string[], value: unknown): unknown {
  return at.reduceRight((inner, key) => ({ [key]: inner }), value)
}
