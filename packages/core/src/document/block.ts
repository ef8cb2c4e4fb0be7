import type { Block, Range } from '../model/document.ts'
import { readJson } from './json.ts'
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
  const reading = syntax === 'json' ? readJson(text, range, comments) : readYaml(text, range)
  // Frontmatter with nothing in it is a definition without fields.
  if (place === 'frontmatter' && reading.root) reading.root.data ??= {}
  return toBlock(reading, { syntax, place, range })
}
