import { groupBy } from '../model/data.ts'
import type { Agent, Extension, Soul } from '../model/extension.ts'
import { invocationNames } from './invocation-names.ts'

/** The other definitions that are written along with a job's. */
export interface Catalog {
  /** What a definition is called as a skill or command. */
  nameOf(extension: Extension): string
  agent(id: string): Agent | undefined
  agentsIn(home: string | undefined): Agent[]
  soulsOf(agent: string | undefined): Soul[]
}

export function catalogOf(extensions: Extension[]): Catalog {
  const names = invocationNames(extensions)
  const agents = new Map(
    extensions.flatMap((each) => (each.kind === 'agent' ? [[each.id, each] as const] : [])),
  )
  const souls = groupBy(
    extensions.filter((each) => each.kind === 'soul'),
    ({ targetAgent }) => targetAgent,
  )
  return {
    nameOf: (extension) => names.get(extension)!,
    agent: (id) => agents.get(id),
    agentsIn: (home) => [...agents.values()].filter((agent) => agent.package === home),
    soulsOf: (id) => souls.get(id) ?? [],
  }
}
