import type { HookEvent } from '../../model/kinds/runtime.ts'

export type LauncherEvent = HookEvent | 'pre-tool' | 'post-tool'

export interface HookSpec {
  /** Unique among the hooks of its event. */
  id: string
  description?: string
  event: LauncherEvent
  /** Runs in the project's root. It names the hook's own files by their path in `hookFolder`. */
  command: string
  filter?: string[]
  /** A regular expression on Claude Code's tool names. */
  tool?: string
  priority?: number
  /** In seconds. */
  timeout?: number
  canBlock?: boolean
  canModify?: boolean
  /** The script gets Claude Code's payload, and answers as it would there. */
  payload?: 'claude'
  /** A value that is a path in `hookFolder` reaches the script as an absolute one. */
  env?: Record<string, string>
  /** What a `pre-session` hook prints reaches the model. */
  addsContext?: boolean
}

export function canBlockOn(event: LauncherEvent): boolean {
  return event.startsWith('pre-') && event !== 'pre-session'
}
