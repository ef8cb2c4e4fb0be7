// AWS Bedrock: an agent or a team becomes a CloudFormation template.
import { membersOf, teamInstructions, type Team } from '../../kinds/team.ts'
import { cloudPlatform, instructionFor, type CloudAgent } from '../../render/cloud.ts'
import { checkOverrides, modelFor, withOverrides } from '../../render/format.ts'
import { degrade, markCarried, take } from '../../render/job.ts'
import { paragraphs } from '../../render/markdown.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Platform } from '../../types/platform.ts'
import { dataOf, filled } from '../../utils/data.ts'
import { addGuardrail, splitTopics } from '../aws/guardrail.ts'
import { addSchedules } from '../aws/schedules.ts'
import * as cfn from '../aws/stack.ts'
import { SECTIONS, splitOverrides } from '../aws/template.ts'
import { actionGroups } from './actions.ts'
import { bedrockReader } from './dialect.ts'
import { addKnowledgeFiles, linkKnowledge } from './knowledge.ts'
import { addAgentTemplate, agentTemplate, CLOSED, INVOKER } from './template.ts'

const PROMPT_LIMIT = { max: 4000, past: 'rejects' } as const

/** The agent's properties, then the template's sections, and `Template` for a whole one. */
const FORMAT: Format = {
  strict: true,
  keys: {
    ...{ AgentName: 'text', Description: 'text', FoundationModel: 'text', Tags: 'map' },
    ...{ IdleSessionTTLInSeconds: 'number', AutoPrepare: 'flag', CustomerEncryptionKeyArn: 'any' },
    ...{ ActionGroups: 'list', KnowledgeBases: 'list', GuardrailConfiguration: 'map' },
    ...{ MemoryConfiguration: 'map', PromptOverrideConfiguration: 'map' },
    ...{ CustomOrchestration: 'map', OrchestrationType: ['DEFAULT', 'CUSTOM_ORCHESTRATION'] },
    ...{ AgentCollaboration: ['DISABLED', 'SUPERVISOR', 'SUPERVISOR_ROUTER'] },
    ...{ AgentCollaborators: 'list', AgentResourceRoleArn: 'any' },
    ...{ ...SECTIONS, Template: 'map' },
  },
}

/**
 * A template that was read as a source is written back whole, since a stack holds more than an
 * agent. The reader leaves `null` for the properties that the model holds.
 */
function keptTemplate(job: Job<CloudAgent>, texts: Data): Data {
  const { Template, ...overrides } = job.overrides
  const own = splitOverrides(overrides)
  const template = structuredClone(dataOf(Template))
  const resources = Object.values(dataOf(template.Resources)).map(dataOf)
  const agent = resources.find(({ Properties }) => dataOf(Properties).Instruction === null)
  if (agent) {
    const properties = dataOf(agent.Properties)
    for (const [key, text] of Object.entries(cfn.escapeReferences(job, texts)))
      if (properties[key] === null) properties[key] = text
    agent.Properties = withOverrides(properties, own.properties)
  }
  const message = `The template that was read is written back${agent ? ' with the current prompt and description' : ''}. To generate the model, tools, knowledge, topics and schedules anew, remove overrides.bedrock.Template.`
  degrade(job, [], 'template kept', message, 'info')
  return withOverrides(template, own.sections)
}

const MIN_INSTRUCTION = 40
const PADDING = 'Follow these instructions in each of your answers.'
const BY_COLLABORATOR =
  'Give each member its part by asking the collaborator of that name. Pass it the request, its responsibilities and what was handed to it.'

function instruction(job: Job<CloudAgent>, topic_restrictions: string[]) {
  markCarried(job, 'integrations', 'knowledge', 'triggers')
  const constraints = { ...job.definition.constraints, topic_restrictions }
  const remaining = { ...job, definition: { ...job.definition, constraints } }
  const { text, overflow } = instructionFor(remaining, PROMPT_LIMIT)
  if (Array.from(text).length >= MIN_INSTRUCTION) return { text, overflow }
  const message = `AWS Bedrock needs an instruction of ${MIN_INSTRUCTION} characters, so a neutral sentence is added.`
  degrade(job, ['body', 0], 'instruction too short', message)
  return { text: paragraphs([text, PADDING]), overflow }
}

function emitAgent(job: Job<CloudAgent>, name: string, more?: (stack: cfn.Stack) => Data) {
  checkOverrides(job, FORMAT)
  const model = modelFor(job)
  const { denied, stated } = splitTopics(job)
  const { text, overflow } = instruction(job, stated)
  const hasFiles = addKnowledgeFiles(job, name, overflow)
  const texts = {
    Description: cfn.shortened(job, ['description'], take(job, 'description'), 200) || undefined,
    Instruction: text,
  }
  if (job.overrides.Template) {
    addAgentTemplate(job, name, keptTemplate(job, texts))
    return
  }
  const stack = cfn.newStack(model)
  const AgentName = cfn.bedrockName(name)
  const properties = {
    AgentName,
    ...texts,
    ActionGroups: job.overrides.ActionGroups ?? filled(actionGroups(job, stack)),
    KnowledgeBases: filled(linkKnowledge(job, stack, AgentName, hasFiles)),
    GuardrailConfiguration: addGuardrail(job, stack, AgentName, denied),
    ...more?.(stack),
  }
  addSchedules(job, stack, INVOKER)
  addAgentTemplate(job, name, agentTemplate(job, stack, properties))
}

function collaborators(job: Job<Team>, stack: cfn.Stack, members: Team['members']): Data {
  const used = new Set<string>()
  const AgentCollaborators = members.map(({ agent, role, responsibilities = [] }) => {
    const id = cfn.logicalId(stack, agent, 'MemberAliasArn')
    const AliasArn = cfn.addParameter(stack, id, `The output AliasArn of the stack of ${agent}`)
    stack.grants.push(cfn.allow(['bedrock:GetAgentAlias', 'bedrock:InvokeAgent'], AliasArn))
    const duties = [role, ...responsibilities, job.catalog?.agent(agent)?.description]
    const text = `Ask ${agent} for its part of the work. ${duties.filter(Boolean).join('; ')}`
    return {
      CollaboratorName: cfn.bedrockName(agent, used),
      AgentDescriptor: { AliasArn },
      CollaborationInstruction: cfn.shortened(job, ['members'], text.trim(), 4000),
      RelayConversationHistory: 'DISABLED',
    }
  })
  return members.length > 0 ? { AgentCollaboration: 'SUPERVISOR', AgentCollaborators } : {}
}

function emitTeam(job: Job<Team>, name: string) {
  const body = teamInstructions(job, BY_COLLABORATOR)
  const supervisor = { ...job, definition: { ...job.definition, body } }
  emitAgent(supervisor, name, (stack) => collaborators(job, stack, membersOf(job)))
}

/**
 * A CloudFormation template for each agent or team, for Amazon Bedrock Agents (now Agents Classic).
 *
 * @evidence The templates are checked with cfn-lint. Nothing was deployed.
 * @setup Follow the `DEPLOY.md` beside each `template.yaml`. The model is the parameter
 *   `FoundationModel`, whose default comes from the option `models.bedrock`.
 * @setup A team becomes a supervisor. Deploy its members first, and pass their `AliasArn`.
 * @setup Schedules are off until you pass `ScheduleState=ENABLED` or set the option `automations`.
 * @note The prompt becomes `Instruction`, and is padded to 40 characters if it is shorter.
 * @note Each `function` or `openapi` tool becomes an action group. It is run by a Lambda function
 *   that you name, or else returned to your application.
 * @note Topic restrictions become a guardrail of up to 30 topics.
 * @note Files and `s3://` knowledge become one knowledge base on S3 Vectors, which is searched
 *   rather than always loaded. A vector store or database becomes a parameter for the id of your
 *   own knowledge base.
 * @note Cron triggers become EventBridge schedules and a Lambda function that logs the answer.
 * @limit Shell and MCP tools, URL knowledge, other triggers and delivery channels are reported and
 *   left out.
 * @sources A template or the API's JSON is recognized by its content, in `agents/` or any included
 *   path. A `knowledge/` folder beside it is read too, and beside the API's JSON also
 *   `openapi.json` and `guardrail-config.json`. A deployment's ids, status and dates are not kept.
 * @sources A template is kept whole as `overrides.bedrock.Template`, and written back with the
 *   current prompt and description. Remove that override for other changes to take effect on
 *   Bedrock. Other targets get one agent for each template.
 * @overrides `overrides.bedrock` takes the properties of `AWS::Bedrock::Agent`, and entries for
 *   `Parameters`, `Conditions`, `Resources` and `Outputs`.
 */
export const bedrock: Platform<'bedrock'> = cloudPlatform({
  id: 'bedrock',
  dialect: { readers: [bedrockReader] },
  title: 'AWS Bedrock',
  notice: CLOSED,
  verified: 'schema',
  promptLimit: PROMPT_LIMIT,
  emitAgent,
  emitTeam,
})
