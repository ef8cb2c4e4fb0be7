// The declarative agent, which is the main document of an app package: its capabilities,
// embedded knowledge and conversation starters. Its schema:
// https://learn.microsoft.com/en-ca/microsoft-365/copilot/extensibility/declarative-agent-manifest
import { OVERFLOW_FILE } from '../../read/knowledge.ts'
import { accessOf, mayUse, reportMissingTools, type Access } from '../../render/access.ts'
import { instructionFor, type CloudAgent } from '../../render/cloud.ts'
import { withOverrides } from '../../render/format.ts'
import { degrade, isOwnDialect, markCarried, take } from '../../render/job.ts'
import { bullets, code, oneLine, section } from '../../render/markdown.ts'
import type { Asset } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { Job } from '../../types/job.ts'
import { filled, mappingsIn, unique } from '../../utils/data.ts'
import { foldKey } from '../../utils/names.ts'
import { isPlainText } from '../../utils/text.ts'
import { covers, parseToolName } from '../../utils/tools.ts'
import { pluginsFor, type IndexedTool } from './plugins.ts'
import { clipAndReport, dropItem, EMBEDDED, literalInstruction, literalLine } from './text.ts'

const BUILT_IN = ['WebSearch', 'CodeInterpreter', 'GraphicArt']
const MAX_SITES = 4

function builtIn(name: string): string | undefined {
  return BUILT_IN.find((each) => foldKey(each) === foldKey(name))
}

/** A plugin opens a whole server, so a limit on any of its tools rules it out. */
function mayConnect({ allowed, denied }: Access, server: string): boolean {
  if (denied.some((rule) => parseToolName(rule).server === server)) return false
  return !allowed || covers(allowed, server) || covers(allowed, `mcp__${server}`)
}

function urlCapabilities(job: Job<CloudAgent>, access: Access, searchesAll: boolean): Data[] {
  const sites: Data[] = []
  const items: Data[] = []
  for (const [index, { kind, name, path = '' }] of (job.definition.knowledge ?? []).entries()) {
    if (kind !== 'url') continue
    const url = URL.canParse(path) ? new URL(path) : undefined
    const omit = (reason: string) =>
      dropItem(job, ['knowledge', index], `The knowledge "${name}"`, reason)
    if (!url || !/^https?:$/.test(url.protocol)) omit('its path is no web address')
    else if (url.hostname.endsWith('.sharepoint.com')) items.push({ url: path })
    else if (!mayUse(access, 'WebSearch')) omit('it takes web search, which this agent may not use')
    else if (searchesAll) job.notes.push(`For ${name}, search ${path}`)
    else if (url.search || url.pathname.split('/').filter(Boolean).length > 2)
      omit('a site to search can have two path segments and no query')
    else if (sites.length === MAX_SITES) omit(`an agent can search ${MAX_SITES} sites`)
    else sites.push({ url: path })
  }
  return [
    ...(sites.length > 0 ? [{ name: 'WebSearch', sites }] : []),
    ...(items.length > 0 ? [{ name: 'OneDriveAndSharePoint', items_by_url: items }] : []),
  ]
}

/**
 * The capabilities, and the tools that are left to become plugins. An agent has only the
 * capabilities that it declares, so only those that the source names are declared.
 */
function capabilitiesFor(job: Job<CloudAgent>) {
  const access = accessOf(job) ?? { denied: [], field: 'tools' }
  const { allowedTools = [], usedTools = [] } = job.definition
  const named = [...(access.allowed ?? []), ...allowedTools, ...usedTools]
  const others: IndexedTool[] = []
  for (const [index, tool] of (take(job, 'integrations') ?? []).entries()) {
    const capability = tool.kind === 'builtin' ? builtIn(tool.name) : undefined
    const omit = (reason: string) =>
      dropItem(job, ['integrations', index], `The tool "${tool.name}"`, reason)
    if (tool.platform_availability?.length && !tool.platform_availability.includes('copilot'))
      omit('its platform_availability does not name copilot')
    else if (capability ? !mayUse(access, capability) : access.denied.includes(tool.name))
      omit('this agent may not use it')
    else if (tool.kind === 'mcp' && !mayConnect(access, tool.name))
      omit('this agent may not use all of that server')
    else if (capability) named.push(capability)
    else others.push({ tool, index })
  }
  const isProvided = (entry: string) =>
    BUILT_IN.includes(entry) ||
    others.some(({ tool }) => tool.name === (parseToolName(entry).server ?? entry))
  reportMissingTools(job, access, access.allowed?.filter((entry) => !isProvided(entry)) ?? [])
  const names = unique(named).filter((name) => BUILT_IN.includes(name) && mayUse(access, name))
  const fromUrls = urlCapabilities(job, access, names.includes('WebSearch'))
  return { capabilities: [...names.map((name): Data => ({ name })), ...fromUrls], others }
}

const ACCEPTED = /\.(?:docx?|pptx?|xlsx?|pdf|txt)$/i
const MAX_FILES = 10
const MAX_BYTES = 1_000_000
const COLLECTION = 'collected-files.txt'

export const EMBEDDED_OVERFLOW = embeddedPath(OVERFLOW_FILE)

type Embedded = Pick<Asset, 'path' | 'content'>

function embeddedPath(path: string): string {
  const inside = path.split('/').filter((part) => !/^(?:\.{0,2}|~)$/.test(part))
  return inside.join('/') + (ACCEPTED.test(path) ? '' : '.txt')
}

/** Tells the model what each source is for, and reports those that cannot be embedded. */
function describeKnowledge(job: Job<CloudAgent>, files: Asset[]) {
  const lines: string[] = []
  for (const [index, entry] of (take(job, 'knowledge') ?? []).entries()) {
    const { name, kind, description, load_mode } = entry
    const path = entry.path?.replace(/^\.\/|\/$/g, '') ?? ''
    const field = ['knowledge', index]
    const isLocal = kind === 'file' || kind === 'directory'
    const isHere = files.some((file) => `${file.path.replace(/^\.\//, '')}/`.startsWith(`${path}/`))
    if (kind !== 'url' && !(isLocal && isHere)) {
      const reason = isLocal
        ? 'its files are not in the project'
        : `Microsoft 365 reaches ${kind} knowledge only through a connector, which goes in overrides.m365.capabilities`
      dropItem(job, field, `The knowledge "${name}"`, reason)
      continue
    }
    const place = kind === 'file' ? embeddedPath(path) : path
    if (description) lines.push(`${name} (${code(place)}): ${oneLine(description)}`)
    if (load_mode !== 'always') continue
    const message = `${job.target.title} searches "${name}" when it seems relevant, and cannot always load it.`
    degrade(job, field, 'knowledge searched, not loaded', message)
  }
  const text = section('Knowledge', bullets(lines))
  if (text) job.notes.push(text)
}

/** Past the limit on their number, the later text files are joined into one. */
function collect(files: Embedded[], room: number): Embedded[] {
  if (files.length <= room) return files
  const texts = files.filter(({ path }) => path.endsWith('.txt'))
  const joined = texts.slice(-(files.length - room + 1))
  if (joined.length < 2) return files
  const parts = joined.flatMap(({ path, content }) => [Buffer.from(`\n\n# ${path}\n\n`), content])
  const rest = files.filter((file) => !joined.includes(file))
  return [{ path: COLLECTION, content: Buffer.concat(parts) }, ...rest]
}

/** The files in `first` keep their place and name, even if others must be left out. */
function embed(job: Job, first: Embedded[], files: Asset[]): Embedded[] {
  const omit = (path: string, reason: string) =>
    dropItem(job, ['files'], `The file ${path}`, reason)
  const byPath = new Map<string, Embedded>()
  for (const { path: original, content } of files) {
    const path = embeddedPath(original)
    if (!ACCEPTED.test(original) && !isPlainText(content))
      omit(original, 'only text, PDF and Office documents can be embedded')
    else if (content.length > MAX_BYTES) omit(original, 'an embedded file can have 1 MB')
    else if (byPath.has(path) || first.some((file) => file.path === path))
      omit(original, `another file is embedded as ${path}`)
    else byPath.set(path, { path, content })
  }
  if (files.some(({ executable }) => executable)) {
    const message = `${job.target.title} can read the scripts of this ${job.definition.kind}, but cannot run them.`
    degrade(job, ['files'], 'scripts cannot run', message)
  }
  const all = [...first, ...collect([...byPath.values()], MAX_FILES - first.length)]
  return all.filter(({ path, content }, index) => {
    const fits = index < MAX_FILES && content.length <= MAX_BYTES
    if (!fits) omit(path, `an agent can embed ${MAX_FILES} files of 1 MB`)
    return fits
  })
}

const MAX_STARTERS = 12

function starters(job: Job<CloudAgent>): Data[] {
  const phrases = [...(job.definition.triggerPhrases ?? [])]
  for (const [index, trigger] of (take(job, 'triggers') ?? []).entries()) {
    const { kind, id, message, enabled } = trigger
    if (kind === 'manual' && enabled !== false) phrases.push(message ?? '')
    else {
      const what = `The ${kind} trigger${id ? ` "${id}"` : ''}`
      dropItem(job, ['triggers', index], what, 'an agent there runs only when a user writes to it')
    }
  }
  const lines = phrases.map((text) => literalLine(job, 'triggerPhrases', text))
  const texts = unique(lines).filter(Boolean)
  // Where they do not all fit, the instruction lists them too.
  if (texts.length <= MAX_STARTERS) markCarried(job, 'triggerPhrases')
  else {
    const what = `Each conversation starter after the first ${MAX_STARTERS}`
    dropItem(job, ['triggerPhrases'], what, 'an agent can have no more')
  }
  return texts.slice(0, MAX_STARTERS).map((text) => ({ text }))
}

/** With no action to call, the capabilities are all that it can do, so its limits are enforced. */
function withoutLimits(job: Job<CloudAgent>): Job<CloudAgent> {
  const { tools, disallowedTools, readOnly, canDelegate, ...definition } = job.definition
  return { ...job, definition }
}

// https://learn.microsoft.com/microsoft-365/copilot/extensibility/declarative-agent-instructions
export const PROMPT_LIMIT = {
  max: 8000,
  past: 'rejects',
  isFixed: true,
  overflowWarning:
    'Microsoft warns against this: Copilot does not trust instructions in a knowledge source, and may block, cut or alter them.',
} as const

export function agentManifest(job: Job<CloudAgent>, name: string, about: string, files: Asset[]) {
  const { manifest, documents, ...overrides } = job.overrides
  const { capabilities, others } = capabilitiesFor(job)
  // In a package that was read, the overrides state the actions in full.
  const plugins =
    overrides.actions !== undefined || isOwnDialect(job) ? [] : pluginsFor(job, others)
  const conversationStarters = starters(job)
  describeKnowledge(job, files)
  const isEnforced = plugins.length === 0 && !overrides.actions && !overrides.capabilities
  const { text, overflow } = instructionFor(isEnforced ? withoutLimits(job) : job, PROMPT_LIMIT)
  const rest = overflow ? [{ path: EMBEDDED_OVERFLOW, content: Buffer.from(overflow) }] : []
  const embedded = embed(job, rest, files)
  const generated = {
    $schema:
      'https://developer.microsoft.com/json-schemas/copilot/declarative-agent/v1.8/schema.json',
    version: 'v1.8',
    name,
    description: clipAndReport(job, 'description', about, 1000),
    instructions: literalInstruction(job, text),
    capabilities,
    conversation_starters: filled(conversationStarters),
    actions: filled(plugins.map(({ id, file }) => ({ id, file }))),
  }
  const agent = withOverrides(generated, overrides)
  // No override may cut the agent off from the rest of its instructions.
  const declared = mappingsIn(agent.capabilities)
  const knowledge = { name: EMBEDDED, files: embedded.map(({ path }) => ({ file: path })) }
  agent.capabilities = filled(
    embedded.length > 0
      ? [...declared.filter(({ name }) => name !== EMBEDDED), knowledge]
      : declared,
  )
  return { agent, plugins, embedded }
}
