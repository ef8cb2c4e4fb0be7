import type { Diagnostic } from '../model/diagnostic.ts'

/** Diagnostics that are shown as one, by way of the first. */
export interface Group {
  first: Diagnostic
  size: number
  targets: Set<string>
  paths: Set<string>
}

/** Joins what differs only in its target. */
export function groupByPlace(diagnostics: readonly Diagnostic[]): Group[] {
  return groupBy(diagnostics, ({ severity, code, path, line, column, message }) =>
    [severity, code, path, line, column, message].join('\0'),
  )
}

/** Warnings before notices, lost restrictions before other warnings, then the widest first. */
export function groupByTopic(diagnostics: readonly Diagnostic[]): Group[] {
  const rank = ({ first }: Group) =>
    first.severity === 'info' ? 2 : first.code === 'widened-access' ? 0 : 1
  return groupBy(diagnostics, ({ severity, code, topic }) =>
    [severity, code, topic].join('\0'),
  ).sort((a, b) => rank(a) - rank(b) || b.paths.size - a.paths.size)
}

function groupBy(diagnostics: readonly Diagnostic[], keyOf: (item: Diagnostic) => string): Group[] {
  const groups = new Map<string, Group>()
  for (const diagnostic of diagnostics) {
    const key = keyOf(diagnostic)
    const group: Group = groups.get(key) ?? {
      first: diagnostic,
      size: 0,
      targets: new Set(),
      paths: new Set(),
    }
    groups.set(key, group)
    group.size++
    if (diagnostic.target) group.targets.add(diagnostic.target)
    if (diagnostic.path) group.paths.add(diagnostic.path)
  }
  return [...groups.values()]
}
