// Trae's editor: Cursor's rules, and agents and hooks in Claude Code's style.
import { AGENT, type Agent } from '../kinds/agent.ts'
import { dialectReader } from '../read/dialect.ts'
import { COMMON, INVOCABLE } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { toolLists } from '../render/deny-list.ts'
import { modelFor } from '../render/format.ts'
import * as hook from '../render/hooks/format.ts'
import { take } from '../render/job.ts'
import { NO_REFERENCES, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import type { AgentFormat } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { Job } from '../types/job.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolNames } from '../types/tools.ts'
import { filled, unique } from '../utils/data.ts'
import { parseToolName } from '../utils/tools.ts'
import { cursor } from './cursor.ts'
import { descriptionLimit, SKILL_KEYS } from './generic.ts'

const dialect = 'trae'
const TOOLS = 'Bash Edit Glob Grep Read Skill TodoWrite WebFetch WebSearch Write LSP'.split(' ')

const tools: ToolNames = {
  names: Object.fromEntries(TOOLS.map((name) => [name, [name]])),
  calls: { Bash: ['RunCommand'] },
  mcp: (server, tool) => (tool ? `mcp__${server}__${tool}` : `mcp__${server}`),
}

const serverOf = (tool: string) => parseToolName(tool).server ?? []
const isWholeServer = (tool: string) =>
  parseToolName(tool).server !== undefined && !parseToolName(tool).serverTool

function toolFields(job: Job<Agent>) {
  const { allowed, denied } = toolLists(job, tools)
  return {
    // An empty text means no tool.
    tools: allowed?.filter((tool) => !isWholeServer(tool)).join(', '),
    disallowedTools: denied?.join(', '),
    mcpServers: allowed && filled(unique(allowed.flatMap(serverOf))),
  }
}

const agents: AgentFormat = {
  // No user level: the docs of the international edition name the Chinese one's folder.
  at: { project: { write: '.trae/agents' } },
  keys: {
    ...{ description: 'text', model: 'text' },
    ...{ tools: 'names', disallowedTools: 'names', mcpServers: 'list' },
  },
  requirements: [
    {
      field: 'id',
      isMet: (id) => /^[a-z].{0,49}$/i.test(id),
      topic: 'name not accepted',
      message: ({ title }) =>
        `${title} loads an agent only if its name starts with a letter and has at most 50 characters. Rename this one.`,
    },
  ],
  fields(job) {
    const name = job.definition.id
    return { name, description: take(job, 'description'), model: modelFor(job), ...toolFields(job) }
  },
}

const hooks: HookFormat = {
  at: { project: { write: '.trae/hooks.json' }, user: { write: '.trae/hooks.json' } },
  events: {
    'pre-session': 'SessionStart',
    'pre-command': '~UserPromptSubmit',
    'post-command': '~Stop',
    'pre-prompt': 'UserPromptSubmit',
    'post-prompt': 'Stop',
    ...hook.toolEvents('PreToolUse', 'PostToolUse', { ...tools.names, ...tools.calls }),
    'on-notification': 'Notification',
  },
  register: hook.inSettings({
    version: 1,
    projectVariable: 'TRAE_PROJECT_DIR',
    entry: hook.claudeStyleEntry,
  }),
  protocol: {
    payload: hook.claudeStylePayload(),
    // It documents no `systemMessage`.
    replies: { ...hook.CLAUDE_STYLE_REPLIES, notices: { stderr: '$notices' } },
  },
  source: { script: () => ({ projectVariable: 'TRAE_PROJECT_DIR' }) },
  resumes: ['post-prompt'],
  sessionSources: ['startup'],
  approval: 'trust the folder and turn them on under Settings > Hooks',
}

const ruleReader = dialectReader({
  dialect,
  kind: 'rule',
  table: {
    ...COMMON,
    paths: { type: value.globList, key: 'globs' },
    activation: { type: value.flag, key: 'alwaysApply' },
  },
  translate({ values: { activation: isAlways, paths = [], description } }) {
    // Unlike Cursor, it loads a rule without a header, such as project_rules.md.
    if (isAlways ?? (paths.length === 0 && !description)) {
      return { activation: 'always', paths: undefined }
    }
    const unscoped = description ? 'model' : 'manual'
    return { activation: paths.length > 0 ? 'paths' : unscoped, paths: filled(paths) }
  },
})

const agentReader = dialectReader({
  dialect,
  kind: 'agent',
  table: { ...AGENT, tools: { type: value.toolNames } },
  translate({ values, rest }, { keep }) {
    keep('tools', 'mcpServers')
    const listed = values.tools
    // A server is whole unless some of its tools are listed.
    const whole = (value.list.read(rest.mcpServers) ?? [])
      .filter((server) => !listed?.flatMap(serverOf).includes(server))
      .map((server) => `mcp__${server}`)
    return { tools: listed || whole.length > 0 ? [...(listed ?? TOOLS), ...whole] : undefined }
  },
})

/**
 * Files for the Trae editor, not for Trae's CLI.
 *
 * @evidence The formats follow reprints and summaries of its docs.
 * @setup In Trae's settings, each user turns on Beta > Subagents for agents, and the project's MCP
 *   servers.
 * @setup Leave the switches for `AGENTS.md`, `CLAUDE.md`, `.agents/skills` and Claude Code's hooks
 *   off. The build puts everything under `.trae/`, so Trae would get a rule or hook twice.
 * @limit Trae expands only `${workspaceFolder}` in MCP settings. A local server with other
 *   variables starts through `sh`, and a remote one is left out.
 * @limit `--global` writes to `~/.trae`, but the Chinese edition reads `~/.trae-cn`.
 * @limit It is not confirmed that tool inputs have Claude Code's keys, or that servers inherit
 *   Trae's environment.
 * @see https://docs.trae.ai/ide/rules
 * @see https://docs.trae.ai/ide/subagents
 * @see https://docs.trae.ai/ide/add-mcp-servers
 * @see https://docs.trae.ai/ide/hook-configuration-reference
 */
export const trae: Platform<'trae'> = {
  id: 'trae',
  title: 'Trae',
  asciiNames: ['agent'],
  verified: 'documents',
  home: '.trae',
  user: { projectVariable: 'TRAE_PROJECT_DIR', approval: 'turn them on under Settings > Hooks' },
  tools,
  agents,
  skills: {
    at: { project: { write: '.trae/skills' }, user: { write: '.trae/skills' } },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands: {
    at: { project: { write: '.trae/commands' }, user: { write: '.trae/commands' } },
    keys: { description: 'text' },
    statesName: true,
    syntax: {},
  },
  rules: {
    ...cursor.rules!,
    at: { project: { write: '.trae/rules' } },
    ending: '.md',
    keys: { ...cursor.rules!.keys, scene: 'text' },
  },
  // AGENTS.md, CLAUDE.md, .agents/skills and Claude Code's hooks each need a switch in its settings,
  // so nothing counts on them. A subfolder's instructions become a rule with a glob.
  instructionFiles: { files: [], nested: 'on-read' },
  mcp: {
    at: { project: { write: '.trae/mcp.json' } },
    under: ['mcpServers'],
    keys: SERVER_KEYS,
    entry: plainEntry,
    references: NO_REFERENCES,
    variables: { project: { workspaceFolder: 'workspaceFolder' } },
    toolName: { prefix: 'mcp__', separator: '__' },
  },
  hooks,
  permissions: false,
  headless: false,
  dialect: {
    readers: [
      ruleReader,
      agentReader,
      dialectReader({ dialect, kind: 'command', table: INVOCABLE }),
    ],
  },
}
