// GitHub Copilot's skills, prompt files, instructions and MCP servers.
import { commaSeparatedGlobs } from '../../kinds/rule.ts'
import { take } from '../../render/job.ts'
import { oneLine } from '../../render/markdown.ts'
import { MCP_JSON, SERVER_KEYS } from '../../render/mcp/format.ts'
import { LIST_OF_THESE } from '../../render/keys.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { descriptionLimit, INVOCATION_KEYS, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { agents, tools } from './agents.ts'
import { copilotReader } from './dialect.ts'
import { hooks } from './hooks.ts'
import { permissions } from './permissions.ts'
import { plugin } from './plugin.ts'

/** GitHub's docs on repository instructions name `cloud-agent`, and named `coding-agent` before. */
const EXCLUDED_AGENTS = ['code-review', 'cloud-agent', 'coding-agent', LIST_OF_THESE]

// Copilot CLI 1.0.102 ignores .github/mcp.json as soon as there is a .mcp.json.
const mcp: McpFormat = {
  ...MCP_JSON,
  at: { ...MCP_JSON.at, user: { write: '.copilot/mcp-config.json' } },
  otherFiles: [
    { path: '.github/mcp.json', isFallback: true },
    { path: '.vscode/mcp.json', under: ['servers'], isPartial: true },
  ],
  keys: {
    ...SERVER_KEYS,
    ...{ type: 'text', cwd: 'text', timeout: 'number', disabled: 'flag' },
    ...{ tools: 'list', excludeTools: 'list', deferTools: 'text', filterMapping: 'any' },
    ...{ oauthClientId: 'text', oauthPublicClient: 'flag', oauthGrantType: 'text', oidc: 'any' },
  },
  live: /\$[A-Za-z_]\w*/,
  filter: { allow: 'tools', deny: 'excludeTools' },
  oauth: { fields: { clientId: 'oauthClientId' } },
  toolName: {
    prefix: '',
    separator: '-',
    editor: { prefix: 'mcp_', separator: '_', serverLength: 13 },
  },
}

/**
 * One set of files serves Copilot CLI, Copilot in VS Code and the Copilot cloud agent.
 *
 * @evidence Only the CLI was run.
 * @setup The project's MCP servers start only in a trusted folder.
 * @note The CLI and the cloud agent never read prompt files, whereas skills work in all three
 *   clients.
 * @limit Hooks learn an agent's name only in a subagent's calls, so patterns in `tools` are not
 *   enforced when a user selects the agent. To prevent that, set `user-invocable: false` in its
 *   `copilot` overrides.
 * @limit Copilot CLI runs the hooks in `.claude/settings.json` itself, but ignores
 *   `"decision": "block"` before a tool call and sends `path` instead of `file_path`. The build
 *   warns when a script appears to depend on either.
 * @limit Copilot reads Claude Code's agents and commands, so it sees passages that `agentmill:only`
 *   keeps for Claude Code.
 * @limit A `CLAUDE.md` of your own that imports `AGENTS.md` makes Copilot load that text twice. A
 *   symbolic link avoids this.
 * @limit VS Code may name an MCP tool after the name that its server announces. A guard on the
 *   configured name then misses it.
 * @sources Copilot CLI does not read `.vscode/mcp.json`, and ignores `.github/mcp.json` once
 *   `.mcp.json` exists. Name those files in `include` to have their servers carried over.
 */
export const copilot: Platform<'copilot' | 'copilot-plugin'> = {
  id: 'copilot',
  title: 'GitHub Copilot',
  asciiNames: ['skill'],
  verified: 'run',
  home: '.github',
  user: { moved: { by: 'COPILOT_HOME', folders: ['.copilot'] } },
  readOnly: [
    { path: '.github/copilot-instructions.md' },
    { path: '.github/chatmodes', kind: 'agent', ending: /\.chatmode\.md$/i },
  ],
  tools,
  // Seen in Copilot CLI 1.0.102, which expands nothing but `@path` to a file in AGENTS.md.
  agents: {
    ...agents,
    reservedNames: [
      {
        names: ['code-review', 'explore', 'general-purpose', 'research', 'security-review', 'task'],
        effect: "its CLI delegates to that one, without this one's prompt and limits",
      },
    ],
  },
  skills: {
    at: {
      project: { write: '.github/skills', alsoReads: [SHARED_SKILLS, '.claude/skills'] },
      user: { write: '.copilot/skills' },
      plugin: { write: 'skills' },
    },
    loading: {
      needsValidYaml: true,
      precedence: ['.github/skills', SHARED_SKILLS, '.claude/skills'],
    },
    keys: {
      ...SKILL_KEYS,
      ...INVOCATION_KEYS,
      'allowed-tools': 'names',
      'argument-hint': 'text',
      context: 'text',
    },
    descriptionLimit: descriptionLimit('rejects'),
    syntax: {},
  },
  commands: {
    at: { project: { write: '.github/prompts', alsoReads: ['.claude/commands'] } },
    loading: { isFlat: true, yieldsToSkills: true },
    ending: '.prompt.md',
    keys: {
      name: 'text',
      description: 'text',
      'argument-hint': 'text',
      agent: 'text',
      mode: 'text',
      model: 'names',
      tools: 'names',
    },
    syntax: { inputs: true },
    ownDialectOnly: 'reads command files only in the editor',
  },
  rules: {
    at: {
      project: {
        write: '.github/instructions',
        alsoReads: ['AGENTS.md', 'GEMINI.md', '.claude/rules'],
      },
      user: { write: '.copilot/instructions' },
    },
    ending: '.instructions.md',
    keys: { applyTo: 'names', name: 'text', description: 'text', excludeAgent: EXCLUDED_AGENTS },
    activations: ['always', 'paths', 'model', 'manual'],
    fields: (job) => ({
      name: take(job, 'title'),
      description: oneLine(take(job, 'description')) || undefined,
      applyTo: job.definition.activation === 'always' ? '**' : commaSeparatedGlobs(job),
    }),
  },
  instructionFiles: {
    files: [
      { name: '.github/copilot-instructions.md' },
      { name: 'AGENTS.md', hasImports: true },
      { name: 'CLAUDE.md', hasImports: true },
      { name: '.claude/CLAUDE.md', hasImports: true },
      { name: 'GEMINI.md' },
    ],
    nested: 'on-read',
  },
  mcp,
  hooks,
  permissions,
  headless: { command: ['copilot', '-p'], agentFlag: '--agent' },
  dialect: { readers: [copilotReader] },
  plugin,
}
