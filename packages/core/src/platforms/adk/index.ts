// Google's Agent Development Kit: one Node.js project, with a folder of data for each agent or team.
// The code that reads those folders is in assets/adk.
import type { Agent } from '../../kinds/agent.ts'
import { mcpServerKind } from '../../kinds/mcp-server/index.ts'
import type { Team } from '../../kinds/team.ts'
import { filesOfKnowledge } from '../../read/knowledge.ts'
import { reportPermissionMode } from '../../render/access.ts'
import { cloudPlatform, promptFor, type CloudAgent } from '../../render/cloud.ts'
import { checkOverrides, modelFor, withOverrides } from '../../render/format.ts'
import { addFile, degrade, drop, isMeantFor, markCarried, take } from '../../render/job.ts'
import { codeList, paragraphs } from '../../render/markdown.ts'
import type { Asset } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Platform } from '../../types/platform.ts'
import { filled } from '../../utils/data.ts'
import { isPlainText, jsonFile, promptText } from '../../utils/text.ts'
import { addProject, agentNames, folderOf, identifier } from './project.ts'
import { planTeam } from './team.ts'
import { declaredTools, toolLimits, withServersIn } from './tools.ts'

type AdkAgent = CloudAgent & Pick<Agent, 'skills' | 'maxTurns' | 'servers'>

const FORMAT: Format = {
  strict: true,
  keys: { description: 'text', model: 'text', generateContentConfig: 'map', maxTurns: 'number' },
}

/** Puts knowledge that is always loaded into the prompt, and returns the files to read on demand. */
function filesToRead(job: Job<AdkAgent>): Asset[] {
  const files = [...(take(job, 'files') ?? []), ...(take(job, 'projectFiles') ?? [])]
  const inlined = new Set<Asset>()
  for (const [index, entry] of (take(job, 'knowledge') ?? []).entries()) {
    const { name, description, load_mode } = entry
    const local = filesOfKnowledge(entry, files)
    const texts = local.map(({ content }) => promptText(content)?.trimEnd())
    if (local.length === 0) {
      const message = `"${entry.path ?? name}" is not a file of the project, so it is left out. Offer it through an MCP server or an API.`
      drop(job, ['knowledge', index], 'knowledge omitted', message)
    } else if (load_mode === 'always' && !texts.includes(undefined)) {
      job.notes.push(paragraphs([`## ${name}`, description, ...texts]))
      for (const file of local) inlined.add(file)
    } else if (description) {
      job.notes.push(`${name}, in ${codeList(local.map(({ path }) => path))}: ${description}`)
    }
  }
  return files.filter((file) => !inlined.has(file))
}

function reportFiles(job: Job, files: Asset[], readsFiles: boolean) {
  const report = (topic: string, problem: string, some: Asset[]) => {
    const paths = some.map(({ path }) => path).join(', ')
    if (paths) degrade(job, ['files'], topic, `In ${job.target.title}, ${problem}: ${paths}.`)
  }
  if (!readsFiles) {
    report('files not readable', 'an agent without the tool Read cannot open its files', files)
    return
  }
  const binary = files.filter(({ content }) => !isPlainText(content))
  const scripts = files.filter(({ path, executable }) => executable || path.startsWith('scripts/'))
  report('files not readable', 'the agent can read only text, and has no use of these', binary)
  report(
    'scripts not run',
    'the agent has no shell, so it can read these and not run them',
    scripts,
  )
}

function reportTriggers(job: Job<AdkAgent>) {
  for (const [index, { kind }] of (take(job, 'triggers') ?? []).entries()) {
    if (kind === 'manual') continue
    const message = `The project for ${job.target.title} has no ${kind} trigger, so this one is left out. Start run.mjs from your own scheduler or service.`
    drop(job, ['triggers', index], 'trigger omitted', message)
  }
}

/** The folders of the skills that join the agent's prompt. */
function preloadedSkills(job: Job<AdkAgent>): string[] {
  return (take(job, 'skills') ?? []).flatMap((id, index) => {
    const skill = job.catalog?.ofKind('skill').find((each) => each.id === id)
    if (skill && isMeantFor(skill, job.target)) return job.catalog!.nameOf(skill)
    const message = `The skill "${id}" is not built for ${job.target.title}, so the agent goes without.`
    drop(job, ['skills', index], 'skill omitted', message)
    return []
  })
}

/** A Gemini model needs no entry in the option `models`. */
function modelOf(job: Job<AdkAgent>): string | undefined {
  const { model } = job.definition
  if (!model?.startsWith('gemini-')) return modelFor(job)
  return modelFor({ ...job, diagnostics: [] }) ?? model
}

function emitAgent(job: Job<AdkAgent>, name: string, more?: Data) {
  checkOverrides(job, FORMAT)
  const { kind } = job.definition
  const folder = folderOf(name)
  const { access, fields: limits } = toolLimits(job)
  const temperature = take(job, 'temperature')
  const spec = {
    name: identifier(name, agentNames()),
    description: take(job, 'description'),
    model: modelOf(job),
    generateContentConfig: temperature === undefined ? undefined : { temperature },
    maxTurns: take(job, 'maxTurns'),
    skills: filled(preloadedSkills(job)),
    loadable: kind === 'skill' ? job.definition.modelInvocable !== false : undefined,
    ...limits,
    ...declaredTools(job, folder, access),
    ...more,
  }
  markCarried(job, 'modelInvocable')
  if (spec.loadable && job.definition.integrations?.length) {
    const message =
      'This skill has its tools when it runs by itself, and not in an agent that loads it.'
    degrade(job, ['integrations'], 'tools of a loaded skill', message, 'info')
  }
  reportTriggers(job)
  const files = filesToRead(job)
  reportPermissionMode(job)
  reportFiles(job, files, limits.readsFiles)

  const listed = { ...spec, files: filled(files.map(({ path }) => path)) }
  addFile(job, `${folder}/agent.json`, jsonFile(withOverrides(listed, job.overrides)))
  addFile(job, `${folder}/instruction.md`, promptFor(job))
  for (const { path, content, executable } of files) {
    addFile(job, `${folder}/files/${path}`, content, executable)
  }
  addProject(job, name)
}

function emitTeam(job: Job<Team>, name: string) {
  const { body, steps } = planTeam(job, name)
  // The step that sums up has no tools, so a team can do no more than its members.
  const more = { steps, allowedTools: [], loadsSkills: false }
  emitAgent({ ...job, definition: { ...job.definition, body } }, name, more)
}

/**
 * One Node.js project with all agents and teams, for Google's Agent Development Kit (ADK).
 *
 * @evidence The project runs unchanged on `@google/adk` 2.0.0 against a mock model. It was not run
 *   against Gemini, or deployed.
 * @setup Copy the output to where it will run, and export `GOOGLE_API_KEY`. Then run `npm install`
 *   and `node run.mjs <name> "Your request"`.
 * @setup For a `Runner` of your own, import `rootAgent` from `agents/<name>/agent.mjs`.
 * @note Each agent's folder has its settings in `agent.json` and its prompt in `instruction.md`,
 *   where `{name}` stays text. A name that ADK rejects is changed in `agent.json` only.
 * @note A `gemini-*` model is kept, and the option `models.adk` maps the others. An agent without a
 *   model uses the variable `ADK_MODEL`, or else `gemini-2.5-flash`.
 * @note An agent gets the project's MCP servers, its `openapi` tools, `load_skill` for `Skill`, and
 *   `read_file` for `Read`, which reads its own and its skills' text files. A tool outside its
 *   limits is not offered to the model.
 * @note Variables in a server or an endpoint are filled in at run time, and that of `auth.env_var`
 *   is sent in the `Authorization` header. A server or API that is unreachable or lacks a variable
 *   is named on stderr, and the agent runs without it.
 * @note A team becomes a `SequentialAgent`. With `parallel` dispatch, its members run in a
 *   `ParallelAgent` and a last step merges their results; `consensus` adds one round of revision.
 *   ADK 2.0.0 marks both classes as deprecated.
 * @limit An agent has no shell, editor or web tool, and cannot start another agent outside a team.
 *   A skill's scripts can be read, but not run.
 * @limit Your own program must answer the calls of a `function` tool. `run.mjs` cannot.
 * @limit SSE servers, servers' OAuth settings and timeouts, triggers, and knowledge outside the
 *   project are reported and left out.
 * @limit A handoff's gate is only stated in the members' prompts.
 * @limit A skill's tools and tool limits apply when it runs by itself, but not in an agent that
 *   loads it.
 * @overrides `overrides.adk` takes `description`, `model`, `maxTurns` and `generateContentConfig`.
 *   A team's `model` and `generateContentConfig` are the defaults for its members.
 */
export const adk: Platform<'adk'> = cloudPlatform({
  id: 'adk',
  title: 'Google ADK',
  verified: 'run',
  emitAgent,
  emitTeam,
  checkServers: (job) => void mcpServerKind.render(withServersIn(job, ''), job.definition.id),
})
