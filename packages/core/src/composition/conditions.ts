// The targets that `only` and `except` name.
import { unique } from '../model/data.ts'
import { didYouMean, isKebabCase, nearest } from '../model/names.ts'
import { isFor, type Condition } from '../model/passages.ts'
import { canonicalTarget } from '../model/target-ids.ts'

/** From each name to the targets that it stands for: itself, and its family. */
export type TargetNames = Map<string, string[]>

/** Custom targets exist only in JavaScript, so ESLint and the CLI have to take them on trust. */
const CUSTOM = 'custom:'
/** Every passage in a block carries its targets. */
const MAX_NAMES = 100

function problemWith(name: string, known: TargetNames): string | undefined {
  if (known.has(name)) return undefined
  if (name === 'ir') return 'The IR is no platform: it keeps every passage. Remove "ir".'
  if (name.startsWith(CUSTOM) && isKebabCase(name.slice(CUSTOM.length))) {
    const custom = [...known.keys()].filter((each) => each.startsWith(CUSTOM))
    const meant = nearest(
      name.slice(CUSTOM.length),
      custom.map((each) => each.slice(CUSTOM.length)),
    )
    return meant && `There is no target "${name}". Did you mean "${CUSTOM}${meant}"?`
  }
  const advice = didYouMean(name, known.keys()) || ` For one of your own, write "${CUSTOM}<id>".`
  return `There is no target "${name}".${advice}`
}

export function readTargets(list: string, known: TargetNames) {
  const names = list
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(canonicalTarget)
  if (names.length > MAX_NAMES) {
    return { ids: [], problems: [`This names more than ${MAX_NAMES} targets. Name fewer.`] }
  }
  const problems = names.flatMap((name) => problemWith(name, known) ?? [])
  if (names.length === 0) problems.push('Name the targets here, such as "claude, codex".')
  const ids = unique(names.flatMap((name) => known.get(name) ?? name.replace(CUSTOM, '')))
  return { ids, problems }
}

/** The condition of a block inside another. */
export function narrow(outer: Condition, by: 'only' | 'except', ids: string[]): Condition {
  if (by === 'only') return { only: ids.filter((id) => isFor(outer, id)) }
  if (outer.only) return { only: outer.only.filter((id) => !ids.includes(id)) }
  return { except: unique([...(outer.except ?? []), ...ids]) }
}

export function targetNames(
  platforms: { id: string; family?: string }[],
  custom: { id: string }[],
): TargetNames {
  const familyOf = (name: string) =>
    platforms.filter(({ id, family }) => id === name || family === name).map(({ id }) => id)
  return new Map([
    ...platforms.map(({ id }): [string, string[]] => [id, familyOf(id)]),
    ...custom.flatMap(({ id }) =>
      [id, CUSTOM + id].map((name): [string, string[]] => [name, [id]]),
    ),
  ])
}
