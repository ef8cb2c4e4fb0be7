// Agent Plugins: its manifest, MCP servers and hooks.
import { PLUGIN_ROOT } from '../kinds/mcp-server/connection.ts'
import {
  CLAUDE_STYLE_EVENTS,
  claudeStyleEntry,
  inSettings,
  toolEvents,
} from '../render/hooks/format.ts'
import { addEntry } from '../render/job.ts'
import { plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import { neededVariables, warnerFor } from '../render/mcp/variables.ts'
import { MANIFEST_KEYS, personOf } from '../render/plugins/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { McpFormat, ServerEntry, Translation } from '../types/mcp.ts'
import type { PluginFormat } from '../types/plugin.ts'
import { dataOf, defined, filled, unique } from '../utils/data.ts'
import { toKebabCase } from '../utils/names.ts'
import { codex } from './codex.ts'

const schema = (name: string) => `https://agent-plugins.org/schemas/1.0.0/${name}.schema.json`
const SERVERS = 'mcp.json'
const HOOKS = 'com.github.copilot/hooks/hooks.json'
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/

function isAllowedUrl(text: string): boolean {
  if (!URL.canParse(text)) return false
  const { protocol, hostname, username, password, hash } = new URL(text)
  const isSafe = protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname))
  return isSafe && !username && !password && !hash
}

function remoteServer(translation: Translation, server: ServerEntry): ServerEntry | undefined {
  const warn = warnerFor(translation)
  if (!isAllowedUrl(server.url ?? '')) {
    const problem =
      'takes only an HTTPS or loopback address, with no user or fragment, so the server is left out.'
    warn(['url'], 'server omitted', problem)
    return undefined
  }
  const { bearer, headers = {} } = server.named ?? {}
  for (const header of [...(bearer ? ['Authorization'] : []), ...Object.keys(headers)]) {
    const problem = `cannot refer to a secret, so the header "${header}" is left out. The server works only if it lets the client sign in with OAuth.`
    warn(['headers', header], 'secret header omitted', problem)
  }
  return server
}

function localServer(translation: Translation, server: ServerEntry): ServerEntry | undefined {
  const warn = warnerFor(translation)
  const omit = (at: string, problem: string) =>
    warn([at], 'server omitted', `${problem}, so the server is left out.`)
  const command = (server.command ?? '').replace(`${PLUGIN_ROOT}/`, './')
  const isInside = (path: string) => path.startsWith('./') && !path.split('/').includes('..')
  if (/[/\\$]/.test(command) && !isInside(command)) {
    omit('command', 'starts only a program on the PATH or in the plugin')
    return undefined
  }
  const { cwd, env = {} } = server
  if (cwd && !isInside(`${cwd.replace(PLUGIN_ROOT, '.')}/`)) {
    omit('cwd', 'starts a server only in a folder of the plugin')
    return undefined
  }
  // The client sets these two, and rejects a server that does.
  const own = Object.entries(env).filter(([name]) => !/^PLUGIN_(?:ROOT|DATA)$/.test(name))
  return { ...server, command, cwd: cwd === '.' ? './' : cwd, env: filled(Object.fromEntries(own)) }
}

const mcp: McpFormat = {
  at: { plugin: { write: SERVERS } },
  under: ['mcpServers'],
  keys: { ...SERVER_KEYS, cwd: 'text' },
  hasCwd: true,
  entry: (server) => ({
    type: server.transport === 'http' ? 'streamable-http' : server.transport,
    ...plainEntry(server),
  }),
  finish(translation, server, written) {
    const isLocal = server.transport === 'stdio'
    const result = (isLocal ? localServer : remoteServer)(translation, server)
    if (!result) return undefined
    addEntry(translation.job, SERVERS, { at: ['$schema'], value: schema('mcp'), mode: 'set' })
    const names = isLocal ? unique(neededVariables(written).map(({ name }) => name)) : []
    if (names.length > 0) {
      const problem = `cannot ask for a variable, so the server gets ${names.join(', ')} only from a client that passes on its own environment.`
      warnerFor(translation)(['env'], 'variable not passed on', problem)
    }
    return result
  },
}

/** The standard has no hooks. Codex and Copilot CLI both run this one file, in Claude Code's form. */
const hooks: HookFormat = {
  ...(codex.hooks as HookFormat),
  at: { plugin: { write: HOOKS } },
  clients: ['codex', 'copilot'],
  events: {
    ...CLAUDE_STYLE_EVENTS,
    ...toolEvents('PreToolUse', 'PostToolUse', {
      Bash: ['Bash'],
      Write: ['Write', 'Edit', 'apply_patch'],
    }),
    'pre-agent': 'PreToolUse Agent|spawn_agent',
    'on-subagent': 'SubagentStart',
    'pre-permission': 'PermissionRequest',
    'on-compact': 'PreCompact',
  },
  register: inSettings({ entry: claudeStyleEntry }),
  source: undefined,
  approval: 'approve them in /hooks, in Codex',
}

function validName(name: string): string {
  const isValid = /^(?!.*(?:--|\.\.))[a-z\d](?:[a-z\d.-]*[a-z\d])?$/.test(name)
  return (isValid ? name : toKebabCase(name)).slice(0, 64).replace(/[.-]$/, '')
}

/**
 * Plugins in the cross-vendor Agent Plugins 1.0.0 format, which holds skills and MCP servers.
 * Agents, commands and rules become skills, so that every client gets each of them once.
 *
 * @evidence The output is loaded in Codex and Copilot CLI, and checked against the standard's
 *   schemas.
 * @setup The standard defines no marketplace. For a client that installs only from one, such as
 *   Codex, list `plugins/<id>` in yours.
 * @limit Hooks are written for Copilot and Codex. Other clients do not run them, so a guard is
 *   reported as `widened-access`.
 * @limit A server starts in the plugin's folder, not in the project.
 * @limit The standard cannot refer to a secret, so a header with a variable is left out. A variable
 *   in `env`, `command` or `args` arrives only from a client that passes on its own environment.
 * @limit A server is left out if its URL has a variable without a default or uses plain HTTP beyond
 *   loopback, if its program is an absolute path, or if its `cwd` is outside the plugin.
 * @see https://agent-plugins.org
 */
export const agentPlugin: PluginFormat<'agent-plugin'> = {
  id: 'agent-plugin',
  title: 'An Agent Plugins package',
  verified: 'run',
  folder: 'plugins',
  manifest: {
    path: 'plugin.json',
    keys: { $schema: 'text', ...MANIFEST_KEYS, extensions: 'map' },
    fields(fields, { paths }) {
      const extensions = { ...dataOf(fields.extensions) }
      if (paths.includes(HOOKS))
        extensions['com.openai'] = { ...dataOf(extensions['com.openai']), hooks: `./${HOOKS}` }
      return defined({
        $schema: schema('plugin'),
        ...fields,
        name: validName(String(fields.name)),
        author: personOf(fields.author, ['name', 'email', 'url']),
        extensions: filled(extensions),
      })
    },
  },
  root: { variable: 'PLUGIN_ROOT', inServers: '${PLUGIN_ROOT}' },
  // Copilot starts a hook in the plugin's folder, and Codex in the project's.
  projectVariable: 'COPILOT_PROJECT_DIR',
  alsoLoads: ['com.github.copilot/{agents,commands}/**'],
  formats: { mcp, hooks },
}
