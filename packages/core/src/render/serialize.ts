// Writes YAML frontmatter and TOML. YAML is written here so that the output's bytes do not change
// with a library's version, and so that YAML 1.1 parsers read the same values. Only plain and
// double-quoted scalars are used; tests read them back with real parsers.
import type * as Toml from 'smol-toml'
import type { Data } from '../types/document.ts'
import { isData } from '../utils/data.ts'
import { lazyModule } from '../utils/memo.ts'
import { flatCopy, unicodeEscape, yamlQuoted } from '../utils/text.ts'

const PLAIN = /^[A-Za-z][\w ,.;/()'+=-]*$/
/** Words that YAML 1.1 parsers, which some clients use, take for something else. */
const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n|e[+-]?\d+)$/i

/** YAML 1.1 takes `1e-7` for text, and JSON has no infinity. */
function number(value: number): string {
  if (Number.isFinite(value)) return String(value).replace(/^-?\d(?=e)/, '$&.0')
  return Number.isNaN(value) ? '.nan' : value > 0 ? '.inf' : '-.inf'
}

function scalar(value: unknown): string {
  if (typeof value === 'number') return number(value)
  if (typeof value !== 'string') return JSON.stringify(value ?? null)
  if (PLAIN.test(value) && !KEYWORD.test(value) && !/ $|---/.test(value)) return value
  // Some clients end the frontmatter at the first three dashes, wherever they are.
  return yamlQuoted(value).replace(/-(?=--)/g, unicodeEscape)
}

function lines(value: unknown): string[] {
  if (Array.isArray(value)) {
    return value.flatMap((item) => {
      const [first = scalar(item), ...rest] = lines(item)
      return [`- ${first}`, ...indent(rest)]
    })
  }
  if (!isData(value)) return []
  return Object.entries(value).flatMap(([key, item]) => {
    if (item === undefined) return []
    const nested = lines(item)
    if (nested.length > 0) return [`${scalar(key)}:`, ...indent(nested)]
    return [`${scalar(key)}: ${scalar(item)}`]
  })
}

function indent(block: string[]): string[] {
  return block.map((line) => `  ${line}`)
}

export function toYaml(fields: Data): string {
  return lines(fields)
    .map((line) => `${line}\n`)
    .join('')
}

export function withFrontmatter(fields: Data, body: string): string {
  const header = toYaml(fields)
  // Without a header of ours, a body that opens with a rule would be taken for one.
  if (header === '') return flatCopy(body).startsWith('---') ? `\n${body}` : body
  return `---\n${header}---\n\n${body}`
}

const toml = lazyModule<typeof Toml>('smol-toml')

// eslint-disable-next-line no-control-regex -- TOML forbids these characters unescaped
const NEEDS_ESCAPE = /\\|"(?=""|"?$)|[\x00-\x08\x0b-\x1f\x7f]/g

/** The library puts any string on one line, which would make a prompt unreadable in review. */
function multiline(text: string): string {
  const escaped = flatCopy(text).replace(NEEDS_ESCAPE, (char) =>
    char === '\\' || char === '"' ? `\\${char}` : unicodeEscape(char),
  )
  return `"""\n${escaped.length === text.length ? text : escaped}"""`
}

function table(entries: [string, unknown][]): string {
  return entries.length === 0 ? '' : `${toml().stringify(Object.fromEntries(entries)).trim()}\n`
}

function opensTable(value: unknown): boolean {
  return isData(value) || (Array.isArray(value) && value.length > 0 && value.every(isData))
}

/** A TOML file of `fields`, with `prompt` under `key` before the first table. */
export function tomlWithPrompt(fields: Data, key: string, prompt: string): string {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined)
  const head = table(entries.filter(([, value]) => !opensTable(value)))
  const tables = table(entries.filter(([, value]) => opensTable(value)))
  return `${head}${key} = ${multiline(prompt)}\n${tables && `\n${tables}`}`
}
