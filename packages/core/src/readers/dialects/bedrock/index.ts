// Bedrock agents, as CloudFormation templates or as the JSON of the API.
import { dataOf, defined, filled, type Data } from '../../../model/data.ts'
import type { Document, Finding } from '../../../model/document.ts'
import type { Agent } from '../../../model/extension.ts'
import { toKebabCase } from '../../../model/names.ts'
import { rejoin } from '../../../model/overflow.ts'
import { childOf, parentOf } from '../../../model/paths.ts'
import { hasSignature } from '../../../model/signatures.ts'
import {
  firstLine,
  onlyFaults,
  type Placement,
  type Siblings,
  type Source,
} from '../../../model/source.ts'
import { inSpelling, isMarkdown } from '../../definition.ts'
import { overflowBeside, uploadedFiles, uploadedKnowledge } from '../../knowledge.ts'
import { originOf } from '../../origin.ts'
import type { Reader } from '../../reader.ts'
import { fromApi } from './api.ts'
import { knowledgeOf, topicsOf, triggersOf } from './resources.ts'
import { toolsOf } from './tools.ts'
import { resourcesOf, textIn } from './values.ts'

const AGENT_KEYS = [
  ...['agentName', 'description', 'instruction', 'foundationModel'],
  ...['actionGroups', 'knowledgeBases'],
]
const API_KEYS = [...AGENT_KEYS, { agent: AGENT_KEYS }]
const TEMPLATE_KEYS = [
  ...['Description', 'Parameters'],
  { Resources: [{ '*': ['Type', 'Properties'] }] },
]

/** The template is kept whole, with `null` for the texts that the model holds. */
function fromTemplate(template: Data) {
  const agents = resourcesOf(template, 'Bedrock::Agent')
  const [id = '', agent = {}] =
    agents.find(([, each]) => each.AgentCollaborators) ?? agents[0] ?? []
  const Template = structuredClone(template)
  const kept = dataOf(dataOf(dataOf(Template.Resources)[id]).Properties)
  if (typeof agent.Instruction === 'string') {
    kept.Instruction = null
    if (typeof agent.Description === 'string') kept.Description = null
  }
  return { agent, template, overrides: { Template } as Data, at: ['Resources', id, 'Properties'] }
}

/** A description that was shortened for the agent is whole in the template's own. */
function descriptionOf(template: Data, agent: Data): string {
  const [short = '', whole = ''] = [agent, template].map((each) =>
    textIn(template, each.Description),
  )
  const isCut = short.endsWith('...') && whole.startsWith(short.slice(0, -3))
  return (isCut ? whole : short || whole).trim()
}

function read(document: Document, placement: Placement, files?: Siblings): Source {
  const data = dataOf(document.block?.data)
  const range = firstLine(document)
  const faults: Finding[] = []
  const part = (path: string) => {
    const file = files?.read(childOf(parentOf(document.path), path))
    if (file && file.block?.data === undefined)
      faults.push({
        range,
        message: `Correct the JSON in ${file.path}, which is part of this agent.`,
      })
    return file?.block?.data
  }
  const isTemplate = hasSignature(document.text, 'cloudFormation')
  const { agent, template, overrides, at } = isTemplate
    ? fromTemplate(data)
    : fromApi(data, part('openapi.json'), part('guardrail-config.json'))
  const name = textIn(template, agent.AgentName)
  const id = toKebabCase(name ?? '') || toKebabCase(placement.name)
  const instruction = textIn(template, agent.Instruction)
  if (instruction === undefined || !id) {
    const message =
      'Give the agent a name and an instruction, as text or as parameters with defaults.'
    faults.push({ range, message })
  }
  const overflow = overflowBeside(document.path, files)
  const topics = filled(topicsOf(template))
  const keys = {
    ...{ description: 'Description', model: 'FoundationModel' },
    ...{ integrations: 'ActionGroups', knowledge: 'KnowledgeBases' },
  }
  const places = Object.entries(keys).map(([field, key]): [string, string[]] => [
    field,
    [...at, isTemplate ? key : key.charAt(0).toLowerCase() + key.slice(1)],
  ])
  const extension = defined<Agent>({
    kind: 'agent',
    id,
    description: descriptionOf(template, agent) || (name ?? id),
    body: rejoin(instruction ?? '', overflow),
    platform: 'bedrock',
    model: textIn(template, agent.FoundationModel),
    integrations: filled(toolsOf(agent.ActionGroups)),
    knowledge: filled([
      ...uploadedKnowledge(document.path, files),
      ...knowledgeOf(template, agent.KnowledgeBases),
    ]),
    triggers: filled(triggersOf(template)),
    constraints: topics && { topic_restrictions: topics },
    overrides: filled(overrides) && {
      bedrock: defined({ AgentName: isTemplate || name === id ? undefined : name, ...overrides }),
    },
    origin: originOf(document, Object.fromEntries(places)),
  })
  const guardrails = resourcesOf(template, 'Bedrock::Guardrail').flatMap(([, each]) =>
    Object.keys(each),
  )
  const losses = [
    extension.integrations?.some(({ kind }) => kind !== 'builtin') &&
      "On Bedrock a tool's Lambda function holds its credentials, so the tools have none elsewhere.",
    resourcesOf(template, 'Bedrock::Agent').length > 1 &&
      `Of this template's agents only "${id}" is converted. Give the others a template each.`,
    Boolean(agent.AgentCollaborators) && 'Collaborators stay on Bedrock. Name them in a team.',
    guardrails.some((key) => /(?<!^Topic)PolicyConfig$/.test(key)) &&
      "The guardrail's filters work only on Bedrock. Just its topics are converted.",
  ].flatMap((message) => (message ? [{ range, message }] : []))
  return {
    document,
    placement,
    extension,
    losses,
    header: onlyFaults(faults),
    attachments: [uploadedFiles(document.path)],
  }
}

export const bedrock: Reader = {
  kinds: ['agent'],
  recognizes: (document) =>
    !isMarkdown(document) &&
    (hasSignature(document.text, 'cloudFormation') || hasSignature(document.text, 'bedrock')),
  withBlocks: (document) =>
    inSpelling(document, hasSignature(document.text, 'cloudFormation') ? TEMPLATE_KEYS : API_KEYS),
  read: (document, placement) => ({
    ...read(document, placement),
    withSiblings: (files) => read(document, placement, files),
  }),
}
