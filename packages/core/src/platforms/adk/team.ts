// A team as the steps of a SequentialAgent. A step is one member, or a ParallelAgent of several.
import { membersOf, overlapSection, type Team } from '../../kinds/team.ts'
import { degrade, drop, isMeantFor, take } from '../../render/job.ts'
import { bullets, code, paragraphs, section } from '../../render/markdown.ts'
import type { Job } from '../../types/job.ts'
import { filled } from '../../utils/data.ts'
import { agentNames, identifier } from './project.ts'

interface Step {
  name: string
  /** The member's folder. Absent: the team's own prompt. */
  agent?: string
  brief?: string
  /** The steps whose results it is given. In a ParallelAgent it sees no others. */
  reads?: string[]
  parallel?: Step[]
}

type Member = Team['members'][number] & { folder: string }
type Handoffs = NonNullable<Team['handoffs']>

const REVISE = 'Below are the first answers of all members. Revise your own in their light.'
const CLOSING = {
  parallel: "Merge the members' results into one answer to the request, and name any conflicts.",
  consensus:
    'Report what the revised answers all agree on, and each remaining disagreement with who holds which view.',
}

function builtMembers(job: Job<Team>): Member[] {
  return membersOf(job).flatMap((member, index) => {
    const agent = job.catalog?.agent(member.agent)
    if (agent && isMeantFor(agent, job.target))
      return { ...member, folder: job.catalog!.nameOf(agent) }
    const message = `"${member.agent}" is not built for ${job.target.title}, so the team runs without it.`
    drop(job, ['members', index], 'member omitted', message)
    return []
  })
}

/** Each group waits for those before it. Members that wait for each other start together. */
function inHandoffOrder(job: Job, members: Member[], handoffs: Handoffs): Member[][] {
  if (members.length === 0) return []
  const isWaiting = ({ agent }: Member) =>
    handoffs.some(
      ({ from, to }) => to === agent && from !== to && members.some((it) => it.agent === from),
    )
  const ready = members.filter((member) => !isWaiting(member))
  if (ready.length > 0) return [ready, ...inHandoffOrder(job, members.filter(isWaiting), handoffs)]
  const message = `The handoffs form a cycle, so these start together: ${members.map(({ agent }) => agent).join(', ')}.`
  degrade(job, ['handoffs'], 'handoffs form a cycle', message)
  return [members]
}

function stepsOf(job: Job<Team>, name: string, members: Member[], handoffs: Handoffs): Step[] {
  const dispatch = take(job, 'dispatch')
  const limit = Math.max(1, take(job, 'maxContextAgents') ?? members.length)
  const used = agentNames()
  identifier(name, used)
  const done: { id: string; name: string }[] = []
  const step = ({ agent, folder }: Member, reads?: string[], task?: string): Step => ({
    name: identifier(agent, used),
    agent: folder,
    brief: paragraphs([`You are the member ${code(agent)}. Do only your own part.`, task]),
    reads: reads && filled(reads),
  })
  if (dispatch === 'sequential') return members.map((member) => step(member))

  const together = (steps: Step[]): Step[] =>
    Array.from({ length: Math.ceil(steps.length / limit) }, (_, index) => ({
      name: identifier('stage', used),
      parallel: steps.slice(index * limit, (index + 1) * limit),
    }))
  const handedTo = ({ agent }: Member) =>
    done.filter(({ id }) => handoffs.some(({ from, to }) => from === id && to === agent))
  const namesOf = (steps: { name: string }[]) => steps.map((each) => each.name)
  const first = inHandoffOrder(job, members, handoffs).flatMap((group) => {
    const steps = group.map((member) => step(member, namesOf(handedTo(member))))
    done.push(...steps.map((each, index) => ({ id: group[index]!.agent, name: each.name })))
    return together(steps)
  })
  const revised =
    dispatch === 'consensus' ? members.map((it) => step(it, namesOf(done), REVISE)) : []
  return [
    ...first,
    ...together(revised),
    { name: identifier('summary', used), brief: CLOSING[dispatch] },
  ]
}

/** What every member is told about the team. */
function teamText(job: Job<Team>, members: Member[], handoffs: Handoffs): string {
  const { id, title } = job.definition
  const lead = members.find(({ role }) => role === 'lead')
  const memberLine = ({ agent, role, responsibilities = [] }: Member) =>
    [`${code(agent)}${role ? ` (${role})` : ''}`, responsibilities.join('; ')]
      .filter(Boolean)
      .join(': ')
  const handoffLines = handoffs.map(
    ({ from, to, artifact, gate }) =>
      `${code(from)} hands ${code(to)}: ${artifact}${gate && `. If it does not pass this gate, say so and do not build on it: ${gate}`}`,
  )
  const phases = take(job, 'phases') ?? []
  return paragraphs([
    `# Your team: ${title ?? id}`,
    take(job, 'body'),
    section('Members', bullets(members.map(memberLine))),
    lead && `Where members disagree, ${code(lead.agent)} has the last word.`,
    section('Handoffs', bullets(handoffLines)),
    overlapSection(job),
    section('Good for', bullets(take(job, 'useCases') ?? [])),
    phases.length > 0 && `Meant for these phases of a project: ${phases.join(', ')}.`,
  ])
}

export function planTeam(job: Job<Team>, name: string) {
  const members = builtMembers(job)
  const handoffs = take(job, 'handoffs') ?? []
  if (handoffs.some(({ gate }) => gate)) {
    const message = `In ${job.target.title}, a member is asked to check a gate, and a failed one neither stops the team nor sends work back.`
    degrade(job, ['handoffs'], 'gates put in words', message)
  }
  const at = (id: string) => members.findIndex(({ agent }) => agent === id)
  const late = handoffs.findIndex(({ from, to }) => at(to) >= 0 && at(from) > at(to))
  if (job.definition.dispatch === 'sequential' && late >= 0) {
    const message = 'Each member runs once, in the order listed, so this handoff comes too late.'
    degrade(job, ['handoffs', late], 'handoff to an earlier member', message)
  }
  const steps = stepsOf(job, name, members, handoffs)
  return { body: teamText(job, members, handoffs), steps: members.length > 0 ? steps : undefined }
}
