import { unique } from '../../model/data.ts'
import { inToolCase } from '../../model/tools.ts'

/** Copilot's tool sets and single tools, in lower case. None gives more than it does there. */
const BUILT_IN = new Map(
  Object.entries({
    read: ['Read'],
    view: ['Read'],
    readfile: ['Read'],
    edit: ['Edit', 'Write'],
    editfiles: ['Edit'],
    multiedit: ['Edit'],
    write: ['Write'],
    create: ['Write'],
    createfile: ['Write'],
    editnotebook: ['NotebookEdit'],
    notebookedit: ['NotebookEdit'],
    search: ['Grep', 'Glob'],
    codebase: ['Grep', 'Glob'],
    grep: ['Grep'],
    textsearch: ['Grep'],
    glob: ['Glob'],
    filesearch: ['Glob'],
    listdirectory: ['Glob'],
    execute: ['Bash'],
    shell: ['Bash'],
    bash: ['Bash'],
    powershell: ['PowerShell'],
    runcommands: ['Bash'],
    runinterminal: ['Bash'],
    web: ['WebFetch', 'WebSearch'],
    fetch: ['WebFetch'],
    webfetch: ['WebFetch'],
    websearch: ['WebSearch'],
    agent: ['Agent'],
    'custom-agent': ['Agent'],
    task: ['Agent'],
    runsubagent: ['Agent'],
    todo: ['TodoWrite'],
    todos: ['TodoWrite'],
    todowrite: ['TodoWrite'],
  }),
)

/** Before a slash, these name a tool set; any other word names an MCP server. */
const TOOL_SETS = new Set([
  'read',
  'edit',
  'search',
  'execute',
  'web',
  'agent',
  'todo',
  'vscode',
  'runcommands',
  'runtasks',
])

/** Whether only Copilot would write a tool's name like this. */
export function isCopilotTool(name: string): boolean {
  return /^(?:[\w.-]+\/[\w*./-]+|search|execute|web|codebase|editFiles|runCommands)$/.test(name)
}

/** Claude's names for Copilot's tools, and the tools that have none. No `tools`: every tool. */
export function translateTools(names: string[]): { tools?: string[]; untranslated: string[] } {
  if (names.includes('*')) return { untranslated: [] }
  return {
    tools: unique(names.flatMap((name) => translate(name) ?? [])),
    untranslated: names.filter((name) => !translate(name)),
  }
}

function translate(name: string): string[] | undefined {
  const claudes = inToolCase(name)
  if (/^mcp__|^[A-Z]\w+\(.*\)$/.test(claudes)) return [claudes]
  const [, owner, tool] = /^([\w-]+)\/([\w-]+|\*)$/.exec(name) ?? []
  if (!owner || !tool) return BUILT_IN.get(name.toLowerCase())
  if (TOOL_SETS.has(owner.toLowerCase())) {
    return BUILT_IN.get((tool === '*' ? owner : tool).toLowerCase())
  }
  return [tool === '*' ? `mcp__${owner}` : `mcp__${owner}__${tool}`]
}
