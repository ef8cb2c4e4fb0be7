// Parses a source into a document: its YAML or JSON block, and its Markdown body.
import { isUtf8 } from 'node:buffer'
import type { Block, Document, Range, SyntaxProblem } from '../types/document.ts'
import { isData } from '../utils/data.ts'
import {
  decodeText,
  isBlank,
  isDecodable,
  linesOf,
  positionFinder,
  trimmedEnd,
  withLf,
} from '../utils/text.ts'
import { applyEdits } from './edits.ts'
import { findFrontmatter, type Frontmatter } from './frontmatter.ts'
import { readJson } from './json.ts'
import { error, isError, isTooLong, toBlock, tooLong } from './nodes.ts'
import { readToml } from './toml.ts'
import { readYaml } from './yaml/read.ts'

/** Reads `range` of `text`. Every offset in the result is an offset into `text`. Never throws. */
export function parseBlock(
  text: string,
  range: Range,
  syntax: Block['syntax'],
  place: Block['place'],
  allowsComments = false,
): Block {
  const reading = syntax === 'json' ? readJson(text, range, allowsComments) : readYaml(text, range)
  // Frontmatter with nothing in it is a definition without fields.
  if (place === 'frontmatter' && reading.root) reading.root.data ??= {}
  return toBlock(reading, { syntax, place, range })
}

const LITERAL_FIELD = /^(description|globs):[ \t]+(?=[^ \t])/
const STRING_SYNTAX = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[|>][+-]?)(?:[ \t]+#.*)?$/
const LIST_SYNTAX = /^\[(?:.*\](?:[ \t]+#.*)?)?$/s

/**
 * Cursor takes the rest of a `description` or `globs` line as it is, so `globs: *.ts,*.js` is right
 * and quoting it would be wrong. Such values are hidden from YAML behind filler of the same length.
 */
function parseCursorHeader(text: string, range: Range): Block {
  const header = text.slice(0, range.end)
  const literals = new Map<string, Range>()
  for (const line of linesOf(header, range.start)) {
    const [lead, name] = LITERAL_FIELD.exec(line.text) ?? []
    if (!lead || !name || literals.has(name)) continue
    const value = { start: line.start + lead.length, end: trimmedEnd(header, line) }
    const typed = header.slice(value.start, value.end)
    const continues = /^\s*?[ \t][^\s#]/.test(header.slice(line.next))
    const isYaml = STRING_SYNTAX.test(typed) || (name === 'globs' && LIST_SYNTAX.test(typed))
    if (!isYaml && !continues) literals.set(name, value)
  }
  const filler = [...literals.values()].map((at) => ({
    ...at,
    text: 'x'.repeat(at.end - at.start),
  }))
  const block = parseBlock(applyEdits(header, filler), range, 'yaml', 'frontmatter')
  if (isData(block.data)) {
    for (const [name, { start, end }] of literals) block.data[name] = header.slice(start, end)
  }
  // What is left to repair on a `globs` line is a list such as `[*.ts]`.
  const globs = block.locate(['globs'])?.value.start
  return { ...block, problems: block.problems.filter(({ range }) => range.start !== globs) }
}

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

/** Cline's agents are Markdown with frontmatter, under the ending of YAML. */
function isPromptFile(path: string, text: string): boolean {
  if (!/(?:^|\/)\.\w+\/agents\/[^/]+$/.test(path)) return false
  const frontmatter = findFrontmatter(text)
  return frontmatter?.problems.some(isError) === false && /\S/.test(text.slice(frontmatter.next))
}

/** Reads YAML, JSON and TOML by the file extension, and anything else as Markdown. Never throws. */
export function parseDocument(path: string, content: string): Document {
  const text = content.replace(/^\ufeff+/, '')
  const positionAt = positionFinder(text)
  const document = { path, text, body: '', bodyStart: text.length, positionAt }
  const whole = { start: 0, end: text.length }
  const isJson = /\.jsonc?$/i.test(path)
  const isYaml = /\.ya?ml$/i.test(path) && !isPromptFile(path, text)
  if (isTooLong(content)) {
    // The block is only there to carry the error.
    const syntax = isJson ? 'json' : 'yaml'
    const place = isJson || isYaml ? 'file' : 'frontmatter'
    const block = toBlock({ problems: [tooLong()] }, { syntax, place, range: whole })
    return { ...document, block }
  }
  const isJsonc = /\.jsonc$/i.test(path)
  if (isJson) return { ...document, block: parseBlock(text, whole, 'json', 'file', isJsonc) }
  if (isYaml) return { ...document, block: parseBlock(text, whole, 'yaml', 'file') }
  if (/\.toml$/i.test(path)) {
    const block = toBlock(readToml(text), { syntax: 'toml', place: 'file', range: whole })
    return { ...document, block }
  }
  const frontmatter = findFrontmatter(text)
  const bodyStart = firstTextLine(text, frontmatter?.next ?? 0)
  return {
    ...document,
    ...(frontmatter && { block: frontmatterBlock(path, text, frontmatter) }),
    body: withLf(text.slice(bodyStart)),
    bodyStart,
  }
}

/** An error at the first character of the decoded `text` that is not text, if there is one. */
export function encodingProblem(
  bytes: Uint8Array,
  text = decodeText(bytes),
): SyntaxProblem | undefined {
  if (isTooLong(text)) return tooLong()
  const at = (start: number, problem: string) =>
    error('invalidEncoding', { start, end: start + 1 }, `${problem} Save as UTF-8.`)
  if (text.includes('\0')) {
    const problem = 'Null character: the file may be binary, or UTF-16 without a byte order mark.'
    return at(text.indexOf('\0'), problem)
  }
  if (isUtf8(bytes) || isDecodable(bytes)) return undefined
  // A U+FFFD that is in the file is masked, so that the first one left stands for invalid bytes.
  const masked = Buffer.from(bytes).toString('latin1').replaceAll('\xef\xbf\xbd', '?')
  const start = decodeText(Buffer.from(masked, 'latin1')).indexOf('\ufffd')
  return at(start, 'Invalid character encoding: the file may be Windows-1252 ("ANSI").')
}
