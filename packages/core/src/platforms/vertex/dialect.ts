// Reads a Dialogflow CX playbook with the resources beside it, or AgentShift's agent.json.
import type { Agent } from '../../kinds/agent.ts'
import { isMarkdown, opening, originOf, withStandardKeys } from '../../read/definition.ts'
import { overflowBeside, rejoin, uploadedFiles, uploadedKnowledge } from '../../read/knowledge.ts'
import { hasSignature } from '../../read/signatures.ts'
import type { Data, Document, ReaderProblem } from '../../types/document.ts'
import type { Placement, Reader, Siblings, Source } from '../../types/source.ts'
import { dataOf, defined, filled, isData, pickKeys, textOf } from '../../utils/data.ts'
import { errorsOnly, firstLine } from '../../utils/diagnostics.ts'
import { normalizeKeys, toKebabCase, valueOfKey, type KeyShape } from '../../utils/names.ts'
import { childOf, nameOf, parentOf } from '../../utils/paths.ts'
import {
  agentResource,
  asResources,
  difference,
  FILES_STORE,
  listOf,
  readJobs,
  readTools,
  storeOf,
  toolStep,
} from './resources.ts'

const PLAYBOOK_KEYS = [
  'name',
  'inputParameterDefinitions',
  'outputParameterDefinitions',
  'referencedTools',
  'handlers',
  'codeBlock',
]
const AGENT_KEYS = [
  'name',
  'displayName',
  'description',
  'defaultLanguageCode',
  'supportedLanguageCodes',
  'timeZone',
]
const READ_KEYS = [
  'displayName',
  'goal',
  'instruction',
  'instructions',
  'tools',
  'playbookType',
  'llmModelSettings',
]
/** Google's own tools write these as `display_name` too. */
const KEYS: KeyShape = [
  ...[...PLAYBOOK_KEYS, ...AGENT_KEYS, ...READ_KEYS],
  { instruction: ['guidelines', { steps: ['text', 'steps'] }], llmModelSettings: ['model'] },
]

function stepLines(steps: unknown[], indent = ''): string[] {
  return steps
    .map(dataOf)
    .flatMap(({ text, steps: below }) => [
      `${indent}- ${textOf(text) ?? ''}`,
      ...stepLines(listOf(below), `${indent}  `),
    ])
}

function promptOf(data: Data, isPlaybook: boolean, tools: Data[]): string {
  const { guidelines, steps } = dataOf(data.instruction)
  const head = textOf(isPlaybook ? guidelines : data.goal) ?? ''
  const generated = new Set(tools.map(({ displayName }) => toolStep(String(displayName)).text))
  const own = listOf(steps).filter((step) => !generated.has(dataOf(step).text))
  const rest = [
    stepLines(own).join('\n'),
    ...listOf(data.instructions)
      .map(String)
      .filter((line) => !head.includes(line)),
  ].filter(Boolean)
  return rest.length > 0 ? `${[head.trimEnd(), ...rest].filter(Boolean).join('\n\n')}\n` : head
}

function read(document: Document, placement: Placement, files?: Siblings): Source {
  const data = dataOf(document.block?.data)
  const folder = parentOf(document.path)
  const errors: ReaderProblem[] = []
  const addError = (message: string) =>
    errors.push({ range: firstLine(document), messageId: 'invalidExport', message })
  const beside = (name: string, isList: boolean): Data[] => {
    const path = childOf(folder, name)
    const sibling = path === document.path ? undefined : files?.read(path)
    const content = normalizeKeys(sibling?.block?.data, isList ? ['displayName'] : AGENT_KEYS)
    const items = isList ? content : [content]
    if (Array.isArray(items) && items.every(isData)) return items
    const shape = isList ? 'a list of objects' : 'an object'
    if (sibling) addError(`${path} belongs to this agent, and must be valid JSON: ${shape}.`)
    return []
  }

  // AgentShift puts the prompt in `goal`, among the agent's own keys.
  const isPlaybook = ['instruction', 'playbookType'].some((key) => key in data)
  const isOwnKey = (key: string) => (isPlaybook ? PLAYBOOK_KEYS : AGENT_KEYS).includes(key)
  const [agent] = isPlaybook ? beside('agent.json', false) : [pickKeys(data, isOwnKey)]
  const written = [...listOf(data.tools).map(dataOf), ...beside('tools.json', true)]
  const resources = written.flatMap(asResources)
  const id = toKebabCase(textOf(data.displayName) ?? '') || toKebabCase(nameOf(folder))
  if (!id) addError('Give it a "displayName" with letters a-z or digits.')
  if (typeof data.goal !== 'string') addError('"goal" must be text.')
  if (data.instruction !== undefined && !isData(data.instruction))
    addError('"instruction" must be an object with "guidelines" or "steps".')
  if (data.instructions !== undefined && !Array.isArray(data.instructions))
    addError('"instructions" must be a list of texts.')
  if (resources.some(({ displayName }) => !textOf(displayName)))
    addError('Give each tool a "displayName".')

  const overflow = overflowBeside(document.path, files)
  const body = rejoin(promptOf(data, isPlaybook, resources), overflow)
  const stated = textOf(isPlaybook ? data.goal : data.description)?.trim()
  const description = stated || opening(body).paragraph || id
  const title = textOf(agent?.displayName)
  const language = textOf(agent?.defaultLanguageCode)
  const tools = readTools(resources.filter((each) => storeOf(each) !== FILES_STORE))
  const jobs = readJobs(beside('scheduler.json', true), id, language)
  const knowledge = [...uploadedKnowledge(document.path, files), ...tools.knowledge]
  const base = agentResource(title ?? id, description, language)
  const own = defined({
    ...(isPlaybook ? pickKeys(data, isOwnKey) : {}),
    displayName: isPlaybook && data.displayName !== id ? data.displayName : undefined,
    playbookType: data.playbookType === 'TASK' ? 'TASK' : undefined,
    llmModelSettings: filled(pickKeys(dataOf(data.llmModelSettings), (key) => key !== 'model')),
    agent: difference(base, { ...base, ...agent }),
    tools: filled(tools.overrides),
    jobs: filled(jobs.overrides),
  })
  const definition = defined<Agent>({
    kind: 'agent',
    id,
    title: title === id ? undefined : title,
    description,
    body,
    dialect: 'vertex',
    model: textOf(dataOf(data.llmModelSettings).model),
    language: language === 'en' ? undefined : language,
    integrations: filled(tools.integrations),
    knowledge: filled(knowledge),
    triggers: filled(jobs.triggers),
    overrides: filled(own) && { vertex: own },
    native: filled(pickKeys(data, (key) => !isOwnKey(key) && !READ_KEYS.includes(key))),
    origin: originOf(document, {
      id: ['displayName'],
      description: [isPlaybook ? 'goal' : 'description'],
      model: ['llmModelSettings', 'model'],
    }),
  })
  return {
    document,
    placement,
    definition,
    header: errorsOnly(errors),
    losses: tools.knowledge
      .filter(({ path }) => path?.startsWith('@@'))
      .map(({ name, path }) => ({
        range: firstLine(document),
        message: `Only Dialogflow CX fills in ${path}. Elsewhere, say where the knowledge "${name}" is.`,
      })),
    attachments: [uploadedFiles(document.path)],
  }
}

export const vertexReader: Reader = {
  kinds: ['agent'],
  recognizes(document) {
    if (isMarkdown(document) || !hasSignature(document.text, 'vertex')) return false
    const data = document.block?.data
    return !isData(data) || valueOfKey(data, 'goal') !== undefined
  },
  withBlocks: (document) => withStandardKeys(document, KEYS),
  read: (document, placement) => ({
    ...read(document, placement),
    withSiblings: (files) => read(document, placement, files),
  }),
}
