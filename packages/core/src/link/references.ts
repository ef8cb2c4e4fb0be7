import { defined, groupBy, type DataPath } from '../model/data.ts'
import type { Extension } from '../model/extension.ts'
import { nameOf } from '../model/paths.ts'

/** A definition on its way through linking. */
export interface Linked {
  /** As it was read, with its package. */
  written: Extension
  /** With its namespace: its id inside its package. */
  ownId: string
  /** Its id across packages; absent when it could not get one. */
  finalId?: string
}

/** Finds what a name means to the definition that uses it: its own package comes first. */
export function indexReferences(definitions: Linked[]) {
  const names = definitions.flatMap((linked) => {
    const { written, ownId } = linked
    const qualified = written.package ? [`${written.package}:${written.id}`] : []
    return [...new Set([written.id, ownId, fileName(written), ...qualified])].map((name) => ({
      name,
      linked,
    }))
  })
  const byName = groupBy(names, ({ name }) => name)

  /** Empty when the name is none of ours; several when it could mean any of them. */
  return (name: string, from: Extension): Linked[] => {
    const all = byName.get(name)?.map(({ linked }) => linked) ?? []
    const nearest =
      [from.package, undefined]
        .map((home) => all.filter(({ written }) => written.package === home))
        .find((matches) => matches.length > 0) ?? all
    const exact = nearest.filter(({ ownId }) => ownId === name)
    const byId = groupBy(exact.length > 0 ? exact : nearest, ({ finalId }) => finalId)
    return [...byId.values()].map(([first]) => first!)
  }
}

/** Teams name their members by file. */
function fileName({ kind, id, origin }: Extension): string {
  return kind === 'agent' ? nameOf(origin.path).replace(/(?:\.agent)?\.\w+$/, '') : id
}

/** The definition with each name of another definition replaced. */
export function mapReferences(
  extension: Extension,
  rename: (kind: 'skill' | 'agent', name: string, field: DataPath) => string,
): Extension {
  if (extension.kind === 'agent' && extension.skills) {
    const skills = extension.skills.map((name, index) => rename('skill', name, ['skills', index]))
    return { ...extension, skills }
  }
  if (extension.kind === 'soul' && extension.targetAgent) {
    return { ...extension, targetAgent: rename('agent', extension.targetAgent, ['targetAgent']) }
  }
  if (extension.kind !== 'team') return extension
  const members = extension.members.map((member, index) => ({
    ...member,
    agent: rename('agent', member.agent, ['members', index, 'agent']),
  }))
  const renamed = new Map(
    extension.members.map(({ agent }, index) => [agent, members[index]!.agent]),
  )
  const handoffs = extension.handoffs?.map((handoff) => ({
    ...handoff,
    from: renamed.get(handoff.from) ?? handoff.from,
    to: renamed.get(handoff.to) ?? handoff.to,
  }))
  return defined({ ...extension, members, handoffs })
}
