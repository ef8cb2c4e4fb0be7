// For platforms whose agents take a list of tools in the platform's own names.
import { unique } from '../../model/data.ts'
import { parseToolName, type ToolName } from '../../model/tools.ts'
import { report, type Job } from '../job.ts'
import {
  accessOf,
  mayUse,
  reportJointDenial,
  reportMissingTools,
  reportUnenforced,
  type Access,
  type Restricted,
} from './access.ts'
import { coveredBy, covers } from './rules.ts'

export interface Vocabulary {
  /** By our name. */
  names: Record<string, string[]>
  mcp(server: string, tool: string | undefined): string
  /** The client can only grant a whole server. */
  wholeServersOnly?: boolean
  /** Grants every MCP tool. */
  everyServer?: string
}

/** Gaining one of these as a side effect is widened access. Search tools only read. */
const POWERS = ['Write', 'Edit', 'Bash', 'WebFetch', 'WebSearch', 'Agent', 'Grep']

function nativeNames(tool: ToolName, vocabulary: Vocabulary): string[] | undefined {
  if (tool.server !== undefined) return [vocabulary.mcp(tool.server, tool.serverTool)]
  return Object.hasOwn(vocabulary.names, tool.name) ? vocabulary.names[tool.name] : undefined
}

/** What a grant of `entry` would permit beyond the source's own limits. */
function excess(entry: string, access: Access, vocabulary: Vocabulary): string[] {
  const tool = parseToolName(entry)
  const natives = nativeNames(tool, vocabulary) ?? []
  const whole = tool.server === undefined ? tool.name : `mcp__${tool.server}`
  const isPart = tool.pattern !== undefined || (tool.serverTool && vocabulary.wholeServersOnly)
  const isWholeAllowed = !access.allowed || covers(access.allowed, whole)
  const alongside = POWERS.filter((name) =>
    vocabulary.names[name]?.some((native) => natives.includes(native)),
  )
  return [
    ...(isPart && !isWholeAllowed ? [`all of ${whole}`] : []),
    ...alongside.filter((name) => !mayUse(access, name)),
    ...coveredBy(entry, access.denied),
  ]
}

/** A tool goes too when the platform grants it under the same name as a denied one. */
function remainingTools(access: Access, { names }: Vocabulary): string[] {
  const all = Object.keys(names)
  const barred = new Set(all.flatMap((name) => (mayUse(access, name) ? [] : names[name]!)))
  return all.filter((name) => !names[name]!.some((native) => barred.has(native)))
}

/** `undefined` when the definition may use every tool, or the user's override says it all. */
export function toolList(job: Job<Restricted>, vocabulary: Vocabulary): string[] | undefined {
  const access = accessOf(job)
  if (!access || job.overrides.tools !== undefined) return undefined
  const entries = access.allowed ?? remainingTools(access, vocabulary)
  if (!access.allowed && !entries.includes('Write') && !entries.includes('Edit')) {
    reportJointDenial(job, access)
  }
  const natives = entries.map((entry) => nativeNames(parseToolName(entry), vocabulary))
  reportMissingTools(
    job,
    access,
    entries.filter((_, index) => !natives[index]),
  )
  const gained = unique(unique(entries).flatMap((entry) => excess(entry, access, vocabulary)))
  if (gained.length > 0) {
    reportUnenforced(job, access, `has coarser tools, so this also grants ${gained.join(', ')}`)
  }
  const list = unique(natives.flatMap((names) => names ?? []))
  return access.allowed ? list : [...list, ...unnamedTools(job, access, vocabulary)]
}

/** A list of what is denied becomes a list of what is left, which cannot name unknown tools. */
function unnamedTools(job: Job, access: Access, { everyServer }: Vocabulary): string[] {
  const deniesMcp = access.denied.some((rule) => parseToolName(rule).server !== undefined)
  if (everyServer && !deniesMcp) return [everyServer]
  report(job, {
    code: 'degraded',
    field: [access.field],
    topic: 'denied tools turned into a list',
    message: `${job.platform.title} can only list the tools to allow, so this ${job.extension.kind} gets the remaining built-in ones and no MCP tools. List them under "tools" to choose.`,
  })
  return []
}
