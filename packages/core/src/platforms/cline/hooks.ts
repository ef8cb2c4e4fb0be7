// Cline has no settings for hooks: it runs every file in its hook folders that is named for the
// event, whatever the ending. So ours, `<Event>.mjs`, run beside a user's `<Event>` or `<Event>.sh`.
import {
  addAdapterAt,
  AFTER_TOOL_CALLS,
  BEFORE_TOOL_CALLS,
  claudeStylePayload,
} from '../../render/hooks/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import { parentOf } from '../../utils/paths.ts'

const FILE = '.cline/hooks/PreToolUse.mjs'
const AROUND_TOOL_CALLS = [...BEFORE_TOOL_CALLS, ...AFTER_TOOL_CALLS, 'post-agent' as const]

export const hooks: HookFormat = {
  at: { project: { write: FILE }, user: { write: FILE } },
  // Its CLI 3.0.76 starts a run with the prompt in its history, and so raises no UserPromptSubmit.
  events: {
    'pre-session': '~TaskStart',
    'post-command': '~TaskComplete',
    'post-prompt': 'TaskComplete',
    ...{ 'pre-bash': 'PreToolUse', 'pre-write': 'PreToolUse' },
    ...{ 'pre-agent': 'PreToolUse', 'pre-tool': 'PreToolUse' },
    ...{ 'post-bash': 'PostToolUse', 'post-write': 'PostToolUse' },
    ...{ 'post-agent': 'PostToolUse', 'post-tool': 'PostToolUse' },
  },
  register: (job, { name }) => addAdapterAt(job, `${parentOf(job.target.hooks!.path)}/${name}.mjs`),
  protocol: {
    // The adapter adds Claude Code's keys to Cline's payload.
    payload: claudeStylePayload({
      session: ['taskId'],
      oldText: ['input.old_text'],
      newText: ['input.new_text'],
      content: ['input.new_text'],
    }),
    replies: {
      block: { json: { cancel: true, errorMessage: '$reason' } },
      rewrite: { json: { overrideInput: '$input' } },
      context: { json: { contextModification: '$context' } },
      contextEvents: AROUND_TOOL_CALLS,
      notices: { stderr: '$notices' },
    },
  },
  // It waits for no hook but those around a tool call, and goes ahead after two minutes.
  limits: Object.fromEntries(AROUND_TOOL_CALLS.map((event) => [event, 120])),
  sessionSources: ['startup'],
}
