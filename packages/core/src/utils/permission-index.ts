// Finds a permission rule that covers another, without comparing each with each.
import { groupBy, unique } from './data.ts'
import type { PermissionRule } from '../types/permissions.ts'
import { coversRule } from './permission-rules.ts'

const GRAM_LENGTH = 4

/** The literal parts of a rule. A rule that it covers has each of them too. */
function literalsOf(rule: PermissionRule): string[] {
  if (rule.type === 'malformed') return []
  const parts = [
    rule.tool,
    'pattern' in rule && rule.pattern,
    'domain' in rule && rule.domain,
    'server' in rule && `${rule.server} ${rule.serverTool ?? ''}`,
    'name' in rule && rule.name,
  ]
  return parts.flatMap((part) => (part ? part.split(/[*/\s]+/) : [])).filter(Boolean)
}

function gramsOf(text: string, length: number): string[] {
  return Array.from({ length: text.length - length + 1 }, (_, at) => text.slice(at, at + length))
}

/** Indexes each entry by its rarest n-gram, so that a lookup compares only likely candidates. */
export function coverFinder<T extends { rule: PermissionRule }>(entries: T[]) {
  const filed = entries.map((entry) => {
    const literals = literalsOf(entry.rule)
    const grams = literals.flatMap((text) => gramsOf(text, Math.min(GRAM_LENGTH, text.length)))
    return { entry, grams: unique(grams) }
  })
  const uses = groupBy(
    filed.flatMap(({ grams }) => grams),
    (gram) => gram,
  )
  const rarest = (a: string, b: string) => (uses.get(b)!.length < uses.get(a)!.length ? b : a)
  const byGram = groupBy(filed, ({ grams }) => grams.reduce(rarest, grams[0] ?? ''))
  const lengths = unique([...byGram.keys()].map(({ length }) => length)).filter(Boolean)

  return (rule: PermissionRule, applies: (entry: T) => boolean): T | undefined => {
    const grams = literalsOf(rule).flatMap((text) => lengths.flatMap((n) => gramsOf(text, n)))
    for (const gram of unique(['', ...grams])) {
      const found = byGram
        .get(gram)
        ?.find(({ entry }) => coversRule(entry.rule, rule) && applies(entry))
      if (found) return found.entry
    }
    return undefined
  }
}
