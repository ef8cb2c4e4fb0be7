import type { Block, Range } from '../model/document.ts'
import { readJson } from './json.ts'
import { MAX_SOURCE_LENGTH, tooLong } from './limits.ts'
import { toBlock } from './reading.ts'
import { readYaml } from './yaml/read.ts'

interface BlockOptions {
  /** In JSON, comments and trailing commas are in order, as in a config file. */
  comments?: boolean
}

/** Reads `range` of `text`. Every offset in the result is an offset into `text`. Never throws. */
export function parseBlock(
  text: string,
  range: Range,
  syntax: Block['syntax'],
  place: Block['place'],
  { comments = false }: BlockOptions = {},
): Block {
  const where = { syntax, place, range }
  const length = range.end - range.start
  if (length > MAX_SOURCE_LENGTH)
    return toBlock({ problems: [tooLong(range.start, length)] }, where)
  const reading = syntax === 'json' ? readJson(text, range, comments) : readYaml(text, range)
  // Frontmatter with nothing in it is a definition without fields.
  if (place === 'frontmatter' && reading.root) reading.root.data ??= {}
  return toBlock(reading, where)
}
