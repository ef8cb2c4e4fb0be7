// Factory Droid, whose hooks are in Claude Code's style.
import { AGENT, EFFORTS, type Agent } from '../kinds/agent.ts'
import { allowedTools, dialectReader, dollarPlaceholders, toolsCalled } from '../read/dialect.ts'
import { INVOCABLE } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { modelFor, offer } from '../render/format.ts'
import * as hook from '../render/hooks/format.ts'
import { degrade, take } from '../render/job.ts'
import { oneLine } from '../render/markdown.ts'
import { dollarBraces, inOAuth, SERVER_KEYS, typedEntry } from '../render/mcp/format.ts'
import { toolList } from '../render/tool-list.ts'
import type { AgentFormat, Format } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { Job } from '../types/job.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolNames } from '../types/tools.ts'
import { filled, unique } from '../utils/data.ts'
import { permissions } from './factory-permissions.ts'
import { factoryPlugin } from './factory-plugin.ts'
import { descriptionLimit, INVOCATION_KEYS, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

/** Marks the servers in a tool list, which go under a key of their own. */
const SERVER = 'mcp:'

/** `names` has no `Agent`: a droid cannot start another. */
const tools: ToolNames = {
  names: {
    Read: ['Read'],
    Write: ['Create'],
    Edit: ['Edit', 'ApplyPatch'],
    Bash: ['Execute'],
    Glob: ['Glob'],
    Grep: ['Grep'],
    LS: ['LS'],
    WebFetch: ['FetchUrl'],
    WebSearch: ['WebSearch'],
    TodoWrite: ['TodoWrite'],
  },
  calls: { Edit: ['Edit', 'MultiEdit', 'ApplyPatch'], Agent: ['Task'] },
  mcp: (server) => SERVER + server,
  wholeServersOnly: true,
  // https://docs.factory.ai/harness/subagents
  always: ['Skill', 'TodoWrite'],
}

function toolFields(job: Job<Agent>) {
  const list = toolList(job, tools)
  if (!list) return {}
  const servers = list.filter((name) => name.startsWith(SERVER))
  const builtIn = list.filter((name) => !name.startsWith(SERVER))
  return {
    // An empty list would mean every tool; the to-do list is one that every droid has anyway.
    tools: filled(builtIn) ?? ['TodoWrite'],
    // Without this key, a droid keeps all of the session's servers.
    mcpServers: servers.map((name) => name.slice(SERVER.length)),
  }
}

function modelFields(job: Job<Agent>, format: Format) {
  const model = modelFor(job)
  const reasoningEffort = offer(job, format, 'reasoningEffort', 'effort')
  if (reasoningEffort && (job.overrides.model ?? model ?? 'inherit') === 'inherit') {
    const message = `${job.target.title} applies an effort only to an agent with a model of its own. To choose one, set overrides.factory.model.`
    degrade(job, ['effort'], 'effort needs a model', message, 'info')
  }
  return { model, reasoningEffort }
}

const agents: AgentFormat = {
  at: {
    project: { write: '.factory/droids' },
    user: { write: '.factory/droids' },
    plugin: { write: 'droids' },
  },
  loading: { isFlat: true },
  // As Droid 0.225.2 reads them.
  keys: {
    description: 'text',
    model: 'text',
    reasoningEffort: [...EFFORTS, 'off', 'dynamic'],
    tools: 'names',
    mcpServers: 'names',
  },
  descriptionLimit: { max: 500, past: 'cuts' },
  fields: (job, format) => ({
    name: job.definition.id,
    description: oneLine(take(job, 'description')),
    ...modelFields(job, format),
    ...toolFields(job),
  }),
}

const mcp: McpFormat = {
  at: {
    project: { write: '.factory/mcp.json' },
    user: { write: '.factory/mcp.json' },
    plugin: { write: 'mcp.json' },
  },
  under: ['mcpServers'],
  keys: {
    ...SERVER_KEYS,
    disabled: 'flag',
    enabledTools: 'list',
    disabledTools: 'list',
    timeout: 'number',
    connectTimeout: 'number',
    oauth: 'any',
  },
  entry: typedEntry,
  // Droid passes a reference in an argument on as it is.
  references: { format: dollarBraces, hasDefaults: true, places: ['env', 'headers'] },
  toolName: { prefix: '', separator: '___' },
  off: ['disabled', true],
  timeouts: { startup: 'connectTimeout', tool: 'timeout' },
  filter: { allow: 'enabledTools', deny: 'disabledTools', lacksEmptyList: true },
  oauth: {
    fields: {
      ...inOAuth('clientId', 'clientSecret', 'scopes', 'callbackPort', 'resource'),
      ...inOAuth('clientMetadataUrl', 'tokenEndpointAuthMethod'),
      issuer: 'oauth.authorizationServerIssuer',
    },
    off: ['oauth', false],
    needsIssuer: true,
  },
}

const hooks: HookFormat = {
  at: { project: { write: '.factory/hooks.json' }, user: { write: '.factory/hooks.json' } },
  events: {
    ...hook.CLAUDE_STYLE_EVENTS,
    ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.names),
    'pre-agent': 'PreToolUse Task',
    'on-compact': 'PreCompact',
    'on-notification': 'Notification',
  },
  register: hook.inSettings({
    under: [],
    projectVariable: 'FACTORY_PROJECT_DIR',
    entry: hook.claudeStyleEntry,
  }),
  protocol: {
    payload: hook.claudeStylePayload({ oldText: ['input.old_str'], newText: ['input.new_str'] }),
    replies: hook.CLAUDE_STYLE_REPLIES,
  },
  source: {
    files: [
      { path: '.factory/hooks.json', under: [] },
      { path: '.factory/settings.json', isFallback: true },
    ],
    script: () => ({
      inputKeys: { old_string: 'old_str', new_string: 'new_str' },
      projectVariable: 'FACTORY_PROJECT_DIR',
    }),
  },
  // Seen in Droid 0.225.2.
  askCaveat: 'under "droid exec --auto high"',
  modifyCaveat: 'may stop at a rewritten call when it runs unattended',
  resumes: hook.TURN_ENDS,
}

/** From the table of commands in Droid 0.225.2. */
const BUILT_IN_COMMANDS = [
  'account agent-effectiveness-report archive automations billing btw bug cd clear commands',
  'compress connectors context copy cost create-skill cwd diagnostics droids exit fast favorite',
  'fork help hooks ide install-slack-app language limits link-work login logout loop mcp missions',
  'model new pin plugins quit readiness-fix readiness-report rename review rewind-conversation',
  'sessions settings settings-debug setup-incident-response share skills stats status statusline',
  'terminal-setup themes tree',
].flatMap((line) => line.split(' '))

/** A droid may name a category in place of its tools. */
const CATEGORIES = new Map([
  ['read-only', ['Read', 'LS', 'Grep', 'Glob']],
  ['edit', ['Write', 'Edit']],
  ['execute', ['Bash']],
  ['web', ['WebSearch', 'WebFetch']],
])

function ourTools(name: string): string[] {
  if (name === 'Skill') return [name]
  if (name.includes('___')) return [`mcp__${name.replace('___', '__')}`]
  return CATEGORIES.get(name) ?? toolsCalled(name === 'MultiEdit' ? 'Edit' : name, tools)
}

const droidReader = dialectReader({
  dialect: 'factory',
  kind: 'agent',
  table: { ...AGENT, tools: { type: value.toolNames } },
  translate({ values, rest }, translation) {
    translation.keep('tools', 'mcpServers')
    const listed = values.tools?.includes('all') ? undefined : filled(values.tools ?? [])
    const servers = value.list.read(rest.mcpServers)?.map((name) => `mcp__${name}`)
    if (!listed && !servers) return { tools: undefined }
    const builtIn = listed ? allowedTools(listed, ourTools, translation) : Object.keys(tools.names)
    return { tools: unique([...builtIn, ...tools.always!, ...(servers ?? [])]) }
  },
})

/**
 * Droid is Factory's coding agent. It calls agents droids.
 *
 * @note A denied command goes to `commandBlocklist`, and an ask to `commandDenylist`, which only
 *   asks. Both match prefixes.
 * @limit `effort` applies only to an agent that has a model of its own.
 * @limit `droid exec` fires no `pre-command` event.
 * @limit A user-level `hooks.json` switches off the `hooks` in your `settings.json`, so `--global`
 *   stops with an error if you have any there.
 * @sources Droid ignores `hooks` in `.factory/settings.json` once `.factory/hooks.json` exists.
 *   Name the settings file in `include` to have its hooks carried over.
 */
export const factory: Platform<'factory' | 'factory-plugin'> = {
  id: 'factory',
  title: 'Factory Droid',
  asciiNames: ['skill', 'agent'],
  verified: 'run',
  home: '.factory',
  user: {
    hidden: [{ path: '.factory/settings.json', key: 'hooks', by: '.factory/hooks.json' }],
    moved: { by: 'FACTORY_HOME_OVERRIDE', folders: [''] },
    projectVariable: 'FACTORY_PROJECT_DIR',
  },
  readOnly: [{ path: '.agents/commands', kind: 'command' }],
  tools,
  agents: {
    ...agents,
    reservedNames: [
      { names: ['explorer', 'worker'], effect: 'this one replaces it', severity: 'info' },
    ],
  },
  skills: {
    at: {
      project: { write: '.factory/skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.factory/skills', alsoReads: ['.agents/skills'] },
      plugin: { write: 'skills' },
    },
    loading: {
      otherFolders: ['.agent/skills'],
      needs: ['name', 'description'],
      precedence: ['.factory/skills', SHARED_SKILLS],
      followsWork: true,
    },
    keys: { ...SKILL_KEYS, ...INVOCATION_KEYS, 'allowed-tools': 'names', enabled: 'flag' },
    descriptionLimit: descriptionLimit('cuts'),
    syntax: {},
  },
  commands: {
    at: {
      project: { write: '.factory/commands' },
      user: { write: '.factory/commands' },
      plugin: { write: 'commands' },
    },
    loading: { otherFolders: ['.agents/commands'] },
    keys: { description: 'text', 'argument-hint': 'text' },
    builtIn: BUILT_IN_COMMANDS,
    // Droid 0.225.2 leaves a command's folders out of its name.
    names: {},
    syntax: {
      allArguments: '$ARGUMENTS',
      live: /\$ARGUMENTS/,
      read: (body) => dollarPlaceholders(body, /\$ARGUMENTS/g),
    },
  },
  instructions: { at: { project: { write: 'AGENTS.md' }, user: { write: '.factory/AGENTS.md' } } },
  instructionFiles: {
    files: [
      { name: 'AGENTS.md' },
      { name: 'CLAUDE.md' },
      { name: '.agents/AGENTS.md', isRootOnly: true },
    ],
    nested: 'on-read',
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['droid', 'exec'] },
  plugin: factoryPlugin(mcp, hooks),
  dialect: {
    readers: [
      droidReader,
      dialectReader({ dialect: 'factory', kind: 'command', table: INVOCABLE }),
    ],
  },
}
