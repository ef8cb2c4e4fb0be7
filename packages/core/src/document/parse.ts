import type { Block, Document } from '../model/document.ts'
import { parseBlock } from './block.ts'
import { parseCursorHeader } from './cursor-header.ts'
import { findFrontmatter, type Frontmatter } from './frontmatter.ts'
import { MAX_SOURCE_LENGTH } from './limits.ts'
import { isBlank, linesOf, positionFinder } from './lines.ts'
import { isError, toBlock } from './reading.ts'

function frontmatterBlock(path: string, text: string, { range, problems }: Frontmatter): Block {
  if (problems.some(isError)) {
    return toBlock({ problems }, { syntax: 'yaml', place: 'frontmatter', range })
  }
  const block = /\.mdc$/i.test(path)
    ? parseCursorHeader(text, range)
    : parseBlock(text, range, 'yaml', 'frontmatter')
  return { ...block, problems: [...problems, ...block.problems] }
}

function firstTextLine(text: string, from: number): number {
  for (const line of linesOf(text, from)) if (!isBlank(line.text)) return line.start
  return text.length
}

/** Reads YAML and JSON by the path's ending, and anything else as Markdown. Never throws. */
export function parseDocument(path: string, content: string): Document {
  const text = content.replace(/^\ufeff+/, '')
  const document = {
    path,
    text,
    body: '',
    bodyStart: text.length,
    positionAt: positionFinder(text),
  }
  const whole = { start: 0, end: text.length }
  if (/\.jsonc?$/i.test(path)) {
    const comments = /c$/i.test(path)
    return { ...document, block: parseBlock(text, whole, 'json', 'file', { comments }) }
  }
  if (/\.ya?ml$/i.test(path)) return { ...document, block: parseBlock(text, whole, 'yaml', 'file') }
  if (text.length > MAX_SOURCE_LENGTH) {
    // The block is only there to carry the refusal.
    return { ...document, block: parseBlock(text, whole, 'yaml', 'frontmatter') }
  }
  const frontmatter = findFrontmatter(text)
  const bodyStart = firstTextLine(text, frontmatter?.next ?? 0)
  return {
    ...document,
    ...(frontmatter && { block: frontmatterBlock(path, text, frontmatter) }),
    body: text.slice(bodyStart).replace(/\r\n?/g, '\n'),
    bodyStart,
  }
}
