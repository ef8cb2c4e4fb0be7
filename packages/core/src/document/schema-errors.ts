// Ajv reports every keyword that failed, in every alternative. A reader wants each mistake once.
import type { ErrorObject } from 'ajv'
import { unique } from '../model/data.ts'

/** A failed keyword, with what the wording needs from the schema around it. */
export interface Violation {
  keyword: string
  /** A JSON pointer to the value, or to the mapping when `key` is set. */
  pointer: string
  value: unknown
  /** Set when the fault is this key itself. */
  key?: string
  /** The types, values or keys that would do. Otherwise the keyword's own value, alone. */
  allowed: unknown[]
  /** What to write, in the schema's own words. */
  title?: string
  /** The schema that holds the keyword. */
  owner: unknown
}

interface Params {
  missingProperty?: string
  additionalProperty?: string
}

const WRAPPERS = new Set(['if', 'propertyNames'])

export function collapseErrors(errors: readonly ErrorObject[]): Violation[] {
  const violations: Violation[] = []
  for (const [index, error] of errors.entries()) {
    if (WRAPPERS.has(error.keyword)) continue
    const violation = toViolation(error)
    const next = errors[index + 1]
    if (next?.keyword === 'propertyNames') violation.key = String(error.data)
    if (error.keyword === 'anyOf' || error.keyword === 'oneOf') {
      // The alternatives' errors come just before the one that sums them up.
      const start = violations.findLastIndex((other) => !isWithin(other, violation.pointer)) + 1
      for (const kept of closestAlternative(violations.splice(start), violation)) {
        violations.push(kept)
      }
    } else violations.push(violation)
  }
  return onePerPlace(violations)
}

function toViolation(error: ErrorObject): Violation {
  const { missingProperty, additionalProperty } = error.params as Params
  const owner = error.parentSchema as { title?: string; properties?: object }
  const keyword = error.keyword === 'const' ? 'enum' : error.keyword
  let allowed: unknown[] =
    keyword === 'enum' || keyword === 'type' ? [error.schema].flat() : [error.schema]
  if (missingProperty !== undefined) allowed = [missingProperty]
  if (additionalProperty !== undefined) allowed = Object.keys(owner.properties ?? {})
  return {
    keyword: missingProperty === undefined ? keyword : 'required',
    pointer: error.instancePath,
    value: error.data,
    key: additionalProperty,
    allowed,
    title: owner.title,
    owner,
  }
}

function isWithin({ pointer }: Violation, parent: string): boolean {
  return pointer === parent || pointer.startsWith(`${parent}/`)
}

/** An alternative of another type is not the one that the author meant. */
function closestAlternative(failures: Violation[], summary: Violation): Violation[] {
  const here = (keyword: string) =>
    failures.filter((failure) => failure.pointer === summary.pointer && failure.keyword === keyword)
  const merge = (group: Violation[]): Violation => ({
    ...summary,
    keyword: group[0]!.keyword,
    allowed: unique(group.flatMap(({ allowed }) => allowed)),
  })
  const wrongType = here('type')
  const ruledOut = new Set(wrongType.map(({ owner }) => owner))
  const plausible = failures.filter(({ owner }) => !ruledOut.has(owner))
  if (plausible.length === 0) return [wrongType.length > 0 ? merge(wrongType) : summary]
  for (const keyword of ['enum', 'required']) {
    const choices = here(keyword).filter(({ owner }) => !ruledOut.has(owner))
    if (new Set(choices.map(({ owner }) => owner)).size > 1) return [merge(choices)]
  }
  return plausible
}

/** Ajv checks a value's type first, so the first complaint about a place is the telling one. */
function onePerPlace(violations: Violation[]): Violation[] {
  const places = new Map<string, Violation>()
  for (const violation of violations) {
    const { pointer, key, keyword, allowed } = violation
    const place = JSON.stringify([pointer, key, keyword === 'required' && allowed])
    if (!places.has(place)) places.set(place, violation)
  }
  return [...places.values()]
}
