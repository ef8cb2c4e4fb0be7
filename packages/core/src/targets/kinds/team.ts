// No client has a team file, so a team becomes a skill that tells the model how to run it.
import { unique } from '../../model/data.ts'
import type { Team } from '../../model/extension.ts'
import { take, type Job } from '../job.ts'
import { bullets, code, paragraphs, section } from '../syntax/markdown.ts'
import type { SkillRequest } from './skill.ts'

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
function method({ peers }: Job): string {
  const withSubagents = peers.filter(({ agent }) => agent).length
  if (withSubagents === 0) return BY_ROLE
  if (withSubagents === peers.length) return BY_SUBAGENT
  return `${BY_SUBAGENT}\n\nIf you have no such subagents, do this instead. ${BY_ROLE}`
}

function memberLine(
  job: Job,
  { agent: id, role, responsibilities }: Team['members'][number],
): string {
  const agent = job.catalog?.agent(id)
  const asSkill = agent && job.peers.some((peer) => !peer.agent) ? job.catalog!.nameOf(agent) : id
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
  const { catalog, extension } = job
  const members = take(job, 'members')
  if (extension.platform !== 'aiox' || !catalog) return members
  const all = catalog.agentsIn(extension.package).map(({ id }) => id)
  const ids = unique(members.flatMap(({ agent }) => (agent === '*' ? all : [agent])))
  return ids.filter((id) => catalog.agent(id)).map((agent) => ({ agent }))
}

export function teamInstructions(job: Job<Team>, how = method(job)): string {
  const { id, title } = job.extension
  const members = membersOf(job)
  const lead = members.find(({ role }) => role === 'lead')
  const limit = take(job, 'maxContextAgents')
  const phases = take(job, 'phases')
  const overlaps = Object.entries(take(job, 'overlapResolution') ?? {})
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
    section(
      'Where duties overlap',
      bullets(
        overlaps.map(
          ([duty, rule]) => `${duty}: ${typeof rule === 'string' ? rule : JSON.stringify(rule)}`,
        ),
      ),
    ),
    section('Good for', bullets(take(job, 'useCases') ?? [])),
    Boolean(phases?.length) && `Meant for these phases of a project: ${phases!.join(', ')}.`,
  ])
}

export function adaptTeam(job: Job<Team>): SkillRequest {
  const { description, title, id } = job.extension
  const extension = {
    ...job.extension,
    description: `Runs a team of agents: ${description || (title ?? id)}`,
    body: teamInstructions(job),
  }
  return { job: { ...job, extension }, reason: 'has no teams' }
}
