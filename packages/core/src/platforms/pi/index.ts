// Pi: skills, prompt templates, MCP servers, and hooks through an extension.
import { dialectReader, dollarPlaceholders } from '../../read/dialect.ts'
import { INVOCABLE } from '../../read/fields.ts'
import { addAdapter, claudeStylePayload, toolEvents } from '../../render/hooks/format.ts'
import type { Syntax } from '../../types/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { Platform } from '../../types/platform.ts'
import type { ToolTable } from '../../types/tools.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { mcp } from './mcp.ts'

const tools: ToolTable = {
  names: {
    Read: ['read'],
    Write: ['write'],
    Edit: ['edit'],
    Bash: ['bash'],
    PowerShell: ['powershell'],
    Glob: ['find'],
    Grep: ['grep'],
    LS: ['ls'],
  },
}

/** An argument with a default, or a range of them. No other client has these. */
const OWN_PLACEHOLDERS = /\$\{(?:(?:\d+|ARGUMENTS|@):-[^}]{0,200}|@:\d+(?::\d+)?)\}/

/** `substituteArgs` has no escape, and does not pass over code. */
const TEMPLATE_SYNTAX: Syntax = {
  allArguments: '$ARGUMENTS',
  argument: (index) => `$${index + 1}`,
  live: new RegExp(String.raw`\$(?:\d+|ARGUMENTS|@)|${OWN_PLACEHOLDERS.source}`),
  read: (body) => dollarPlaceholders(body, /\$(?:[1-9]\d*|ARGUMENTS|@)/g),
}

const BUILT_IN_COMMANDS = [
  'bug changelog clone compact copy export fork hotkeys import login logout mcp model name new',
  'quit reload resume scoped-models session settings share thinking tree trust',
].flatMap((line) => line.split(' '))

const hooks: HookFormat = {
  at: {
    project: { write: '.pi/extensions/agentmill-hooks.js' },
    user: { write: '.pi/agent/extensions/agentmill-hooks-{project}.js' },
  },
  events: {
    ...toolEvents('tool_call', 'tool_result', tools.names),
    'pre-session': 'session_start',
    'post-session': 'session_shutdown',
    'pre-command': '~input',
    'post-command': '~agent_settled',
    'pre-prompt': 'input',
    'post-prompt': 'agent_before_settle',
    'post-failure': 'tool_result',
    'on-compact': 'session_before_compact',
    'post-compact': 'session_compact',
  },
  register: addAdapter,
  protocol: {
    payload: claudeStylePayload({
      tool: ['toolName'],
      input: ['args'],
      result: ['content'],
      oldText: ['input.edits.oldText'],
      newText: ['input.edits.newText'],
    }),
    replies: false,
    adapterAsks: true,
  },
  resumes: ['post-prompt'],
  sessionSources: ['startup', 'resume', 'clear'],
  approval: 'trust the project, and start Pi in its root',
}

/**
 * Pi is a coding agent for the terminal. It has no subagents, rule files or permission rules.
 *
 * @setup Until you trust the project, only `AGENTS.md` loads and no guard runs, and `pi -p` does
 *   not ask.
 * @note Agents become skills, whose tool limits are only stated in the prompt. Start a skill with
 *   `/skill:name`.
 * @note A generated extension runs the hooks, also for calls from `codemode` scripts. An `ask`
 *   blocks when nobody can answer.
 * @note MCP tools are reached through `codemode`, unless `overrides.pi.exposure` is `direct`.
 * @limit Pi reads `.pi/` only in the folder where it starts.
 * @limit Hooks do not check a `!command` that the user types.
 * @sources Extensions are not read. Other clients get `${1:-default}` and `${@:2}` as text, and do
 *   not get a server that has a `!command` value.
 */
export const pi: Platform<'pi'> = {
  id: 'pi',
  title: 'Pi',
  verified: 'run',
  home: '.pi',
  user: {
    hidden: [{ path: '.pi/agent/CLAUDE.md', by: '.pi/agent/AGENTS.md' }],
    moved: { by: 'PI_CODING_AGENT_DIR', folders: ['.pi/agent'] },
  },
  tools,
  skills: {
    at: {
      project: { write: '.pi/skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.pi/agent/skills', alsoReads: [SHARED_SKILLS] },
    },
    loading: {
      needs: ['description'],
      needsValidYaml: true,
      precedence: ['.pi/skills', SHARED_SKILLS],
    },
    keys: { ...SKILL_KEYS, 'disable-model-invocation': 'flag' },
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands: {
    at: { project: { write: '.pi/prompts' }, user: { write: '.pi/agent/prompts' } },
    loading: { isFlat: true, needsValidYaml: true },
    keys: { description: 'text', 'argument-hint': 'text' },
    builtIn: BUILT_IN_COMMANDS,
    names: {},
    syntax: TEMPLATE_SYNTAX,
  },
  instructions: { at: { project: { write: 'AGENTS.md' }, user: { write: '.pi/agent/AGENTS.md' } } },
  instructionFiles: {
    files: [
      { name: 'AGENTS.override.md' },
      { name: 'AGENTS.md', hiddenBy: ['AGENTS.override.md'] },
      { name: 'CLAUDE.md', hiddenBy: ['AGENTS.override.md', 'AGENTS.md'] },
    ],
    nested: 'on-start',
  },
  mcp,
  hooks,
  permissions: false,
  // A skill is `/skill:name`, so a prompt cannot be just `/name`.
  headless: { command: ['pi', '-p'] },
  dialect: {
    readers: [
      dialectReader({
        dialect: 'pi',
        kind: 'command',
        table: INVOCABLE,
        ownPlaceholders: OWN_PLACEHOLDERS,
      }),
    ],
  },
}
