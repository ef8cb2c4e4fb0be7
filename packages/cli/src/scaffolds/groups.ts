// The kinds that bring other definitions together.
import { agent } from './instructions.ts'
import { titleOf, toJsonText, type Scaffold } from './scaffold.ts'

const ROLES = ['lead', 'reviewer']

export const team: Scaffold = ({ id, base, description, agents }) => {
  const found = agents.slice(0, ROLES.length)
  // Reversed, so that a lone agent leads and the new one reviews.
  const added = ROLES.map((role) => `${id}-${role}`)
    .filter((name) => !found.includes(name))
    .reverse()
    .slice(0, ROLES.length - found.length)
    .reverse()
  const definition = {
    name: titleOf(id),
    slug: id,
    description: description ?? `Agents that work on ${id} together.`,
    dispatch: 'sequential',
    agents: [...found, ...added].map((name, index) => ({ agent: name, role: ROLES[index] })),
  }
  return [
    { path: `${base}teams/${id}.json`, text: toJsonText(definition) },
    ...added.flatMap((name) => agent({ id: name, base, agents })),
  ]
}

export function packageOf(type: 'framework' | 'addon'): Scaffold {
  return ({ id, description = `Agents, skills and commands for ${id}.` }) => [
    {
      path: `${type}s/${id}/manifest.json`,
      text: toJsonText({ id, type, name: titleOf(id), version: '0.1.0', description }),
    },
  ]
}
