// OpenAI Codex: agents and MCP servers in TOML, and hooks in Claude Code's style.
import { EFFORTS, type Agent } from '../kinds/agent.ts'
import {
  accessOf,
  mayUse,
  reportUnenforced,
  toolsUnder,
  withoutDelegation,
  type Access,
} from '../render/access.ts'
import { enforceLimits } from '../render/enforce.ts'
import { modelFor, offer } from '../render/format.ts'
import * as hook from '../render/hooks/format.ts'
import { take } from '../render/job.ts'
import { asciiName, plainEntry } from '../render/mcp/format.ts'
import { tomlWithPrompt } from '../render/serialize.ts'
import type { AgentFormat } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { Job } from '../types/job.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolTable } from '../types/tools.ts'
import { codexDialect, MANUAL_ONLY } from './codex-dialect.ts'
import { permissions } from './codex-permissions.ts'
import { codexPlugin } from './codex-plugin.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

const tools: ToolTable = {
  names: { Bash: ['Bash'], Edit: ['apply_patch'], Read: ['read_file'], WebSearch: ['web_search'] },
  calls: { Read: ['read_file', 'view_image'], Agent: ['spawn_agent'] },
  offered: {
    Bash: 'exec_command',
    Read: false,
    AskUserQuestion: 'request_user_input',
    TodoWrite: 'update_plan',
  },
}

/** They change nothing outside the conversation. Some reach a hook behind their namespace. */
const BOOKKEEPING = [
  ...['update_plan', 'create_goal', 'get_goal', 'update_goal', 'request_user_input', 'tool_search'],
  ...['list_mcp_resources', 'list_mcp_resource_templates', 'write_stdin'],
  ...['wait_agent', 'close_agent', 'list_agents', 'list_agent_models', 'multi_agent_v*_agent'],
]

/** The tools that Codex has in some form, and that a hook sees. */
const SEEN = ['Bash', 'Read', 'Write', 'Edit', 'Agent', 'mcp']

const SHELL_USERS = ['Bash', 'PowerShell', 'Read', 'Grep', 'Glob', 'LS', 'Write', 'Edit']

function checkedTools({ allowed, denied }: Access): string[] | undefined {
  return allowed ? undefined : denied.flatMap(toolsUnder).filter((tool) => SEEN.includes(tool))
}

/**
 * An agent has no tool list, and Codex 0.177.3 ignores its `sandbox_mode` and `web_search`:
 * https://github.com/openai/codex/issues/45482
 */
function toolFields(job: Job<Agent>) {
  const own = accessOf(job)
  if (!own) return {}
  const isBound = checkedTools(own)?.length !== 0
  const access = isBound ? withoutDelegation(job, own) : own
  enforceLimits(job, access, {
    checked: checkedTools(access),
    exempt: access.allowed && BOOKKEEPING,
    readsThroughShell: true,
  })
  if (!mayUse(access, 'WebSearch')) {
    const gap =
      'runs no hook for its web search, so this agent has WebSearch whenever the session does'
    reportUnenforced(job, access, gap)
  }
  if (!access.allowed && !mayUse(access, 'Read') && mayUse(access, 'Bash')) {
    reportUnenforced(job, access, 'reads files through its shell, so Bash also grants Read')
  }
  const needsShell = SHELL_USERS.some((tool) => mayUse(access, tool))
  return { features: needsShell ? undefined : { shell_tool: false } }
}

const agents: AgentFormat = {
  at: { project: { write: '.codex/agents' }, user: { write: '.codex/agents' } },
  ending: '.toml',
  keys: {
    description: 'text',
    model: 'text',
    model_reasoning_effort: [...EFFORTS, 'ultra', 'persistent'],
    model_reasoning_summary: ['auto', 'concise', 'detailed', 'none'],
    model_verbosity: ['low', 'medium', 'high'],
    sandbox_mode: ['read-only', 'workspace-write', 'danger-full-access'],
    approval_policy: 'any',
    web_search: 'text',
    nickname_candidates: 'list',
    mcp_servers: 'map',
    skills: 'map',
    features: 'map',
    personality: ['none', 'friendly', 'pragmatic'],
    service_tier: 'text',
  },
  // Codex 0.177.3 takes these from the session: `AgentRoleOverrides` in codex-rs/core/src/agent/role.rs.
  ignored: ['sandbox_mode', 'approval_policy', 'web_search', 'mcp_servers'],
  // Codex 0.177.3 rejects an agent with an unknown key.
  strict: true,
  fields: (job, format) => ({
    name: job.definition.id,
    description: take(job, 'description'),
    model: modelFor(job),
    model_reasoning_effort: offer(job, format, 'model_reasoning_effort', 'effort'),
    ...toolFields(job),
  }),
  isToml: true,
  serialize: (fields, prompt) => tomlWithPrompt(fields, 'developer_instructions', prompt),
}

const mcp: McpFormat = {
  at: { project: { write: '.codex/config.toml' }, user: { write: '.codex/config.toml' } },
  under: ['mcp_servers'],
  isToml: true,
  keys: {
    ...{ command: 'text', args: 'list', env: 'map', env_vars: 'list', cwd: 'text', url: 'text' },
    ...{ http_headers: 'map', env_http_headers: 'map', bearer_token_env_var: 'text' },
    ...{ enabled: 'flag', enabled_tools: 'list', disabled_tools: 'list' },
    ...{ startup_timeout_sec: 'number', tool_timeout_sec: 'number', startup_timeout_ms: 'number' },
    ...{ auth: 'text', oauth: 'map', oauth_resource: 'text', scopes: 'list', required: 'flag' },
    ...{ http_headers_helper: 'any', http_headers_helper_env_vars: 'list', environment_id: 'text' },
    ...{ tools: 'map', default_tools_approval_mode: 'text', supports_parallel_tool_calls: 'flag' },
    ...{ omit_tools_from: 'any', startup_readiness: 'any', tool_input_schema_max_bytes: 'number' },
  },
  entry: (server) => ({
    ...plainEntry({ ...server, headers: undefined }),
    env_vars: server.named?.env,
    bearer_token_env_var: server.named?.bearer,
    http_headers: server.headers,
    env_http_headers: server.named?.headers,
  }),
  hasCwd: true,
  lacksSse: true,
  // It does not start a server with a space or a letter outside ASCII in its name.
  serverName: (name) => asciiName(name).replace(/[^\w-]/g, '_'),
  toolName: { prefix: 'mcp__', separator: '__' },
  off: ['enabled', false],
  timeouts: { startup: 'startup_timeout_sec', tool: 'tool_timeout_sec', unit: 1000 },
  filter: { allow: 'enabled_tools', deny: 'disabled_tools' },
  oauth: {
    fields: {
      ...{ clientId: 'oauth.client_id', clientSecret: 'oauth.client_secret' },
      ...{ callbackPort: 'oauth.callback_port', redirectUri: 'oauth.callback_url' },
      ...{ scopes: 'scopes', resource: 'oauth_resource' },
    },
  },
}

const IN_SHELL = 'reads and searches files through its shell'

const hooks: HookFormat = {
  at: {
    project: { write: '.codex/hooks.json' },
    user: { write: '.codex/hooks.json' },
    plugin: { write: 'hooks/hooks.json' },
  },
  events: {
    ...hook.CLAUDE_STYLE_EVENTS,
    ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.names),
    // `SubagentStart` cannot block.
    'pre-agent': 'PreToolUse spawn_agent',
    'on-subagent': 'SubagentStart',
    'pre-permission': 'PermissionRequest',
    'on-compact': 'PreCompact',
    'post-compact': 'PostCompact',
  },
  register: hook.inSettings({ entry: hook.claudeStyleEntry }),
  protocol: {
    payload: hook.claudeStylePayload({ agent: ['agent_type'] }),
    replies: {
      ...hook.CLAUDE_STYLE_REPLIES,
      ask: undefined,
      // Codex takes a rewrite only together with "allow".
      rewrite: hook.hookSpecificOutput({ permissionDecision: 'allow', updatedInput: '$input' }),
    },
  },
  source: {
    files: [{ path: '.codex/hooks.json' }, { path: '.codex/config.toml' }],
    aliases: { Write: ['Write', 'Edit', 'apply_patch'], Edit: ['Write', 'Edit'] },
    script: () => ({
      tools: { Write: 'apply_patch' },
      payload: { tool_input: { $spread: '$tool_input', command: '$patch' } },
    }),
  },
  unseen: {
    ...{ Read: IN_SHELL, Grep: IN_SHELL, Glob: IN_SHELL },
    WebSearch: 'runs no hook for its web search',
  },
  resumes: hook.TURN_ENDS,
  limits: { 'post-session': 3 },
  approval: 'trust the project and approve them in /hooks',
}

const OVERRIDE = 'AGENTS.override.md'

/**
 * Codex is OpenAI's coding agent.
 *
 * @setup Codex loads a project's agents and MCP servers only in a trusted folder, and skips an
 *   unapproved hook without a message.
 * @note Commands become skills, which users call as `$name`. A `/name` in a prompt keeps its slash.
 * @note A skill that only users may start gets `policy.allow_implicit_invocation: false` in its
 *   `agents/openai.yaml`. If you have that file, the key is merged into it.
 * @note Codex ignores `sandbox_mode` and `web_search` in an agent's file, so the launcher enforces
 *   tool limits. The plan, goal and waiting tools always work.
 * @note Codex reads files through its shell. An agent with `Read`, `Grep` or `Glob` but no `Bash`
 *   may therefore run read-only commands such as `cat`, `rg` and `ls`.
 * @limit No hook sees what is typed into a program that is still running.
 * @limit Codex's command rules match prefixes only, and miss a command with a redirection. The
 *   launcher then stops a denied command, but cannot ask.
 * @limit No file permission profile is written. It would replace the user's own, and a path that
 *   does not exist can stop Codex from starting.
 * @limit Codex lists a `SKILL.md` inside another skill as a skill of its own. The build warns about
 *   this.
 * @see https://developers.openai.com/codex
 */
export const codex: Platform<'codex' | 'codex-plugin'> = {
  id: 'codex',
  title: 'Codex',
  verified: 'run',
  home: '.codex',
  user: {
    hidden: [{ path: '.codex/AGENTS.md', by: '.codex/AGENTS.override.md' }],
    moved: { by: 'CODEX_HOME', folders: ['.codex'] },
    approval: 'approve them in /hooks',
  },
  readOnly: [{ path: 'AGENTS.override.md' }],
  tools,
  // Seen in Codex 0.177, which expands nothing in any of its files.
  agents: {
    ...agents,
    reservedNames: [
      { names: ['default'], effect: 'runs this one instead whenever the model names no agent' },
      { names: ['explorer', 'worker'], effect: 'this one replaces it', severity: 'info' },
    ],
  },
  skills: {
    listsNested: true,
    at: {
      project: { write: SHARED_SKILLS, alsoReads: ['.codex/skills'] },
      user: { write: '.codex/skills', alsoReads: ['.agents/skills'] },
      plugin: { write: 'skills' },
    },
    loading: { needs: ['description'], precedence: 'both' },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('cuts'),
    syntax: {},
    // The most that Codex 0.177 was seen to list in full.
    listing: 277,
    manualOnlyFile: MANUAL_ONLY,
  },
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.codex/AGENTS.md' } },
    limit: { max: 32 * 1024, unit: 'bytes', past: 'cuts' },
  },
  instructionFiles: {
    files: [{ name: OVERRIDE }, { name: 'AGENTS.md', hiddenBy: [OVERRIDE] }],
    nested: 'on-start',
    overrideFile: OVERRIDE,
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['codex', 'exec'] },
  dialect: codexDialect,
  plugin: codexPlugin(mcp),
}
