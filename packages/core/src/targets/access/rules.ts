// Looks tools up in a list of rules: `Bash` covers `Bash(git *)`, and a server its tools.
import { groupBy, unique } from '../../model/data.ts'
import { memoizedWeakly } from '../../model/lazy.ts'
import { parseToolName } from '../../model/tools.ts'

function keysOf(entry: string) {
  const { name, server = '', serverTool, pattern } = parseToolName(entry)
  const whole = `${name}\0${server}`
  const part = serverTool ?? pattern
  return { entry, name, whole, exact: part === undefined ? whole : `${whole}\0${part}` }
}

const indexOf = memoizedWeakly((rules: string[]) => {
  const keys = unique(rules).map(keysOf)
  return {
    names: new Set(keys.map(({ name }) => name)),
    byExact: groupBy(keys, ({ exact }) => exact),
    byWhole: groupBy(keys, ({ whole }) => whole),
  }
})

/** Whether one of the rules takes in all of `entry`. */
export function covers(rules: string[], entry: string): boolean {
  if (rules.length === 0) return false
  const { whole, exact } = keysOf(entry)
  const { byExact } = indexOf(rules)
  return byExact.has(exact) || byExact.has(whole)
}

/** The entries that `rule` takes in. */
export function coveredBy(rule: string, entries: string[]): string[] {
  const { whole, exact } = keysOf(rule)
  const { byExact, byWhole } = indexOf(entries)
  return ((exact === whole ? byWhole : byExact).get(exact) ?? []).map(({ entry }) => entry)
}

/** Whether one of the rules is about this tool, or some use of it. */
export function namesTool(rules: string[], name: string): boolean {
  return indexOf(rules).names.has(name)
}
