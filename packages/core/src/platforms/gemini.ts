// Gemini CLI: commands in TOML, and one settings file for MCP servers and hooks.
import { modelFor } from '../render/format.ts'
import * as hook from '../render/hooks/format.ts'
import { take } from '../render/job.ts'
import { COUNT } from '../render/keys.ts'
import { asciiName, dollarBraces, inOAuth, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import { tomlWithPrompt } from '../render/serialize.ts'
import { toolList } from '../render/tool-list.ts'
import type { AgentFormat } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolNames } from '../types/tools.ts'
import { dataOf, textsIn, valueBelow } from '../utils/data.ts'
import { geminiReaders } from './gemini-dialect.ts'
import { CONTEXT_FILE, extension, MANIFEST } from './gemini-extension.ts'
import { permissions } from './gemini-permissions.ts'
import {
  AGENT_FORMS,
  BUILT_IN_COMMANDS,
  COMMAND_SYNTAX,
  INSTRUCTION_FORMS,
  RESERVED_AGENTS,
} from './gemini-syntax.ts'
import { SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

/** `names` has no `Agent`: subagents cannot nest, and 0.72.0 rejects a file with an unknown name. */
const tools: ToolNames = {
  names: {
    Read: ['read_file'],
    Write: ['write_file'],
    Edit: ['replace'],
    Bash: ['run_shell_command'],
    Glob: ['glob'],
    Grep: ['grep_search'],
    LS: ['list_directory'],
    WebFetch: ['web_fetch'],
    WebSearch: ['google_web_search'],
    TodoWrite: ['write_todos'],
    Skill: ['activate_skill'],
    AskUserQuestion: ['ask_user'],
  },
  calls: { Agent: ['invoke_agent'] },
  offered: { EnterPlanMode: 'enter_plan_mode' },
  // Gemini CLI splits a tool's name at the first underscore after the prefix.
  mcp: (server, tool = '*') => `mcp_${server.replaceAll('_', '-')}_${tool}`,
  everyServer: 'mcp_*',
}

const agents: AgentFormat = {
  at: {
    project: { write: '.gemini/agents' },
    user: { write: '.gemini/agents' },
    plugin: { write: 'agents' },
  },
  loading: { isFlat: true },
  liveForms: AGENT_FORMS,
  // `localAgentSchema` of Gemini CLI 0.72.0.
  keys: {
    description: 'text',
    kind: ['local'],
    display_name: 'text',
    tools: 'list',
    mcp_servers: 'map',
    model: 'text',
    temperature: 'number',
    max_turns: [COUNT],
    timeout_mins: [COUNT],
  },
  strict: true,
  fields: (job) => ({
    name: job.definition.id,
    display_name: take(job, 'title'),
    description: take(job, 'description'),
    tools: toolList(job, tools),
    model: modelFor(job),
    temperature: take(job, 'temperature'),
    max_turns: take(job, 'maxTurns'),
  }),
}

// https://github.com/google-gemini/gemini-cli/blob/main/docs/tools/mcp-server.md
export const mcp: McpFormat = {
  at: {
    project: { write: '.gemini/settings.json' },
    user: { write: '.gemini/settings.json' },
    plugin: { write: MANIFEST },
  },
  under: ['mcpServers'],
  isOff(settings, name) {
    const { allowed, excluded } = dataOf(settings.mcp)
    const wanted = textsIn(allowed)
    return textsIn(excluded).includes(name) || (wanted.length > 0 && !wanted.includes(name))
  },
  keys: {
    ...SERVER_KEYS,
    ...{ httpUrl: 'text', cwd: 'text', timeout: 'number', trust: 'flag', oauth: 'map' },
    ...{
      includeTools: 'list',
      excludeTools: 'list',
      description: 'text',
      tcp: 'text',
      type: 'text',
    },
    ...{ authProviderType: 'text', targetAudience: 'text', targetServiceAccount: 'text' },
  },
  entry: ({ url, ...server }) =>
    server.transport === 'http'
      ? { httpUrl: url, ...plainEntry(server) }
      : { type: url && 'sse', ...plainEntry({ ...server, url }) },
  references: { format: dollarBraces, hasDefaults: true },
  live: /\$\w+/,
  hasCwd: true,
  // Its policies split a tool's name at the first "_", and it turns other characters into that.
  serverName: (name) => asciiName(name).replace(/[^A-Za-z\d.-]/g, '-'),
  toolName: {
    prefix: 'mcp_',
    separator: '_',
    fields: { server: 'mcp_context.server_name', tool: 'mcp_context.tool_name' },
  },
  // There is no `off`: "mcp.excluded" would also turn off a user's own server of that name.
  timeouts: { tool: 'timeout', sharedDefault: 600_000 },
  filter: { allow: 'includeTools', deny: 'excludeTools' },
  oauth: {
    fields: {
      ...inOAuth('clientId', 'clientSecret', 'scopes', 'redirectUri', 'issuer', 'audiences'),
      ...inOAuth('authorizationUrl', 'tokenUrl', 'tokenParamName', 'allowPrivateNetwork'),
      ...inOAuth('authorizationResponseIssParameterSupported'),
    },
    on: ['oauth.enabled', true],
    off: ['oauth.enabled', false],
    expands: true,
  },
}

const hooks: HookFormat = {
  at: {
    project: { write: '.gemini/settings.json' },
    user: { write: '.gemini/settings.json' },
    plugin: { write: 'hooks/hooks.json' },
  },
  events: {
    ...hook.toolEvents('BeforeTool', 'AfterTool', tools.names),
    'pre-session': 'SessionStart',
    'post-session': 'SessionEnd',
    'pre-command': '~BeforeAgent',
    'post-command': '~AfterAgent',
    'pre-prompt': 'BeforeAgent',
    'post-prompt': 'AfterAgent',
    'on-compact': 'PreCompress',
    'on-notification': 'Notification',
    'pre-agent': 'BeforeTool invoke_agent',
    'post-agent': 'AfterTool invoke_agent',
  },
  register: hook.inSettings({
    projectVariable: 'GEMINI_PROJECT_DIR',
    entry: (command, seconds) => hook.claudeStyleEntry(command, seconds * 1000),
  }),
  protocol: {
    payload: hook.claudeStylePayload({ subagent: ['input.agent_name'] }),
    guessesPaths: true,
    replies: {
      ...hook.CLAUDE_STYLE_REPLIES,
      block: { json: { decision: 'deny', reason: '$reason' } },
      blockOn: undefined,
      ask: undefined,
      rewrite: hook.hookSpecificOutput({ tool_input: '$input' }),
    },
  },
  source: {
    perSecond: 1000,
    isOff: ({ hooksConfig }, { name, command }) =>
      valueBelow(hooksConfig, 'enabled') === false ||
      textsIn(valueBelow(hooksConfig, 'disabled')).includes(String(name ?? command)),
    script: () => ({
      payload: { timestamp: '$date' },
      inputKeys: { subagent_type: 'agent_name' },
      answers: { input: ['hookSpecificOutput.tool_input'] },
      projectVariable: 'GEMINI_PROJECT_DIR',
    }),
  },
  // Blocking `post-agent` puts the reason in place of the subagent's answer.
  resumes: hook.TURN_ENDS,
  sessionSources: ['startup', 'resume', 'clear'],
  approval: 'trust the folder',
}

/**
 * Gemini CLI is Google's coding agent for the terminal.
 *
 * @setup Trust the folder, so that its agents and settings load. Gemini CLI also asks you to accept
 *   each new or changed agent.
 * @note Gemini CLI does not read `AGENTS.md` by default. A build may set `context.fileName` in
 *   `.gemini/settings.json`, which overrides a developer's own value, but it never changes one that
 *   the project has set.
 * @note A project's policy loads only from `policyPaths`, which replaces the user's folder, so the
 *   build lists `~/.gemini/policies` there too.
 * @note An `@word` in instructions that names no file would become an import error, so the build
 *   puts it in backticks. Write `@./notes` to import a file without an extension.
 * @limit `--policy` on the command line replaces all of `policyPaths`.
 * @limit A deny has priority 999. An ask or allow has priority 0, so any rule in the user's own
 *   policies wins over it, and neither applies in plan mode.
 * @limit When an edit names a relative path that does not exist, Gemini CLI searches the project
 *   for it. A write guard then runs whatever its filter, with every candidate in `files`.
 */
export const gemini: Platform<'gemini' | 'gemini-extension'> = {
  id: 'gemini',
  title: 'Gemini CLI',
  asciiNames: ['agent', 'command'],
  verified: 'run',
  home: '.gemini',
  user: { moved: { by: 'GEMINI_CLI_HOME', folders: [''] }, projectVariable: 'GEMINI_PROJECT_DIR' },
  tools,
  agents: { ...agents, reservedNames: RESERVED_AGENTS },
  skills: {
    at: {
      project: { write: '.gemini/skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.gemini/skills', alsoReads: ['.agents/skills'] },
      plugin: { write: 'skills' },
    },
    loading: {
      isFlat: true,
      needs: ['name', 'description'],
      precedence: [SHARED_SKILLS, '.gemini/skills'],
    },
    keys: SKILL_KEYS,
    syntax: {},
    reservedNames: [
      {
        names: BUILT_IN_COMMANDS,
        effect: 'keeps that name for it. The model can still load this skill',
        severity: 'info',
      },
    ],
  },
  commands: {
    at: {
      project: { write: '.gemini/commands' },
      user: { write: '.gemini/commands' },
      plugin: { write: 'commands' },
    },
    ending: '.toml',
    names: { separator: ':' },
    keys: { description: 'text' },
    strict: true,
    builtIn: BUILT_IN_COMMANDS,
    syntax: COMMAND_SYNTAX,
    isToml: true,
    serialize: (fields, prompt) => tomlWithPrompt(fields, 'prompt', prompt),
  },
  instructions: {
    at: {
      project: { write: 'GEMINI.md' },
      user: { write: '.gemini/GEMINI.md' },
      plugin: { write: CONTEXT_FILE },
    },
    liveForms: INSTRUCTION_FORMS,
    // Its `readGeminiMdFiles` reads an extension's context file too.
    hasImports: true,
  },
  importFile: 'GEMINI.md',
  importEndsAtSpace: true,
  instructionFiles: {
    files: [{ name: 'GEMINI.md', hasImports: true }],
    nested: 'on-read',
    importsFromLink: true,
    importsIn: 'GEMINI.md',
    namesSetting: { path: '.gemini/settings.json', at: ['context', 'fileName'] },
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['gemini', '-p'] },
  dialect: { readers: geminiReaders(tools) },
  plugin: extension(agents, mcp, hooks),
}
