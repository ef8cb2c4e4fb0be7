// Cursor: `.mdc` rules, and hooks with JSON replies.
import { EFFORTS, type Agent } from '../kinds/agent.ts'
import { commaSeparatedGlobs } from '../kinds/rule.ts'
import { accessOf, isReadOnly, reportUnenforced } from '../render/access.ts'
import { modelFor } from '../render/format.ts'
import {
  claudeStylePayload,
  inSettings,
  replyOn,
  toolEvents,
  TURN_ENDS,
} from '../render/hooks/format.ts'
import { drop, take } from '../render/job.ts'
import { oneLine } from '../render/markdown.ts'
import { envPrefix, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import type { Data } from '../types/document.ts'
import type { AgentFormat } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { Job } from '../types/job.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolTable } from '../types/tools.ts'
import { WRITING_TOOLS } from '../utils/tools.ts'
import { cursorReaders } from './cursor-dialect.ts'
import { cursorHookSource } from './cursor-hooks.ts'
import { permissions } from './cursor-permissions.ts'
import { plugin } from './cursor-plugin.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

const tools: ToolTable = {
  names: { Bash: ['Shell'], Edit: ['Edit', 'MultiEdit', 'ApplyPatch', 'Delete'], Agent: ['Task'] },
}

/** An agent has no tool list, only this switch. */
function readonly(job: Job<Agent>): true | undefined {
  const access = accessOf(job)
  if (!access) return undefined
  const isOn = isReadOnly(access)
  const isExact =
    isOn && !access.allowed && access.denied.every((tool) => WRITING_TOOLS.includes(tool))
  if (!isExact) {
    const gap = isOn ? 'makes the agent read-only, but has' : 'has'
    reportUnenforced(job, access, `${gap} no tool list for an agent`)
  }
  return isOn || undefined
}

/** Cursor has effort as an option of a model's id, which not every model takes. */
function model(job: Job<Agent>): string | undefined {
  const { effort = '' } = job.definition
  if (EFFORTS.includes(effort) && take(job, 'effort') && job.overrides.model === undefined) {
    const message = `agentmill does not translate the effort of this agent for Cursor, so it is left out. To set it there, give overrides.cursor.model an id that ends in [effort=${effort}].`
    drop(job, ['effort'], 'effort omitted', message, 'info')
  }
  return modelFor(job)
}

const agents: AgentFormat = {
  at: {
    project: { write: '.cursor/agents', alsoReads: ['.claude/agents'] },
    user: { write: '.cursor/agents', alsoReads: ['.claude/agents'] },
    plugin: { write: 'agents' },
  },
  loading: { precedence: ['.cursor/agents', '.claude/agents'] },
  keys: { description: 'text', model: 'text', readonly: 'flag', is_background: 'flag' },
  fields: (job) => ({
    name: job.definition.id,
    description: take(job, 'description'),
    model: model(job),
    readonly: readonly(job),
  }),
}

const VARIABLES = ['workspaceFolder', 'workspaceFolderBasename', 'userHome', 'pathSeparator']

const mcp: McpFormat = {
  at: {
    project: { write: '.cursor/mcp.json' },
    user: { write: '.cursor/mcp.json' },
    plugin: { write: 'mcp.json' },
  },
  under: ['mcpServers'],
  keys: { ...SERVER_KEYS, envFile: 'text', auth: 'map' },
  entry: plainEntry,
  references: { format: envPrefix },
  variables: {
    project: Object.fromEntries(VARIABLES.map((name) => [name, name])),
  },
  oauth: {
    fields: {
      clientId: 'auth.CLIENT_ID',
      clientSecret: 'auth.CLIENT_SECRET',
      scopes: 'auth.scopes',
    },
    expands: true,
  },
  // Its payload leaves the server out.
  toolName: { prefix: 'MCP:', separator: '' },
}

const hooks: HookFormat = {
  // https://cursor.com/docs/reference/third-party-hooks
  at: {
    project: { write: '.cursor/hooks.json', alsoReads: ['.claude/settings.json'] },
    user: { write: '.cursor/hooks.json', alsoReads: ['.claude/settings.json'] },
    plugin: { write: 'hooks/hooks.json' },
  },
  events: {
    // `afterFileEdit` and `afterShellExecution` take no output, so feedback needs `postToolUse`.
    ...toolEvents('preToolUse', 'postToolUse', {
      Write: ['Write'],
      ...tools.names,
      ...tools.calls,
    }),
    'pre-session': 'sessionStart',
    'post-session': 'sessionEnd',
    'pre-command': '~beforeSubmitPrompt',
    'post-command': '~stop',
    'pre-agent': 'subagentStart',
    'post-agent': 'subagentStop',
    'pre-bash': 'beforeShellExecution',
    'pre-prompt': 'beforeSubmitPrompt',
    'post-prompt': 'stop',
    'on-subagent': 'subagentStart',
    'post-failure': 'postToolUseFailure',
    'on-compact': 'preCompact',
  },
  register: inSettings({
    version: 1,
    startsInRoot: true,
    entry: (command, timeout) => ({ command, timeout }),
  }),
  protocol: {
    payload: claudeStylePayload({
      session: ['conversation_id'],
      result: ['tool_output'],
      subagent: ['subagent_type'],
      isResumed: ['loop_count'],
    }),
    replies: {
      block: { json: { permission: 'deny', user_message: '$reason', agent_message: '$reason' } },
      blockOn: {
        ...replyOn(['pre-command', 'pre-prompt'], { continue: false, user_message: '$reason' }),
        ...replyOn(TURN_ENDS, { followup_message: '$reason' }),
      },
      rewrite: { json: { updated_input: '$input' } },
      context: { json: { additional_context: '$context' } },
      contextEvents: ['pre-session', 'post-bash', 'post-write', 'post-tool'],
      notices: { stderr: '$notices' },
      pass: { json: {} },
    },
    asGuest: { has: 'cursor_version' },
  },
  source: cursorHookSource,
  cannotModify: ['pre-bash', 'pre-agent'],
  resumes: TURN_ENDS,
  sessionSources: ['startup'],
  approval: 'trust the workspace',
}

/** Cursor reads each header line as raw text, not as YAML: quotes would become part of a glob. */
function mdc(fields: Data, body: string): string {
  const header = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${oneLine(String(value))}\n`)
  return `---\n${header.join('')}---\n\n${body}`
}

/**
 * Files for the Cursor editor and its CLI.
 *
 * @limit An agent has no tool list, only a `readonly` switch. Other tool limits are stated in the
 *   prompt, with a warning.
 * @limit An agent's `effort` is not translated. To set it, give `overrides.cursor.model` an id that
 *   ends in `[effort=high]` or the like.
 * @limit A comma in a rule's glob, outside braces, is read as a separator. The build warns about
 *   it.
 * @limit Permission rules bind only the CLI. It is not confirmed whether a project's lists add to
 *   those in `~/.cursor/cli-config.json` or replace them.
 * @limit Cursor has no `ask` rules. With `--global`, one source project's allow holds even for a
 *   command that another asks about.
 * @limit A hook is not told which server an MCP tool belongs to, so a guard runs for the tool of
 *   that name on every server.
 * @see https://cursor.com/docs
 */
export const cursor: Platform<'cursor' | 'cursor-plugin'> = {
  id: 'cursor',
  title: 'Cursor',
  verified: 'documents',
  home: '.cursor',
  user: { projectVariable: 'CURSOR_PROJECT_DIR' },
  readOnly: [
    { path: '.cursorrules' },
    { path: '.cursor/commands', kind: 'command', ending: /\.mdc$/i },
  ],
  tools,
  agents,
  skills: {
    at: {
      project: {
        write: '.cursor/skills',
        alsoReads: [SHARED_SKILLS, '.claude/skills', '.codex/skills'],
      },
      user: {
        write: '.cursor/skills',
        alsoReads: ['.agents/skills', '.claude/skills', '.codex/skills'],
      },
      plugin: { write: 'skills' },
    },
    keys: {
      ...SKILL_KEYS,
      'disable-model-invocation': 'flag',
      paths: 'names',
      icon: 'text',
      color: 'text',
    },
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands: {
    at: { project: { write: '.cursor/commands' }, user: { write: '.cursor/commands' } },
    keys: {},
    strict: true,
    syntax: {},
  },
  rules: {
    at: {
      project: { write: '.cursor/rules', alsoReads: ['AGENTS.md'] },
      plugin: { write: 'rules' },
    },
    ending: '.mdc',
    keys: { description: 'text', globs: 'names', alwaysApply: 'flag' },
    strict: true,
    activations: ['always', 'paths', 'model', 'manual'],
    fields: (job) => ({
      // A description alone would let the model pick a rule that only the user should.
      description:
        (job.definition.activation !== 'manual' && take(job, 'description')) || undefined,
      globs: commaSeparatedGlobs(job),
      alwaysApply: job.definition.activation === 'always',
    }),
    serialize: mdc,
  },
  instructionFiles: {
    files: [
      { name: 'AGENTS.md' },
      { name: 'CLAUDE.md', isRootOnly: true },
      { name: '.cursorrules', isRootOnly: true },
    ],
    nested: 'on-read',
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['cursor-agent', '-p'] },
  dialect: { readers: cursorReaders },
  plugin: plugin(mcp),
}
