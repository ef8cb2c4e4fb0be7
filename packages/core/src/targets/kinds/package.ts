// Frameworks and addons. What a model must know of one becomes a small skill.
import { defined, isData, type Data } from '../../model/data.ts'
import type { Memory, Package } from '../../model/extension.ts'
import { report, type Job } from '../job.ts'
import { waiveFields } from '../leftovers.ts'
import { bullets, code, codeList, fenced, paragraphs, section } from '../syntax/markdown.ts'
import type { SkillRequest } from './skill.ts'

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

function pathList(places: Memory['creates'] = []): string {
  return bullets(
    places.map(({ path, description }) => code(path) + (description ? `: ${description}` : '')),
  )
}

const asJson = (data?: Data) => data && fenced(JSON.stringify(data, null, 2), 'json')

/** Empty for a package that has nothing to tell a model. */
export function guideTo({ memory = {}, defaultConfig, configSchema }: Package): string {
  const creates = pathList(memory.creates)
  return paragraphs([
    section(
      'Where its work is kept',
      creates && `These may not exist yet. Create one when you first write there.\n\n${creates}`,
    ),
    section('Files that its skills and agents refer to', pathList(memory.normalizedFiles)),
    section('How its memory is organised', bullets(topologyLines(memory.topology))),
    section('Settings, unless the user gives others', asJson(defaultConfig)),
    section('Schema of the settings', asJson(configSchema)),
  ])
}

/** The package as far as its skill tells of it. */
export function guidePart(extension: Package): Package {
  const { kind, id, title, description, platform, origin } = extension
  const { domain, memory, configSchema, defaultConfig } = extension
  return defined({
    ...{ kind, id, title, description, body: '', platform, origin },
    ...{ domain, memory, configSchema, defaultConfig },
  })
}

export function adaptPackage(job: Job<Package>): SkillRequest | undefined {
  const { kind, id, title = id, description, domain } = job.extension
  const guide = guideTo(job.extension)
  if (job.platform.id !== 'claude-plugin') {
    const written = guide ? 'the members and a skill on its files and settings' : 'the members'
    report(job, {
      code: 'dropped-field',
      field: [],
      topic: 'package manifest omitted',
      message: `${job.platform.title} has no packages: ${written} are written, the manifest is not.`,
      severity: 'info',
    })
  }
  if (guide) {
    job.notes.push(paragraphs([`# ${title}`, description, domain && `Domain: ${domain}`, guide]))
    job.extension = {
      ...guidePart(job.extension),
      description: `Where the ${title} ${kind} keeps its files, and its settings. Use before working with its agents, commands or skills.`,
    }
    job.overrides = {}
  }
  waiveFields(job)
  return guide ? { job } : undefined
}
