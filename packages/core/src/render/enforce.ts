// Has the launcher hold an agent to the limits that its client cannot. See docs/reference/enforcement.md.
import type { LauncherEvent } from '../types/hooks.ts'
import type { Job } from '../types/job.ts'
import type { AgentLimits } from '../types/tools.ts'
import { unique } from '../utils/data.ts'
import { nameOf } from '../utils/paths.ts'
import {
  covers,
  FILE_WRITERS,
  hasPattern,
  parseToolName,
  SHELL_TOOLS,
  WRITING_TOOLS,
} from '../utils/tools.ts'
import {
  deniedInEffect,
  mayUse,
  reportUnenforced,
  stateInPrompt,
  toolsUnder,
  type Access,
} from './access.ts'
import { addHook } from './hooks/index.ts'
import { degrade } from './job.ts'

/** The tools whose patterns the launcher can match. */
const MATCHABLE = [...WRITING_TOOLS, 'Read', 'Grep', 'Glob', 'WebFetch', 'Agent', 'Skill']

/** Before the user's hooks, which need not run for a call that the agent may not make. */
export const PRIORITY = 0

export function isMatchable(entry: string): boolean {
  const { name, pattern = '' } = parseToolName(entry)
  // A pattern of WebFetch names a domain, and would never match as a URL.
  return MATCHABLE.includes(name) && !(name === 'WebFetch' && pattern.includes('/'))
}

function patternsOf(access: Access) {
  const { allowed = [] } = access
  const narrows = (entry: string) =>
    hasPattern(entry) && !covers(allowed, parseToolName(entry).name)
  return { allowed: allowed.filter(narrows), denied: deniedInEffect(access).filter(hasPattern) }
}

/** The tools that the agent may use in some ways only. */
export function patternedTools(access: Access): string[] {
  const { allowed, denied } = patternsOf(access)
  const names = [...allowed.map((it) => parseToolName(it).name), ...denied.flatMap(toolsUnder)]
  return unique(names).filter((name) => mayUse(access, name))
}

/** The narrowest events that see every call of these tools. */
export function eventsFor({ target }: Job, tools: string[] | undefined): LauncherEvent[] {
  const events = unique(
    (tools ?? ['*']).map((tool): LauncherEvent => {
      if (SHELL_TOOLS.includes(tool)) return 'pre-bash'
      if (FILE_WRITERS.includes(tool)) return 'pre-write'
      const canBlock = !target.hooks?.cannotBlock?.includes('pre-agent')
      return tool === 'Agent' && canBlock ? 'pre-agent' : 'pre-tool'
    }),
  )
  return events.includes('pre-tool') ? ['pre-tool'] : events
}

function reportRemainder(job: Job, access: Access, unmatchable: string[], canSearch: boolean) {
  if (unmatchable.length > 0) {
    reportUnenforced(job, access, `cannot hold a tool to the pattern of ${unmatchable.join(', ')}`)
  }
  const unread = patternsOf(access).denied.filter((rule) => parseToolName(rule).name === 'Read')
  if (unread.length === 0 || !canSearch) return
  const gap = `does not tell a hook which files the search of a folder opens, so that can get past ${unread.join(', ')}`
  reportUnenforced(job, access, gap)
}

type Options = Partial<Omit<AgentLimits, 'allowed' | 'denied'>>

/** Registers the launcher for the tools in `checked`, and says so. With none, it does nothing. */
export function enforceLimits(job: Job, access: Access, options: Options) {
  const { definition, destination, overrides, target } = job
  const patterns = patternsOf(access)
  const unmatchable = [...patterns.allowed, ...patterns.denied].filter(
    (entry) => !isMatchable(entry),
  )
  const canSearch = options.readsThroughShell ?? ['Grep', 'Bash'].some((it) => mayUse(access, it))
  reportRemainder(job, access, unmatchable, canSearch)
  const tools = options.checked?.filter(
    (tool) => tool === 'mcp' || MATCHABLE.includes(tool) || !mayUse(access, tool),
  )
  if (tools?.length === 0) return

  const name =
    typeof overrides.name === 'string' ? overrides.name : (options.agent ?? definition.id)
  const plugin = target.plugin && nameOf(destination.dir)
  const limits: AgentLimits = {
    ...options,
    agent: plugin ? `${plugin}:${name}` : name,
    allowed: access.allowed?.map((it) => (unmatchable.includes(it) ? parseToolName(it).name : it)),
    denied: deniedInEffect(access).filter((rule) => !unmatchable.includes(rule)),
    // The launcher knows every shell as Bash, and a patch as Edit.
    checked: tools && unique(tools.flatMap(calledAs)),
  }
  const id = `${definition.id}.limits`
  for (const event of eventsFor(job, tools)) {
    addHook(job, { id, event, command: '', limits, priority: PRIORITY })
  }
  stateInPrompt(job, access)
  const calls = tools ? `calls of ${unique(tools).join(', ')}` : 'tool calls'
  const approval = target.hooks?.approval
  const needs = approval ? ` They do not hold until you ${approval}.` : ''
  const message = `${target.title} cannot enforce all of these limits itself, so a hook in ${target.hooks!.path} checks this agent's ${calls}.${needs}`
  degrade(job, [access.field], 'tool limits enforced by a hook', message, 'info')
}

function calledAs(tool: string): string[] {
  if (SHELL_TOOLS.includes(tool)) return ['Bash']
  return tool === 'Write' ? ['Write', 'Edit'] : [tool]
}
