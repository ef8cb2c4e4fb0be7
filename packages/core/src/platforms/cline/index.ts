// Cline, as @cline/core 0.2.2 reads a project.
import { take } from '../../render/job.ts'
import { inSeconds, NO_REFERENCES, plainEntry, SERVER_KEYS } from '../../render/mcp/format.ts'
import type { RuleFormat } from '../../types/format.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { agents, tools } from './agents.ts'
import { dialect, scopeNote } from './dialect.ts'
import { hooks } from './hooks.ts'

const USER_SERVERS = '.cline/data/settings/cline_mcp_settings.json'
const TYPES = { stdio: 'stdio', http: 'streamableHttp', sse: 'sse' }

const mcp: McpFormat = {
  at: { project: { write: '.cline/mcp.json' }, user: { write: USER_SERVERS } },
  under: ['mcpServers'],
  keys: {
    ...SERVER_KEYS,
    ...{ type: Object.values(TYPES), cwd: 'text', disabled: 'flag', timeout: 'number' },
  },
  entry: (server) => ({ type: TYPES[server.transport], ...plainEntry(server) }),
  read: inSeconds('toolTimeout'),
  references: NO_REFERENCES,
  inheritsVariables: true,
  toolName: { prefix: '', separator: '__' },
  hasCwd: true,
  off: ['disabled', true],
  timeouts: { tool: 'timeout', unit: 1000 },
  byHand: `Copy it into ~/${USER_SERVERS}, or build with --global.`,
}

const rules: RuleFormat = {
  at: {
    project: { write: '.cline/rules', alsoReads: ['AGENTS.md'] },
    user: { write: '.cline/rules' },
  },
  // Its rule-conditionals.ts passes any `paths` that is no list.
  loading: { isFlat: true, otherFolders: ['.clinerules'], needsLists: ['paths'] },
  keys: { paths: 'list', name: 'text', disabled: 'flag' },
  activations: ['always', 'paths'],
  fields(job) {
    const paths = take(job, 'paths')
    if (paths) job.notes.push(scopeNote(paths))
    return { paths }
  },
}

/**
 * Cline is an open-source coding agent, with a CLI and an editor extension.
 *
 * @evidence Only the CLI was run.
 * @setup Add `--act` to `cline "prompt"`, or it offers no agents.
 * @note Generated hooks are named `.cline/hooks/<Event>.mjs`, and run beside yours. A file of yours
 *   with that name is an error, and is never overwritten.
 * @note Schedules and `agentmill team run` pass `--auto-approve false`, so a tool that needs
 *   approval is refused.
 * @limit A hook that blocks a tool call ends the turn, and the CLI does not show its reason.
 * @limit Agents get no MCP tools.
 * @limit The CLI loads every rule, so a rule's `paths` are also stated in its text.
 * @limit The model can start every skill.
 * @sources Its hook files are not read.
 */
export const cline: Platform<'cline'> = {
  id: 'cline',
  title: 'Cline',
  verified: 'run',
  home: '.cline',
  user: { moved: { by: 'CLINE_DIR', folders: ['.cline'] } },
  unreadHooks: /^\.cline(?:rules)?\/hooks\/[A-Z][^/]*$/,
  readOnly: [
    { path: '.clinerules' },
    { path: '.clinerules', kind: 'rule', ending: /(?<=^[^/]+)\.md$/i },
    { path: '.clinerules/workflows', kind: 'command' },
    { path: '.clinerules/skills', kind: 'skill' },
    { path: '.cline/agents', kind: 'agent', ending: /\.yml$/i },
  ],
  tools,
  agents,
  skills: {
    at: {
      project: { write: '.cline/skills', alsoReads: [SHARED_SKILLS, '.claude/skills'] },
      user: { write: '.cline/skills', alsoReads: [SHARED_SKILLS] },
    },
    loading: {
      otherFolders: ['.clinerules/skills'],
      isFlat: true,
      needsValidYaml: true,
      precedence: [SHARED_SKILLS, '.claude/skills', '.cline/skills', '.clinerules/skills'],
    },
    // It offers the model a skill that has `disable-model-invocation`.
    keys: { ...SKILL_KEYS, disabled: 'flag' },
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  commands: {
    at: { project: { write: '.cline/workflows' }, user: { write: '.cline/workflows' } },
    loading: { isFlat: true, otherFolders: ['.clinerules/workflows'] },
    keys: { description: 'text', name: 'text', disabled: 'flag' },
    // What the user types after the name follows the body.
    syntax: {},
  },
  rules,
  instructionFiles: {
    files: [
      { name: 'AGENTS.md', isRootOnly: true },
      { name: '.clinerules', isRootOnly: true },
    ],
  },
  mcp,
  hooks,
  // The CLI has no project rules, and does not read `.clineignore`.
  permissions: false,
  // Without this flag, a prompt runs with every tool approved.
  headless: { command: ['cline', '--auto-approve', 'false'] },
  dialect,
}
