import type { Block, Document } from '../model/document.ts'
import { isTooLong } from '../model/source-size.ts'
import { withLf } from '../model/text.ts'
import { parseBlock } from './block.ts'
import { parseCursorHeader } from './cursor-header.ts'
import { findFrontmatter, type Frontmatter } from './frontmatter.ts'
import { tooLong } from './limits.ts'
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
  const isJson = /\.jsonc?$/i.test(path)
  const isYaml = /\.ya?ml$/i.test(path)
  if (isTooLong(content)) {
    // The block is only there to carry the refusal.
    const syntax = isJson ? 'json' : 'yaml'
    const place = isJson || isYaml ? 'file' : 'frontmatter'
    return {
      ...document,
      block: toBlock({ problems: [tooLong()] }, { syntax, place, range: whole }),
    }
  }
  if (isJson) {
    const comments = /c$/i.test(path)
    return { ...document, block: parseBlock(text, whole, 'json', 'file', { comments }) }
  }
  if (isYaml) return { ...document, block: parseBlock(text, whole, 'yaml', 'file') }
  const frontmatter = findFrontmatter(text)
  const bodyStart = firstTextLine(text, frontmatter?.next ?? 0)
  return {
    ...document,
    ...(frontmatter && { block: frontmatterBlock(path, text, frontmatter) }),
    body: withLf(text.slice(bodyStart)),
    bodyStart,
  }
}
