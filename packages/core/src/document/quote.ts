import type { Block } from '../model/document.ts'
import { yamlQuoted } from '../model/literals.ts'

/** A string literal that reads back as `text`, in the quotes that need the fewest escapes. */
export function quote(text: string, syntax: Block['syntax']): string {
  if (syntax === 'json') return JSON.stringify(text)
  const fitsSingleQuotes =
    /["\\]/.test(text) && !/[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u.test(text)
  return fitsSingleQuotes ? `'${text.replaceAll("'", "''")}'` : yamlQuoted(text)
}
