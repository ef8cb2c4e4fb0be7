// Frontmatter is written by hand because loading a YAML library would double a build's time.
// Only two forms are used, plain and double-quoted; tests read them back with real parsers.
import { isData, type Data } from '../../model/data.ts'
import { unicodeEscape, yamlQuoted } from '../../model/literals.ts'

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
  if (header === '') return body.startsWith('---') ? `\n${body}` : body
  return `---\n${header}---\n\n${body}`
}
