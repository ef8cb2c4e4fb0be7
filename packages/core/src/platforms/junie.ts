// JetBrains Junie's agents, skills, commands, guidelines and MCP servers.
import { AGENT, type Agent } from '../kinds/agent.ts'
import { allowedTools, dialectReader, toolsCalled } from '../read/dialect.ts'
import { INVOCABLE } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { accessOf } from '../render/access.ts'
import { modelFor, offer } from '../render/format.ts'
import { take } from '../render/job.ts'
import { NO_REFERENCES, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import { reportInherited } from '../render/mcp/variables.ts'
import { toolList } from '../render/tool-list.ts'
import type { AgentFormat, CommandFormat, Token } from '../types/format.ts'
import type { Job } from '../types/job.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolNames } from '../types/tools.ts'
import { filled } from '../utils/data.ts'
import { hasPattern, parseToolName } from '../utils/tools.ts'
import { descriptionLimit, firstFound, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

const dialect = 'junie'

// https://junie.jetbrains.com/docs/junie-cli-subagents.html
const GROUPS = ['Read', 'Bash', 'Glob', 'Grep', 'Write', 'Edit', 'WebSearch', 'AskUserQuestion']
/** Marks the servers in a tool list, which go under a key of their own. */
const SERVER = 'mcp:'

const tools: ToolNames = {
  names: Object.fromEntries(GROUPS.map((name) => [name, [name]])),
  mcp: (server) => SERVER + server,
  wholeServersOnly: true,
}

function toolFields(job: Job<Agent>) {
  const { allowed, denied = [] } = accessOf(job) ?? {}
  const isWholeTool = (rule: string) => !hasPattern(rule) && !parseToolName(rule).server
  if (!allowed && denied.every(isWholeTool))
    return { disallowedTools: filled(GROUPS.filter((name) => denied.includes(name))) }
  const list = toolList(job, tools)
  if (!list) return {}
  const groups = filled(list.filter((name) => !name.startsWith(SERVER)))
  const servers = list.filter((name) => name.startsWith(SERVER))
  return {
    // An empty list would mean every tool, so it lists one and then takes that away.
    tools: groups ?? ['Read'],
    disallowedTools: groups ? undefined : ['Read'],
    mcpServers: filled(servers.map((name) => name.slice(SERVER.length))),
  }
}

const agents: AgentFormat = {
  at: { project: { write: '.junie/agents' }, user: { write: '.junie/agents' } },
  loading: { otherFolders: ['.agents'], isFlat: true, needs: ['description'] },
  keys: {
    ...{ description: 'text', tools: 'list', disallowedTools: 'list', mcpServers: 'list' },
    ...{ model: 'text', reasoningLevel: ['low', 'medium', 'high'], maxTurns: 'number' },
    ...{ skills: 'list', allowPromptArgument: 'flag' },
  },
  fields: (job, format) => ({
    name: job.definition.id,
    description: take(job, 'description'),
    ...toolFields(job),
    model: modelFor(job),
    reasoningLevel: offer(job, format, 'reasoningLevel', 'effort'),
    maxTurns: take(job, 'maxTurns'),
    skills: take(job, 'skills'),
  }),
}

const agentReader = dialectReader({
  dialect,
  kind: 'agent',
  table: {
    ...AGENT,
    tools: { type: value.toolNames },
    effort: { type: value.text, key: 'reasoningLevel', aliases: ['effort'] },
  },
  translate({ values, rest }, translation) {
    translation.keep('tools', 'mcpServers')
    const listed = filled(values.tools ?? [])
    const servers = value.list.read(rest.mcpServers)?.map((name) => `mcp__${name}`)
    if (!listed && !servers) return { tools: undefined }
    const groups = allowedTools(listed ?? GROUPS, (name) => toolsCalled(name, tools), translation)
    return { tools: [...groups, ...(servers ?? [])] }
  },
})

// https://junie.jetbrains.com/docs/custom-slash-commands.html
const FREE_TEXT = '$prompt'
/** Every `$name` is an argument, and the command does not run until the user has given them all. */
const ARGUMENT = /\$[A-Za-z_]\w*/

function readArguments(body: string): Token[] {
  return [...body.matchAll(new RegExp(ARGUMENT, 'g'))].map(({ 0: text, index: offset }) =>
    text === FREE_TEXT
      ? { type: 'all-arguments', text, offset }
      : { type: 'input', name: text.slice(1), text, offset },
  )
}

const commands: CommandFormat = {
  at: { project: { write: '.junie/commands' }, user: { write: '.junie/commands' } },
  keys: { description: 'text', allowPromptArgument: 'flag' },
  syntax: {
    allArguments: FREE_TEXT,
    input: (name) => (/^[A-Za-z_]\w*$/.test(name) ? `$${name}` : undefined),
    live: ARGUMENT,
    read: readArguments,
  },
  // Without the key, it takes no text after the command's name.
  fields: ({ definition }) => ({
    allowPromptArgument: definition.dialect !== dialect || undefined,
  }),
}

const commandReader = dialectReader({
  dialect,
  kind: 'command',
  table: INVOCABLE,
  translate(_, { keep }) {
    keep('allowPromptArgument')
    return {}
  },
})

/**
 * Junie is JetBrains' coding agent. Agents and commands need its CLI; the editor plugin reads the
 * rest too.
 *
 * @note Junie loads the first of `.junie/AGENTS.md`, `AGENTS.md` and `.junie/guidelines.md`. If you
 *   have one of the two in `.junie/`, rules go there.
 * @note Junie requires a value for every `$word` in a command, so a command with one besides its
 *   arguments becomes a skill.
 * @limit When another target needs `AGENTS.md`, that file hides `guidelines.md`. Add `.junie` to
 *   `include` to keep its text.
 * @limit Junie ignores a project's hooks. None are written, also with `--global`.
 * @limit It is not confirmed that an agent with a tool list and no `mcpServers` keeps the session's
 *   servers.
 * @limit A remote MCP server that needs a variable is left out.
 * @limit Only the editor plugin documents `.aiignore`, and it asks instead of refusing.
 * @see https://junie.jetbrains.com/docs
 */
export const junie: Platform<'junie'> = {
  id: 'junie',
  title: 'Junie',
  verified: 'documents',
  home: '.junie',
  readOnly: [
    { path: '.junie/AGENTS.md' },
    { path: '.junie/guidelines.md' },
    { path: '.junie/rules', kind: 'rule' },
  ],
  tools,
  agents,
  skills: {
    at: {
      project: { write: '.junie/skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.junie/skills' },
    },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands,
  instructions: { at: { project: { write: 'AGENTS.md' }, user: { write: '.junie/AGENTS.md' } } },
  // It takes the first that it finds: https://junie.jetbrains.com/docs/guidelines-and-memory.html
  instructionFiles: {
    files: firstFound(['.junie/AGENTS.md', 'AGENTS.md', '.junie/guidelines.md'], {
      takesSections: true,
    }),
  },
  // https://junie.jetbrains.com/docs/junie-cli-mcp-configuration.html names no variables.
  mcp: {
    at: { project: { write: '.junie/mcp/mcp.json' }, user: { write: '.junie/mcp/mcp.json' } },
    under: ['mcpServers'],
    keys: SERVER_KEYS,
    references: NO_REFERENCES,
    inheritsVariables: true,
    finish: reportInherited,
    entry: plainEntry,
  },
  // It ignores the hooks in a project's settings.
  hooks: false,
  // The plugin asks before it opens a listed file: https://junie.jetbrains.com/docs/junie-ide-plugin.html
  permissions: {
    at: { project: { write: '.aiignore' } },
    ignoreFile: '.aiignore',
    whyNoAllow: 'gets only an ignore file from a build',
  },
  // Its docs are not known to say that a run with one prompt holds back what a session asks about.
  headless: false,
  dialect: {
    readers: [agentReader, commandReader],
  },
}
