// The kinds that are, in the main, text for a model. Tool names are Claude Code's throughout.
import type { Data } from '../data.ts'
import type { Common, Instructed } from './common.ts'
import type { Connection } from './runtime.ts'

export interface Agent extends Instructed {
  kind: 'agent'
  /** Absent: every tool. Empty: none. */
  tools?: string[]
  disallowedTools?: string[]
  readOnly?: boolean
  canDelegate?: boolean
  maxTools?: number
  /** Claude Code's; `plan` and `dontAsk` are restrictions. */
  permissionMode?: string
  /** A tier (`sonnet`), `inherit`, or a model id of `platform`. */
  model?: string
  effort?: string
  maxTurns?: number
  temperature?: number
  color?: string
  /** Ids of skills to load with it. */
  skills?: string[]
  role?: string
  workflow?: string[]
  expertise?: string[]
  responsibilities?: string[]
  /** The MCP servers in the settings beside a CLAUDE.md. */
  servers?: Record<string, Connection>
  /** The rest of those settings, by dotted key. They govern a whole session, not an agent. */
  sessionSettings?: Data
}

export interface Parameter {
  name: string
  description?: string
  type?: string
  required?: boolean
  default?: unknown
  /** The allowed values of an `enum`. */
  values?: string[]
  position?: number
  short?: string
  long?: string
}

/** What a user can call by name. */
export interface Invocable extends Instructed {
  argumentHint?: string
  arguments?: Parameter[]
  options?: Parameter[]
  /** Tools approved in advance. This grants; it restricts nothing. */
  allowedTools?: string[]
  disallowedTools?: string[]
  /** Tools that it says it uses. Neither a grant nor a limit. */
  usedTools?: string[]
  model?: string
  /** `false`: only the user may start it. */
  modelInvocable?: boolean
  userInvocable?: boolean
}

export interface Skill extends Invocable {
  kind: 'skill'
  compatibility?: string
  /** Claude Code's `when_to_use`. */
  whenToUse?: string
  /** Globs of the files that it is offered for. */
  paths?: string[]
  autoTrigger?: boolean
  autoTriggerConditions?: string[]
  references?: { filename: string; description: string; path: string }[]
  inputRequirements?: string[]
  outputFormat?: string
}

export interface Command extends Invocable {
  kind: 'command'
  /** The only tools that it may use, as in a Copilot prompt file. */
  tools?: string[]
  steps?: string[]
  successCriteria?: string[]
}

/** An AIOX task. */
export interface Task extends Invocable {
  kind: 'task'
}

export interface Rule extends Instructed {
  kind: 'rule'
  /** When it applies: always, to `paths`, when the model picks it, or when the user names it. */
  activation: 'always' | 'paths' | 'model' | 'manual'
  paths?: string[]
}

export interface Prompt extends Instructed {
  kind: 'prompt'
  purpose?: string
  useWhen?: string[]
  variables?: Parameter[]
  requiredContext?: string[]
}

export interface Template extends Common {
  kind: 'template'
  format: string
  variables?: Parameter[]
  sections?: string[]
  targetArtifact?: string
}

export interface Soul extends Common {
  kind: 'soul'
  scope: 'project' | 'agent'
  targetAgent?: string
  sections?: string[]
  companions?: { style?: string; memory?: string; examples?: string }
  estimatedTokens?: number
}

export interface Team extends Common {
  kind: 'team'
  dispatch: 'parallel' | 'sequential' | 'consensus'
  members: { agent: string; role?: string; responsibilities?: string[] }[]
  handoffs?: { from: string; to: string; artifact: string; gate: string }[]
  useCases?: string[]
  phases?: string[]
  maxContextAgents?: number
  overlapResolution?: Data
}
