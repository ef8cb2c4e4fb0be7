import type { Block } from '../model/document.ts'

/** Left raw by JSON, but a line break or forbidden in YAML. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g

/** A string literal that reads back as `text`, in the quotes that need the fewest escapes. */
export function quote(text: string, syntax: Block['syntax']): string {
  const json = JSON.stringify(text)
  if (syntax === 'json') return json
  const fitsSingleQuotes =
    /["\\]/.test(text) && !/[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u.test(text)
  if (fitsSingleQuotes) return `'${text.replaceAll("'", "''")}'`
  return json.replace(
    UNPRINTABLE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
