// Which diagnostics a report shows, in which order, and which of them as one.
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import { groupBy } from '../utils/data.ts'
import { failingWarnings } from '../utils/diagnostics.ts'
import { memoized, memoizedWeakly } from '../utils/memo.ts'

export interface Detail {
  /** List every warning and notice, also the suppressed, and show whole diffs. */
  verbose?: boolean
  /** Only errors, and the warnings that fail the build. */
  quiet?: boolean
}

export interface Diagnosed {
  diagnostics: readonly Diagnostic[]
  config?: Pick<Config, 'failOnWarning' | 'allowWarnings'>
}

/** Diagnostics that are shown as one, represented by the first. */
export interface Group {
  first: Diagnostic
  members: Diagnostic[]
  targets: Set<string>
  paths: Set<string>
}

/** What a package newly runs, a guard that is gone and a target's own notice: none stands for another. */
const ALWAYS_SHOWN = ['extended-change', 'replaced-guard', 'target-notice']

const MAX_CAUSES = 15

/** Causes that would fill the screen are only counted, but never one by which access is gained. */
export function isListed({ first: { code } }: Group, index: number): boolean {
  return index < MAX_CAUSES || code === 'widened-access' || ALWAYS_SHOWN.includes(code)
}

function rankOf({ severity, code, suppressed }: Diagnostic): number {
  if (severity === 'error') return 0
  if (suppressed) return 4
  if (severity === 'info') return 3
  return code === 'widened-access' ? 1 : 2
}

/** Errors, then gained access, other warnings, notices and what is suppressed. */
export function shownOf({ diagnostics, config }: Diagnosed, detail: Detail): Diagnostic[] {
  const failing = new Set(detail.quiet && config ? failingWarnings(diagnostics, config) : [])
  const isShown = (each: Diagnostic) => {
    if (detail.verbose || each.severity === 'error') return true
    if (detail.quiet) return failing.has(each)
    return !each.suppressed && (each.severity === 'warning' || ALWAYS_SHOWN.includes(each.code))
  }
  return diagnostics.filter(isShown).sort((a, b) => rankOf(a) - rankOf(b))
}

function placeKey({ severity, suppressed, code, path, line, column, message }: Diagnostic): string {
  return [severity, suppressed, code, path, line, column, message].join('\0')
}

/** Groups diagnostics that differ only in their target. */
export function groupByPlace(diagnostics: readonly Diagnostic[]): Group[] {
  return toGroups(diagnostics, placeKey)
}

/** The first of each such group. A watcher's builds share the list for as long as it is the same. */
export const placesOf = memoizedWeakly((diagnostics: readonly Diagnostic[]) => {
  // Most diagnostics have one of a few long messages, which a joined key would copy and hash anew.
  const seenWith = memoized<string, Set<string>>(() => new Set())
  return diagnostics.filter(({ severity, suppressed, code, path = '', line, column, message }) => {
    const seen = seenWith(message)
    return seen.size < seen.add(`${severity} ${suppressed} ${code} ${line} ${column} ${path}`).size
  })
})

/** Groups by code and topic, across targets and files. Within a rank, the widest comes first. */
export function groupByCause(diagnostics: readonly Diagnostic[]): Group[] {
  const keyOf = (each: Diagnostic) =>
    ALWAYS_SHOWN.includes(each.code)
      ? placeKey(each)
      : [each.severity, each.code, each.topic].join('\0')
  return toGroups(diagnostics, keyOf).sort(
    (a, b) => rankOf(a.first) - rankOf(b.first) || b.paths.size - a.paths.size,
  )
}

/** The causes that a report shows by default, beside the errors. Shared like `placesOf`. */
export const causesOf = memoizedWeakly((diagnostics: readonly Diagnostic[]) =>
  groupByCause(shownOf({ diagnostics }, {}).filter(({ severity }) => severity !== 'error')),
)

function toGroups(items: readonly Diagnostic[], keyOf: (item: Diagnostic) => string): Group[] {
  return [...groupBy(items, keyOf).values()].map((members) => ({
    first: members[0]!,
    members,
    targets: new Set(members.flatMap(({ target }) => target || [])),
    paths: new Set(members.flatMap(({ path }) => path || [])),
  }))
}
