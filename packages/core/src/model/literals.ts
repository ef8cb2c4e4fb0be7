// How text and numbers are written into other syntaxes.

/** Left raw by JSON, but a line break or forbidden in YAML. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
}

/** One UTF-16 unit as JSON, JavaScript, YAML and TOML all take it. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
}

/** A string literal that reads back as `text` in YAML 1.1 and 1.2. */
export function yamlQuoted(text: string): string {
  return JSON.stringify(text).replace(UNPRINTABLE, unicodeEscape)
}

export function jsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** `12,345`. `toLocaleString` would load the locale data, which is slow. */
export function withThousands(number: number): string {
  return String(number).replace(/\B(?=(?:\d{3})+$)/g, ',')
}
