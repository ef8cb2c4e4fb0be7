// Kimi Code: agents, skills with arguments, MCP servers, and the user's hooks.
import * as hook from '../../render/hooks/format.ts'
import { launchCommand } from '../../render/hooks/registration.ts'
import { addEntry, degrade } from '../../render/job.ts'
import { MCP_JSON, plainEntry, SERVER_KEYS } from '../../render/mcp/format.ts'
import { warnerFor } from '../../render/mcp/variables.ts'
import type { SkillFormat } from '../../types/format.ts'
import type { Events, HookFormat } from '../../types/hooks.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { defined } from '../../utils/data.ts'
import { SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { agentReader, agents, tools } from './agents.ts'

/** How much of a description its list of skills shows the model. */
const LISTED_LENGTH = 250

const skills: SkillFormat = {
  at: {
    project: { write: '.kimi-code/skills', alsoReads: [SHARED_SKILLS] },
    user: { write: '.kimi-code/skills', alsoReads: [SHARED_SKILLS] },
  },
  loading: {
    needs: ['name', 'description'],
    needsValidYaml: true,
    precedence: ['.kimi-code/skills', SHARED_SKILLS],
  },
  keys: {
    ...SKILL_KEYS,
    'disable-model-invocation': 'flag',
    when_to_use: 'text',
    arguments: 'names',
  },
  syntax: {
    allArguments: '$ARGUMENTS',
    argument: (index) => `$ARGUMENTS[${index}]`,
    namedArguments: true,
    skillFolder: '${KIMI_SKILL_DIR}',
    live: /\$\d+(?!\w)|\$ARGUMENTS/,
  },
  fields(job) {
    if (job.definition.description.length > LISTED_LENGTH) {
      const message = `${job.target.title} shows the model only the first ${LISTED_LENGTH} characters of a description.`
      degrade(job, ['description'], 'description cut short', message, 'info')
    }
    return {}
  },
}

const mcp: McpFormat = {
  at: { project: { write: '.kimi-code/mcp.json' }, user: { write: '.kimi-code/mcp.json' } },
  under: ['mcpServers'],
  keys: {
    ...SERVER_KEYS,
    ...{ cwd: 'text', bearerTokenEnvVar: 'text', auth: ['oauth'], enabled: 'flag' },
    ...{ startupTimeoutMs: 'number', toolTimeoutMs: 'number', deferred: 'flag' },
    ...{ enabledTools: 'list', disabledTools: 'list' },
  },
  // It reads `.mcp.json` as well, expands nothing there, and rejects all files over one bad entry.
  check(translation, { url }) {
    const shared = MCP_JSON.at.project!.write
    const isShared = translation.job.destination.targets.some((each) => each.mcp?.path === shared)
    if (!isShared || url === undefined || URL.canParse(url)) return
    const problem = `reads ${shared} too, and starts none of the project's servers while an address there is no URL as it is written. Keep variables out of its scheme, host and port.`
    warnerFor(translation)(['url'], 'servers not loaded', problem)
  },
  finish(translation, server) {
    const [header] = Object.keys(server.named?.headers ?? {})
    if (!header) return server
    const problem = 'takes a variable only as a bearer token, so the server is left out.'
    warnerFor(translation)(['headers', header], 'server omitted', problem)
    return undefined
  },
  inheritsVariables: true,
  entry: (server) => ({
    transport: server.transport,
    ...plainEntry(server),
    bearerTokenEnvVar: server.named?.bearer,
  }),
  hasCwd: true,
  toolName: { prefix: 'mcp__', separator: '__' },
  off: ['enabled', false],
  timeouts: { startup: 'startupTimeoutMs', tool: 'toolTimeoutMs' },
  filter: { allow: 'enabledTools', deny: 'disabledTools' },
  oauth: { fields: {}, on: ['auth', 'oauth'] },
}

const events: Events = {
  ...hook.CLAUDE_STYLE_EVENTS,
  ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.names),
  'pre-agent': 'PreToolUse Agent|AgentSwarm',
  'post-failure': 'PostToolUseFailure',
  'on-subagent': 'SubagentStart',
  'on-compact': 'PreCompact',
  'post-compact': 'PostCompact',
  'on-notification': 'Notification',
}

const hooks: HookFormat = {
  at: { user: { write: '.kimi-code/config.toml' } },
  events,
  register(job, { name, matcher, event, seconds }) {
    const command = launchCommand(job, { event, name })
    const value = defined({ event: name, matcher, command, timeout: seconds })
    addEntry(job, job.target.hooks!.path, { at: ['hooks'], value, mode: 'item' })
  },
  protocol: {
    payload: hook.claudeStylePayload({
      prompt: ['prompt.text'],
      result: ['tool_output'],
      subagent: ['agent_name'],
    }),
    replies: {
      // One reply blocks on every event.
      block: hook.CLAUDE_STYLE_REPLIES.block,
      context: { json: { message: '$context' } },
      contextEvents: ['pre-command', 'pre-prompt'],
      notices: { stderr: '$notices' },
    },
  },
  cannotModify: hook.BEFORE_TOOL_CALLS,
  resumes: ['post-prompt'],
  sessionSources: ['startup', 'resume'],
  // It rejects a longer timeout.
  limits: Object.fromEntries(Object.keys(events).map((event) => [event, 600])),
}

/**
 * Kimi Code is Moonshot AI's coding agent. It has no commands or rule files.
 *
 * @setup Trust the folder, so that the project's MCP servers start.
 * @setup Build with `--global` to get hooks and permissions. A project cannot have them.
 * @note An agent's file is the whole system prompt, so generated ones end with `${agents_md}` and
 *   `${skills_section}`.
 * @note Start a skill or command with `/skill:name`.
 * @limit An agent's tool patterns are not enforced.
 * @limit Kimi Code also loads `.agents/agents/`, where other clients' tool names grant nothing. For
 *   one name, `.kimi-code/agents/` wins.
 * @limit In a skill, `$` followed by a number is always an argument.
 * @limit An MCP header takes a variable only as a bearer token.
 * @limit Kimi Code also loads `.mcp.json`, without expanding variables. One invalid `url` there
 *   stops every server.
 */
export const kimi: Platform<'kimi'> = {
  id: 'kimi',
  title: 'Kimi Code',
  asciiNames: ['agent'],
  verified: 'run',
  home: '.kimi-code',
  user: { moved: { by: 'KIMI_CODE_HOME', folders: ['.kimi-code'] } },
  readOnly: [{ path: '.kimi-code/AGENTS.md' }],
  tools,
  agents,
  skills,
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.kimi-code/AGENTS.md' } },
  },
  instructionFiles: {
    files: [{ name: '.kimi-code/AGENTS.md' }, { name: 'AGENTS.md' }],
    nested: 'on-start',
  },
  mcp,
  hooks,
  // Its rules are in the user's config.toml, and a project has none.
  permissions: false,
  headless: false,
  autoApprovingCommand: 'kimi -p',
  dialect: { readers: [agentReader] },
}
