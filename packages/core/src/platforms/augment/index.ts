// Augment, as its CLI reads a project.
import { dialectReader } from '../../read/dialect.ts'
import { COMMON, INVOCABLE } from '../../read/fields.ts'
import * as value from '../../read/values.ts'
import * as hook from '../../render/hooks/format.ts'
import { take } from '../../render/job.ts'
import { dollarBraces, SERVER_KEYS, typedEntry } from '../../render/mcp/format.ts'
import { mapLiteralText } from '../../render/mcp/variables.ts'
import type { Token } from '../../types/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { escapeInQuotes } from '../../utils/shell.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { agentReader, agents, tools } from './agents.ts'

const dialect = 'augment'
const SETTINGS = {
  project: { write: '.augment/settings.json' },
  user: { write: '.augment/settings.json' },
}

const isPlain = (word: string) => /^[\w@+=:,./-]+$/.test(word)

/** Double quotes mean the same in sh and cmd.exe. Auggie fills in the variables before either. */
function quoted(word: string): string {
  if (isPlain(word)) return word
  // An editor's variable is no reference of ours, and must reach Auggie as it is.
  const escape = (text: string) => escapeInQuotes(text).replaceAll('\\${workspace', '${workspace')
  return `"${mapLiteralText(word, escape)}"`
}

const mcp: McpFormat = {
  at: SETTINGS,
  under: ['mcpServers'],
  keys: { ...SERVER_KEYS, cwd: 'text', disabled: 'flag', clientId: 'text' },
  // It joins the command and its arguments with spaces, and gives that line to a shell.
  finish(_, server) {
    const words = server.command ? [server.command, ...(server.args ?? [])] : []
    if (words.every(isPlain)) return server
    return { ...server, command: words.map(quoted).join(' '), args: undefined }
  },
  entry: typedEntry,
  references: { format: dollarBraces, hasDefaults: true },
  variables: { project: { workspaceFolder: 'workspaceFolder' } },
  hasCwd: true,
  off: ['disabled', true],
  oauth: { fields: { clientId: 'clientId' } },
  // A tool is called `<tool>_<server>`, so the launcher goes by the metadata.
  toolName: {
    prefix: 'mcp__',
    separator: '__',
    fields: {
      server: 'mcp_metadata.mcpExecutedToolServerName',
      tool: 'mcp_metadata.mcpExecutedToolName',
    },
  },
}

const { block, rewrite, notices } = hook.CLAUDE_STYLE_REPLIES

const hooks: HookFormat = {
  at: SETTINGS,
  events: {
    ...hook.toolEvents('PreToolUse', 'PostToolUse', { ...tools.names, ...tools.calls }),
    'pre-session': 'SessionStart',
    'post-session': 'SessionEnd',
    'pre-command': '~PromptSubmit',
    'post-command': '~Stop',
    'pre-prompt': 'PromptSubmit',
    'post-prompt': 'Stop',
    'on-notification': 'Notification',
  },
  register: hook.inSettings({
    projectVariable: 'AUGMENT_PROJECT_DIR',
    entry: (command, seconds) => ({
      ...hook.claudeStyleEntry(command, seconds * 1000),
      metadata: { includeMCPMetadata: true },
    }),
  }),
  protocol: {
    payload: hook.claudeStylePayload({
      session: ['conversation_id'],
      prompt: ['user_prompt'],
      result: ['tool_output'],
      files: ['input.file_paths'],
      content: ['input.file_content'],
      oldText: ['input.old_str', 'input.old_str_1'],
      newText: ['input.new_str', 'input.new_str_1'],
    }),
    // No `ask`: it accepts that answer, and goes ahead.
    replies: {
      ...{ block, rewrite, notices },
      context: hook.CLAUDE_STYLE_REPLIES.context,
      contextEvents: ['pre-session', 'post-bash', 'post-write', 'post-tool'],
    },
  },
  source: {
    perSecond: 1000,
    script: () => ({
      payload: { conversation_id: '$session_id', workspace_roots: ['$root'] },
      inputKeys: {
        ...{ file_path: 'path', content: 'file_content' },
        ...{ old_string: 'old_str_1', new_string: 'new_str_1' },
      },
      projectVariable: 'AUGMENT_PROJECT_DIR',
    }),
  },
  // It does not wait for PromptSubmit. No `resumes`: Stop does not say that a hook made the model
  // go on, so a script that relies on that would never let it end.
  cannotBlock: ['pre-command', 'pre-prompt'],
}

/** All but `$1` and its like stand for the whole of the arguments. */
const PLACEHOLDER = /\$[1-9]\d*|\$ARGUMENTS|\{\{[^}]+\}\}|\{[a-z_]\w*\}/i

const readPlaceholders = (body: string) =>
  [...body.matchAll(new RegExp(PLACEHOLDER, 'gi'))].map(({ 0: text, index: offset }): Token =>
    /^\$\d/.test(text)
      ? { type: 'argument', index: Number(text.slice(1)) - 1, text, offset }
      : { type: 'all-arguments', text, offset },
  )

const TYPES = { always: 'always_apply', model: 'agent_requested', manual: 'manual' }

const ruleReader = dialectReader({
  dialect,
  kind: 'rule',
  table: { ...COMMON, activation: { type: value.oneOf(...Object.values(TYPES)), key: 'type' } },
  translate({ values, rest }) {
    const written = Object.entries(TYPES).find(([, type]) => type === values.activation)?.[0]
    const isAlways = rest.alwaysApply === true || !values.description
    return { activation: written ?? (isAlways ? 'always' : 'model') }
  },
})

const SKILLS = { write: '.augment/skills', alsoReads: [SHARED_SKILLS, '.claude/skills'] }
const COMMANDS = { write: '.augment/commands', alsoReads: ['.claude/commands'] }

/**
 * Files for Augment's CLI, Auggie.
 *
 * @evidence The formats follow the code of `@augmentcode/auggie` 0.36.0. The editor extensions and
 *   Windows were not checked.
 * @note Auggie reads `.claude/agents` without translating tool names, so an agent there with a tool
 *   list gets a copy in `.augment/agents`, which wins.
 * @note Rules have no globs, so a rule for some paths becomes a pointer in `AGENTS.md`.
 * @note Auggie gives a server's command to a shell, so a server with special characters in its
 *   arguments is written as one quoted line.
 * @note Your own `toolPermissions` stay as they are.
 * @limit An agent's tool list can name an MCP tool, but not a whole server.
 * @limit In a command, `{word}` and `{{text}}` also stand for the arguments. The build warns about
 *   such text.
 */
export const augment: Platform<'augment'> = {
  id: 'augment',
  title: 'Augment',
  verified: 'documents',
  home: '.augment',
  user: { projectVariable: 'AUGMENT_PROJECT_DIR' },
  readOnly: [{ path: '.augment-guidelines' }],
  tools,
  agents,
  skills: {
    at: { project: SKILLS, user: SKILLS },
    loading: {
      needs: ['name', 'description'],
      needsValidYaml: true,
      precedence: ['.augment/skills', '.claude/skills', SHARED_SKILLS],
    },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands: {
    at: { project: COMMANDS, user: COMMANDS },
    loading: {
      otherFolders: ['.agents/commands'],
      precedence: ['.augment/commands', '.claude/commands', '.agents/commands'],
    },
    keys: { description: 'text', 'argument-hint': 'text', model: 'text' },
    names: { separator: ':' },
    syntax: {
      allArguments: '$ARGUMENTS',
      argument: (index) => `$${index + 1}`,
      live: PLACEHOLDER,
      read: readPlaceholders,
    },
  },
  rules: {
    at: { project: { write: '.augment/rules', alsoReads: ['AGENTS.md'] } },
    keys: { type: Object.values(TYPES), description: 'text' },
    activations: ['always', 'model', 'manual'],
    fields: (job) => ({
      type: TYPES[job.definition.activation as keyof typeof TYPES],
      description: take(job, 'description') || undefined,
    }),
  },
  // It always loads a user's rules, whatever their type.
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.augment/rules/agentmill.md' } },
  },
  instructionFiles: {
    files: [
      { name: 'AGENTS.md' },
      { name: 'CLAUDE.md' },
      { name: '.augment-guidelines', isRootOnly: true },
    ],
    nested: 'on-read',
  },
  mcp,
  hooks,
  permissions: false,
  // With nobody to ask, it denies a call that needs approval.
  headless: { command: ['auggie', '--print'] },
  dialect: {
    readers: [
      ruleReader,
      agentReader,
      dialectReader({ dialect, kind: 'command', table: INVOCABLE }),
    ],
  },
}
