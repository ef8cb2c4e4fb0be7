// An agent there has only what it declares, so only what the source names is declared.
import { unique, type Data } from '../../../model/data.ts'
import { parseToolName } from '../../../model/tools.ts'
import { accessOf, mayUse, reportMissingTools, type Access } from '../../access/access.ts'
import { covers } from '../../access/rules.ts'
import { take, type Job } from '../../job.ts'
import type { CloudAgent } from '../platform.ts'
import type { PlacedTool } from './plugins.ts'
import { leaveOut } from './text.ts'

const BUILT_IN = ['WebSearch', 'CodeInterpreter', 'GraphicArt']
const MAX_SITES = 4

function builtIn(name: string): string | undefined {
  const folded = name.replace(/[-_ ]/g, '').toLowerCase()
  return BUILT_IN.find((each) => each.toLowerCase() === folded)
}

/** A plugin opens a whole server, so a limit on any of its tools rules it out. */
function mayConnect({ allowed, denied }: Access, server: string): boolean {
  if (denied.some((rule) => parseToolName(rule).server === server)) return false
  return !allowed || covers(allowed, server) || covers(allowed, `mcp__${server}`)
}

function urlCapabilities(job: Job<CloudAgent>, access: Access, searchesAll: boolean): Data[] {
  const sites: Data[] = []
  const items: Data[] = []
  for (const [index, { kind, name, path = '' }] of (job.extension.knowledge ?? []).entries()) {
    if (kind !== 'url') continue
    const url = URL.canParse(path) ? new URL(path) : undefined
    const omit = (reason: string) =>
      leaveOut(job, ['knowledge', index], `The knowledge "${name}"`, reason)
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

/** The capabilities, and the tools that are left to become plugins. */
export function capabilitiesFor(job: Job<CloudAgent>) {
  const access = accessOf(job) ?? { denied: [], field: 'tools' }
  const { allowedTools = [], usedTools = [] } = job.extension
  const named = [...(access.allowed ?? []), ...allowedTools, ...usedTools]
  const others: PlacedTool[] = []
  for (const [index, tool] of (take(job, 'integrations') ?? []).entries()) {
    const capability = tool.kind === 'builtin' ? builtIn(tool.name) : undefined
    const omit = (reason: string) =>
      leaveOut(job, ['integrations', index], `The tool "${tool.name}"`, reason)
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
