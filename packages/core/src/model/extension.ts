import type { Asset, Common, Origin } from './kinds/common.ts'
import type * as Text from './kinds/instructions.ts'
import type { Package } from './kinds/package.ts'
import type { Behavior, Hook, McpServer, Tool } from './kinds/runtime.ts'

export type * from './kinds/common.ts'
export type * from './kinds/instructions.ts'
export type * from './kinds/package.ts'
export type * from './kinds/runtime.ts'

/** One definition, whatever dialect it was written in. Targets see nothing else. */
export type Extension =
  | Text.Agent
  | Text.Skill
  | Text.Command
  | Text.Rule
  | Text.Task
  | Text.Prompt
  | Text.Template
  | Text.Soul
  | Text.Team
  | Behavior
  | Hook
  | McpServer
  | Tool
  | Package

export type Kind = Extension['kind']

export const KINDS = [
  'agent',
  'skill',
  'command',
  'rule',
  'task',
  'prompt',
  'template',
  'soul',
  'team',
  'behavior',
  'hook',
  'mcp-server',
  'tool',
  'framework',
  'addon',
] as const satisfies readonly Kind[]

export function isPackage(extension: Extension): extension is Package {
  return extension.kind === 'framework' || extension.kind === 'addon'
}

/** The path that orders a definition and that its relative paths start from. */
export function writtenAt({ path, restored }: Origin): string {
  return restored?.path ?? path
}

export function sourcePaths({ origin }: Common): string[] {
  return [origin.path, ...(origin.copies ?? [])]
}

/** All definitions, with names and references settled. */
export interface Project {
  /** In the order of their source paths. Ids are unique within a kind, across packages. */
  extensions: Extension[]
  /**
   * The same, for a target that keeps packages apart: each package with its own members under
   * their own ids. The group without a manifest holds the sources that are in no package.
   */
  packages: {
    manifest?: Package
    members: Extension[]
    folder?: string
    /** The ids of the other packages that it or its members require. */
    needs?: string[]
    /** What a Claude plugin needs at its root besides the members. */
    files?: Asset[]
  }[]
}
