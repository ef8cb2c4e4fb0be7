// OpenCode: agents with permission rules in place of a tool list, and hooks through a plugin.
// The syntax and the reserved names are those of version 1.19.5.
import { dollarPlaceholders } from '../../read/dialect.ts'
import { addAdapter, claudeStylePayload, toolEvents } from '../../render/hooks/format.ts'
import { inOAuth } from '../../render/mcp/format.ts'
import type { Reserved, Syntax } from '../../types/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { agents, tools } from './agents.ts'
import { readersFor } from './dialect.ts'
import { permissions } from './permissions.ts'

/** `{env:…}` and `{file:…}` count in its JSON settings only, not in Markdown or its frontmatter. */
const COMMAND_SYNTAX: Syntax = {
  allArguments: '$ARGUMENTS',
  argument: (index) => `$${index + 1}`,
  shell: (command) => (command.includes('`') ? undefined : `!\`${command}\``),
  shellRunsUnasked: true,
  read: (body) => dollarPlaceholders(body, /\$[1-9]\d*|\$ARGUMENTS|!`[^`]+`/g),
  live: /\$\d+|\$ARGUMENTS|!`[^`]+`/,
}

/** A file's settings are laid over those of the built-in agent of its name. */
export const RESERVED_AGENTS: Reserved[] = [
  { names: ['plan'], effect: 'this one replaces it, so that Plan mode is gone' },
  {
    names: ['compaction', 'summary', 'title'],
    effect: "uses this one's prompt for that work of its own",
  },
  {
    names: ['explore', 'general'],
    effect: 'this one replaces its prompt and inherits its permissions',
    severity: 'info',
  },
]

const RESERVED_DEFAULT: Reserved = {
  names: ['build'],
  effect: 'this one replaces it, so that sessions start in Plan mode',
}

const BUILT_IN_COMMANDS = ['init', 'review']

export const mcp: McpFormat = {
  at: { project: { write: 'opencode.json' }, user: { write: '.config/opencode/opencode.json' } },
  under: ['mcp'],
  otherFiles: ['opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'].map(
    (path) => ({ path }),
  ),
  privateFile: '.opencode/opencode.json',
  keys: {
    ...{ command: 'list', environment: 'map', cwd: 'text', url: 'text', headers: 'map' },
    ...{ enabled: 'flag', timeout: 'number', oauth: 'any' },
  },
  entry: ({ transport, command, args = [], env, cwd, url, headers }) =>
    transport === 'stdio'
      ? { type: 'local', command: [command, ...args], environment: env, cwd }
      : { type: 'remote', url, headers },
  references: { format: (name) => `{env:${name}}` },
  live: /\{(?:env|file):[^}]{1,200}\}/,
  hasCwd: true,
  toolName: {
    prefix: '',
    separator: '_',
    builtIn: [
      ...['plan_enter', 'plan_exit'],
      ...['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource'],
    ],
  },
  off: ['enabled', false],
  // There is no `denyRule`: an agent's own permissions come after the project's, and would lift it.
  timeouts: { tool: 'timeout', sharedDefault: 60_000 },
  oauth: {
    fields: {
      ...inOAuth('clientId', 'clientSecret', 'callbackPort', 'redirectUri'),
      scopes: 'oauth.scope',
    },
    off: ['oauth', false],
    joinsScopes: true,
    expands: true,
  },
}

export const hooks: HookFormat = {
  at: {
    project: { write: '.opencode/plugins/agentmill-hooks.js' },
    user: { write: '.config/opencode/plugins/agentmill-hooks-{project}.js' },
  },
  events: {
    ...toolEvents('tool.execute.before', 'tool.execute.after', {
      ...tools.names,
      ...tools.calls,
    }),
    'pre-session': 'session.created',
    'post-session': '~session.deleted',
    'pre-command': 'command.execute.before',
    'post-command': 'command.executed',
    'pre-prompt': 'chat.message',
    'post-prompt': 'session.idle',
    'on-compact': 'experimental.session.compacting',
    'post-compact': 'session.compacted',
    'pre-agent': 'tool.execute.before task',
    'post-agent': 'tool.execute.after task',
  },
  register: addAdapter,
  protocol: {
    payload: claudeStylePayload({
      session: ['sessionID', 'info.id'],
      agent: ['agent'],
      slashCommand: ['command', 'name'],
      slashArguments: ['arguments'],
      tool: ['tool'],
      input: ['args'],
      result: ['result'],
      files: ['input.filePath'],
      patch: ['input.patchText'],
      oldText: ['input.oldString'],
      newText: ['input.newString'],
    }),
    replies: false,
  },
  resumes: ['post-prompt'],
  sessionSources: ['startup'],
}

/**
 * OpenCode is an open-source coding agent. Hooks reach it through a generated plugin.
 *
 * @note An agent's tool limits are written as denials, so your own rules still apply. A `tools`
 *   list without MCP tools also denies files outside the project.
 * @note Permission rules go under keys such as `"bash *"`, because `bash` would replace the user's
 *   own setting.
 * @note A new `AGENTS.md` would hide your `CLAUDE.md`, so the build adds that file to
 *   `instructions` in `opencode.json`.
 * @limit The last matching permission rule wins, and a project's rules follow the user's. A
 *   project's ask therefore turns a user-level deny of the same call into a question. The build
 *   warns about this.
 * @limit MCP tools are named `server_tool`, so the `enabledTools` of a server `web` also block the
 *   tools of a server `web_admin`.
 * @limit `effort` applies only to an agent that has a model of its own.
 * @limit OpenCode lists a `SKILL.md` inside another skill as a skill of its own. The build warns
 *   about this.
 * @limit Under `agentmill team run`, OpenCode puts a backslash before each `"` in the task.
 */
export const opencode: Platform<'opencode'> = {
  id: 'opencode',
  title: 'OpenCode',
  verified: 'run',
  home: '.opencode',
  user: {
    hidden: [{ path: '.claude/CLAUDE.md', by: '.config/opencode/AGENTS.md' }],
    moved: { by: 'XDG_CONFIG_HOME', folders: ['.config'] },
  },
  readOnly: [
    { path: '.opencode/agent', kind: 'agent' },
    { path: '.opencode/command', kind: 'command' },
    { path: '.opencode/skill', kind: 'skill' },
  ],
  tools,
  agents: { ...agents, reservedNames: [RESERVED_DEFAULT, ...RESERVED_AGENTS] },
  skills: {
    listsNested: true,
    at: {
      project: { write: '.opencode/skills', alsoReads: [SHARED_SKILLS, '.claude/skills'] },
      user: { write: '.config/opencode/skills', alsoReads: ['.agents/skills', '.claude/skills'] },
    },
    // Of two skills with one name, OpenCode 1.19.5 takes either, also beside its own folder's.
    loading: { otherFolders: ['.opencode/skill'], needs: ['name', 'description'] },
    keys: SKILL_KEYS,
    syntax: {},
    // The skill tool gives the text as it is, but `Command.state` makes it a template as well.
    expandsAsCommand: true,
    reservedNames: [
      {
        names: BUILT_IN_COMMANDS,
        effect: 'keeps that name for it. The model can still load this skill',
        severity: 'info',
      },
    ],
  },
  commands: {
    at: { project: { write: '.opencode/commands' }, user: { write: '.config/opencode/commands' } },
    loading: { otherFolders: ['.opencode/command'] },
    names: { separator: '/' },
    keys: { description: 'text', agent: 'text', model: 'text', variant: 'text', subtask: 'flag' },
    syntax: COMMAND_SYNTAX,
    importsFrom: 'root',
    reservedNames: [{ names: BUILT_IN_COMMANDS, effect: 'this one replaces it', severity: 'info' }],
  },
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.config/opencode/AGENTS.md' } },
  },
  instructionFiles: {
    files: [{ name: 'AGENTS.md' }, { name: 'CLAUDE.md', hiddenBy: ['AGENTS.md'] }],
    nested: 'on-read',
    filesSetting: { path: 'opencode.json', at: ['instructions'] },
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['opencode', 'run'] },
  dialect: { readers: readersFor('opencode') },
}
