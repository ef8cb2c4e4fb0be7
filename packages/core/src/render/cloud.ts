// What the cloud targets share. A cloud service runs only agents, so skills, commands and tasks
// are written as agents too.
import type { McpServer } from '../kinds/mcp-server/index.ts'
import { noteSouls, soulsFor } from '../kinds/soul.ts'
import type { Team } from '../kinds/team.ts'
import { OVERFLOW_FILE, OVERFLOW_POINTER } from '../read/knowledge.ts'
import type { Definition, Invocable } from '../types/definition.ts'
import type { Data } from '../types/document.ts'
import type { Limit } from '../types/format.ts'
import type { IrTool } from '../types/ir.ts'
import type { Job, Loss } from '../types/job.ts'
import { nounOf } from '../types/kind.ts'
import type { Dialect, Platform } from '../types/platform.ts'
import { isData, mappingsIn, nonEmptyText, valueBelow } from '../utils/data.ts'
import { isPackage } from '../utils/definitions.ts'
import { codeFinder } from '../utils/markdown.ts'
import { withThousands } from '../utils/text.ts'
import { reportPermissionMode, stateAccess, type Restricted } from './access.ts'
import { limitFor, severityPast, sizeOf } from './file.ts'
import { degrade, drop, markCarried, report, reportLimit, widen } from './job.ts'
import { waiveFields } from './leftovers.ts'
import { paragraphs } from './markdown.ts'
import { renderPermissions } from './permissions/index.ts'
import { renderBody } from './prompt/body.ts'
import { composePrompt, languageLine } from './prompt/sections.ts'

/** An agent, skill, command or task. Only some of them have access restrictions. */
export type CloudAgent = Invocable & Restricted & { temperature?: number }

interface CloudService<Id extends string = string> {
  id: Id
  dialect?: Dialect
  title: string
  notice?: string
  promptLimit?: Limit
  verified: Platform['verified']
  /** Writes one agent's files into the folder `name`. */
  emitAgent: (job: Job<CloudAgent>, name: string) => void
  emitTeam?: (job: Job<Team>, name: string) => void
  /** Reports on an MCP server, for a service whose agents are given the project's servers. */
  checkServers?: (job: Job<McpServer>) => void
}

function dropDefinition(job: Job<Definition>) {
  const { kind } = job.definition
  const severity = isPackage(job.definition) ? 'info' : 'warning'
  const reportAs = kind === 'hook' || kind === 'permissions' ? widen : drop
  const message = `No ${nounOf(kind)} is written for ${job.target.title}, so this one is left out.`
  reportAs(job, [], 'kinds that a cloud agent cannot use', message, severity)
  waiveFields(job)
}

function adapt(service: CloudService, job: Job<Definition>, name: string) {
  const { definition } = job
  switch (definition.kind) {
    case 'agent':
    case 'skill':
    case 'command':
    case 'task':
      noteSouls(job, [
        ...soulsFor(job, undefined),
        ...(definition.kind === 'agent' ? soulsFor(job, definition.id) : []),
      ])
      service.emitAgent(job, name)
      return
    case 'soul':
      if (!definition.files?.some(({ path }) => path.includes('/'))) markCarried(job, 'files')
      markCarried({ ...job, definition }, 'scope', 'body', 'companions', 'targetAgent', 'sections')
      return
    case 'permissions':
      renderPermissions({ ...job, definition })
      return
    case 'team':
      if (service.emitTeam) service.emitTeam({ ...job, definition }, name)
      else dropDefinition(job)
      return
    case 'mcp-server':
      if (service.checkServers) service.checkServers({ ...job, definition })
      else dropDefinition(job)
      return
    default:
      dropDefinition(job)
  }
}

export function cloudPlatform<Id extends string>(service: CloudService<Id>): Platform<Id> {
  const { id, title, verified, dialect } = service
  return {
    ...{ id, title, verified, dialect, home: '' },
    ...{ mcp: false, hooks: false, permissions: false, headless: false },
    notice: service.notice,
    promptLimit: service.promptLimit,
    skills: { at: {}, keys: {}, syntax: {} },
    cloud: (job, name) => adapt(service, job, name),
  }
}

const GUARD_HEADING = /^#+ .*\b(?:guardrails?|safety|boundaries|restrictions)\b/i

interface Instruction {
  text: string
  /** The rest, for the caller to ship as the knowledge file `OVERFLOW_FILE`. */
  overflow?: string
}

/** Splits before each heading that is not in code. Joined again, the parts are the text. */
function sectionsOf(text: string): string[] {
  const codeAt = codeFinder(text)
  const starts = [...text.matchAll(/^#{1,3} /gm)]
    .map(({ index }) => index)
    .filter((at) => at > 0 && !codeAt(at))
  return [0, ...starts].map((start, index) => text.slice(start, starts[index]))
}

/** `undefined` when not even the guardrails fit. */
function split(prompt: string, limits: string[], limit: Limit): Instruction | undefined {
  const sections = sectionsOf(prompt)
  const isGuard = (section: string) => GUARD_HEADING.test(section)
  const keeping = (length: number) => {
    const kept = sections.filter((section, index) => index < length || isGuard(section)).join('')
    return paragraphs([
      kept.trimEnd(),
      ...limits.filter((line) => !kept.includes(line)),
      OVERFLOW_POINTER,
    ])
  }
  const fits = (length: number) => sizeOf(keeping(length), limit) <= limit.max
  if (!fits(0)) return undefined
  // Bisects, since a prompt may have thousands of headings.
  let [low, high] = [0, sections.length]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (fits(middle)) low = middle
    else high = middle - 1
  }
  const overflow = sections.filter((section, index) => index >= low && !isGuard(section)).join('')
  return { text: keeping(low), overflow }
}

/** The whole prompt. Call it last: each field not yet taken that has a prose form is added. */
export function promptFor(job: Job<CloudAgent>): string {
  return composePrompt(job, renderBody(job, {})) || `${job.definition.description}\n`
}

interface InstructionLimit extends Limit {
  /** No account has a higher one. */
  isFixed?: boolean
  /** The vendor's warning against instructions in a knowledge file, as a sentence. */
  overflowWarning?: string
}

function remedyFor({ target, config }: Job, { isFixed, overflowWarning }: InstructionLimit) {
  const hasOverflow = config.overflow === 'knowledge'
  const ways = [
    hasOverflow ? 'Its guardrails alone do not fit. Shorten them' : 'Shorten it',
    !isFixed && `raise limits.${target.id} if your account allows more`,
    !hasOverflow &&
      !overflowWarning &&
      'set "overflow": "knowledge" to move the later sections to a knowledge file',
  ].filter(Boolean)
  return `${ways.join(', ').replace(/, (?=[^,]*$)/, ', or ')}.`
}

/** The prompt with its tool limits in words, checked against the service's size limit. */
export function instructionFor(job: Job<CloudAgent>, documented: InstructionLimit): Instruction {
  const { target, config, definition } = job
  const own = definition.constraints?.max_instruction_chars ?? Infinity
  const raised = limitFor(job, documented)
  const mayOverflow = config.overflow === 'knowledge'
  const limit = mayOverflow ? { ...raised, max: Math.min(raised.max, own) } : raised
  const before = job.notes.length
  stateAccess(job, 'cloud agent')
  reportPermissionMode(job)
  const limits = job.notes.slice(before)
  const text = promptFor(job)
  const language = definition.language && languageLine(definition.language)
  if (language && text.includes(language)) limits.push(language)
  const size = sizeOf(text, limit)
  if (size <= limit.max) return { text }

  const problem = `The instruction has ${withThousands(size)} characters, and the limit for ${target.title} is ${withThousands(limit.max)}.`
  const parts = mayOverflow && split(text, limits, limit)
  if (parts) {
    const { overflowWarning } = documented
    const advice = overflowWarning ? ` ${overflowWarning} Shorten the prompt instead.` : ''
    const message = `${problem} The later sections are in ${OVERFLOW_FILE}, which the model must look up.${advice}`
    degrade(job, ['body', 0], 'instruction continued in a knowledge file', message)
    return parts
  }
  const message = `${problem} ${remedyFor(job, documented)}`
  reportLimit(job, ['body', 0], 'instruction too long', message, severityPast(limit))
  return { text }
}

export const MINUTES_IN: Record<string, number> = { s: 1 / 60, m: 1, h: 60, d: 1440, w: 10080 }

/** At most `max` code points, the ellipsis included. */
export function clip(text: string, max: number, ellipsis = '…'): string {
  const characters = Array.from(text)
  if (characters.length <= max) return text
  return characters.slice(0, max - ellipsis.length).join('') + ellipsis
}

type Escape = (text: string) => string
type Degradation = Omit<Loss, 'code'>

/** Applies `escape` to every string and key in `value`, and reports `loss` if it changes one. */
export function escapeTexts<T>(job: Job, value: T, escape: Escape, loss: Degradation): T
export function escapeTexts(job: Job, value: unknown, escape: Escape, loss: Degradation): unknown {
  const visit = (each: unknown): unknown => {
    if (typeof each === 'string') return escape(each)
    if (Array.isArray(each)) return each.map(visit)
    if (!isData(each)) return each
    return Object.fromEntries(Object.entries(each).map(([key, item]) => [escape(key), visit(item)]))
  }
  const escaped = visit(value)
  if (JSON.stringify(escaped) !== JSON.stringify(value)) report(job, { code: 'degraded', ...loss })
  return escaped
}

export function deployGuide(name: string, service: string, steps: (string | false)[]): string {
  return paragraphs([`# Deploy ${name} to ${service}`, ...steps])
}

interface PostApi {
  openapi?: string
  server: string | undefined
  path: string
  post: Data & { operationId: string }
  components?: Data
}

/** The OpenAPI document of a tool that is called with one POST request, as JSON. */
export function postApi({ openapi = '3.0.0', server, path, post, components }: PostApi): string {
  return JSON.stringify({
    openapi,
    info: { title: post.operationId, version: '1.0.0' },
    servers: server && [{ url: server }],
    paths: { [path]: { post } },
    components,
  })
}

export function isHttps(endpoint: string | undefined): endpoint is string {
  return endpoint !== undefined && /^https:\/\//i.test(endpoint) && URL.canParse(endpoint)
}

/** The OpenAPI document of an IR tool that has `parameters`. */
export function toolApi({ description, endpoint, parameters = {} }: IrTool, name: string): string {
  const post = {
    operationId: name,
    description: description || name,
    requestBody: { required: true, content: jsonContent(parameters) },
    responses: { 200: { description: 'The result', content: jsonContent({ type: 'object' }) } },
  }
  const url = endpoint && URL.canParse(endpoint) ? new URL(endpoint) : undefined
  return postApi({ server: url?.origin, path: url?.pathname ?? `/${name}`, post })
}

export const jsonContent = (schema: Data) => ({ 'application/json': { schema } })

/** The schema of an OpenAPI operation's JSON request body. */
export function requestSchema(operation: unknown): Data | undefined {
  const schema = valueBelow(operation, 'requestBody', 'content', 'application/json', 'schema')
  return isData(schema) ? schema : undefined
}

export function serverOf(api: Data): string | undefined {
  return nonEmptyText(mappingsIn(api.servers)[0]?.url)
}
