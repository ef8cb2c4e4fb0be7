import type { Finding } from '../model/document.ts'
import { withThousands } from '../model/literals.ts'
import { MAX_SOURCE_LENGTH } from '../model/source-size.ts'
import { error } from './reading.ts'

/** Lists and mappings inside one another. */
export const MAX_NESTING_DEPTH = 64
/** Characters that the aliases of one YAML block may stand for in all. */
export const MAX_ALIAS_EXPANSION = 1_000_000

export function tooLong(advice = 'Split it, or exclude it if it is not a definition.'): Finding {
  return error(
    { start: 0, end: 1 },
    `This file has more than ${withThousands(MAX_SOURCE_LENGTH)} characters. ${advice}`,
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
    `The aliases up to here stand for more than ${withThousands(MAX_ALIAS_EXPANSION)} characters. Use fewer aliases, or smaller anchored values.`,
  )
}
