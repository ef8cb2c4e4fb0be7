// The kinds of file that a client reads: where they lie, their keys and limits, and what is active in them.
import type { Agent } from '../kinds/agent.ts'
import type { Rule } from '../kinds/rule.ts'
import type { Invocable } from './definition.ts'
import type { Data } from './document.ts'
import type { Job } from './job.ts'

/** A key's type, or the values that it may have. */
export type Shape = 'text' | 'flag' | 'number' | 'list' | 'names' | 'map' | 'any' | string[]

export interface Limit {
  max: number
  /** What the client does past it. Only `rejects` makes an error. */
  past: 'rejects' | 'cuts' | 'undocumented'
  unit?: 'bytes'
}

/** Text that a client expands, imports, strips or runs when it loads a file. */
export interface LiveForm {
  /** Global. A match of the group `skip` is text that the client passes over. */
  pattern: RegExp
  /** The client leaves it alone in Markdown's code blocks and spans. */
  skipsCode?: boolean
  /** Completes "<Platform> …". */
  effect(quoted: string): string
  /** A spelling that the client leaves alone, and what the model must know to read it. */
  escape?: { write(text: string): string; note?: string }
  /** Without an escape. Default: a warning. */
  severity?: 'info'
}

/** Names that the client has a use of its own for. */
export interface Reserved {
  names: string[]
  /** Completes "<Platform> has a built-in … of this name, and …". */
  effect: string
  /** Default: a warning. */
  severity?: 'info'
}

/** What a definition must be like for the client to load it. */
interface Requirement {
  field: 'id' | 'body'
  isMet: (text: string) => boolean
  topic: string
  message: (target: { id: string; title: string }) => string
}

/** How a client finds the files of one kind in a project. */
interface Loading {
  /** Folders that it reads too, and that we never write to. */
  otherFolders?: string[]
  /** What it takes in its own folder, where that is more than the ending that we write. */
  ending?: string
  /** Further endings that it takes, in any of its folders. */
  otherEndings?: string[]
  /** It does not look into groups, such as `skills/<group>/<name>/`. */
  isFlat?: true
  /** It drops a file that lacks one of these keys. */
  needs?: string[]
  /** It ignores these keys unless they hold a list. */
  needsLists?: string[]
  /** It drops a file whose header needs a repair. */
  needsValidYaml?: true
  /** It takes the tool lists in another client's folder for its own names, so such an agent needs a copy. */
  misreadsTools?: true
  /** For one name in two folders: their order, best first. Absent: either may win. */
  precedence?: string[] | 'both'
  /** For commands: a skill of the same name takes the command's place. */
  yieldsToSkills?: true
  /** It loads a subfolder's once it reads a file there, and not only when it is started there. */
  followsWork?: true
}

/** One kind of file that a client reads. */
export interface Format {
  loading?: Loading
  /** What comes alive in the prompt. For the placeholders of skills and commands, see `Syntax`. */
  liveForms?: LiveForm[]
  /** The client brings in the file that `@path` names, from this file's folder or from the root. */
  importsFrom?: 'file' | 'root'
  reservedNames?: Reserved[]
  keys: Record<string, Shape>
  /** Keys that the client accepts in the file and does not apply. */
  ignored?: string[]
  /** The client ignores the whole file over one unknown key. */
  strict?: boolean
  descriptionLimit?: Limit
  bodyLimit?: Limit
  /** Stated here, not checked in `fields`, which lint does not run for most sources. */
  requirements?: Requirement[]
  /** Ends every prompt from another dialect, as it is: placeholders for what the client would leave out. */
  footer?: string
  /** TOML cannot hold every value. */
  isToml?: boolean
  /** Default: Markdown under YAML frontmatter. */
  serialize?(fields: Data, body: string): string
}

/** What a part of a command's body stands for. */
export type Meaning =
  | { type: 'text' | 'all-arguments' | 'skill-folder' | 'plugin-folder' }
  | { type: 'argument'; index: number; name?: string }
  | { type: 'input'; name: string }
  | { type: 'shell'; command: string }
  | { type: 'file'; path: string }

/** `text` is the token as it was typed, less any escape. */
export type Token = Meaning & { offset: number; text: string }

/** What is active in the body of a command or skill. What is absent gets put in words. */
export interface Syntax {
  allArguments?: string
  /** `index` counts from 0. */
  argument?: (index: number) => string
  /** Has `$name` for the names listed under `arguments`. */
  namedArguments?: boolean
  /** Has `${input:name}`. */
  inputs?: boolean
  /** Its other way to ask the user for a named value. */
  input?: (name: string) => string | undefined
  shell?(command: string): string | undefined
  /** The client runs `shell` commands without asking. */
  shellRunsUnasked?: boolean
  /** Puts a file's text into the prompt. */
  file?(path: string): string
  /** The placeholders of a command in the platform's own dialect, where they are not Claude Code's. */
  read?(body: string): Token[]
  skillFolder?: string
  pluginFolder?: string
  /** Literal text that the client would act on, and has no escape for. */
  live?: RegExp
  /** Literal text that stays literal behind a backslash. Global. */
  escaped?: RegExp
  /** This is what several clients have in common, not all that one can do. */
  isShared?: boolean
}

/**
 * `project`: a project's folders, or a bundle that mirrors them. `plugin`: one plugin's folder.
 * `user`: the user's own folders, whose locations start at the home.
 */
export type Scope = 'project' | 'plugin' | 'user'

/**
 * By scope: the file or folder that we write, and the others that the client loads as well. At user
 * level, `{project}` in a name gives each source project a file of its own.
 */
export type Locations = Partial<Record<Scope, { write: string; alsoReads?: string[] }>>

/** A folder with one file a definition. */
export interface FileFormat extends Format {
  at: Locations
  /** Default: `.md`. */
  ending?: string
  /** A folder that the client reads too, for the translation of a source that lies in the first. */
  spareFolder?: string
}

export interface AgentFormat extends FileFormat {
  fields(job: Job<Agent>, format: Format): Data
  /** What a tool name that it lacks does, completing "which …". */
  onUnknownTool?: string
}

export interface SkillFormat extends Format {
  at: Locations
  syntax: Syntax
  /** The client also offers a skill as a command, unless there is one, and expands it as such. */
  expandsAsCommand?: boolean
  /** The client takes a SKILL.md inside a skill for a further skill. */
  listsNested?: boolean
  /** How many skills the client lists at most. */
  listing?: number
  /** Fields beyond the common ones. */
  fields?(job: Job<Invocable>): Data
  /** A file that makes a skill user-only, where frontmatter cannot. */
  manualOnlyFile?: { path: string; content: string; key: string[] }
  /** Its skills keep files in `knowledge/` by convention, so the prompt need not name them. */
  findsKnowledge?: boolean
}

export interface CommandFormat extends FileFormat {
  syntax: Syntax
  /** The client's own commands, which win over a file of the same name. */
  builtIn?: string[]
  /** It calls a command by its file's name as typed, after its folders if it has a `separator`. */
  names?: { separator?: string }
  /** Its frontmatter repeats its name. */
  statesName?: true
  /** Fields beyond the common ones. */
  fields?(job: Job): Data
  /** A longer command becomes a skill. */
  maxLength?: number
  /** Only sources in the platform's own dialect use it; others become skills, for this reason. */
  ownDialectOnly?: string
}

/** Its `alsoReads` lists other platforms' instruction files as well as their rule folders. */
export interface RuleFormat extends FileFormat {
  activations: Rule['activation'][]
  fields(job: Job<Rule>): Data
}
