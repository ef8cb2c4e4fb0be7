// Kiro's skills, steering files and MCP servers.
import { dialectReader } from '../../read/dialect.ts'
import { peek } from '../../read/definition.ts'
import { COMMON, INVOCABLE } from '../../read/fields.ts'
import * as value from '../../read/values.ts'
import { take } from '../../render/job.ts'
import { oneLine } from '../../render/markdown.ts'
import { dollarBraces, inOAuth, plainEntry, SERVER_KEYS } from '../../render/mcp/format.ts'
import type { LiveForm, RuleFormat } from '../../types/format.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { filled } from '../../utils/data.ts'
import { descriptionLimit, SKILL_KEYS } from '../generic.ts'
import { agentReaders, agents, tools } from './agents.ts'
import { hooks } from './hooks.ts'

const dialect = 'kiro'

// https://kiro.dev/docs/steering/
const INCLUSIONS = { always: 'always', paths: 'fileMatch', model: 'auto', manual: 'manual' }
const inclusion = value.oneOf(...Object.values(INCLUSIONS))

const FILE_REFERENCE: LiveForm = {
  pattern: /#\[\[file:[^\]\n]{1,300}\]\]/g,
  effect: (text) => `puts a file's text in place of ${text}`,
}

const rules: RuleFormat = {
  at: {
    project: { write: '.kiro/steering', alsoReads: ['AGENTS.md'] },
    user: { write: '.kiro/steering' },
  },
  keys: { inclusion: Object.values(INCLUSIONS), fileMatchPattern: 'names', description: 'text' },
  liveForms: [FILE_REFERENCE],
  activations: ['always', 'paths', 'model', 'manual'],
  fields(job) {
    const { activation, id } = job.definition
    const paths = take(job, 'paths')
    return {
      inclusion: INCLUSIONS[activation],
      fileMatchPattern: paths?.length === 1 ? paths[0] : paths,
      name: activation === 'model' ? id : undefined,
      description: oneLine(take(job, 'description')) || undefined,
    }
  },
}

const ruleReader = dialectReader({
  dialect,
  kind: 'rule',
  table: {
    ...COMMON,
    activation: { type: inclusion, key: 'inclusion' },
    paths: { type: value.globList, key: 'fileMatchPattern' },
  },
  isUnmistakable: (document) => inclusion.read(peek(document, 'inclusion')) !== undefined,
  translate({ values }, { lose }, { body }) {
    const [reference] = body.match(FILE_REFERENCE.pattern) ?? []
    if (reference) {
      const message = `Only Kiro puts a file's text in place of ${reference}. Other targets get these characters, so tell the model to read the file.`
      lose('inclusion', message)
    }
    const globs = filled(values.paths ?? [])
    const [activation = 'always'] =
      Object.entries(INCLUSIONS).find(([, word]) => word === values.activation) ?? []
    // A pattern counts in no other mode, and that mode matches nothing without one.
    if (activation !== 'paths') return { activation, paths: undefined }
    return { activation: globs ? activation : 'manual', paths: globs }
  },
})

// https://kiro.dev/docs/mcp/configuration/
const mcp: McpFormat = {
  at: { project: { write: '.kiro/settings/mcp.json' }, user: { write: '.kiro/settings/mcp.json' } },
  under: ['mcpServers'],
  keys: {
    ...SERVER_KEYS,
    ...{ disabled: 'flag', disabledTools: 'list', autoApprove: 'list' },
    ...{ oauth: 'map', oauthScopes: 'list' },
  },
  entry: plainEntry,
  references: { format: dollarBraces, places: ['env', 'headers'] },
  off: ['disabled', true],
  filter: { deny: 'disabledTools' },
  oauth: {
    fields: {
      ...inOAuth('clientId', 'clientSecret', 'redirectUri', 'clientMetadataUrl'),
      scopes: 'oauth.oauthScopes',
    },
  },
  toolName: { prefix: '@', separator: '/', editor: { prefix: 'mcp_', separator: '_' } },
}

/**
 * Files for the Kiro editor from version 1.0 and its CLI from 3.0. Kiro calls rules steering files.
 *
 * @setup Add each variable that an MCP server needs to the setting _Mcp Approved Env Vars_.
 * @setup Name `.kiroignore` in the editor's setting `kiroAgent.agentIgnoreFiles`, so that denied
 *   reads hold.
 * @note Commands become skills, which Kiro offers as slash commands.
 * @limit An agent lists tags, which are coarser than tools: `read` includes searching, `write`
 *   includes deleting, and `web` both fetches and searches.
 * @limit A hook cannot make the model continue after a turn, because Kiro does not tell the hook
 *   that it already has.
 * @limit The tool names in hook payloads come from users' reports.
 * @limit Nothing enforces an `ask` rule.
 * @sources JSON agents are read too, unless their prompt is a `file://` URL. Older `.kiro.hook`
 *   files are not read.
 * @see https://kiro.dev/docs
 */
export const kiro: Platform<'kiro'> = {
  id: 'kiro',
  title: 'Kiro',
  verified: 'documents',
  home: '.kiro',
  unreadHooks: /^\.kiro\/hooks\/.+\.kiro\.hook$/,
  readOnly: [
    { path: '.kiro/agents', kind: 'agent', ending: /\.json$/i },
    { path: '.kiro/prompts', kind: 'command' },
  ],
  tools,
  agents,
  // Every skill is a slash command too. Only the CLI fills in its arguments.
  skills: {
    at: { project: { write: '.kiro/skills' }, user: { write: '.kiro/skills' } },
    loading: { needs: ['name', 'description'] },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: { live: /\$ARGUMENTS/ },
  },
  rules,
  instructionFiles: { files: [{ name: 'AGENTS.md' }], nested: 'on-read' },
  mcp,
  hooks,
  // https://kiro.dev/docs/kiroignore/
  permissions: {
    at: { project: { write: '.kiroignore' } },
    ignoreFile: '.kiroignore',
    hidesServerTools: true,
    whyNoAllow: 'gets only an ignore file from a build',
  },
  // Without `--v3`, a headless run takes the older harness: https://kiro.dev/docs/cli/headless/
  headless: { command: ['kiro-cli', 'chat', '--v3', '--no-interactive'], agentFlag: '--agent' },
  dialect: {
    readers: [
      ...agentReaders,
      ruleReader,
      dialectReader({ dialect, kind: 'command', table: INVOCABLE }),
    ],
  },
}
