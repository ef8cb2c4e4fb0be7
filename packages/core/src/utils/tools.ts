// Tool and model names, and lookup in a list of tool rules: `Bash` covers `Bash(git *)`, and an MCP
// server covers its tools.
import { groupBy, unique } from './data.ts'
import { memoizedWeakly } from './memo.ts'
import { inKnownCase } from './names.ts'

/** Tool names in the model are Claude Code's, which the specification also uses. */
export interface ToolName {
  /** `Bash` for `Bash(git *)`; `mcp` for every MCP tool. */
  name: string
  /** `git *` for `Bash(git *)`. */
  pattern?: string
  server?: string
  /** Absent when the whole server is meant. */
  serverTool?: string
}

const RENAMED: Record<string, string> = { Task: 'Agent', MultiEdit: 'Edit' }

export function parseToolName(entry: string): ToolName {
  const mcp = /^mcp__(.+?)(?:__(.+))?$/s.exec(entry)
  if (mcp) return { name: 'mcp', server: mcp[1], serverTool: mcp[2] === '*' ? undefined : mcp[2] }
  const [, name = entry, pattern] = /^([^(]+)\((.*)\)$/s.exec(entry) ?? []
  return {
    name: Object.hasOwn(RENAMED, name) ? RENAMED[name]! : name,
    pattern: pattern === '*' ? undefined : pattern,
  }
}

export const FILE_WRITERS = ['Write', 'Edit', 'NotebookEdit']
export const SHELL_TOOLS = ['Bash', 'PowerShell']
export const WRITING_TOOLS = [...FILE_WRITERS, ...SHELL_TOOLS]

export function hasPattern(entry: string): boolean {
  return parseToolName(entry).pattern !== undefined
}

/** Only for letter case and suggestions: the set of tools is open. */
export const KNOWN_TOOLS = [
  ...WRITING_TOOLS,
  ...'Read Glob Grep LS LSP MultiEdit NotebookRead WebFetch WebSearch Agent Task Skill'.split(' '),
  ...'TodoRead TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop'.split(' '),
  ...'AskUserQuestion BashOutput KillShell SlashCommand SendMessage ToolSearch Monitor'.split(' '),
  ...'EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TeamCreate TeamDelete'.split(' '),
  ...'CronCreate CronDelete CronList'.split(' '),
]

const BY_LOWER_CASE = new Map(KNOWN_TOOLS.map((name) => [name.toLowerCase(), name]))

/** `bash(ls)` gives `Bash(ls)`. A pattern, a server's name and an unknown tool stay as typed. */
export function inToolCase(entry: string): string {
  return entry.replace(/^mcp__|^[^(]+/i, (name) => {
    const lower = name.toLowerCase()
    return lower === 'mcp__' ? lower : (BY_LOWER_CASE.get(lower) ?? name)
  })
}

/** Claude Code's words for a model, which the option `models` maps for other targets. */
export const MODEL_TIERS = ['haiku', 'sonnet', 'opus', 'fable', 'inherit']

/** A tier in lower case. Any other model's id stays as typed. */
export function inTierCase(model: string): string {
  return inKnownCase(MODEL_TIERS, model)
}

function keysOf(entry: string) {
  const { name, server = '', serverTool, pattern } = parseToolName(entry)
  const whole = `${name}\0${server}`
  const part = serverTool ?? pattern
  return { entry, name, whole, exact: part === undefined ? whole : `${whole}\0${part}` }
}

const indexOf = memoizedWeakly((rules: string[]) => {
  const keys = unique(rules).map(keysOf)
  return {
    names: new Set(keys.map(({ name }) => name)),
    byExact: groupBy(keys, ({ exact }) => exact),
    byWhole: groupBy(keys, ({ whole }) => whole),
  }
})

/** Whether one of the rules covers all of `entry`. */
export function covers(rules: string[], entry: string): boolean {
  if (rules.length === 0) return false
  const { whole, exact } = keysOf(entry)
  const { byExact } = indexOf(rules)
  return byExact.has(exact) || byExact.has(whole)
}

/** The entries that `rule` covers. */
export function coveredBy(rule: string, entries: string[]): string[] {
  const { whole, exact } = keysOf(rule)
  const { byExact, byWhole } = indexOf(entries)
  return ((exact === whole ? byWhole : byExact).get(exact) ?? []).map(({ entry }) => entry)
}

/** Whether one of the rules is about this tool, or some use of it. */
export function namesTool(rules: string[], name: string): boolean {
  return indexOf(rules).names.has(name)
}
