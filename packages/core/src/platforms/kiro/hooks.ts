// Kiro's hooks: files with a flat list, whose commands answer with an exit code and plain text.
// https://kiro.dev/docs/hooks/
import * as hook from '../../render/hooks/format.ts'
import { launchCommand } from '../../render/hooks/registration.ts'
import { addEntry } from '../../render/job.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { HookSource } from '../../types/settings.ts'
import { dataOf, defined } from '../../utils/data.ts'
import { tools } from './agents.ts'

const FILE = '.kiro/hooks/agentmill.json'

const source: HookSource = {
  files: [{ path: '.kiro/hooks/*.json', under: [] }],
  groups: ({ hooks: listed }) =>
    (Array.isArray(listed) ? listed : []).map((item, index) => {
      const { trigger, action, ...rest } = dataOf(item)
      return { event: String(trigger), group: { ...rest, ...dataOf(action) }, at: ['hooks', index] }
    }),
  isOff: (_, { enabled }) => enabled === false,
  aliases: tools.names,
  script: () => ({
    inputKeys: { file_path: 'path', content: 'text', old_string: 'oldStr', new_string: 'newStr' },
  }),
}

export const hooks: HookFormat = {
  at: { project: { write: FILE }, user: { write: FILE } },
  events: {
    ...hook.toolEvents('PreToolUse', 'PostToolUse', tools.calls!),
    'pre-session': 'SessionStart',
    'pre-command': '~UserPromptSubmit',
    'post-command': '~Stop',
    'pre-prompt': 'UserPromptSubmit',
    'post-prompt': 'Stop',
  },
  register(job, { name: trigger, matcher, event, seconds: timeout }) {
    const { path } = job.target.hooks!
    const action = { type: 'command', command: launchCommand(job, { event, name: trigger }) }
    const value = defined({ name: `agentmill ${event}`, trigger, matcher, action, timeout })
    addEntry(job, path, { at: ['version'], value: 'v1', mode: 'default' })
    addEntry(job, path, { at: ['hooks'], value, mode: 'item' })
  },
  protocol: {
    // As its editor 1.0.309 sends them: https://github.com/awslabs/aidlc-workflows/issues/763
    payload: hook.claudeStylePayload({
      files: ['input.paths', 'input.targetFile', 'input.operations.path'],
      content: ['input.text'],
      oldText: ['input.oldStr'],
      newText: ['input.newStr', 'input.text'],
    }),
    replies: {
      block: { status: 2, stderr: '$reason' },
      context: { stdout: '$context' },
      contextEvents: ['pre-session', 'pre-command', 'pre-prompt'],
      notices: { stderr: '$notices' },
    },
  },
  source,
  // No `resumes`: a Stop hook is not told that it has already made the model go on, and could loop.
  cannotModify: hook.BEFORE_TOOL_CALLS,
  sessionSources: ['startup'],
}
