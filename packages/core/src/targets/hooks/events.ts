// Each client's name for an event, with its matcher after a space. `~` marks an approximation.
import type { LauncherEvent } from './spec.ts'

export type Events = Partial<Record<LauncherEvent, string>>

function toolEvents(before: string, after: string, bash: string, write: string): Events {
  return {
    'pre-bash': `${before} ${bash}`,
    'post-bash': `${after} ${bash}`,
    'pre-write': `${before} ${write}`,
    'post-write': `${after} ${write}`,
    'pre-tool': before,
    'post-tool': after,
  }
}

const SESSION: Events = { 'pre-session': 'SessionStart', 'post-session': 'SessionEnd' }

const CLAUDE_STYLE: Events = {
  ...SESSION,
  'pre-command': '~UserPromptSubmit',
  'post-command': '~Stop',
  'post-agent': 'SubagentStop',
}

const CAMEL_SESSION: Events = { 'pre-session': 'sessionStart', 'post-session': 'sessionEnd' }

export const EVENTS = {
  claude: {
    ...CLAUDE_STYLE,
    ...toolEvents('PreToolUse', 'PostToolUse', 'Bash', 'Write|Edit|NotebookEdit'),
    'pre-command': 'UserPromptExpansion',
    'pre-agent': 'PreToolUse Agent',
  },
  codex: {
    ...CLAUDE_STYLE,
    ...toolEvents('PreToolUse', 'PostToolUse', 'Bash', 'apply_patch'),
    'pre-agent': 'SubagentStart',
  },
  copilot: {
    ...CAMEL_SESSION,
    ...toolEvents('preToolUse', 'postToolUse', 'bash|powershell', 'create|edit|apply_patch'),
    'pre-command': '~userPromptSubmitted',
    'post-command': '~agentStop',
    'pre-agent': 'preToolUse task',
    'post-agent': 'subagentStop',
  },
  cursor: {
    ...CAMEL_SESSION,
    'pre-command': '~beforeSubmitPrompt',
    'post-command': '~stop',
    'pre-agent': 'subagentStart',
    'post-agent': 'subagentStop',
    'pre-write': 'preToolUse Write',
    'post-write': 'afterFileEdit',
    'pre-bash': 'beforeShellExecution',
    'post-bash': 'afterShellExecution',
    'pre-tool': 'preToolUse',
    'post-tool': 'postToolUse',
  },
  windsurf: {
    'pre-command': '~pre_user_prompt',
    'post-command': '~post_cascade_response',
    'pre-write': 'pre_write_code',
    'post-write': 'post_write_code',
    'pre-bash': 'pre_run_command',
    'post-bash': 'post_run_command',
    'post-tool': '~post_mcp_tool_use',
  },
  factory: {
    ...CLAUDE_STYLE,
    ...toolEvents('PreToolUse', 'PostToolUse', 'Execute', 'Create|Edit|ApplyPatch'),
    'pre-agent': 'PreToolUse Task',
  },
  gemini: {
    ...SESSION,
    ...toolEvents('BeforeTool', 'AfterTool', 'run_shell_command', 'write_file|replace'),
    'pre-command': '~BeforeAgent',
    'post-command': '~AfterAgent',
    'pre-agent': 'BeforeTool invoke_agent',
    'post-agent': 'AfterTool invoke_agent',
  },
  opencode: {
    ...toolEvents('tool.execute.before', 'tool.execute.after', 'bash', 'write|edit|apply_patch'),
    'pre-session': 'session.created',
    'post-session': '~session.deleted',
    'pre-command': 'command.execute.before',
    'post-command': 'command.executed',
    'pre-agent': 'tool.execute.before task',
    'post-agent': 'tool.execute.after task',
  },
  openclaw: {
    ...toolEvents('before_tool_call', 'after_tool_call', 'exec', 'write|edit|apply_patch'),
    'pre-session': 'session_start',
    'post-session': 'session_end',
    'pre-command': '~before_agent_run',
    'post-command': '~agent_end',
    'pre-agent': 'before_tool_call sessions_spawn',
    'post-agent': 'subagent_ended',
  },
} satisfies Record<string, Events>

export interface NativeEvent {
  name: string
  matcher?: string
  isApproximate: boolean
}

export function nativeEvent(events: Events, event: LauncherEvent): NativeEvent | undefined {
  const [name, matcher] = events[event]?.split(' ') ?? []
  if (!name) return undefined
  return { name: name.replace('~', ''), matcher, isApproximate: name.startsWith('~') }
}
