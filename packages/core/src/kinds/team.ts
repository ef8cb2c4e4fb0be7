// AIWG's teams. No client has a team file, so a team becomes a skill that says how to run it.
import { NEUTRAL_DIALECT } from '../platforms/names.ts'
import { isMarkdown, originOf, peek } from '../read/definition.ts'
import { addFileError, COMMON, readFields, type Table } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { take } from '../render/job.ts'
import { bullets, code, paragraphs, section } from '../render/markdown.ts'
import type { BaseDefinition } from '../types/definition.ts'
import type { Data, Document } from '../types/document.ts'
import type { Job, SkillRequest } from '../types/job.ts'
import type { KindModule, NewFile, Reader, ScaffoldRequest } from '../types/source.ts'
import { defined, filled, unique } from '../utils/data.ts'
import { idFrom, isKebabCase, valueOfKey } from '../utils/names.ts'
import { jsonFile } from '../utils/text.ts'
import { agentKind } from './agent.ts'
import { titleOf, TOP_LEVEL_DATA } from './shared.ts'

export interface Team extends BaseDefinition {
  kind: 'team'
  dispatch: 'parallel' | 'sequential' | 'consensus'
  members: { agent: string; role?: string; responsibilities?: string[] }[]
  handoffs?: { from: string; to: string; artifact: string; gate: string }[]
  useCases?: string[]
  phases?: string[]
  maxContextAgents?: number
  overlapResolution?: Data
}

type Member = Team['members'][number]

const { description, version, platforms, overrides } = COMMON

const TEAM = {
  ...{ description, version, platforms, overrides },
  title: { type: value.text, key: 'name' },
  id: { type: value.text, key: 'slug' },
  dispatch: { type: value.oneOf('parallel', 'sequential', 'consensus') },
  members: {
    type: {
      ...value.shapes<Data>(['agent', 'role', 'responsibilities']),
      expected: 'a list of members with an "agent" and a "role"',
    },
    key: 'agents',
  },
  handoffs: { type: value.shapes<Data>(['from', 'to', 'artifact', 'gate']) },
  useCases: { type: value.sentences, key: 'use_cases' },
  phases: { type: value.list, key: 'sdlc_phases' },
  maxContextAgents: { type: value.count, key: 'max_context_agents' },
  overlapResolution: { type: value.shape<Data>(), key: 'overlap_resolution' },
} satisfies Table

/** A file about a team of people can have a name, a slug and even agents too. */
function looksLikeTeam(document: Document): boolean {
  const { block, text } = document
  if (block?.data === undefined)
    return /\bagents["']?\s*:/i.test(text) && /\bagent["']?\s*:/i.test(text)
  const agents = peek(document, 'agents')
  if (Array.isArray(agents) && agents.some((each) => valueOfKey(each, 'agent') !== undefined))
    return true
  const marks = ['agents', 'dispatch', 'handoffs', 'use_cases', 'sdlc_phases']
  const isEmpty = Array.isArray(agents) && agents.length === 0
  return (
    marks.filter((key) => peek(document, key) !== undefined).length > 1 ||
    (isEmpty && peek(document, 'slug') !== undefined)
  )
}

const textOf = (raw: unknown) => (typeof raw === 'string' ? raw.trim() : '')

// An invalid entry keeps its place, so that the indexes stay those of the file.
function toMember({ agent, role, responsibilities }: Data): Member {
  return defined({
    agent: textOf(agent),
    role: textOf(role).toLowerCase() || undefined,
    responsibilities: value.strings(responsibilities),
  })
}

function toHandoff({ from, to, artifact, gate }: Data) {
  return { from: textOf(from), to: textOf(to), artifact: textOf(artifact), gate: textOf(gate) }
}

const teamReader: Reader = {
  kinds: ['team'],
  recognizes(document, { declared }) {
    if (isMarkdown(document)) return false
    return declared || /(?:^|\/)\.aiwg\/teams\//.test(document.path) || looksLikeTeam(document)
  },
  read(document, placement) {
    const { values, rest, places, header } = readFields(document, TEAM)
    const id = values.id && isKebabCase(values.id) ? values.id : idFrom(placement.name, values.id)
    if (!id) {
      addFileError(header, document, 'Add a "slug" of lower-case letters a-z, digits and hyphens.')
    }
    const definition = defined<Team>({
      ...values,
      kind: 'team',
      id,
      description: values.description ?? '',
      body: '',
      dialect: NEUTRAL_DIALECT,
      platforms: values.platforms && filled(values.platforms),
      dispatch: values.dispatch ?? 'sequential',
      members: values.members?.map(toMember) ?? [],
      handoffs: values.handoffs?.map(toHandoff),
      phases: values.phases?.map((phase) => phase.toLowerCase()),
      native: filled(rest),
      origin: originOf(document, places),
    })
    return { document, placement, definition, header, schema: 'team' }
  },
}

const BY_SUBAGENT =
  'Give each member its part by starting the subagent of that name. It sees none of this conversation, so pass it the request, its responsibilities and what was handed to it.'
const BY_ROLE =
  "Play each member in turn: load the skill of that name, follow it for that part alone, and write down that member's result before you take the next role."

const DISPATCH: Record<Team['dispatch'], string> = {
  sequential:
    'Work through the members one at a time, in the order listed. Each starts from the results of those before it.',
  parallel:
    "Give all members the request at once, or where you cannot, without showing one member another's result. A member that waits for a handoff starts when it has it. Then merge the results into one, and name any conflicts.",
  consensus:
    "First have each member answer the request by itself. Then show each the others' answers and have it revise its own, for three rounds at most. Report what all agree on, and each remaining disagreement with who holds which view.",
}

/** One text serves all that are installed together, since they may share the skill's folder. */
function method({ destination: { targets } }: Job): string {
  const withSubagents = targets.filter(({ agents }) => agents).length
  if (withSubagents === 0) return BY_ROLE
  if (withSubagents === targets.length) return BY_SUBAGENT
  return `${BY_SUBAGENT}\n\nIf you have no such subagents, do this instead. ${BY_ROLE}`
}

function memberLine(job: Job, { agent: id, role, responsibilities }: Member): string {
  const agent = job.catalog?.agent(id)
  const asSkill =
    agent && job.destination.targets.some((peer) => !peer.agents) ? job.catalog!.nameOf(agent) : id
  const facts = [role, asSkill !== id && `its skill is ${code(asSkill)}`].filter(Boolean)
  const duties = responsibilities?.length ? `: ${responsibilities.join('; ')}` : ''
  return `${code(id)}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}${duties}`
}

function handoffs(list: Team['handoffs'] = []): string | undefined {
  if (list.length === 0) return undefined
  const lines = list.map(
    ({ from, to, artifact, gate }) =>
      `${code(from)} hands ${code(to)}: ${artifact}${gate && `. Gate: ${gate}`}`,
  )
  const rule =
    'Check each gate before the handoff. If it fails, send the work back once with what is missing; if it fails again, stop and tell the user.'
  return `${bullets(lines)}\n\n${rule}`
}

/** An AIOX bundle may say `*`, and may name agents that a later version no longer has. */
export function membersOf(job: Job<Team>): Team['members'] {
  const { catalog, definition } = job
  const members = take(job, 'members')
  if (definition.dialect !== 'aiox' || !catalog) return members
  const all = catalog.agentsIn(definition.package).map(({ id }) => id)
  const ids = unique(members.flatMap(({ agent }) => (agent === '*' ? all : [agent])))
  return ids.filter((id) => catalog.agent(id)).map((agent) => ({ agent }))
}

export function overlapSection(job: Job<Team>): string | undefined {
  const lines = Object.entries(take(job, 'overlapResolution') ?? {}).map(
    ([duty, rule]) => `${duty}: ${typeof rule === 'string' ? rule : JSON.stringify(rule)}`,
  )
  return section('Where duties overlap', bullets(lines))
}

export function teamInstructions(job: Job<Team>, how = method(job)): string {
  const { id, title } = job.definition
  const members = membersOf(job)
  const lead = members.find(({ role }) => role === 'lead')
  const limit = take(job, 'maxContextAgents')
  const phases = take(job, 'phases')
  return paragraphs([
    `# ${title ?? id}`,
    "Run this team on the user's request.",
    take(job, 'body'),
    section('Members', bullets(members.map((member) => memberLine(job, member)))),
    section('How to run it', how),
    DISPATCH[take(job, 'dispatch')],
    limit !== undefined &&
      `Have at most ${limit} members at work at any time; summarise a member's result before you bring in another.`,
    lead && `Where members disagree, ${code(lead.agent)} has the last word.`,
    section('Handoffs', handoffs(take(job, 'handoffs'))),
    overlapSection(job),
    section('Good for', bullets(take(job, 'useCases') ?? [])),
    Boolean(phases?.length) && `Meant for these phases of a project: ${phases!.join(', ')}.`,
  ])
}

function renderTeam(job: Job<Team>): SkillRequest {
  const { description, title, id } = job.definition
  const definition = {
    ...job.definition,
    description: `Runs a team of agents: ${description || (title ?? id)}`,
    body: teamInstructions(job),
  }
  return { job: { ...job, definition }, reason: 'has no teams' }
}

const ROLES = ['lead', 'reviewer']

function scaffoldTeam({ id, base, description, agents }: ScaffoldRequest): NewFile[] {
  const found = agents.slice(0, ROLES.length)
  const unused = ROLES.map((role) => `${id}-${role}`).filter((name) => !found.includes(name))
  // From the end, so that a lone agent leads and the new one reviews.
  const added = unused.slice(unused.length - (ROLES.length - found.length))
  const definition = {
    name: titleOf(id),
    slug: id,
    description: description ?? `Agents that work on ${id} together.`,
    dispatch: 'sequential',
    agents: [...found, ...added].map((name, index) => ({ agent: name, role: ROLES[index] })),
  }
  return [
    { path: `${base}teams/${id}.json`, text: jsonFile(definition) },
    ...added.flatMap((name) => agentKind.scaffold({ id: name, base, agents })),
  ]
}

export const teamKind: KindModule<Team> = {
  places: { folders: { teams: TOP_LEVEL_DATA, 'agent-teams': /^[^/]+\.ya?ml$/i } },
  reader: teamReader,
  render: renderTeam,
  scaffold: scaffoldTeam,
}
