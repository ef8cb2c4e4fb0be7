// An agent becomes a Dialogflow CX agent with one playbook. Each file holds request
// bodies of the REST API.
import { OVERFLOW_FILE } from '../../read/knowledge.ts'
import { clip, cloudPlatform, instructionFor, type CloudAgent } from '../../render/cloud.ts'
import { checkOverrides, modelFor, withOverrides } from '../../render/format.ts'
import { addFile, degrade, isOwnDialect, report, take } from '../../render/job.ts'
import { EXPANDED } from '../../render/prompt/body.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Platform } from '../../types/platform.ts'
import { dataOf, defined, filled, isData } from '../../utils/data.ts'
import { didYouMean } from '../../utils/names.ts'
import { jsonFile } from '../../utils/text.ts'
import { vertexGuide } from './deploy.ts'
import { vertexReader } from './dialect.ts'
import { callableTools, dataStores, schedulerJobs } from './fields.ts'
import { agentResource, FILES_STORE, storeResource, toolStep } from './resources.ts'

const PROMPT_LIMIT = { max: 8000, past: 'undocumented' } as const

const MAX_DESCRIPTION = 500

/** The playbook's keys, and three that lead to the other resources. */
const FORMAT: Format = {
  strict: true,
  keys: {
    ...{ name: 'text', displayName: 'text', goal: 'text', instruction: 'map' },
    ...{ inputParameterDefinitions: 'list', outputParameterDefinitions: 'list' },
    ...{ referencedTools: 'list', handlers: 'list', codeBlock: 'map', llmModelSettings: 'map' },
    playbookType: ['TASK', 'ROUTINE'],
    ...{ agent: 'map', tools: 'map', jobs: 'map' },
  },
}

/** `null` removes a key of a nested mapping too, since the API's `oneof` fields exclude each other. */
function applyOverrides(generated: Data, overrides: Data): Data {
  const fields = withOverrides(generated, overrides)
  for (const [key, value] of Object.entries(fields)) {
    if (isData(value)) fields[key] = withOverrides({}, value)
  }
  return fields
}

/** An override under a new name is a whole resource, if it has the key `mark`. */
function overrideResources(job: Job, key: string, resources: Map<string, Data>, mark: string) {
  for (const [name, own] of Object.entries(job.overrides[key] ?? {})) {
    if (own === null) resources.delete(name)
    else if (isData(own) && (resources.has(name) || mark in own)) {
      resources.set(name, applyOverrides(resources.get(name) ?? {}, own))
    } else {
      const message = `"${name}" is left out. Give a mapping for one of this agent's ${key}, or a whole resource with its "${mark}".${didYouMean(name, resources.keys())}`
      const field = ['overrides', 'vertex', key, name]
      report(job, { code: 'valid-overrides', field, topic: 'overrides not accepted', message })
    }
  }
  return [...resources.values()]
}

function agentDescription(job: Job, goal: string): string {
  const clipped = clip(goal, MAX_DESCRIPTION)
  const message = `A Dialogflow CX agent's description has at most ${MAX_DESCRIPTION} characters, so it is shortened. The playbook's goal has all of it.`
  if (clipped !== goal) degrade(job, ['description'], 'description shortened', message)
  return clipped
}

function reportReferences(job: Job, text: string) {
  const [live] = /\$\{\s*(?:TOOL|PLAYBOOK|FLOW|AGENT)\s*:[^}\n]{0,40}\}?/.exec(text) ?? []
  if (!live || isOwnDialect(job)) return
  const message = `Dialogflow CX takes "${live}" for a reference to one of the agent's resources, and has no escape for it.`
  degrade(job, ['body', Math.max(0, job.definition.body.indexOf(live))], EXPANDED, message)
}

function emitAgent(job: Job<CloudAgent>, name: string) {
  const write = (file: string, data: unknown) => addFile(job, `${name}/${file}`, jsonFile(data))
  checkOverrides(job, FORMAT)
  const goal = take(job, 'description') || name
  const title = take(job, 'title') ?? name
  const agent = agentResource(title, agentDescription(job, goal), take(job, 'language'))
  const model = modelFor(job)
  const named = callableTools(job)
  const { stores, files } = dataStores(job)
  const jobs = overrideResources(job, 'jobs', schedulerJobs(job, name), 'schedule')
  const { text, overflow } = instructionFor(job, PROMPT_LIMIT)
  reportReferences(job, `${text}\n${goal}`)

  const hasFiles = files.length > 0 || overflow !== undefined
  const purpose = "Searches this agent's knowledge files, which may hold further instructions."
  const own = hasFiles ? [storeResource('knowledge-files', purpose, FILES_STORE)] : []
  for (const store of [...stores.values(), ...own]) {
    let displayName = String(store.displayName)
    while (named.has(displayName)) displayName += '-store'
    named.set(displayName, { ...store, displayName })
  }
  const tools = overrideResources(job, 'tools', named, 'displayName')
  const steps = tools.map(({ displayName }) => toolStep(String(displayName)))
  const playbook = {
    displayName: name,
    goal,
    playbookType: 'ROUTINE',
    instruction: defined({ guidelines: text, steps: filled(steps) }),
    llmModelSettings: model === undefined ? undefined : { model },
  }
  const elsewhere = { agent: null, tools: null, jobs: null }
  write('playbook.json', applyOverrides(playbook, { ...job.overrides, ...elsewhere }))
  write('agent.json', applyOverrides(agent, dataOf(job.overrides.agent)))
  write('tools.json', tools)
  if (jobs.length > 0) write('scheduler.json', jobs)
  const folder = `${name}/knowledge`
  for (const { path, content } of files) {
    addFile(job, `${folder}/${path.replace(/^knowledge\//, '')}`, content)
  }
  if (overflow !== undefined) addFile(job, `${folder}/${OVERFLOW_FILE}`, overflow)
  addFile(job, `${name}/DEPLOY.md`, vertexGuide(name, tools, jobs, hasFiles))
}

/**
 * A Dialogflow CX agent with one playbook for each agent. You manage it in Google's Conversational
 * Agents console. The target's id follows the AgentShift IR; the output is not for Vertex AI.
 *
 * @evidence The schemas are Google's protos for Dialogflow CX v3 and Cloud Scheduler v1. Nothing
 *   was deployed.
 * @setup Run the commands in each folder's `DEPLOY.md`. They replace each `@@NAME@@` with the
 *   environment variable `NAME`. Scheduler jobs are created by a separate step.
 * @note `agent.json` has the name, language and description, `playbook.json` the prompt and model,
 *   and `tools.json` the function, OpenAPI and data store tools.
 * @note `scheduler.json` has a Cloud Scheduler job for each enabled `cron` trigger, in UTC.
 * @note An `openapi` tool becomes one POST request to its endpoint. Secrets stay in Secret Manager.
 * @note Local knowledge and a skill's files go to `knowledge/`, but text with `load_mode: always`
 *   joins the prompt. Other knowledge needs a data store of your own.
 * @limit Guardrails are stated in the prompt, and nothing enforces them.
 * @limit Other tools and triggers, and a trigger's `delivery`, are reported and left out.
 * @limit A literal `@@NAME@@` in a tool's name, description or parameters is replaced too. The
 *   build warns about it.
 * @limit The prompt limit comes from the IR. Google documents none.
 * @sources Put such a folder, or one with AgentShift's `agent.json`, in `agents/`. It is read as
 *   one agent, and settings that only Dialogflow CX has are kept in `overrides.vertex`. A
 *   playbook's steps become a list in the prompt. AgentShift's timestamps and its notes on tools
 *   are not kept.
 * @overrides `overrides.vertex` takes the playbook's keys, and also `agent`, `tools` (by name) and
 *   `jobs` (by trigger id). For example, `agent: { timeZone: Europe/Paris }` sets the agent's time
 *   zone.
 */
export const vertex: Platform<'vertex'> = cloudPlatform({
  id: 'vertex',
  dialect: { readers: [vertexReader] },
  title: 'Dialogflow CX',
  verified: 'schema',
  promptLimit: PROMPT_LIMIT,
  emitAgent,
})
