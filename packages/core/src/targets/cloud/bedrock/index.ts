import { filled, type Data } from '../../../model/data.ts'
import type { Team } from '../../../model/extension.ts'
import { vetOverrides } from '../../format.ts'
import { degrade, take, type Job } from '../../job.ts'
import { membersOf, teamInstructions } from '../../kinds/team.ts'
import { modelFor } from '../../models.ts'
import { paragraphs } from '../../syntax/markdown.ts'
import { instructionFor } from '../instruction.ts'
import { cloudPlatform, type CloudAgent } from '../platform.ts'
import { actionGroups } from './actions.ts'
import { guardrail, splitTopics } from './guardrail.ts'
import { keptTemplate } from './kept.ts'
import { addKnowledgeFiles, knowledgeBases } from './knowledge.ts'
import { addSchedules } from './schedules.ts'
import { allow, bedrockName, logicalId, parameter, shortened } from './stack.ts'
import type { Stack } from './stack.ts'
import { addTemplate, FORMAT, newStack, templateOf } from './template.ts'

const MIN_INSTRUCTION = 40
const PADDING = 'Follow these instructions in each of your answers.'
const BY_COLLABORATOR =
  'Give each member its part by asking the collaborator of that name. Pass it the request, its responsibilities and what was handed to it.'

function instruction(job: Job<CloudAgent>, topic_restrictions: string[]) {
  for (const field of ['integrations', 'knowledge', 'triggers'] as const) take(job, field)
  const constraints = { ...job.extension.constraints, topic_restrictions }
  const told = { ...job, extension: { ...job.extension, constraints } }
  const { text, overflow } = instructionFor(told, { max: 4000, past: 'rejects' })
  if (Array.from(text).length >= MIN_INSTRUCTION) return { text, overflow }
  const message = `AWS Bedrock needs an instruction of ${MIN_INSTRUCTION} characters, so a neutral sentence is added.`
  degrade(job, ['body', 0], 'instruction too short', message)
  return { text: paragraphs([text, PADDING]), overflow }
}

function emitAgent(job: Job<CloudAgent>, name: string, more?: (stack: Stack) => Data) {
  vetOverrides(job, FORMAT)
  const model = modelFor(job)
  const { denied, told } = splitTopics(job)
  const { text, overflow } = instruction(job, told)
  const hasFiles = addKnowledgeFiles(job, name, overflow)
  const texts = {
    Description: shortened(job, ['description'], take(job, 'description'), 200) || undefined,
    Instruction: text,
  }
  if (job.overrides.Template) {
    addTemplate(job, name, keptTemplate(job, texts))
    return
  }
  const stack = newStack(model)
  const AgentName = bedrockName(name)
  const properties = {
    AgentName,
    ...texts,
    ActionGroups: job.overrides.ActionGroups ?? filled(actionGroups(job, stack)),
    KnowledgeBases: filled(knowledgeBases(job, stack, AgentName, hasFiles)),
    GuardrailConfiguration: guardrail(job, stack, AgentName, denied),
    ...more?.(stack),
  }
  addSchedules(job, stack)
  addTemplate(job, name, templateOf(job, stack, properties))
}

function collaborators(job: Job<Team>, stack: Stack, members: Team['members']): Data {
  const used = new Set<string>()
  const AgentCollaborators = members.map(({ agent, role, responsibilities = [] }) => {
    const id = logicalId(stack, agent, 'MemberAliasArn')
    const AliasArn = parameter(stack, id, `The output AliasArn of the stack of ${agent}`)
    stack.grants.push(allow(['bedrock:GetAgentAlias', 'bedrock:InvokeAgent'], AliasArn))
    const duties = [role, ...responsibilities, job.catalog?.agent(agent)?.description]
    const text = `Ask ${agent} for its part of the work. ${duties.filter(Boolean).join('; ')}`
    return {
      CollaboratorName: bedrockName(agent, used),
      AgentDescriptor: { AliasArn },
      CollaborationInstruction: shortened(job, ['members'], text.trim(), 4000),
      RelayConversationHistory: 'DISABLED',
    }
  })
  return members.length > 0 ? { AgentCollaboration: 'SUPERVISOR', AgentCollaborators } : {}
}

function emitTeam(job: Job<Team>, name: string) {
  const body = teamInstructions(job, BY_COLLABORATOR)
  const supervisor = { ...job, extension: { ...job.extension, body } }
  emitAgent(supervisor, name, (stack) => collaborators(job, stack, membersOf(job)))
}

export const bedrock = cloudPlatform({ id: 'bedrock', title: 'AWS Bedrock', emitAgent, emitTeam })
