// Where each client keeps its MCP servers, and in what shape. See docs/mcp.md.
import type { Data } from '../../model/data.ts'
import type { Connection } from '../../model/extension.ts'
import type { TargetId } from '../../model/target-ids.ts'
import type { Format } from '../platform.ts'

export type Place = 'command' | 'args' | 'env' | 'cwd' | 'url' | 'headers'

/** A connection in the client's own spelling. */
export interface Spelled extends Connection {
  /** For a client that names variables instead of expanding them. */
  named?: { env?: string[]; bearer?: string; headers?: Record<string, string> }
}

export interface McpClient extends Format {
  path: string
  at: string[]
  entry(server: Spelled): Data
  /** Absent: it expands nothing, and is given the names of the variables instead. */
  references?: {
    spell(name: string, fallback?: string): string
    /** Default: everywhere. */
    places?: Place[]
    hasDefaults?: boolean
    names?: RegExp
  }
  /** Literal text that it would expand. */
  live?: RegExp
  hasCwd?: boolean
  lacksSse?: boolean
  reserved?: string[]
  names?: { pattern: RegExp; otherwise: string }
  /** What the user must do, where the client does not read the file. */
  byHand?: string
}

const braces = (name: string, fallback?: string) =>
  fallback === undefined ? `\${${name}}` : `\${${name}:-${fallback}}`
const prefixed = (name: string) => `\${env:${name}}`

const plain = ({ command, args, env, cwd, url, headers }: Spelled) => ({
  command,
  args,
  env,
  cwd,
  url,
  headers,
})
const typed = (server: Spelled) => ({ type: server.transport, ...plain(server) })

const KEYS: Format['keys'] = {
  command: 'text',
  args: 'list',
  env: 'map',
  url: 'text',
  headers: 'map',
}

const portable: McpClient = {
  path: '.mcp.json',
  at: ['mcpServers'],
  keys: { ...KEYS, type: 'text', timeout: 'number', oauth: 'map', headersHelper: 'text' },
  entry: typed,
  references: { spell: braces, hasDefaults: true },
}

export const MCP_CLIENTS: Partial<Record<TargetId, McpClient>> = {
  claude: {
    ...portable,
    reserved: ['workspace', 'claude-in-chrome', 'computer-use', 'Claude Preview', 'Claude Browser'],
  },
  'claude-plugin': portable,
  // Copilot ignores .github/mcp.json as soon as there is a .mcp.json.
  copilot: { ...portable, keys: { ...KEYS, type: 'text', timeout: 'number', tools: 'list' } },
  codex: {
    path: '.codex/config.toml',
    at: ['mcp_servers'],
    isToml: true,
    keys: {
      ...{ command: 'text', args: 'list', env: 'map', env_vars: 'list', cwd: 'text', url: 'text' },
      ...{ http_headers: 'map', env_http_headers: 'map', bearer_token_env_var: 'text' },
      ...{ enabled: 'flag', enabled_tools: 'list', disabled_tools: 'list' },
      ...{ startup_timeout_sec: 'number', tool_timeout_sec: 'number' },
    },
    entry: (server) => ({
      ...plain({ ...server, headers: undefined }),
      env_vars: server.named?.env,
      bearer_token_env_var: server.named?.bearer,
      http_headers: server.headers,
      env_http_headers: server.named?.headers,
    }),
    hasCwd: true,
    lacksSse: true,
    names: { pattern: /^[\w-]+$/, otherwise: 'takes only letters, digits, "_" and "-" in a name' },
  },
  cursor: {
    path: '.cursor/mcp.json',
    at: ['mcpServers'],
    keys: { ...KEYS, envFile: 'text', auth: 'map' },
    entry: plain,
    references: { spell: prefixed },
  },
  windsurf: {
    path: '.devin/mcp_config.json',
    at: ['mcpServers'],
    keys: { ...KEYS, disabledTools: 'list' },
    entry: plain,
    references: { spell: prefixed },
    byHand: 'Devin Local reads it; for Cascade, copy it into ~/.codeium/windsurf/mcp_config.json.',
  },
  opencode: {
    path: 'opencode.json',
    at: ['mcp'],
    keys: {
      ...{ command: 'list', environment: 'map', cwd: 'text', url: 'text', headers: 'map' },
      ...{ enabled: 'flag', timeout: 'number', oauth: 'any' },
    },
    entry: ({ transport, command, args = [], env, cwd, url, headers }) =>
      transport === 'stdio'
        ? { type: 'local', command: [command, ...args], environment: env, cwd }
        : { type: 'remote', url, headers },
    references: { spell: (name) => `{env:${name}}` },
    live: /\{(?:env|file):[^}]{1,200}\}/,
    hasCwd: true,
  },
  factory: {
    path: '.factory/mcp.json',
    at: ['mcpServers'],
    keys: {
      ...KEYS,
      disabled: 'flag',
      enabledTools: 'list',
      disabledTools: 'list',
      timeoutMs: 'number',
    },
    entry: typed,
    // Droid passes a reference in an argument on as it is.
    references: { spell: braces, hasDefaults: true, places: ['env', 'headers'] },
  },
  warp: {
    path: '.warp/.mcp.json',
    at: ['mcpServers'],
    keys: { ...KEYS, working_directory: 'text' },
    entry: ({ cwd, ...server }) => ({
      ...plain(server),
      args: server.command && (server.args ?? []),
      working_directory: cwd,
    }),
    references: { spell: braces, places: ['env', 'headers'] },
    hasCwd: true,
  },
  gemini: {
    path: '.gemini/settings.json',
    at: ['mcpServers'],
    keys: {
      ...KEYS,
      ...{ httpUrl: 'text', cwd: 'text', timeout: 'number', trust: 'flag', oauth: 'map' },
      ...{ includeTools: 'list', excludeTools: 'list' },
    },
    entry: ({ url, ...server }) =>
      server.transport === 'http'
        ? { httpUrl: url, ...plain(server) }
        : { type: url && 'sse', ...plain({ ...server, url }) },
    references: { spell: braces, hasDefaults: true },
    live: /\$\w+/,
    hasCwd: true,
    names: { pattern: /^[^_]+$/, otherwise: 'splits tool names at the first "_"' },
  },
  openclaw: {
    path: '.openclaw/mcp.json',
    at: ['mcp', 'servers'],
    keys: { ...KEYS, transport: 'text', requestTimeoutMs: 'number', toolFilter: 'map' },
    entry: (server) => ({
      transport: server.url && (server.transport === 'sse' ? 'sse' : 'streamable-http'),
      ...plain(server),
    }),
    references: { spell: braces, names: /^[A-Z_][A-Z\d_]*$/ },
    byHand: 'Copy it into "mcp.servers" in ~/.openclaw/openclaw.json.',
  },
  generic: {
    ...portable,
    path: '.agents/mcp.json',
    byHand: "Copy it into your client's MCP settings.",
  },
}
