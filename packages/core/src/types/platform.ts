// What a platform's module declares, and the targets that the registry makes of it.
import type { ArchiveFormat } from './archive.ts'
import type { Definition } from './definition.ts'
import type { DataPath } from './document.ts'
import type {
  AgentFormat,
  CommandFormat,
  Limit,
  LiveForm,
  Locations,
  RuleFormat,
  Scope,
  SkillFormat,
} from './format.ts'
import type { HookFormat } from './hooks.ts'
import type { InstructionFiles } from './instructions.ts'
import type { Job, PromptFile, Schedule, ScheduledJob } from './job.ts'
import type { Kind } from './kind.ts'
import type { McpFormat } from './mcp.ts'
import type { PermissionFormat } from './permissions.ts'
import type { PluginFormat } from './plugin.ts'
import type { Reader, Source } from './source.ts'
import type { ToolTable } from './tools.ts'
import type { Verified } from './verified.ts'

/** What differs at user level, besides the locations. */
interface UserLevel {
  /** An environment variable, and the folders of the home that it stands for. Empty: the home. */
  moved?: { by: string; folders: string[] }
  /** The variable in which a user-level hook gets the project's root. */
  projectVariable?: string
  /** What the user has to do before a user-level hook runs. */
  approval?: string
  /** Files, or one `key` of them, that the client stops reading once the file `by` exists. */
  hidden?: { path: string; key?: string; by: string }[]
}

/** How a program starts the client for one prompt. No flag here may widen what it can do. */
export interface Headless {
  /** The words before the prompt. */
  command: string[]
  /** Runs the prompt as a given agent. */
  agentFlag?: string
  /** A prompt may be `/name`, for a skill or command. */
  takesSlashCommands?: boolean
}

/** A client's own way to run work on a schedule. Without one, cron starts it `headless`. */
interface Scheduler {
  addJob(job: Job, field: DataPath, scheduled: ScheduledJob): void
  addTriggers(job: Job, schedules: Schedule[], to: PromptFile): void
}

/** The platform's own files, as sources. */
export interface Dialect {
  readers: Reader[]
  /** Adds what the platform's conventions say about a source of any dialect. */
  complete?(source: Source): Source
  /** Those of a definition's `files` that only this platform has a use for. */
  privateFiles?(definition: Definition): string[]
}

/** A place that the client loads, and that no build writes to. */
interface ReadOnlyPlace {
  path: string
  /** Absent for an instruction file. */
  kind?: Kind
  /** The end of a definition's path. Default: that of a skill, or `.md`. */
  ending?: RegExp
  /** Teams keep files there, although no client loads them. */
  isUnloaded?: true
}

/** What a platform and its targets have in common. */
interface PlatformBase {
  /** The client's name, for messages. */
  title: string
  verified: Verified
  /** What every user of the target must know. It is said once in a build. */
  notice?: string
  /** Its own folder in a project, for what the specification puts in `.{platform}/`. */
  home: string
  /** The id of the platform that it replaced. Settings for that one hold here, unless it has its own. */
  predecessor?: string
  /** For a platform that has a successor: what became of it, completing "<Platform> …". */
  retired?: string
  user?: UserLevel
  readOnly?: ReadOnlyPlace[]
  /** The paths of its own hook files that cannot be sources. `init` names them. */
  unreadHooks?: RegExp
  tools?: ToolTable
  /** Where a project's soul goes, if not to `home`, and whether the client loads it there. */
  soul?: { path: string; isLoaded: boolean }
  /** A file that is always loaded, and can pull in AGENTS.md with an `@` line. */
  importFile?: string
  /** The instruction files that the client loads from a project, whoever wrote them. */
  instructionFiles?: InstructionFiles
  /** It takes the punctuation after an import for a part of the path. */
  importEndsAtSpace?: boolean
  headless: Headless | false
  /** Its command for one prompt, if that approves every tool call and so is not `headless`. */
  autoApprovingCommand?: string
  scheduler?: Scheduler
  dialect?: Dialect
  /** The kinds that it loads only under ASCII names. A cloud service needs them for all. */
  asciiNames?: Kind[]
  /** It takes the letters of any script in a name, but no combining marks, which Hindi needs. */
  refusesMarks?: boolean
  /** For a cloud service: the longest prompt that it takes. */
  promptLimit?: Limit
  /** For a cloud service: renders every definition, in place of the kinds' own rendering. */
  cloud?: (job: Job<Definition>, name: string) => void
}

/**
 * `mcp`, `hooks`, `permissions` and `headless` must be stated, so that forgetting one is a type error.
 *
 * The doc comment on an exported platform, plugin format or archive format goes to that target's
 * page in the manual. After a summary, each tag holds one fact that the data does not show:
 * `@evidence` (what was checked), `@setup` (what users must do), `@note` (behavior), `@limit`,
 * `@sources` (its files as sources), `@overrides` (for a cloud service) or `@see` (a URL).
 */
export interface Platform<Id extends string = string> extends PlatformBase {
  id: Id
  skills: SkillFormat
  agents?: AgentFormat
  commands?: CommandFormat
  rules?: RuleFormat
  /** The file that is always in the model's context. */
  instructions?: { at: Locations; limit?: Limit; liveForms?: LiveForm[]; hasImports?: true }
  mcp: McpFormat | false
  hooks: HookFormat | false
  permissions: PermissionFormat | false
  plugin?: PluginFormat<Id>
  /** Further targets, which publish each of its skills by itself. */
  archives?: ArchiveFormat<Id>[]
}

/** A format with its location in one scope. */
type InFile<F> = F & { path: string; alsoReads: string[] }
export type InFolder<F> = F & { folder: string; alsoReads: string[]; path(name: string): string }

/** A platform in one scope: what a target id stands for. A format that it lacks there is absent. */
export interface Target extends PlatformBase {
  id: string
  /** The id of its platform, whose dialect, overrides and models it takes. */
  family: string
  scope: Scope | 'cloud' | 'archive'
  /** `folders` has every folder that the client reads skills from, its own first. */
  skills: SkillFormat & { folders: [string, ...string[]] }
  agents?: InFolder<AgentFormat>
  commands?: InFolder<CommandFormat>
  rules?: InFolder<RuleFormat>
  instructions?: InFile<{ limit?: Limit; liveForms?: LiveForm[]; hasImports?: true }>
  mcp?: InFile<McpFormat>
  hooks?: InFile<HookFormat>
  /** Without `hooks`: the client has them at user level. */
  hasUserHooks?: boolean
  permissions?: InFile<PermissionFormat>
  /** Only in the scope `plugin`. */
  plugin?: PluginFormat
  /** Only in the scope `archive`. */
  archive?: ArchiveFormat
}
