// Claude Code, and its plugins as a second target. The model uses its tool names and placeholders.
import { PROJECT_DIR_VARIABLE } from '../../read/script-imports.ts'
import * as hook from '../../render/hooks/format.ts'
import { addEntry, take } from '../../render/job.ts'
import { inOAuth, MCP_JSON } from '../../render/mcp/format.ts'
import type { Format } from '../../types/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { INVOCATION_KEYS, SKILL_KEYS } from '../generic.ts'
import { agents, EFFORT, inEveryScope, tools } from './agents.ts'
import { projectReader } from './dialect.ts'
import { hooksFileReader } from './hooks-file.ts'
import { permissions } from './permissions.ts'
import { plugin } from './plugin.ts'
import {
  INVOCATION_FORMS,
  RESERVED_AGENTS,
  RESERVED_COMMANDS,
  RULE_FORMS,
  SYNTAX,
} from './syntax.ts'

const mcp: McpFormat = {
  ...MCP_JSON,
  at: { ...MCP_JSON.at, user: { write: '.claude.json' } },
  keys: { ...MCP_JSON.keys, alwaysLoad: 'flag' },
  reserved: ['workspace', 'claude-in-chrome', 'computer-use', 'Claude Preview', 'Claude Browser'],
  toolName: { prefix: 'mcp__', separator: '__' },
  // In a project's file, the variable is only in the server's environment.
  variables: { plugin: { workspaceFolder: 'CLAUDE_PROJECT_DIR' } },
  oauth: {
    ...MCP_JSON.oauth,
    fields: { ...MCP_JSON.oauth?.fields, ...inOAuth('xaa', 'clientSecretHelper') },
  },
  rejectedList: 'tools',
  denyRule(job, server, tool) {
    const value = `mcp__${server}__${tool}`
    addEntry(job, job.target.hooks!.path, { at: ['permissions', 'deny'], value, mode: 'item' })
  },
}

const hooks: HookFormat = {
  at: {
    project: { write: '.claude/settings.json' },
    user: { write: '.claude/settings.json' },
    plugin: { write: 'hooks/hooks.json' },
  },
  events: {
    ...hook.CLAUDE_STYLE_EVENTS,
    ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.names),
    'pre-command': 'UserPromptExpansion',
    'on-subagent': 'SubagentStart',
    'post-failure': 'PostToolUseFailure',
    'pre-agent': 'PreToolUse Agent',
    'pre-permission': 'PermissionRequest',
    'on-compact': 'PreCompact',
    'post-compact': 'PostCompact',
    'on-notification': 'Notification',
  },
  register: hook.inSettings({
    projectVariable: PROJECT_DIR_VARIABLE,
    entry: hook.claudeStyleEntry,
  }),
  protocol: {
    payload: hook.claudeStylePayload({ agent: ['agent_type'] }),
    replies: hook.CLAUDE_STYLE_REPLIES,
    isScriptFormat: true,
  },
  source: { isOff: (settings) => settings.disableAllHooks === true },
  resumes: hook.TURN_ENDS,
  limits: { 'post-session': 60 },
}

const COMMAND_KEYS: Format['keys'] = {
  ...INVOCATION_KEYS,
  description: 'text',
  when_to_use: 'text',
  'argument-hint': 'text',
  arguments: 'names',
  'allowed-tools': 'names',
  'disallowed-tools': 'names',
  model: 'text',
  effort: EFFORT,
  context: ['inline', 'fork'],
  agent: 'text',
  background: 'flag',
  hooks: 'map',
  shell: ['bash', 'powershell'],
}

const INVOKED = {
  syntax: SYNTAX,
  importsFrom: 'root' as const,
  liveForms: INVOCATION_FORMS,
  reservedNames: RESERVED_COMMANDS,
}

const IMPORTS = '.claude/rules/agentmill.imports.md'

/**
 * Claude Code is Anthropic's coding agent. Sources use its tool names and placeholders by default,
 * so most of them reach it unchanged.
 *
 * @note Instructions are imported from `.claude/rules/agentmill.imports.md`, because a new
 *   `CLAUDE.md` would hide every `AGENTS.md` below it, and Copilot would follow its imports too.
 * @note An agent that may not delegate also loses `Workflow` and `CronCreate`. A read-only agent
 *   loses `EnterWorktree`.
 * @note `permissionMode: manual` is written as `default`, its older name.
 * @limit When Claude Code is started in a subfolder, it does not apply the root's settings,
 *   including its permission rules.
 * @limit An agent with `SendMessage` can still ask another agent to act. Tool patterns do not
 *   follow an agent into a skill with `context: fork`.
 * @limit Claude Code runs `` !`command` `` in a skill or command even inside an example. Put a
 *   space after the `!` to prevent that.
 * @limit It strips an HTML comment that starts a line of a rule.
 * @limit User settings cannot name the current project's root. With `--global`, a hook therefore
 *   enforces a deny or ask for `/x`, and an allow for it is left out. Write `./x` instead.
 */
export const claude: Platform<'claude' | 'claude-plugin'> = {
  id: 'claude',
  title: 'Claude Code',
  verified: 'run',
  home: '.claude',
  user: {
    moved: { by: 'CLAUDE_CONFIG_DIR', folders: ['.claude', ''] },
    projectVariable: PROJECT_DIR_VARIABLE,
  },
  tools,
  // Copilot follows the imports of a CLAUDE.md in the root, and would load the text twice.
  importFile: '.claude/CLAUDE.md',
  agents: { ...agents, reservedNames: RESERVED_AGENTS },
  skills: {
    at: inEveryScope('skills'),
    loading: { isFlat: true, followsWork: true },
    keys: { ...SKILL_KEYS, ...COMMAND_KEYS, paths: 'names' },
    descriptionLimit: { max: 1536, past: 'cuts' },
    ...INVOKED,
  },
  commands: {
    at: inEveryScope('commands'),
    loading: { yieldsToSkills: true },
    names: { separator: ':' },
    keys: COMMAND_KEYS,
    ...INVOKED,
  },
  rules: {
    at: { project: { write: '.claude/rules' }, user: { write: '.claude/rules' } },
    keys: { paths: 'names' },
    liveForms: RULE_FORMS,
    importsFrom: 'file',
    activations: ['always', 'paths'],
    fields: (job) => (job.definition.activation === 'paths' ? { paths: take(job, 'paths') } : {}),
  },
  instructionFiles: {
    files: [
      { name: 'CLAUDE.md', hasImports: true },
      { name: '.claude/CLAUDE.md', hasImports: true },
      { name: IMPORTS, hasImports: true },
      {
        name: 'AGENTS.md',
        hasImports: true,
        hiddenBy: ['CLAUDE.md', '.claude/CLAUDE.md'],
        isHiddenFromAbove: true,
      },
    ],
    nested: 'on-read',
    importsOnce: true,
    importsIn: IMPORTS,
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['claude', '-p'], agentFlag: '--agent', takesSlashCommands: true },
  dialect: { readers: [projectReader, hooksFileReader] },
  plugin,
}
