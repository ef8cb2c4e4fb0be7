// Frameworks and addons, from a vendor's package manifest, AIWG's flat manifest or a file index.
// What a model must know of one becomes a small guide skill.
import { DEFAULT_PLUGIN_TARGET, NEUTRAL_DIALECT } from '../platforms/names.ts'
import { pluginDialectOf } from '../platforms/plugin-dialects.ts'
import { originOf, peek, withStandardKeys } from '../read/definition.ts'
import { addFileError, COMMON, keepFor, readFields, type Table } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { drop } from '../render/job.ts'
import { waiveFields } from '../render/leftovers.ts'
import { bullets, code, codeList, fenced, paragraphs, section } from '../render/markdown.ts'
import type { BaseDefinition } from '../types/definition.ts'
import type { Data, DataPath, Document } from '../types/document.ts'
import type { Job, SkillRequest } from '../types/job.ts'
import type { KindModule, Reader } from '../types/source.ts'
import { dataOf, defined, filled, isData, unique, unlessEmpty } from '../utils/data.ts'
import { toAsciiId, toId, toKebabCase } from '../utils/names.ts'
import { nameOf, packageKindAt, parentOf } from '../utils/paths.ts'
import { jsonFile } from '../utils/text.ts'
import { titleOf } from './shared.ts'

export interface Memory {
  creates?: { path: string; description: string }[]
  normalizedFiles?: { path: string; description: string }[]
  topology?: Data
}

/** A folder of sources with a manifest. A vendor's plugin is read as an addon. */
export interface Package extends BaseDefinition {
  kind: 'framework' | 'addon'
  domain?: string
  memory?: Memory
  configSchema?: Data
  defaultConfig?: Data
}

function memoryFiles(raw: unknown): Memory['creates'] {
  if (!Array.isArray(raw)) return undefined
  return raw.flatMap((item: unknown) => {
    const { path, description } = isData(item) ? item : { path: item, description: '' }
    if (typeof path !== 'string') return []
    return [{ path, description: typeof description === 'string' ? description : '' }]
  })
}

const memory: value.ValueType<Memory> = {
  expected: 'a mapping with "creates", "normalizedFiles" or "topology"',
  read(raw) {
    if (!isData(raw)) return undefined
    return defined({
      creates: memoryFiles(raw.creates),
      normalizedFiles: memoryFiles(raw.normalizedFiles),
      topology: value.mapping.read(raw.topology),
    })
  },
  strict: true,
}

/**
 * The required packages among `dependencies`, and where they are listed. Claude Code's plugins may
 * also depend on those of another marketplace, which are not ours to find.
 */
function requiredAmong(dependencies: unknown): { names: string[]; at: DataPath } {
  const list = isData(dependencies) ? dependencies.required : dependencies
  const names = (Array.isArray(list) ? list : []).flatMap((item: unknown) => {
    const name = isData(item) && !item.marketplace ? item.name : item
    return typeof name === 'string' && !name.includes('@') ? [name] : []
  })
  return { names, at: isData(dependencies) ? ['dependencies', 'required'] : ['dependencies'] }
}

const { name, id, description, version, author, homepage, license, category, keywords } = COMMON

const MANIFEST = {
  ...{ name, id, description, version, author, homepage, license, category, keywords },
  title: { type: value.text, key: 'displayName' },
  kind: { type: value.text, key: 'type' },
  overrides: COMMON.overrides,
  domain: { type: value.text },
  core: { type: value.flag },
  autoInstall: { type: value.flag },
  requires: { type: value.list },
  memory: { type: memory },
  configSchema: { type: value.mapping },
  defaultConfig: { type: value.mapping },
} satisfies Table

/** Where the members are, and what they need. The table leaves these keys in `rest`. */
const MEMBER_KEYS = ['agents', 'commands', 'skills', 'hooks', 'mcpServers', 'entry', 'dependencies']

const dialectOf = ({ path, block }: Document) => pluginDialectOf(path, dataOf(block?.data))?.dialect
const isPlugin = (document: Document) => dialectOf(document) !== undefined
const isFileIndex = (document: Document) =>
  typeof peek(document, 'path') === 'string' && Array.isArray(peek(document, 'files'))

const packageReader: Reader = {
  kinds: ['framework', 'addon'],
  // Web apps and browser extensions have a `manifest.json` too.
  recognizes(document, { folder = '', declared }) {
    const type = peek(document, 'type')
    if (declared || isPlugin(document) || type === 'addon' || type === 'framework') return true
    if (!packageKindAt(folder) || peek(document, 'manifest_version') !== undefined) return false
    return nameOf(parentOf(folder)) !== 'plugins' || isFileIndex(document)
  },
  withBlocks: (document) => withStandardKeys(document, MEMBER_KEYS),
  read(document, placement) {
    const { values, rest, places, header } = readFields(document, MANIFEST)
    const { name, id: writtenId, kind, author, core, autoInstall, ...others } = values
    const named = isPlugin(document) ? [name, placement.name] : [writtenId, placement.name, name]
    const texts = named.map((each) => each ?? '')
    const id = toAsciiId(texts.find(toKebabCase) ?? texts.find(toId) ?? '', 'plugin')
    if (!id) {
      addFileError(header, document, 'Add a "name" of lower-case letters a-z, digits and hyphens.')
    }
    const contact = isData(author) && Object.keys(author).length > 1 ? { author } : {}
    const fallbackKind = placement.kind === 'framework' ? 'framework' : 'addon'
    const required = requiredAmong(rest.dependencies)
    // A plugin's own list goes back as it was written, with its versions.
    if (!isPlugin(document) && Array.isArray(rest.dependencies)) delete rest.dependencies
    places.requires ??= required.at
    const definition = defined<Package>({
      ...others,
      requires: filled(unique([...(values.requires ?? []), ...required.names])),
      kind: kind === 'framework' || kind === 'addon' ? kind : fallbackKind,
      id,
      title: values.title ?? (name === id ? undefined : name),
      description: values.description ?? '',
      body: '',
      // AIWG's keys must not reach Claude Code, which rejects a plugin over one of another type.
      dialect: dialectOf(document) ?? NEUTRAL_DIALECT,
      author: isData(author) ? String(author.name) : author,
      deployment: unlessEmpty({ core, autoInstall }),
      native: isFileIndex(document) ? undefined : filled(rest),
      overrides: keepFor(DEFAULT_PLUGIN_TARGET, contact, values.overrides),
      origin: originOf(document, {
        id: places.name,
        title: places.name,
        deployment: places.autoInstall,
        ...places,
      }),
    })
    const schema = isPlugin(document) || isFileIndex(document) ? undefined : definition.kind
    return { document, placement, definition, header, schema }
  },
}

const TOPOLOGY: Record<string, string> = {
  namespace: 'Everything lies under',
  rawSources: 'Original sources go in',
  derivedPages: 'Pages, by category',
  index: 'The index of all pages',
  log: 'The log, in JSON Lines, only ever appended to',
  crossRefStyle: 'Pages link to each other as',
  pageTemplate: 'New pages start from',
  ingestRequires: 'Taking in a source requires',
  lintRules: 'Pages must pass',
}

const LINK_STYLES: Record<string, string> = {
  'at-mention': '@path/to/page.md',
  wikilink: '[[Page Name]]',
  'markdown-link': '[text](path)',
  'yaml-ref': 'refs: [path]',
}

function inWords(value: unknown): string {
  if (Array.isArray(value)) return codeList(value.map(String))
  if (!isData(value)) return code(String(value))
  return Object.entries(value)
    .map(([key, item]) => `${key} in ${inWords(item)}`)
    .join(', ')
}

function topologyLines(topology: Data = {}): string[] {
  return Object.entries(topology).map(([key, value]) => {
    const example = key === 'crossRefStyle' ? LINK_STYLES[String(value)] : undefined
    return `${TOPOLOGY[key] ?? key}: ${inWords(example ?? value)}`
  })
}

function fileList(files: Memory['creates'] = []): string {
  return bullets(
    files.map(({ path, description }) => code(path) + (description ? `: ${description}` : '')),
  )
}

const asJson = (data?: Data) => data && fenced(JSON.stringify(data, null, 2), 'json')

/** Empty for a package that has nothing to tell a model. */
export function guideTo({ memory = {}, defaultConfig, configSchema }: Package): string {
  const creates = fileList(memory.creates)
  return paragraphs([
    section(
      'Where its work is kept',
      creates && `These may not exist yet. Create one when you first write there.\n\n${creates}`,
    ),
    section('Files that its skills and agents refer to', fileList(memory.normalizedFiles)),
    section('How its memory is organised', bullets(topologyLines(memory.topology))),
    section('Settings, unless the user gives others', asJson(defaultConfig)),
    section('Schema of the settings', asJson(configSchema)),
  ])
}

/** Only the fields that the guide skill holds. */
export function guidePart(definition: Package): Package {
  const { kind, id, title, description, dialect, origin } = definition
  const { domain, memory, configSchema, defaultConfig } = definition
  return defined({
    ...{ kind, id, title, description, body: '', dialect, origin },
    ...{ domain, memory, configSchema, defaultConfig },
  })
}

function renderPackage(job: Job<Package>): SkillRequest | undefined {
  const { kind, id, title = id, description, domain } = job.definition
  const guide = guideTo(job.definition)
  if (!job.target.plugin) {
    const written = guide ? 'the members and a skill on its files and settings' : 'the members'
    const message = `${job.target.title} has no packages: ${written} are written, the manifest is not.`
    drop(job, [], 'package manifest omitted', message, 'info')
  }
  if (guide) {
    job.notes.push(paragraphs([`# ${title}`, description, domain && `Domain: ${domain}`, guide]))
    job.definition = {
      ...guidePart(job.definition),
      description: `Where the ${title} ${kind} keeps its files, and its settings. Use before working with its agents, commands or skills.`,
    }
    job.overrides = {}
  }
  waiveFields(job)
  return guide ? { job } : undefined
}

export function packageKind(type: Package['kind']): KindModule<Package> {
  return {
    places: {},
    reader: packageReader,
    render: renderPackage,
    scaffold: ({ id, description = `Agents, skills and commands for ${id}.` }) => [
      {
        path: `${type}s/${id}/manifest.json`,
        text: jsonFile({ id, type, name: titleOf(id), version: '0.1.0', description }),
      },
    ],
  }
}
