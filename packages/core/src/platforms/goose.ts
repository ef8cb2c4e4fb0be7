// goose: skills, AGENTS.md and agents, and a plugin for hooks and MCP servers.
import { AGENT } from '../kinds/agent.ts'
import { dialectReader } from '../read/dialect.ts'
import { stateAccess } from '../render/access.ts'
import { modelFor } from '../render/format.ts'
import * as hook from '../render/hooks/format.ts'
import { take } from '../render/job.ts'
import { NO_REFERENCES } from '../render/mcp/format.ts'
import { warnerFor } from '../render/mcp/variables.ts'
import type { AgentFormat } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolTable } from '../types/tools.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

/** goose needs no manifest here, and without one the folder is no other client's plugin. */
const PLUGIN = '.agents/plugins/agentmill'

const tools: ToolTable = {
  names: { Bash: ['shell'], Write: ['write'], Edit: ['edit'], LS: ['tree'] },
}

const agents: AgentFormat = {
  at: {
    project: { write: '.goose/agents', alsoReads: ['.claude/agents', '.agents/agents'] },
    user: { write: '.goose/agents', alsoReads: ['.agents/agents', '.claude/agents'] },
  },
  loading: { needs: ['name'], precedence: ['.goose/agents', '.claude/agents', '.agents/agents'] },
  keys: { description: 'text', model: 'text', provider: 'text', avatar: 'text' },
  fields(job) {
    stateAccess(job, 'subagent')
    return { name: job.definition.id, description: take(job, 'description'), model: modelFor(job) }
  },
}

// crates/goose/src/plugins/mcp_servers.rs
const mcp: McpFormat = {
  at: { project: { write: `${PLUGIN}/.mcp.json` } },
  under: ['mcpServers'],
  keys: { command: 'text', args: 'list', env: 'map', cwd: 'text' },
  // One entry without a command would make it skip the whole file.
  finish(translation, server) {
    if (server.command) return server
    const problem = `takes only local servers from a project, so this one is left out. Add it with "goose configure".`
    warnerFor(translation)(['url'], 'server omitted', problem)
    return undefined
  },
  entry: ({ command, args, env, cwd }) => ({ command, args, env, cwd }),
  references: NO_REFERENCES,
  inheritsVariables: true,
  hasCwd: true,
  // A plugin's server is named after the plugin, and one that the user added is not.
  toolName: { prefix: '', separator: '__', editor: { prefix: 'agentmill_', separator: '__' } },
}

const IN_SHELL = 'reads and searches files through its shell'

const hooks: HookFormat = {
  // A project's plugin would hide a user's of the same name.
  at: {
    project: { write: `${PLUGIN}/hooks/hooks.json` },
    user: { write: `${PLUGIN}-{project}/hooks/hooks.json` },
  },
  events: {
    'pre-session': 'SessionStart',
    'post-session': 'SessionEnd',
    'pre-command': '~UserPromptSubmit',
    'post-command': '~Stop',
    'pre-prompt': 'UserPromptSubmit',
    'post-prompt': 'Stop',
    ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.names),
    'post-failure': 'PostToolUseFailure',
  },
  register: hook.inSettings({
    // The launcher is found by going up from the plugin's folder.
    projectVariable: 'PLUGIN_ROOT',
    // `on_failure` counts before a tool only. Without it, the call goes ahead when Node is missing.
    entry: (command, timeout) => ({
      hooks: [{ type: 'command', command, timeout, on_failure: 'block' }],
    }),
  }),
  protocol: {
    payload: hook.claudeStylePayload({
      event: ['event'],
      cwd: ['working_dir'],
      prompt: ['message'],
      oldText: ['input.before'],
      newText: ['input.after'],
    }),
    // Anything on stdout but a decision counts as a failure.
    replies: {
      block: { json: { decision: 'block', reason: '$reason' } },
      notices: { stderr: '$notices' },
    },
  },
  cannotBlock: ['pre-command', 'pre-prompt'],
  cannotModify: hook.BEFORE_TOOL_CALLS,
  unseen: { Read: IN_SHELL, Grep: IN_SHELL, Glob: IN_SHELL },
  takesNoContext: true,
  resumes: ['post-prompt'],
}

/**
 * goose is an open-source agent. It takes a project's hooks and MCP servers only from a plugin,
 * which the build writes.
 *
 * @setup Start goose in the project's root, so that it loads the plugin.
 * @setup Add remote MCP servers with `goose configure`. A plugin can hold only local ones.
 * @note If the launcher cannot start, goose blocks the call.
 * @note goose reads files through its shell, so a denied `Read(path)` is checked on shell commands.
 * @limit Agents have no tool list. A limit is stated in the prompt, with a warning.
 * @limit A hook cannot add to the model's context.
 * @limit It is not confirmed that a subagent's tool calls reach hooks.
 * @sources Recipes and other plugins are not read.
 * @see https://github.com/aaif-goose/goose/tree/main/documentation/docs/guides/context-engineering
 */
export const goose: Platform<'goose'> = {
  id: 'goose',
  title: 'goose',
  verified: 'documents',
  home: '.goose',
  readOnly: [{ path: '.goosehints' }],
  tools,
  agents,
  skills: {
    at: {
      project: { write: SHARED_SKILLS, alsoReads: ['.goose/skills', '.claude/skills'] },
      user: { write: SHARED_SKILLS, alsoReads: ['.claude/skills', '.config/agents/skills'] },
    },
    loading: {
      needs: ['name'],
      needsValidYaml: true,
      precedence: [SHARED_SKILLS, '.goose/skills', '.claude/skills'],
    },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    listsNested: true,
    // crates/goose/src/skills/arguments.rs
    syntax: {
      allArguments: '$ARGUMENTS',
      argument: (index) => `$ARGUMENTS[${index}]`,
      live: /\$\d+|\$ARGUMENTS\b/,
    },
  },
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.config/goose/AGENTS.md' } },
  },
  instructionFiles: {
    files: ['AGENTS.md', '.goosehints'].map((name) => ({ name, hasImports: true })),
    nested: 'on-read',
  },
  mcp,
  hooks,
  permissions: false,
  // In a mode that asks, it stops at the first question.
  headless: { command: ['goose', 'run', '-t'] },
  dialect: { readers: [dialectReader({ dialect: 'goose', kind: 'agent', table: AGENT })] },
}
