// Permission rules, and how a client's own are written. See docs/reference/permissions.md.
import type { Owner, SettingsEntry } from './artifact.ts'
import type { Locations } from './format.ts'
import type { Job } from './job.ts'

export type Decision = 'allow' | 'ask' | 'deny'

export interface ShellRule {
  type: 'shell'
  tool: string
  /** `prefix`: these whole words, then anything or nothing. `wildcard`: only `pattern` says it. */
  match: 'exact' | 'prefix' | 'wildcard'
  /** Without their quotes. For `wildcard`, the whole words before the first `*` or operator. */
  words: string[]
  /** With ` *` for a closing `:*`. A `*` crosses spaces. */
  pattern: string
}

export interface PathRule {
  type: 'read' | 'edit'
  tool: string
  /** `/x`, `x` or `./x`, `~/x`, and `//x`. */
  anchor: 'project' | 'cwd' | 'home' | 'root'
  /** A gitignore pattern below the anchor, without the anchor's own characters. */
  pattern: string
}

export type PermissionRule =
  | ShellRule
  | PathRule
  /** Every use of a tool. The name may hold `*`. */
  | { type: 'tool'; tool: string }
  /** In lower case. `*.a.com` leaves out `a.com`. */
  | { type: 'domain'; tool: string; domain: string }
  /** Without `serverTool`, the whole server. Either name may hold `*`. */
  | { type: 'mcp'; tool: 'mcp'; server: string; serverTool?: string }
  | { type: 'agent'; tool: string; name: string }
  /** Any other tool with a pattern: `Skill(deploy)`, or `Write(path)`, which is never consulted. */
  | { type: 'other'; tool: string; pattern: string }
  /** `reason` is a sentence. `repair` is the rule that was probably meant. */
  | { type: 'malformed'; reason: string; repair?: string }

/** The lists of one policy, as typed. */
export type RuleLists = Partial<Record<Decision, string[]>>

/** One rule of a policy. */
export interface ListedRule {
  list: Decision
  index: number
  /** With MCP servers named as the target knows them. */
  text: string
  rule: PermissionRule
}

/** A rule in the client's own terms. */
export interface NativeRule {
  /** For the format's file. */
  entries?: Omit<SettingsEntry, keyof Owner>[]
  /** Another file for the entries. */
  path?: string
  /** For a client that has a file for each policy. */
  line?: string
  /** The client stops all that Claude Code would, so the launcher has nothing to add. */
  isWhole?: boolean
  /** It matches more than its source, so it is never written as an allow or over one. */
  isWider?: boolean
}

export interface PermissionFormat {
  at: Locations
  /** Gives undefined for a rule that the client cannot state, or not without weakening another. */
  translator?(job: Job): (rule: ListedRule) => NativeRule | undefined
  /** Adds what the written rules need to be loaded. `inUse` has the lists that any policy fills. */
  finish?(job: Job, written: (ListedRule & NativeRule)[], inUse: Decision[]): void
  /** A project's list of the files that the client does not open, in gitignore syntax. */
  ignoreFile?: string
  /** A denied tool is also put on the list in its server's entry. */
  hidesServerTools?: true
  /** Why no allow is written, completing "<Platform> …". */
  whyNoAllow?: string
  /** It loads a project's rules only in a folder that the user has trusted. */
  needsTrust?: true
}
