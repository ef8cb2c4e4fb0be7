// Several clients may each have their own version of one definition. One of them serves the rest.
import { isDeepStrictEqual } from 'node:util'
import { TARGETS } from '../platforms/index.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { groupBy } from '../utils/data.ts'
import { scopeOf } from '../utils/definitions.ts'
import { placeOf } from './packages.ts'

const KINDS_WITH_VERSIONS = ['agent', 'skill', 'command', 'rule']

const words = (text: string) => text.trim().replace(/\s+/g, ' ')
const sorted = (list?: string[]) => list?.toSorted()

/** Each dialect spells the arguments in its own way. */
function textOf({ body, dialect }: Definition): string {
  const own = TARGETS.find(({ id }) => id === dialect)?.commands?.syntax.allArguments
  return words(own ? body.replaceAll(own, () => '$ARGUMENTS') : body)
}

/** What a definition means in any client, by the words that a message has for it. */
function meaningOf(definition: Definition): Record<string, unknown> {
  const text = textOf(definition)
  switch (definition.kind) {
    case 'rule':
      return { text, scope: [definition.activation, sorted(definition.paths)] }
    case 'agent':
      return { text, description: words(definition.description), tools: sorted(definition.tools) }
    case 'skill':
      return {
        text,
        description: words(definition.description),
        invocation: [definition.modelInvocable !== false, definition.userInvocable !== false],
        files: definition.files?.map(({ path, content }) => [path, Buffer.from(content)]) ?? [],
      }
    default:
      return { text }
  }
}

/** A field that one version lacks is no difference: its client may have no place for it. */
function differences(first: Definition, other: Definition): string[] {
  const theirs = meaningOf(other)
  return Object.entries(meaningOf(first))
    .filter(([name, value]) => value && theirs[name] && !isDeepStrictEqual(value, theirs[name]))
    .map(([name]) => name)
}

function reportDifferences(first: Definition, others: Definition[], diagnostics: Diagnostic[]) {
  const different = others.flatMap((other) => {
    const names = differences(first, other)
    return names.length > 0 ? [`${other.origin.path} (${names.join(', ')})`] : []
  })
  if (different.length === 0) return
  const message = `This ${first.kind} differs from ${different.join(' and ')}. Each client keeps the version that it reads, and the others get this one. Make them agree, or remove one.`
  diagnostics.push({
    severity: 'warning',
    code: 'different-versions',
    message,
    ...placeOf(first, []),
  })
}

/** A source that belongs to no client comes before all that do. */
export const rankOf = ({ origin }: Definition) => (origin.inPlace ? (origin.inPlace.rank ?? 0) : -1)

/** Folds the sources in place of one kind, id and scope into the `origin.versions` of the first. */
export function foldVersions(definitions: Definition[], diagnostics: Diagnostic[]): Definition[] {
  if (!definitions.some(({ origin }) => origin.inPlace)) return definitions
  const candidates = definitions.filter(
    ({ kind, origin, namespace }) =>
      KINDS_WITH_VERSIONS.includes(kind) &&
      !origin.isInstructions &&
      (origin.inPlace !== undefined || namespace === undefined),
  )
  const folded = new Map<Definition, Definition[]>()
  const same = groupBy(candidates, (each) => `${each.kind}:${scopeOf(each)}:${each.id}`)
  for (const group of same.values()) {
    const [first, ...rest] = group
      .filter((each) => each.origin.inPlace ?? each.package === undefined)
      .sort((a, b) => rankOf(a) - rankOf(b))
    const versions = rest.filter(({ origin }) => origin.inPlace)
    if (!first || versions.length === 0) continue
    reportDifferences(first, versions, diagnostics)
    folded.set(first, [{ ...first, origin: { ...first.origin, versions } }])
    for (const version of versions) folded.set(version, [])
  }
  return definitions.flatMap((each) => folded.get(each) ?? each)
}
