// Reads a Microsoft 365 declarative agent, with the app manifest and the plugins beside it.
import type { Agent } from '../../kinds/agent.ts'
import { isMarkdown, originOf, withStandardKeys } from '../../read/definition.ts'
import { readFields, type Table } from '../../read/fields.ts'
import { knowledgeFiles } from '../../read/knowledge.ts'
import { hasSignature } from '../../read/signatures.ts'
import * as value from '../../read/values.ts'
import { requestSchema, serverOf } from '../../render/cloud.ts'
import type { Data, Document } from '../../types/document.ts'
import type { IrAuth, IrKnowledge, IrTool } from '../../types/ir.ts'
import type { Placement, Reader, Siblings, Source } from '../../types/source.ts'
import {
  dataInJson,
  dataOf,
  defined,
  filled,
  isData,
  mappingsIn,
  nonEmptyText,
  unique,
  unlessEmpty,
  valueBelow,
} from '../../utils/data.ts'
import { firstLine } from '../../utils/diagnostics.ts'
import { toKebabCase } from '../../utils/names.ts'
import { childOf, nameOf, parentOf } from '../../utils/paths.ts'
import { EMBEDDED_OVERFLOW } from './agent.ts'
import { VAULTS } from './plugins.ts'
import { APP_MANIFEST, EMBEDDED, filesNamedIn, isPackagePath } from './text.ts'

const AUTH = new Map<unknown, IrAuth>([
  [VAULTS.oauth2, { type: 'oauth2' }],
  [VAULTS.api_key, { type: 'api_key' }],
])

/** `undefined` for text that still holds a toolkit variable. */
function resolved(raw: unknown): string | undefined {
  const text = nonEmptyText(raw)
  return text?.includes('${{') ? undefined : text
}

/** An inline description of one POST is how a function is written. */
function asFunction(api: Data): Partial<IrTool> | undefined {
  const [only, ...more] = Object.entries(dataOf(api.paths))
  const post = valueBelow(only?.[1], 'post')
  if (!only || more.length > 0 || !post) return undefined
  const server = resolved(serverOf(api))
  return { kind: 'function', endpoint: server && server + only[0], parameters: requestSchema(post) }
}

function toolsOfPlugin(plugin: Data): IrTool[] {
  const base = nonEmptyText(plugin.name_for_human) ?? nonEmptyText(plugin.namespace) ?? 'plugin'
  const summary = nonEmptyText(plugin.description_for_human) ?? base
  return mappingsIn(plugin.runtimes).map(({ type, auth, spec }, index) =>
    defined<IrTool>({
      name: index === 0 ? base : `${base}-${index + 1}`,
      description: nonEmptyText(plugin.description_for_model) ?? summary,
      kind: type === 'RemoteMCPServer' ? 'mcp' : type === 'OpenApi' ? 'openapi' : 'unknown',
      endpoint: resolved(valueBelow(spec, 'url')),
      auth: AUTH.get(valueBelow(auth, 'type')),
      ...asFunction(dataInJson(valueBelow(spec, 'api_description'))),
    }),
  )
}

/** A capability that is confined to some addresses is knowledge, so that its scope is not widened. */
function readCapabilities(capabilities: Data[]) {
  const tools: IrTool[] = []
  const knowledge: IrKnowledge[] = []
  for (const capability of capabilities) {
    const name = nonEmptyText(capability.name)
    const urls = mappingsIn(capability.sites ?? capability.items_by_url).flatMap(
      ({ url }) => nonEmptyText(url) ?? [],
    )
    knowledge.push(...urls.map((path): IrKnowledge => ({ name: path, kind: 'url', path })))
    if (name && name !== EMBEDDED && urls.length === 0)
      tools.push({ name, description: `The ${name} capability of Microsoft 365.`, kind: 'builtin' })
  }
  return { tools, knowledge }
}

const AGENT = {
  title: { type: value.text, key: 'name' },
  description: { type: value.text },
  body: { type: value.text, key: 'instructions' },
  triggerPhrases: { type: value.shapes<Data>(['title', 'text']), key: 'conversation_starters' },
  capabilities: { type: value.shapes<Data>(['name', { files: ['file'] }]) },
  integrations: { type: value.shapes<Data>(['id', 'file']), key: 'actions' },
} satisfies Table

const POINTER =
  /(?<!\n)\n*^Your instructions go on in the knowledge file further-instructions\.md\b.*\n*/m
/** How the Agents Toolkit keeps the instructions in a file of their own. */
const INCLUDED = /^\$\[file\(['"](?:\.\/)?(.+)['"]\)\]$/

function withOverflow(instructions: string, overflow: string): string {
  const kept = instructions.replace(POINTER, '')
  if (!kept) return overflow
  // Text before the first heading is the prompt's opening, wherever it had to go.
  return /^#{1,3} /.test(overflow) ? `${kept}\n\n${overflow}` : `${overflow.trimEnd()}\n\n${kept}\n`
}

function read(document: Document, placement: Placement, siblings?: Siblings): Source {
  const { values, rest, places, header } = readFields(document, AGENT)
  const folder = parentOf(document.path)
  const beside = (path: string) => childOf(folder, path)
  const open = (path: unknown) => (isPackagePath(path) ? siblings?.read(beside(path)) : undefined)
  const addError = (key: string, message: string) =>
    header.findings.push({
      range: header.locate([key])?.value ?? firstLine(document),
      messageId: 'invalidExport',
      message,
    })

  const app = dataOf(open(APP_MANIFEST)?.block?.data)
  const { copilotAgents, ...manifest }: Data = 'manifestVersion' in app ? app : {}
  const plugins = new Map<string, Data>()
  for (const file of siblings ? filesNamedIn(values.integrations) : []) {
    const data = open(file)?.block?.data
    if (isData(data)) plugins.set(file, data)
    else addError('actions', `The plugin manifest ${file} is missing or is not valid JSON.`)
  }

  const written = nonEmptyText(header.data.instructions) ?? ''
  const included = INCLUDED.exec(written)?.[1]
  const instructions = included === undefined ? written : (open(included)?.text ?? '')
  if (siblings && !instructions)
    addError('instructions', `Add the agent's ${included ?? '"instructions"'}.`)
  const overflow = POINTER.test(instructions) ? open(EMBEDDED_OVERFLOW)?.text : undefined
  const all = values.capabilities ?? []
  const embedded = all.find(({ name, files }) => name === EMBEDDED && files)
  const capabilities = all.filter((each) => each !== embedded)
  const { tools, knowledge } = readCapabilities(capabilities)
  const files = filesNamedIn(embedded)
    .filter((path) => overflow === undefined || path !== EMBEDDED_OVERFLOW)
    .map((path): IrKnowledge => ({ name: nameOf(path), kind: 'file', path }))

  const { title = '', description = '', triggerPhrases: starters = [] } = values
  const whole = isData(manifest.description) ? nonEmptyText(manifest.description.full) : undefined
  const kept = description.slice(0, -1)
  const developer = dataOf(manifest.developer)
  // The folder that we write is named by the id, which a display name need not resemble.
  const isPackaged =
    placement.name === 'declarativeAgent' && !/^(?:agents|appPackage|)$/.test(nameOf(folder))
  const id = toKebabCase(isPackaged ? nameOf(folder) : title) || toKebabCase(placement.name)
  const hasDetails = starters.some((each) => Object.keys(each).length > 1)
  const own = defined({
    ...rest,
    // The newest version is written, and can state all that the older ones can.
    $schema: undefined,
    version: undefined,
    capabilities: filled(capabilities),
    conversation_starters: hasDetails ? starters : undefined,
    actions: values.integrations && filled(values.integrations),
    manifest: unlessEmpty({ ...manifest, $schema: undefined, manifestVersion: undefined }),
    documents: filled(Object.fromEntries(plugins)),
  })
  const definition = defined<Agent>({
    kind: 'agent',
    id,
    title: title === id ? undefined : nonEmptyText(title),
    description: description.endsWith('…') && whole?.startsWith(kept) ? whole : description,
    body: overflow === undefined ? instructions : withOverflow(instructions, overflow),
    dialect: 'm365',
    version: resolved(manifest.version),
    author: resolved(developer.name),
    homepage: resolved(developer.websiteUrl),
    triggerPhrases: filled(starters.flatMap(({ text }) => nonEmptyText(text) ?? [])),
    integrations: filled([...tools, ...[...plugins.values()].flatMap(toolsOfPlugin)]),
    knowledge: filled([...files, ...knowledge]),
    overrides: filled(own) && { m365: own },
    origin: originOf(document, { ...places, id: places.title, knowledge: places.capabilities }),
  })
  const named = unique(filesNamedIn([manifest, rest.worker_agents, ...plugins.values()]))
  const attachments = [
    ...named.map((path) => ({ paths: [beside(path)], as: path })),
    ...knowledgeFiles(document.path, files),
  ]
  const losses = (definition.integrations ?? [])
    .filter(({ auth }) => auth)
    .map(({ name }) => ({
      range: header.locate(['actions'])?.key ?? firstLine(document),
      message: `The credentials of "${name}" are in Microsoft's vault, so it has none elsewhere.`,
    }))
  return { document, placement, definition, header, losses, attachments }
}

export const m365Reader: Reader = {
  hasSignature: true,
  kinds: ['agent'],
  recognizes: (document) => !isMarkdown(document) && hasSignature(document.text, 'm365'),
  withBlocks: (document) => withStandardKeys(document, ['version']),
  read: (document, placement) => ({
    ...read(document, placement),
    withSiblings: (siblings) => read(document, placement, siblings),
  }),
}
