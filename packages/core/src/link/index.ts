import { compareText, groupBy, type DataPath } from '../model/data.ts'
import type { Diagnostic, SourceSummary } from '../model/diagnostic.ts'
import { KINDS, writtenAt, type Extension, type Kind, type Project } from '../model/extension.ts'
import { settleNamesakes } from './namesakes.ts'
import { indexPackages, type Manifest } from './packages.ts'
import { indexReferences, mapReferences, type Linked } from './references.ts'
import { withoutReplacedTeams } from './team-precedence.ts'

/** Skills come first: agents are only identical if their references lead to the same skills. */
const ORDER: Kind[] = ['skill', ...KINDS.filter((kind) => kind !== 'skill')]

/** Settles package membership, ids and references. `definitions` are in the order of their paths. */
export function link(definitions: Extension[], manifests: Manifest[]) {
  const diagnostics: Diagnostic[] = []
  const packages = indexPackages(manifests, diagnostics)
  const all = withoutReplacedTeams(definitions, diagnostics).map((extension): Linked => {
    const home = extension.origin.restored ? undefined : packages.packageOf(extension.origin.path)
    // A `hooks.json` has no name of its own.
    const id = (home && 'claudeHooks' in extension ? home : extension).id
    const written = home ? { ...extension, id, package: home.id } : extension
    return { written, ownId: ownId(written) }
  })
  const byKind = groupBy(all, ({ written }) => written.kind)
  const find = {
    skill: indexReferences(byKind.get('skill') ?? []),
    agent: indexReferences(byKind.get('agent') ?? []),
  }

  /** The definition with its own id, and its references by their `ownId` or `finalId`. */
  function resolve({ written, ownId: id }: Linked, scope: 'ownId' | 'finalId'): Extension {
    return mapReferences({ ...written, id }, (kind, name, field) => {
      const matches = find[kind](name, written)
      if (matches.length > 1 && scope === 'finalId') {
        diagnostics.push(ambiguous(written, name, field, matches))
      }
      return (matches.length === 1 && matches[0]![scope]) || name
    })
  }

  const extensions: Extension[] = [...packages.declared]
  for (const kind of ORDER) {
    const resolved = new Map(byKind.get(kind)?.map((each) => [resolve(each, 'finalId'), each]))
    for (const { id, members } of settleNamesakes([...resolved.keys()], diagnostics)) {
      for (const member of members) resolved.get(member)!.finalId = id
      const [first, ...others] = members
      const copies = others.map(({ origin }) => origin.path)
      extensions.push({
        ...first,
        id,
        origin: copies.length > 0 ? { ...first.origin, copies } : first.origin,
      })
    }
  }

  const linked = all.filter(({ finalId }) => finalId !== undefined)
  const homes = packages.all().sort((a, b) => byPath(a.manifest, b.manifest))
  const homeIds = new Set<string | undefined>(homes.map(({ manifest }) => manifest.id))
  const inPackages = linked.flatMap((each) =>
    each.written.origin.restored ? restoredMembers(each.written) : [resolve(each, 'ownId')],
  )
  const membersOf = groupBy(inPackages.sort(byPath), ({ package: home }) =>
    homeIds.has(home) ? home : undefined,
  )
  const groups = [undefined, ...homes].map((home) => {
    const own = membersOf.get(home?.manifest.id) ?? []
    const members = [...groupBy(own, ({ kind, id }) => `${kind}/${id}`).values()].map(
      ([first]) => first!,
    )
    return { ...home, members }
  })
  const project: Project = {
    extensions: extensions.sort(byPath),
    packages: groups.filter((group) => group.manifest ?? group.members.length > 0),
  }
  const sources: SourceSummary[] = [
    ...packages.declared.map(({ origin, kind, id }) => ({ path: origin.path, kind, id })),
    ...all.map(({ written, finalId, ownId }) => ({
      path: written.origin.path,
      kind: written.kind,
      id: finalId ?? ownId,
    })),
  ]
  return { project, sources, diagnostics, packageOf: packages.packageOf }
}

/** A definition that was linked before, as each of its packages had it. */
function restoredMembers(extension: Extension): Extension[] {
  const { origin } = extension
  return origin.restored!.memberships.map(({ package: home, path, changes }) => ({
    ...extension,
    ...changes,
    package: home,
    origin: { ...origin, restored: { ...origin.restored!, path } },
  }))
}

function ownId({ id, namespace }: Extension): string {
  return !namespace || id.startsWith(`${namespace}-`) ? id : `${namespace}-${id}`
}

function byPath(a: Extension, b: Extension): number {
  return compareText(writtenAt(a.origin), writtenAt(b.origin))
}

function ambiguous(
  { origin }: Extension,
  name: string,
  field: DataPath,
  matches: Linked[],
): Diagnostic {
  const choices = matches.map(({ written, ownId }) =>
    ownId === name ? `"${written.package}:${written.id}"` : `"${ownId}"`,
  )
  return {
    severity: 'warning',
    code: 'ambiguous-reference',
    message: `Several ${matches[0]!.written.kind}s are called "${name}", so this leads to none of them. Write ${choices.join(' or ')}.`,
    path: origin.path,
    ...origin.locate(field),
  }
}
