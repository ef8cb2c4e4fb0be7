// What a file says, whatever a formatter has made of its layout. Formatters are never run: a
// fingerprint leaves out what Prettier, Biome and oxfmt may change under any of their options.
import { isUtf8 } from 'node:buffer'
import type * as Acorn from 'acorn'
import type * as Toml from 'smol-toml'
import type * as Yaml from 'yaml'
import { findFrontmatter, frontmatterValues } from '../parse/frontmatter.ts'
import { MAX_SOURCE_LENGTH } from '../parse/nodes.ts'
import { readSimple } from '../parse/yaml/simple.ts'
import { compareText, isData } from '../utils/data.ts'
import { findFences } from '../utils/markdown.ts'
import { lazyModule, memoized } from '../utils/memo.ts'
import { flatCopy } from '../utils/text.ts'
import { hashOf } from './content.ts'
import { hashOfValue } from './merge/editor.ts'
import { jsonEditor } from './merge/json.ts'

const acorn = lazyModule<typeof Acorn>('acorn')
const toml = lazyModule<typeof Toml>('smol-toml')
const yaml = lazyModule<typeof Yaml>('yaml')

const MARKDOWN = /\.(?:md|mdc|mdx|markdown)$/i
/** Code that we have no parser for. */
const OTHER_CODE =
  /\.(?:[cm]?ts|[jt]sx|css|scss|less|html?|vue|svelte|astro|graphql|gql|json5|hbs)$/i
const FORMATTED_LANGUAGE =
  /^(?:[cm]?[jt]sx?|(?:java|type)script|json[c5l]?|ya?ml|toml|s?css|less|html|vue|graphql|gql|mdx?|markdown)\b/i

/** The words that stand behind a `#`, in order. Where a line is wrapped does not change them. */
function withComments(data: unknown, text: string): string {
  const words = text.includes('#') ? text.slice(text.indexOf('#')).match(/[\p{L}\p{N}]+/gu) : []
  return hashOfValue([data, words])
}

/** Code without its spacing, quotes, optional punctuation, and spelling of numbers. */
function codeEssence(code: string): string {
  return code
    .toLowerCase()
    .replace(/\{["'] ["']\}|\/(?=>)/g, '')
    .replace(/\d*\.\d+(?:e[+-]?\d+)?|\d+e[+-]?\d+/g, (number) => String(Number(number)))
    .replace(/[\s"'\\;,()]+/g, '')
    .replace(/(?<=[=:<[])[|&]/g, '')
}

const RULE = /^[\s|:]*[-=*_][-=*_\s|:]*$/
const UNDERLINE = /^ {0,3}(?:(=+)|-+)\s*$/
const MARKERS = /^[\s>]*((?:(?:[-+*]|\d{1,9}[.)])(?:\s+|$)[\s>]*)*)/

function proseEssence(line: string, next = ''): string {
  if (RULE.test(line)) return ''
  const [start, markers] = MARKERS.exec(line)!
  const underline = markers || /^\s*(?:#|<!--|$)/.test(line) ? null : UNDERLINE.exec(next)
  const lead = underline
    ? underline[1]
      ? '# '
      : '## '
    : markers! && markers.replace(/[+*]/g, '-').replace(/\d+[.)]/g, '1.')
  const words = line
    .slice(start.length)
    .replace(/^(#{1,6}\s.*)\s#+\s*$/, '$1')
    .replace(/\\(?=[!-/:-@[-`{-~])|\|/g, (found) => (found === '|' ? ' ' : ''))
    .replaceAll('_', '*')
    .replaceAll("'", '"')
  const text = (lead + words).replace(/\s{2,}|[^\S ]/g, ' ').trim()
  return text && `${text} `
}

function fenceEssence(info: string, code: string, indent: number): string {
  if (/^(?:mdx?|markdown)\b/i.test(info)) return markdownLines(code).join('')
  if (FORMATTED_LANGUAGE.test(info)) return codeEssence(code.replace(/^[\s>]+/gm, ''))
  const margin = new RegExp(`^[ \\t>]{0,${indent}}`, 'gm')
  const lines =
    indent > 0 && code.includes('\t') ? code.replace(/^[ \t>]+/gm, '') : code.replace(margin, '')
  return lines.replace(/(?<![ \t])[ \t]+$/gm, '').trim()
}

const readers = () => ({
  headers: new Map<string, string>(),
  body: memoized((text: string) => markdownLines(text).join('')),
  line: memoized((line: string) => proseEssence(line)),
  fence: memoized((info: string) => memoized((code: string) => fenceEssence(info, code, 0))),
})
let remembered: ReturnType<typeof readers> | undefined

/** While `work` runs, a passage that several texts have in common is read only once. */
export function rememberingLines(work: () => void): void {
  remembered = readers()
  try {
    work()
  } finally {
    remembered = undefined
  }
}

const bodyEssence = (text: string) => remembered?.body(text) ?? markdownLines(text).join('')

/** Only an underline makes what a line says depend on the next. */
function lineEssence(line: string, next = ''): string {
  if (line === '') return ''
  return remembered && !UNDERLINE.test(next) ? remembered.line(line) : proseEssence(line, next)
}

/** What each line says. Joined, they are the same for a text however it is wrapped and marked up. */
export function markdownLines(text: string): string[] {
  const fences = /```|~~~/.test(text) ? findFences(text) : []
  let [offset, next] = [0, 0]
  return text.split('\n').map((line, index, lines) => {
    const start = offset
    offset += line.length + 1
    while (fences[next] && fences[next]!.outer.end < start) next++
    const fence = fences[next]
    if (!fence || fence.outer.start >= offset) return lineEssence(line, lines[index + 1])
    if (fence.outer.start < start) return ''
    const code = text.slice(fence.content.start, fence.content.end)
    const indent = line.search(/```|~~~/)
    const known = indent === 0 ? remembered?.fence(fence.info)(code) : undefined
    return `\`${fence.info} ${known ?? fenceEssence(fence.info, code, indent)}\` `
  })
}

function markdownEssence(text: string): string {
  const header = findFrontmatter(text)
  if (!header) return bodyEssence(text)
  const typed = text.slice(0, header.next)
  let fields = remembered?.headers.get(typed)
  if (fields === undefined) {
    const values = frontmatterValues(text)
    fields = Object.keys(values).length > 0 ? withComments(values, typed) : codeEssence(typed)
    // Any other end could leave the parser reading on into the body.
    if (typed.endsWith('\n---\n')) remembered?.headers.set(typed, fields)
  }
  return fields + bodyEssence(text.slice(header.next))
}

/** The syntax tree. Two scripts with the same one behave in the same way. */
function scriptEssence(text: string): string {
  const comments: Acorn.Comment[] = []
  const { body } = acorn().parse(text, {
    ecmaVersion: 'latest',
    sourceType: 'module',
    allowReturnOutsideFunction: true,
    onComment: comments,
  })
  const isBuiltIn = (node: (typeof body)[number]) =>
    node.type === 'ImportDeclaration' && String(node.source.value).startsWith('node:')
  const imports = body.flatMap((node) =>
    node.type === 'ImportDeclaration' && isBuiltIn(node)
      ? node.specifiers.map((name) => JSON.stringify([node.source, name], withoutLayout))
      : [],
  )
  const rest = body.filter((node) => !isBuiltIn(node))
  const words = comments.map(({ value }) => value.match(/[\p{L}\p{N}]+/gu) ?? []).flat()
  return JSON.stringify([imports.sort(compareText), rest, words], withoutLayout)
}

function withoutLayout(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (key === 'start' || key === 'end' || (key === 'raw' && this.type === 'Literal'))
    return undefined
  if (typeof value === 'bigint') return `${value}n`
  if (key === 'flags') return Array.from(String(value)).sort().join('')
  if (key === 'key' && !this.computed && isData(value) && value.type !== 'PrivateIdentifier')
    return String(value.name ?? value.value)
  if (!Array.isArray(value)) return value
  return value.filter((node) => !isData(node) || node.type !== 'EmptyStatement')
}

function yamlData(text: string): unknown {
  const simple = text.includes('\r') ? undefined : readSimple(text, (offset) => offset)
  return simple ? simple.data : yaml().parse(text, { logLevel: 'error' })
}

function essenceOf(file: string, text: string): string | undefined {
  if (MARKDOWN.test(file)) return markdownEssence(text)
  if (/\.jsonc?$/i.test(file)) {
    const wrapped = `{"value":${text}\n}`
    const comments = jsonEditor.comments(wrapped).map(codeEssence)
    return hashOfValue([jsonEditor.parse(wrapped), comments])
  }
  if (/\.toml$/i.test(file)) {
    // An agent's prompt is a text of several lines, which follows the layout of its source.
    const fields = Object.entries(toml().parse(text)).map(([key, value]) => {
      const isPrompt = typeof value === 'string' && value.includes('\n')
      return [key, isPrompt ? bodyEssence(value) : value] as const
    })
    const outsideTexts = text.replace(/"""[^]*?"""|'''[^]*?'''/g, '')
    return withComments(Object.fromEntries(fields), outsideTexts)
  }
  if (/\.ya?ml$/i.test(file)) return withComments(yamlData(text), text)
  if (/\.[cm]?js$/i.test(file)) return scriptEssence(text)
  return OTHER_CODE.test(file) ? codeEssence(text) : undefined
}

/** Undefined for a file that formatters leave alone. */
export function fingerprintOf(file: string, content: string | Uint8Array): string | undefined {
  if (content.length > MAX_SOURCE_LENGTH) return undefined
  if (typeof content !== 'string' && !isUtf8(content)) return undefined
  const decoded = typeof content === 'string' ? flatCopy(content) : Buffer.from(content).toString()
  const text = decoded.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
  try {
    const essence = essenceOf(file, text)
    return essence === undefined ? undefined : hashOf(essence)
  } catch {
    // A formatter cannot parse it either, unless it is JSX.
    return /\.js$/i.test(file) ? hashOf(codeEssence(text)) : undefined
  }
}

export function differsInLayoutOnly(file: string, a: string | Uint8Array, b: string | Uint8Array) {
  const fingerprint = fingerprintOf(file, a)
  return fingerprint !== undefined && fingerprint === fingerprintOf(file, b)
}

/** Whether such a file's fingerprint also misses some changes of meaning, such as a parenthesis. */
export function hasRoughFingerprint(file: string): boolean {
  return OTHER_CODE.test(file)
}
