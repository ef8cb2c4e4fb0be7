import type { Finding } from '../model/document.ts'
import { error } from './reading.ts'

/** Characters in one source. */
export const MAX_SOURCE_LENGTH = 2_000_000
/** Lists and mappings inside one another. */
export const MAX_NESTING_DEPTH = 64
/** Characters that the aliases of one YAML block may stand for in all. */
export const MAX_ALIAS_EXPANSION = 1_000_000

// toLocaleString would load the locale data, which is slow.
const grouped = (count: number) => String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')

export function tooLong(start: number, length: number): Finding {
  return error(
    { start, end: start + 1 },
    `This source has ${grouped(length)} characters, and the limit is ${grouped(MAX_SOURCE_LENGTH)}. Split it, or exclude it if it is not a definition.`,
  )
}

export function tooDeep(start: number): Finding {
  return error(
    { start, end: start + 1 },
    `Lists and mappings are nested more than ${MAX_NESTING_DEPTH} deep here. Flatten them.`,
  )
}

export function tooExpanded(start: number): Finding {
  return error(
    { start, end: start + 1 },
    `The aliases up to here stand for more than ${grouped(MAX_ALIAS_EXPANSION)} characters. Use fewer aliases, or smaller anchored values.`,
  )
}
