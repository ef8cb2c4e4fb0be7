// Qwen Code: Gemini CLI's commands and MCP settings, with hooks and rules after Claude Code's.
import * as hook from '../../render/hooks/format.ts'
import { take } from '../../render/job.ts'
import { asciiName, dollarBraces, inOAuth, plainEntry } from '../../render/mcp/format.ts'
import type { Format, LiveForm, Reserved } from '../../types/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { COMMAND_SYNTAX } from '../gemini-syntax.ts'
import { mcp as geminiMcp } from '../gemini.ts'
import { INVOCATION_KEYS, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { agents, tools } from './agents.ts'
import { readers } from './dialect.ts'
import { permissions } from './permissions.ts'

const PROJECT_VARIABLE = 'QWEN_PROJECT_DIR'

const mcp: McpFormat = {
  ...geminiMcp,
  // An entry of the settings replaces the one of its name in `.mcp.json`, where nothing is expanded.
  at: {
    project: { write: '.qwen/settings.json', alsoReads: ['.mcp.json'] },
    user: { write: '.qwen/settings.json' },
  },
  keys: { ...geminiMcp.keys, versionNegotiation: ['auto', 'legacy'] },
  entry: ({ url, ...server }) =>
    server.transport === 'http'
      ? { httpUrl: url, ...plainEntry(server) }
      : plainEntry({ ...server, url }),
  references: { format: dollarBraces },
  inheritsVariables: true,
  // Any other character puts a hash into its tools' names, which no guard would match.
  serverName: (name) => asciiName(name).replace(/[^\w-]/g, '_'),
  toolName: { prefix: 'mcp__', separator: '__' },
  oauth: {
    ...geminiMcp.oauth,
    fields: {
      ...inOAuth('clientId', 'clientSecret', 'scopes', 'redirectUri', 'audiences'),
      ...inOAuth('authorizationUrl', 'tokenUrl', 'tokenParamName'),
    },
  },
}

/** It takes a timeout of this much or more for milliseconds. */
const MILLISECONDS_FROM = 1000

const register = hook.inSettings({
  projectVariable: PROJECT_VARIABLE,
  entry: (command, seconds) =>
    hook.claudeStyleEntry(command, seconds < MILLISECONDS_FROM ? seconds : seconds * 1000),
})

const hooks: HookFormat = {
  at: { project: { write: '.qwen/settings.json' }, user: { write: '.qwen/settings.json' } },
  events: {
    ...hook.CLAUDE_STYLE_EVENTS,
    ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.names),
    'pre-command': 'UserPromptExpansion',
    'pre-agent': 'PreToolUse agent',
    'pre-permission': 'PermissionRequest',
    'post-failure': 'PostToolUseFailure',
    'on-subagent': 'SubagentStart',
    'on-compact': 'PreCompact',
    'post-compact': 'PostCompact',
    'on-notification': 'Notification',
  },
  // It searches a tool's name for the matcher, so `edit` alone would match MCP tools too.
  register: (job, { matcher, ...registration }) =>
    register(job, { ...registration, matcher: matcher && `^(${matcher})$` }),
  protocol: {
    payload: hook.claudeStylePayload(),
    hasEmptyPrompts: true,
    replies: { ...hook.CLAUDE_STYLE_REPLIES, rewrite: undefined },
  },
  source: {
    millisecondsFrom: MILLISECONDS_FROM,
    isOff: (settings) => settings.disableAllHooks === true,
    aliases: { Bash: ['Bash', 'Shell'], Read: ['Read', 'ReadFile'], Write: ['Write', 'WriteFile'] },
    script: () => ({ payload: { timestamp: '$date' }, projectVariable: PROJECT_VARIABLE }),
  },
  // Its manual has `updatedInput`, but `firePreToolUseHook` does not apply it.
  cannotModify: hook.BEFORE_TOOL_CALLS,
  resumes: hook.TURN_ENDS,
}

const RESERVED_COMMANDS: Reserved[] = [
  {
    names: [
      'agents approval-mode arena auth branch btw bug clear compress config context copy delete',
      'diff directory docs doctor editor export extensions fork goal help hooks ide init language',
      'loop mcp memory model permissions plan quit remember rename restore resume review rewind',
      'settings simplify skills stats status summary tasks theme tools trust vim',
    ].flatMap((line) => line.split(' ')),
    effect: 'this one replaces it',
    severity: 'info',
  },
]

const INVOKED_KEYS: Format['keys'] = {
  description: 'text',
  'argument-hint': 'text',
  when_to_use: 'text',
}

const RULE_FORMS: LiveForm[] = [
  {
    pattern: /<!--.{0,40}/g,
    effect: (text) => `keeps the comment ${text} from the model, also in code`,
    severity: 'info',
  },
]

/**
 * Qwen Code is Alibaba's coding agent, derived from Gemini CLI.
 *
 * @setup Approve each of the project's MCP servers in Qwen Code. If folder trust is on, trust the
 *   project.
 * @note An agent without tools is written with `tools: [none]`.
 * @note An `ask` becomes both a rule and a hook, because `yolo` mode skips the rule.
 * @limit Qwen Code also loads `.mcp.json`, without expanding variables. A generated entry of the
 *   same name replaces that one. A renamed server loads twice, with a warning.
 * @limit An agent's tool patterns are not enforced, and its `tools` must name MCP tools one by one.
 * @limit Exact commands and domains match more than in Claude Code, so allows for them are left
 *   out.
 * @limit Qwen Code ignores leading assignments, so an allow of `make *` also covers `CC=gcc make`.
 * @sources Its permission rules are not read.
 * @see https://github.com/QwenLM/qwen-code/tree/main/docs/users
 */
export const qwen: Platform<'qwen'> = {
  id: 'qwen',
  title: 'Qwen Code',
  refusesMarks: true,
  verified: 'run',
  home: '.qwen',
  user: { moved: { by: 'QWEN_HOME', folders: ['.qwen'] }, projectVariable: PROJECT_VARIABLE },
  readOnly: [{ path: 'QWEN.md' }, { path: '.qwen/commands', kind: 'command', ending: /\.toml$/i }],
  tools,
  agents,
  skills: {
    at: {
      project: { write: '.qwen/skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.qwen/skills', alsoReads: ['.agents/skills'] },
    },
    loading: {
      isFlat: true,
      needs: ['name', 'description'],
      precedence: ['.qwen/skills', SHARED_SKILLS],
    },
    keys: {
      ...{ ...SKILL_KEYS, ...INVOCATION_KEYS, ...INVOKED_KEYS },
      ...{ allowedTools: 'list', paths: 'list', priority: 'number', hooks: 'map' },
    },
    syntax: {},
    reservedNames: RESERVED_COMMANDS,
  },
  commands: {
    at: { project: { write: '.qwen/commands' }, user: { write: '.qwen/commands' } },
    loading: { otherEndings: ['.toml'] },
    names: { separator: ':' },
    keys: { ...INVOKED_KEYS, 'disable-model-invocation': 'flag' },
    syntax: COMMAND_SYNTAX,
    reservedNames: RESERVED_COMMANDS,
  },
  rules: {
    at: {
      project: { write: '.qwen/rules', alsoReads: ['AGENTS.md'] },
      user: { write: '.qwen/rules' },
    },
    keys: { description: 'text', paths: 'list' },
    liveForms: RULE_FORMS,
    activations: ['always', 'paths'],
    fields: (job) => (job.definition.activation === 'paths' ? { paths: take(job, 'paths') } : {}),
  },
  importEndsAtSpace: true,
  instructionFiles: {
    files: [
      { name: 'QWEN.md', hasImports: true },
      { name: 'AGENTS.md', hasImports: true },
    ],
    nested: 'on-start',
    namesSetting: { path: '.qwen/settings.json', at: ['context', 'fileName'] },
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['qwen', '-p'], takesSlashCommands: true },
  dialect: { readers },
}
