// The difference between two builds of a slice, if it is the same for the whole project.
import { isDeepStrictEqual } from 'node:util'
import type { Rewrite } from '../output/rewrite.ts'
import type { Compilation } from '../pipeline.ts'
import type { FileOutput, Output } from '../types/artifact.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { compareText, groupBy, unique } from '../utils/data.ts'
import { isSameContent } from '../utils/definitions.ts'
import { byPosition, hasErrors } from '../utils/diagnostics.ts'
import { memoizedWeakly } from '../utils/memo.ts'
import type { Outline, OwnedPath } from './slice.ts'

/** What the whole project gave before the edit. */
export interface LastBuild {
  outline: Outline
  outputs: OwnedPath[]
  diagnostics: Diagnostic[]
  /** Whether it wrote this content at this path. */
  wrote: (output: FileOutput) => boolean
}

export interface SliceBuild extends Compilation {
  facts: unknown[]
}

export interface Scope {
  slice: Set<string>
  /** The sources that read a changed file, or were given the definition of one that does. */
  affected: Set<string>
  /** The changed files, relative to the root. */
  files: string[]
}

/** Other sources see these only by way of the catalog. A change of any other field builds all. */
const OWN_FIELDS = new Set(
  `body passages description whenToUse argumentHint arguments model effort color temperature maxTurns
  tools allowedTools disallowedTools native metadata version author license keywords`.split(/\s+/),
)

function publicPart({ origin, files, projectFiles, ...fields }: Definition): unknown {
  const { fragments, isComposed, versions, ...place } = origin
  return [
    Object.entries(fields).filter(([key]) => !OWN_FIELDS.has(key)),
    [files, projectFiles].map((all) => all?.map(({ path }) => path)),
    place,
    versions?.map(publicPart),
  ]
}

const isSameJson = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)
const placeOf = ({ path, targets, sources }: OwnedPath) => [path, targets, sources]

/** All that must stay the same, because sources outside the slice may depend on it. */
function shapeOf({ project, sources, rendered, facts }: SliceBuild, { affected }: Scope) {
  const all = project!.definitions.concat(project!.packages.flatMap(({ members }) => members))
  const definitions = all.filter(({ origin }) => affected.has(origin.path)).map(publicPart)
  return [definitions, sources, rendered.map(placeOf), facts]
}

/** Whether the sources of the slice have the ids and the output paths that the whole build gave them. */
function isPlacedAlike({ sources, rendered }: SliceBuild, scope: Scope, { outline }: LastBuild) {
  return [...scope.slice].every((source) => {
    if (!outline.optional.has(source) && !scope.affected.has(source)) return true
    const own = sources.filter(({ path }) => path === source)
    const paths = rendered.flatMap((each) => (each.sources.includes(source) ? each.path : []))
    return isSameJson([own, paths], [outline.summaries.get(source), outline.written.get(source)])
  })
}

function rewritesOf(old: Output[], now: Output[], { affected }: Scope, last: LastBuild) {
  const rewrites: Rewrite[] = []
  for (const [at, before] of old.entries()) {
    const output = now[at]!
    // A shared file also has parts from outside the slice.
    if ('share' in before || 'share' in output) {
      if (isDeepStrictEqual(before, output)) continue
      return undefined
    }
    if (before.executable !== output.executable) return undefined
    const isSame = isSameContent(before, output)
    if (isSame && !before.sources.some((source) => affected.has(source))) continue
    const whole = last.outputs[last.outline.positions.get(before.path) ?? -1]
    if (!whole || !last.wrote(before)) return undefined
    if (isSame) continue
    // Another owner would go on writing the old content.
    if (!isSameJson(placeOf(whole), placeOf(before))) return undefined
    rewrites.push({ output, before })
  }
  return rewrites
}

const withoutPosition = ({ line, column, ...rest }: Diagnostic) => JSON.stringify(rest)

/** Whether the diagnostics of one file can change like this without a look at other files. */
function isLocalChange(old: Diagnostic[], now: Diagnostic[], after: SliceBuild): boolean {
  const [was, is] = [old, now].map((all) => all.map(withoutPosition).sort(compareText))
  if (isSameJson(was, is)) return true
  if (hasErrors(now) || after.config!.failOnWarning || after.suppressions!.entries.length > 0)
    return false
  // One such warning stands for all the sources that refer to a file or a name.
  return now.every((each) => each.code !== 'dead-reference' || was!.includes(withoutPosition(each)))
}

const byPath = memoizedWeakly((all: Diagnostic[]) => groupBy(all, ({ path = '' }) => path))

function diagnosticsOf(before: SliceBuild, after: SliceBuild, scope: Scope, last: LastBuild) {
  const [old, now] = [byPath(before.diagnostics), byPath(after.diagnostics)]
  const changed = new Set(
    unique([...old.keys(), ...now.keys()]).filter((at) => !isSameJson(old.get(at), now.get(at))),
  )
  const checked = new Set([...scope.affected, ...scope.files, ...changed])
  const whole = byPath(last.diagnostics)
  const isKnown = (path: string) => isSameJson(old.get(path), whole.get(path))
  const isLocal = (path: string) =>
    path !== '' && isLocalChange(old.get(path) ?? [], now.get(path) ?? [], after)
  if (![...checked].every(isKnown) || ![...changed].every(isLocal)) return undefined
  if (changed.size === 0) return last.diagnostics
  const isLast = ({ code }: Diagnostic) => Number(code === 'unused-suppression')
  return last.diagnostics
    .filter(({ path = '' }) => !changed.has(path))
    .concat([...changed].flatMap((path) => now.get(path) ?? []))
    .sort((a, b) => isLast(a) - isLast(b) || (isLast(a) ? 0 : byPosition(a, b)))
}

/**
 * The files to rewrite, and all diagnostics. `undefined` unless the old texts gave in the slice
 * what they gave in the whole project, and the new ones change nothing that others can see.
 */
export function differenceOf(before: SliceBuild, after: SliceBuild, scope: Scope, last: LastBuild) {
  if (!isSameJson(shapeOf(before, scope), shapeOf(after, scope))) return undefined
  if (!isPlacedAlike(before, scope, last)) return undefined
  const rewrites = rewritesOf(before.rendered, after.rendered, scope, last)
  const diagnostics = rewrites && diagnosticsOf(before, after, scope, last)
  return diagnostics && { rewrites, diagnostics }
}
