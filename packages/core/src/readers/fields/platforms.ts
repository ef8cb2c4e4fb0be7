import { isData, type Data } from '../../model/data.ts'
import type { Support } from '../../model/extension.ts'
import { canonicalTarget } from '../../model/target-ids.ts'
import { list, type ValueType } from './values.ts'

const LEVELS: unknown[] = ['full', 'partial', 'experimental', 'none'] satisfies Support[]

/** Reads to an empty record where the source goes everywhere. */
export const platforms: ValueType<Record<string, Support>> = {
  expected: `a list of targets, or a mapping from targets to ${LEVELS.join(', ')}`,
  read(value, typed) {
    if (isData(value)) return fromLevels(value)
    const names = list.read(value, typed)?.map(canonicalTarget)
    if (!names) return undefined
    if (names.includes('all') || names.includes('*')) return {}
    return { ...Object.fromEntries(names.map((name) => [name, 'full'])), '*': 'none' }
  },
}

function fromLevels(written: Data): Record<string, Support> | undefined {
  const entries = Object.entries(written).map(
    ([name, level]) => [canonicalTarget(name), toLevel(level)] as const,
  )
  if (entries.length === 0) return {}
  if (entries.some(([, level]) => !LEVELS.includes(level))) return undefined
  const { all, ...levels } = Object.fromEntries(entries) as Record<string, Support>
  const onlyExcludes = entries.every(([, level]) => level === 'none')
  const others = levels['*'] ?? all ?? levels.generic ?? (onlyExcludes ? 'full' : 'none')
  return { ...levels, '*': others }
}

function toLevel(value: unknown): unknown {
  if (typeof value === 'boolean') return value ? 'full' : 'none'
  return typeof value === 'string' ? value.toLowerCase() : value
}

export const overrides: ValueType<Record<string, Data>> = {
  expected: 'a mapping from targets to their keys, such as { codex: { model: gpt-5.4 } }',
  read(value) {
    if (!isData(value)) return undefined
    const byTarget = new Map<string, Data>()
    for (const [name, keys] of Object.entries(value)) {
      if (keys !== null && !isData(keys)) return undefined
      const target = canonicalTarget(name)
      byTarget.set(target, { ...byTarget.get(target), ...keys })
    }
    return Object.fromEntries(byTarget)
  },
}

/** Keeps a dialect's own spelling for its own target. What the author overrode still wins. */
export function keepFor(target: string, keys: Data, written?: Record<string, Data>) {
  if (Object.keys(keys).length === 0) return written
  return { ...written, [target]: { ...keys, ...written?.[target] } }
}
