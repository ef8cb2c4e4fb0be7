// Kilo Code: what differs from OpenCode.
import { toolEvents } from '../../render/hooks/format.ts'
import type { LiveForm, Reserved } from '../../types/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import type { ToolTable } from '../../types/tools.ts'
import { SHARED_SKILLS } from '../generic.ts'
import * as agent from '../opencode/agents.ts'
import { readersFor } from '../opencode/dialect.ts'
import * as parent from '../opencode/index.ts'
import { permissions } from '../opencode/permissions.ts'

const USER = '.config/kilo'

/**
 * It merges `kilo.json`, then `opencode.json`, then the files in `.kilo/`, so only there can
 * OpenCode's entries not replace ours. It does not look into `.opencode/`.
 */
const SETTINGS = { write: '.kilo/kilo.json', alsoReads: ['kilo.json', 'opencode.json'] }

const inFolder = (name: string) => ({
  project: { write: `.kilo/${name}` },
  user: { write: `${USER}/${name}` },
})

/** The singular, and both forms in the folder of its earlier versions. */
const otherFolders = (kind: string) => [`.kilo/${kind}`, `.kilocode/${kind}`, `.kilocode/${kind}s`]

/** `background_process` starts a command too, under the permission `bash`. */
const tools: ToolTable = {
  names: agent.tools.names,
  calls: { ...agent.tools.calls, Bash: ['bash', 'background_process'] },
}

/** `ConfigVariable.substitute` runs over all Markdown that it loads, code included. */
const liveForms: LiveForm[] = [
  {
    pattern: /(?<!\$)\{(?:env|file):(?!\})/g,
    effect: (text) =>
      `takes ${text} for the start of a reference, and replaces it or skips the whole file`,
    escape: {
      write: (text) => text.replace('{', '{ '),
      note: 'Above, a space was put between an opening brace and `env:` or `file:`. Leave it out wherever the exact text matters.',
    },
  },
]

const RESERVED_AGENTS: Reserved[] = [
  { names: ['code', 'build'], effect: 'this one replaces it as the agent that sessions start in' },
  { names: ['ask', 'debug', 'orchestrator'], effect: 'this one replaces it, so that mode is gone' },
  ...parent.RESERVED_AGENTS,
]

const BUILT_IN_COMMANDS = ['init', 'review', 'resume-claude', 'resume-codex']

const references = parent.mcp.references!

const mcp: McpFormat = {
  ...parent.mcp,
  at: { project: SETTINGS, user: { write: `${USER}/kilo.json` } },
  otherFiles: [
    ...['kilo.json', 'kilo.jsonc', '.kilo/kilo.jsonc'].map((path) => ({ path })),
    ...['.kilo/mcp.json', '.kilocode/mcp.json'].map((path) => ({ path, under: ['mcpServers'] })),
  ],
  // It skips a project's settings file over one `{env:…}`, and a server over one in its headers.
  references: {
    ...references,
    places: [],
    advice: 'It takes variables only in user-level settings, so install this server with --global',
  },
  rejectedText: /\{env:/,
  inheritsVariables: true,
  atUserLevel: { references },
  // Its schema accepts `cwd`, and drops it.
  hasCwd: false,
  toolName: {
    ...parent.mcp.toolName!,
    builtIn: [
      ...parent.mcp.toolName!.builtIn!,
      ...['agent_manager', 'semantic_search', 'kilo_local_recall'],
    ],
  },
}

const hooks: HookFormat = {
  ...parent.hooks,
  at: {
    project: { write: '.kilo/plugins/agentmill-hooks.js' },
    user: { write: `${USER}/plugins/agentmill-hooks-{project}.js` },
  },
  events: {
    ...parent.hooks.events,
    ...toolEvents('tool.execute.before', 'tool.execute.after', { ...tools.names, ...tools.calls }),
  },
}

/**
 * Kilo Code is a fork of OpenCode. Its agents, hooks and permissions work as described for
 * [`opencode`](opencode.md).
 *
 * @evidence Only the CLI was run, not the editor extensions.
 * @note Kilo Code merges `opencode.json` under `.kilo/kilo.json`, and ignores `.opencode/`, so
 *   nothing runs twice when you build both targets.
 * @note It skips a project file that contains `{env:…}`. With both targets, OpenCode's servers that
 *   need a variable therefore go to `.opencode/opencode.json`.
 * @note Rules are written to `AGENTS.md`, because `.kilo/rules/` has no scopes.
 * @limit A remote MCP server that needs a variable works only with `--global`.
 * @limit A literal `{env:` or `{file:` in a prompt gets a space after the brace, also in shared
 *   files.
 * @sources `.kilocodemodes`, `.kilocoderules` and rules for one mode are not read.
 * @see https://github.com/Kilo-Org/kilocode/tree/main/packages/opencode/src/kilocode
 */
export const kilo: Platform<'kilo'> = {
  id: 'kilo',
  title: 'Kilo Code',
  verified: 'run',
  home: '.kilo',
  user: {
    hidden: [{ path: '.claude/CLAUDE.md', by: `${USER}/AGENTS.md` }],
    moved: parent.opencode.user?.moved,
  },
  readOnly: [
    ...(['agent', 'command', 'skill'] as const).flatMap((kind) =>
      otherFolders(kind).map((path) => ({ path, kind })),
    ),
    ...['.kilo', '.kilocode'].flatMap((home) => [
      { path: `${home}/rules`, kind: 'rule' as const },
      { path: `${home}/workflows`, kind: 'command' as const },
    ]),
  ],
  tools,
  agents: {
    ...agent.agents,
    at: inFolder('agents'),
    loading: { otherFolders: otherFolders('agent') },
    keys: { ...agent.agents.keys, displayName: 'text' },
    liveForms,
    reservedNames: RESERVED_AGENTS,
  },
  skills: {
    ...parent.opencode.skills,
    at: {
      project: { write: '.kilo/skills', alsoReads: [SHARED_SKILLS, '.claude/skills'] },
      user: { write: `${USER}/skills`, alsoReads: ['.agents/skills', '.claude/skills'] },
    },
    loading: {
      otherFolders: otherFolders('skill'),
      needs: ['name', 'description'],
      precedence: ['.kilo/skills', SHARED_SKILLS, '.claude/skills'],
    },
    liveForms,
    reservedNames: [
      {
        names: [...BUILT_IN_COMMANDS, 'goal'],
        effect: 'keeps that name for it. The model can still load this skill',
        severity: 'info',
      },
    ],
  },
  commands: {
    ...parent.opencode.commands!,
    at: inFolder('commands'),
    loading: {
      otherFolders: [...otherFolders('command'), '.kilo/workflows', '.kilocode/workflows'],
    },
    liveForms,
    // A command of this name makes the list of all commands fail.
    builtIn: ['goal'],
    reservedNames: [{ names: BUILT_IN_COMMANDS, effect: 'this one replaces it', severity: 'info' }],
  },
  // `.kilo/rules/` has no scopes, so it can do no more than this file, which others read too.
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: `${USER}/AGENTS.md` } },
    liveForms,
  },
  instructionFiles: {
    ...parent.opencode.instructionFiles!,
    filesSetting: { path: SETTINGS.write, at: ['instructions'] },
  },
  mcp,
  hooks,
  // `.kilocodeignore` is not written: it allows all other files, and so lifts the ask for `.env`.
  permissions: {
    ...permissions,
    at: { project: SETTINGS },
    whyNoAllow: "would let a project's allow lift the user's own deny or ask",
  },
  headless: { command: ['kilo', 'run'] },
  dialect: { readers: readersFor('kilo') },
}
