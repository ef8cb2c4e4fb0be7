// The kinds that make a client run or connect to something.
import type { Data } from '../data.ts'
import type { Common } from './common.ts'
import type { Invocable, Parameter } from './instructions.ts'

export type HookEvent = `${'pre' | 'post'}-${'session' | 'command' | 'agent' | 'write' | 'bash'}`

export interface Hook extends Common {
  kind: 'hook'
  /** Both are absent only in Claude Code's own `hooks.json`, which has `claudeHooks` instead. */
  event?: HookEvent
  command?: string
  /** By Claude Code's event name: its matcher groups, as written. */
  claudeHooks?: Record<string, Data[]>
  /** Lower runs first. */
  priority?: number
  filter?: string[]
  /** In seconds. */
  timeout?: number
  canBlock?: boolean
  canModify?: boolean
  configSchema?: Data
}

/** How an MCP server is reached. Any text may hold `${NAME}` or `${NAME:-default}`. */
export interface Connection {
  transport: 'stdio' | 'http' | 'sse'
  command?: string
  args?: string[]
  env?: Record<string, string>
  cwd?: string
  url?: string
  headers?: Record<string, string>
  /** The other keys of an entry in a plugin's `.mcp.json`. */
  claudeOptions?: Data
}

export interface McpServer extends Common, Partial<Omit<Connection, 'claudeOptions'>> {
  kind: 'mcp-server'
  /** By name, for a file with several servers. It then has no connection of its own. */
  servers?: Record<string, Connection>
}

/** An external command-line program. */
export interface Tool extends Common {
  kind: 'tool'
  executable: string
  installHint?: string
  aliases?: string[]
  relatedTools?: string[]
  platformNotes?: Record<string, string>
  manPage?: string
  verificationStatus?: string
  lastVerified?: string
}

export type BehaviorEvent =
  | 'on_file_write'
  | 'on_tool_complete'
  | 'on_schedule'
  | 'on_commit'
  | 'on_pr_open'
  | 'on_deploy'
  | 'on_session_start'
  | 'on_session_end'

export interface BehaviorAction {
  action: 'run_script' | 'notify' | 'log' | 'activate'
  script?: string
  filter?: string
  tool?: string
  cron?: string
  description?: string
}

export interface BehaviorInput extends Parameter {
  type: 'string' | 'number' | 'boolean' | 'enum' | 'path'
  default?: string | number | boolean
}

export interface Behavior extends Invocable {
  kind: 'behavior'
  mode: 'script' | 'agent'
  inputs?: BehaviorInput[]
  hooks?: Partial<Record<BehaviorEvent, BehaviorAction[]>>
  scripts?: Record<string, string>
  outputs?: { type: string; path: string }[]
  composableWith?: string[]
  tone?: Data
  routing?: Data
  memory?: Data
}
