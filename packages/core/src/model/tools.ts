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

export const WRITING_TOOLS = ['Write', 'Edit', 'NotebookEdit', 'Bash', 'PowerShell']

/** For spelling only: the set of tools is open. */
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
