// Windsurf: the files of its agent Cascade. Devin, its successor, shares the formats of rules and servers.
import { commaSeparatedGlobs } from '../kinds/rule.ts'
import { peek } from '../read/definition.ts'
import { dialectReader } from '../read/dialect.ts'
import { COMMON, INVOCABLE } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { BEFORE_TOOL_CALLS, claudeStylePayload, EDITS, inSettings } from '../render/hooks/format.ts'
import { take } from '../render/job.ts'
import { oneLine } from '../render/markdown.ts'
import { envPrefix, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import type { RuleFormat } from '../types/format.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { Platform } from '../types/platform.ts'
import { filled } from '../utils/data.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

// https://docs.devin.ai/cli/extensibility/mcp/configuration
export const mcp: McpFormat = {
  at: {
    project: { write: '.devin/mcp_config.json' },
    user: { write: '.codeium/windsurf/mcp_config.json' },
  },
  under: ['mcpServers'],
  keys: {
    ...SERVER_KEYS,
    ...{ transport: ['http', 'sse'], disabled: 'flag', disabledTools: 'list' },
    ...{ oauthClientId: 'text', oauthClientSecret: 'text', oauthResource: 'text' },
  },
  entry: plainEntry,
  references: { format: envPrefix },
  off: ['disabled', true],
  filter: { deny: 'disabledTools' },
  oauth: {
    fields: {
      clientId: 'oauthClientId',
      clientSecret: 'oauthClientSecret',
      resource: 'oauthResource',
    },
    expands: true,
  },
  toolName: {
    prefix: 'mcp__',
    separator: '__',
    fields: { server: 'tool_info.mcp_server_name', tool: 'tool_info.mcp_tool_name' },
  },
}

const FILE_LIMIT = 12_000
const TRIGGERS = { always: 'always_on', paths: 'glob', model: 'model_decision', manual: 'manual' }

/** Devin's other word for `model_decision`. */
const BY_AGENT = 'agent'
const trigger = value.oneOf(...Object.values(TRIGGERS), BY_AGENT)

export const triggerRuleReader = (dialect: string) =>
  dialectReader({
    dialect,
    kind: 'rule',
    table: {
      ...COMMON,
      activation: { type: trigger, key: 'trigger' },
      paths: { type: value.globList, key: 'globs', aliases: ['paths'] },
    },
    isUnmistakable: (document) =>
      dialect === 'windsurf' && trigger.read(peek(document, 'trigger')) !== undefined,
    translate({ values }) {
      const globs = filled(values.paths ?? [])
      const written = Object.entries(TRIGGERS).find(([, word]) => word === values.activation)?.[0]
      const unstated = globs ? 'paths' : 'always'
      const activation = written ?? (values.activation === BY_AGENT ? 'model' : unstated)
      // Globs count under no other trigger, and that trigger matches nothing without them.
      if (activation !== 'paths') return { activation, paths: undefined }
      return { activation: globs ? activation : 'manual', paths: globs }
    },
  })

export const ruleFormat: Omit<RuleFormat, 'at'> = {
  keys: { trigger: Object.values(TRIGGERS), description: 'text', globs: 'names' },
  activations: ['always', 'paths', 'model', 'manual'],
  fields: (job) => ({
    trigger: TRIGGERS[job.definition.activation],
    description: oneLine(take(job, 'description')) || undefined,
    globs: commaSeparatedGlobs(job),
  }),
}

/**
 * This target writes the files of Cascade, Windsurf's former agent. New projects should use
 * [`devin`](devin.md).
 *
 * @note To move, replace `windsurf` with `devin` in `targets`. Any `platforms`, `overrides`,
 *   `models` and directives that name `windsurf` hold for `devin` too. In the first three, an entry
 *   for `devin` wins.
 * @note With both targets installed, each rule is written once, and Devin also sees each agent as a
 *   skill.
 * @limit `.windsurf/hooks.json` is not among Devin's documented hook files, so do not rely on a
 *   guard there.
 * @limit A comma in a rule's glob, outside braces, is read as a separator. The build warns about
 *   it.
 */
export const windsurf: Platform<'windsurf'> = {
  id: 'windsurf',
  title: 'Windsurf',
  verified: 'documents',
  home: '.windsurf',
  // https://docs.devin.ai/cli/reference/configuration/read-config-from, and `devin migrate`
  retired:
    'is now Devin, which loads these rules, skills and servers. It does not load workflows, and has its hooks in another file',
  readOnly: [{ path: '.windsurfrules' }],
  skills: {
    at: {
      project: { write: '.windsurf/skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.codeium/windsurf/skills' },
    },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands: {
    at: {
      project: { write: '.windsurf/workflows' },
      user: { write: '.codeium/windsurf/global_workflows' },
    },
    keys: { description: 'text' },
    syntax: {},
    maxLength: FILE_LIMIT,
  },
  rules: {
    ...ruleFormat,
    at: { project: { write: '.windsurf/rules', alsoReads: ['AGENTS.md'] } },
    bodyLimit: { max: FILE_LIMIT, past: 'cuts' },
  },
  instructions: {
    at: { user: { write: '.codeium/windsurf/memories/global_rules.md' } },
    limit: { max: 6000, past: 'undocumented' },
  },
  instructionFiles: {
    files: [{ name: 'AGENTS.md' }, { name: '.windsurfrules', isRootOnly: true }],
    nested: 'on-read',
  },
  mcp,
  permissions: {
    at: { project: { write: '.devinignore' } },
    ignoreFile: '.devinignore',
    hidesServerTools: true,
    whyNoAllow: 'gets only an ignore file from a build',
  },
  hooks: {
    at: {
      project: { write: '.windsurf/hooks.json' },
      user: { write: '.codeium/windsurf/hooks.json' },
    },
    events: {
      'pre-command': '~pre_user_prompt',
      'post-command': '~post_cascade_response',
      'pre-prompt': 'pre_user_prompt',
      'post-prompt': 'post_cascade_response',
      'pre-write': 'pre_write_code',
      'post-write': 'post_write_code',
      'pre-bash': 'pre_run_command',
      'post-bash': 'post_run_command',
      'post-tool': '~post_mcp_tool_use',
    },
    register: inSettings({
      // Only the exit code 2 blocks, and left alone PowerShell would turn it into 1.
      entry: (command) => ({
        command,
        powershell: `${command}; exit $LASTEXITCODE`,
        show_output: true,
      }),
    }),
    protocol: {
      // The payload names no tool: the event implies it.
      payload: claudeStylePayload({
        input: ['tool_info'],
        shellCommand: ['input.command_line'],
        prompt: ['input.user_prompt'],
      }),
      replies: { block: { status: 2, stderr: '$reason' }, notices: { stderr: '$notices' } },
    },
    source: {
      events: {
        pre_read_code: 'PreToolUse Read',
        post_read_code: 'PostToolUse Read',
        pre_mcp_tool_use: 'PreToolUse mcp__.*',
        post_mcp_tool_use: 'PostToolUse mcp__.*',
      },
      script: (event) => ({
        payload: {
          agent_action_name: event,
          trajectory_id: '$session_id',
          tool_info: {
            command_line: '$tool_input.command',
            cwd: '$cwd',
            file_path: '$tool_input.file_path',
            user_prompt: '$prompt',
            ...(event.endsWith('_write_code') && { edits: EDITS }),
            ...(event.includes('_mcp_') && {
              mcp_server_name: '$mcp_server',
              mcp_tool_name: '$mcp_tool',
              mcp_tool_arguments: '$tool_input',
            }),
          },
        },
        answers: {},
      }),
    },
    cannotModify: BEFORE_TOOL_CALLS,
    takesNoContext: true,
  },
  headless: false,
  dialect: {
    readers: [
      triggerRuleReader('windsurf'),
      dialectReader({ dialect: 'windsurf', kind: 'command', table: INVOCABLE }),
    ],
  },
}
