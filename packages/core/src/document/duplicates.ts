import { isDeepStrictEqual } from 'node:util'
import type { Finding, TextEdit } from '../model/document.ts'
import { error, warning, type Node } from './reading.ts'

/** A repeated key is clear only when both values agree. */
export function duplicateKey(name: string, first: Node, again: Node, removal?: TextEdit): Finding {
  const range = again.key ?? again.value
  return isDeepStrictEqual(first.data, again.data)
    ? warning(
        range,
        `\`${name}\` is repeated with the same value. Remove one.`,
        removal && [removal],
      )
    : error(range, `\`${name}\` is set twice, to different values. Keep one, or merge them.`)
}
