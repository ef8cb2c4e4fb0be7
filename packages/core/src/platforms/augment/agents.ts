// Auggie's subagents and their tool lists, written and read.
import { AGENT, type Agent } from '../../kinds/agent.ts'
import { allowedTools, dialectReader, toolsCalled } from '../../read/dialect.ts'
import * as value from '../../read/values.ts'
import { toolLists } from '../../render/deny-list.ts'
import { modelFor, offer } from '../../render/format.ts'
import { drop, take } from '../../render/job.ts'
import type { AgentFormat } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { ToolNames } from '../../types/tools.ts'
import { filled, unique } from '../../utils/data.ts'

/** Marks a whole server, which a list cannot name. */
const SERVER = 'mcp:'
const TASK_LIST = ['view_tasklist', 'add_tasks', 'update_tasks', 'reorganize_tasklist']

export const tools: ToolNames = {
  names: {
    Read: ['view'],
    Write: ['save-file'],
    Edit: ['str-replace-editor'],
    Bash: ['launch-process', 'read-process', 'write-process', 'kill-process', 'list-processes'],
    Grep: ['grep-search'],
    Glob: ['grep-search'],
    WebFetch: ['web-fetch'],
    WebSearch: ['web-search'],
    TodoWrite: TASK_LIST,
  },
  calls: {
    Bash: ['launch-process', 'shell', 'bash'],
    Edit: ['str-replace-editor', 'apply_patch', 'remove-files'],
  },
  mcp: (server, tool) => (tool ? `${tool}_${server}`.slice(0, 64) : SERVER + server),
}

const WRITERS = ['save-file', 'str-replace-editor']
/** These both create and change files, so an agent has them only with both of `WRITERS`. */
const JOINT_WRITERS = ['apply_patch', 'remove-files']

function toolFields(job: Job<Agent>) {
  const { allowed, denied } = toolLists(job, tools)
  if (denied) {
    const isWriter = WRITERS.some((tool) => denied.includes(tool))
    return { disabled_tools: isWriter ? [...denied, ...JOINT_WRITERS] : denied }
  }
  if (!allowed) return {}
  const servers = allowed.filter((tool) => tool.startsWith(SERVER))
  if (servers.length > 0) {
    const names = servers.map((tool) => tool.slice(SERVER.length)).join(', ')
    const message = `${job.target.title} cannot grant a whole MCP server, so the agent goes without ${names}. List the tools that it needs.`
    drop(job, ['tools'], 'whole servers omitted', message)
  }
  const joint = WRITERS.every((tool) => allowed.includes(tool)) ? JOINT_WRITERS : []
  const listed = [...allowed.filter((tool) => !servers.includes(tool)), ...joint]
  // An empty list would mean every tool.
  return { tools: filled(listed) ?? TASK_LIST.slice(0, 1) }
}

const OTHER_FOLDERS = ['.claude/agents', '.agents/agents']

export const agents: AgentFormat = {
  at: {
    project: { write: '.augment/agents', alsoReads: OTHER_FOLDERS },
    user: { write: '.augment/agents', alsoReads: OTHER_FOLDERS },
  },
  loading: { precedence: ['.augment/agents', ...OTHER_FOLDERS], misreadsTools: true },
  keys: {
    ...{ description: 'text', model: 'text', tools: 'names', disabled_tools: 'names' },
    color: ['red', 'blue', 'green', 'yellow', 'orange', 'purple', 'pink', 'cyan'],
    ...{ replace_system_prompt: 'flag', disable_rules: 'flag', disable_skills: 'flag' },
    disable_workspace_guidelines: 'flag',
  },
  fields: (job, format) => ({
    name: job.definition.id,
    description: take(job, 'description'),
    model: modelFor(job),
    color: offer(job, format, 'color', 'color'),
    ...toolFields(job),
  }),
}

/** A helper such as `read-process` does not stand for the shell. */
function ourTools(name: string): string[] {
  if (name === 'codebase-retrieval') return ['Grep', 'Glob']
  if (JOINT_WRITERS.includes(name)) return ['Edit']
  return name.endsWith('-process') && name !== 'launch-process' ? [] : toolsCalled(name, tools)
}

export const agentReader = dialectReader({
  dialect: 'augment',
  kind: 'agent',
  table: {
    ...AGENT,
    tools: { type: value.toolNames },
    disallowedTools: { type: value.toolNames, key: 'disabled_tools' },
  },
  translate({ values }, translation) {
    translation.keep('tools', 'disabled_tools')
    const [allowed, denied] = [filled(values.tools ?? []), filled(values.disallowedTools ?? [])]
    if (!denied) return { tools: allowed && allowedTools(allowed, ourTools, translation) }
    const unknown = denied.filter((name) => ourTools(name).length === 0)
    if (unknown.length > 0) {
      const message = `agentmill does not translate ${unknown.join(', ')}, so other targets do not deny it. To deny their own tools, use "overrides".`
      translation.lose('disabled_tools', message)
    }
    // With both lists, Auggie goes by the denials alone.
    return { tools: undefined, disallowedTools: filled(unique(denied.flatMap(ourTools))) }
  },
})
