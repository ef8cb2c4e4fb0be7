// Google Antigravity. Its files lie in `.agents/`, which is no one client's.
import { peek } from '../../read/definition.ts'
import { dialectReader } from '../../read/dialect.ts'
import { INVOCABLE } from '../../read/fields.ts'
import { accepts } from '../../render/keys.ts'
import { inOAuth, NO_REFERENCES, plainEntry, SERVER_KEYS } from '../../render/mcp/format.ts'
import { reportInherited } from '../../render/mcp/variables.ts'
import type { Limit, LiveForm } from '../../types/format.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import type { Reader } from '../../types/source.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { NEUTRAL_DIALECT } from '../names.ts'
import { ruleFormat, triggerRuleReader } from '../windsurf.ts'
import { agentReader, agents, tools } from './agents.ts'
import { hooks } from './hooks.ts'

/** The folder of its first releases, which it still reads. */
const OLD_HOME = '.agent'
const WORKFLOWS = '.agents/workflows'
const USER_HOME = '.gemini/config'

// https://antigravity.google/docs/rules
const RULE_LIMIT: Limit = { max: 24_000, unit: 'bytes', past: 'cuts' }
const RULE_FORMS: LiveForm[] = [
  {
    pattern: /@\[[^\]\n]{0,200}\]\([^)\n]{1,300}\)/g,
    skipsCode: true,
    effect: (text) => `puts a file's text in place of ${text}`,
  },
]

const triggerReader = triggerRuleReader('antigravity')

/** In `.agents/rules`, `trigger` tells its rules from Cursor's, which have `globs` too. */
const ruleReader: Reader = {
  ...triggerReader,
  hasSignature: true,
  recognizes: (document, placement) =>
    triggerReader.recognizes(document, placement) ||
    (placement.platform === NEUTRAL_DIALECT &&
      /\.md$/i.test(document.path) &&
      accepts(ruleFormat, 'trigger', peek(document, 'trigger'))),
}

const commandReader = dialectReader({
  dialect: 'antigravity',
  kind: 'command',
  table: INVOCABLE,
  isUnmistakable: ({ path }) => `/${path}`.includes(`/${WORKFLOWS}/`),
})

// https://antigravity.google/docs/mcp
const mcp: McpFormat = {
  at: {
    project: { write: '.agents/mcp_config.json' },
    user: { write: `${USER_HOME}/mcp_config.json` },
  },
  under: ['mcpServers'],
  keys: {
    ...SERVER_KEYS,
    ...{ serverUrl: 'text', cwd: 'text', disabled: 'flag', disabledTools: 'list' },
    ...{ authProviderType: 'text', oauth: 'map' },
  },
  // It expands no variables: https://github.com/google-antigravity/antigravity-cli/issues/233
  references: NO_REFERENCES,
  inheritsVariables: true,
  finish: reportInherited,
  entry: ({ url, ...server }) => ({ serverUrl: url, ...plainEntry(server) }),
  hasCwd: true,
  off: ['disabled', true],
  filter: { deny: 'disabledTools' },
  oauth: { fields: inOAuth('clientId', 'clientSecret') },
  // Most calls go through its tool `call_mcp_tool`.
  toolName: {
    prefix: 'mcp_',
    separator: '_',
    fields: { server: 'toolCall.args.ServerName', tool: 'toolCall.args.ToolName' },
  },
}

/**
 * Files for Google's Antigravity editor and its CLI, `agy`. They lie in `.agents/`, which other
 * clients read too.
 *
 * @note An agent always gets a tool list, because the default is empty. MCP servers are granted all
 *   together or not at all.
 * @note Antigravity ignores a rule without `trigger`. If such a source lies in `.agents/rules/`,
 *   its translation goes to `.agent/rules/`.
 * @note `--global` writes rules to `~/.gemini/GEMINI.md`, which Gemini CLI reads too.
 * @limit An agent whose source lies in `.agents/agents/` cannot be translated for Antigravity. Move
 *   it to `agents/`.
 * @limit A hook cannot add context. A call that passes gets no output, which users report as
 *   neutral; the docs name no neutral answer.
 * @limit On Windows, `agy` 1.1.8 [breaks quoted
 *   commands](https://github.com/google-antigravity/antigravity-cli/issues/222), such as the
 *   launcher's.
 * @limit A remote MCP server that needs a variable is left out.
 * @see https://antigravity.google/docs
 */
export const antigravity: Platform<'antigravity'> = {
  id: 'antigravity',
  title: 'Antigravity',
  verified: 'documents',
  // `.agents` would make every file there Antigravity's.
  home: OLD_HOME,
  readOnly: [
    { path: `${OLD_HOME}/rules`, kind: 'rule' },
    { path: `${OLD_HOME}/skills`, kind: 'skill' },
    { path: `${OLD_HOME}/workflows`, kind: 'command' },
    { path: WORKFLOWS, kind: 'command' },
  ],
  tools,
  agents,
  skills: {
    at: { project: { write: SHARED_SKILLS }, user: { write: `${USER_HOME}/skills` } },
    loading: { otherFolders: [`${OLD_HOME}/skills`], needs: ['description'] },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  rules: {
    ...ruleFormat,
    at: { project: { write: '.agents/rules', alsoReads: ['AGENTS.md', 'GEMINI.md'] } },
    loading: {
      otherFolders: [`${OLD_HOME}/rules`],
      isFlat: true,
      needs: ['trigger'],
      followsWork: true,
    },
    spareFolder: `${OLD_HOME}/rules`,
    bodyLimit: RULE_LIMIT,
    liveForms: RULE_FORMS,
  },
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.gemini/GEMINI.md' } },
    limit: RULE_LIMIT,
    liveForms: RULE_FORMS,
  },
  // It does not bring in the file of a plain `@path`, so Gemini CLI's import of AGENTS.md adds nothing.
  instructionFiles: {
    files: ['AGENTS.md', 'GEMINI.md', '.agents/AGENTS.md', '.agents/GEMINI.md'].map((name) => ({
      name,
    })),
    nested: 'on-read',
  },
  mcp,
  hooks,
  // Its permission rules are in the user's settings.
  permissions: false,
  // It denies a call that it would have to ask about: https://github.com/google-antigravity/antigravity-cli/issues/1062
  headless: { command: ['agy', '-p'] },
  dialect: { readers: [agentReader, ruleReader, commandReader] },
}
