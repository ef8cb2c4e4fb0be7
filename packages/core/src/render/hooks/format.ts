// What the clients' hook formats have in common. Most follow Claude Code's.
import { pathToFileURL } from 'node:url'
import type { Data } from '../../types/document.ts'
import type {
  Events,
  HookFormat,
  LauncherEvent,
  PayloadPaths,
  Replies,
  Reply,
} from '../../types/hooks.ts'
import type { Job } from '../../types/job.ts'
import type { ToolTable } from '../../types/tools.ts'
import { defined, unique } from '../../utils/data.ts'
import { SHELL_TOOLS } from '../../utils/tools.ts'
import { addEntry, addFile } from '../job.ts'
import { BANNER, builtCode, LAUNCHER } from './launcher.ts'
import { launchCommand } from './registration.ts'

export const BEFORE_TOOL_CALLS: LauncherEvent[] = ['pre-bash', 'pre-write', 'pre-agent', 'pre-tool']

export const AFTER_TOOL_CALLS: LauncherEvent[] = [
  'post-bash',
  'post-write',
  'post-tool',
  'post-failure',
]
export const TURN_ENDS: LauncherEvent[] = ['post-prompt', 'post-agent']

export const CLAUDE_STYLE_EVENTS: Events = {
  'pre-session': 'SessionStart',
  'post-session': 'SessionEnd',
  'pre-command': '~UserPromptSubmit',
  'post-command': '~Stop',
  'pre-prompt': 'UserPromptSubmit',
  'post-prompt': 'Stop',
  'post-agent': 'SubagentStop',
}

/** The tools whose calls raise the events of each topic. */
export const TOOLS_BY_TOPIC = {
  bash: SHELL_TOOLS,
  write: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
}

/** A write as a list of replacements, for the payload of a `ScriptFormat`. */
export const EDITS = [{ old_string: '$old_text', new_string: '$new_text' }]

/** For a client with one event before all tools and one after, and a matcher on the tool's name. */
export function toolEvents(before: string, after: string, names: ToolTable['names']): Events {
  const matcher = (tools: string[]) => unique(tools.flatMap((it) => names[it] ?? [])).join('|')
  const [bash, write] = [matcher(TOOLS_BY_TOPIC.bash), matcher(TOOLS_BY_TOPIC.write)]
  return {
    'pre-bash': `${before} ${bash}`,
    'post-bash': `${after} ${bash}`,
    'pre-write': `${before} ${write}`,
    'post-write': `${after} ${write}`,
    'pre-tool': before,
    'post-tool': after,
  }
}

/** The paths of Claude Code's payload, each followed by the client's own. */
export function claudeStylePayload(own: Partial<PayloadPaths> = {}): PayloadPaths {
  const paths = (field: keyof PayloadPaths, ...common: string[]) => common.concat(own[field] ?? [])
  return {
    event: paths('event', 'hook_event_name'),
    session: paths('session', 'session_id'),
    agent: paths('agent'),
    subagent: paths('subagent', 'agent_type', 'input.subagent_type'),
    isResumed: paths('isResumed', 'stop_hook_active'),
    cwd: paths('cwd', 'cwd', 'input.cwd'),
    prompt: paths('prompt', 'prompt'),
    slashCommand: paths('slashCommand', 'command_name'),
    slashArguments: paths('slashArguments', 'command_args'),
    tool: paths('tool', 'tool_name'),
    input: paths('input', 'tool_input'),
    result: paths('result', 'tool_response'),
    shellCommand: paths('shellCommand', 'input.command'),
    files: paths('files', 'input.file_path', 'input.filePath', 'input.notebook_path', 'input.path'),
    patch: paths('patch', 'input.command', 'input.patch', 'input.input'),
    content: paths('content', 'input.content'),
    oldText: paths('oldText', 'input.old_string'),
    newText: paths('newText', 'input.new_string'),
  }
}

export function hookSpecificOutput(fields: Data): Reply {
  return { json: { hookSpecificOutput: { hookEventName: '$event', ...fields } } }
}

/** The same reply for each of `events`. */
export function replyOn(events: LauncherEvent[], json: Data): Replies['blockOn'] {
  return Object.fromEntries(events.map((event) => [event, { json }]))
}

/**
 * A block is JSON, because PowerShell turns the exit code 2 into 1, on which clients go ahead. It
 * names its event itself, so that it holds when the payload could not be read. No reply says
 * "allow", which in Claude Code and Droid would bypass the user's permission rules.
 */
export const CLAUDE_STYLE_REPLIES: Replies = {
  block: hookSpecificOutput({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: '$reason',
  }),
  blockOn: {
    ...replyOn(['pre-command', 'pre-prompt', ...TURN_ENDS], {
      decision: 'block',
      reason: '$reason',
    }),
    'pre-permission': hookSpecificOutput({
      hookEventName: 'PermissionRequest',
      decision: { behavior: 'deny', message: '$reason' },
    }),
  },
  ask: hookSpecificOutput({ permissionDecision: 'ask', permissionDecisionReason: '$reason' }),
  rewrite: hookSpecificOutput({ updatedInput: '$input' }),
  context: hookSpecificOutput({ additionalContext: '$context' }),
  contextEvents: ['pre-session', 'pre-command', 'pre-prompt', 'on-subagent', ...AFTER_TOOL_CALLS],
  notices: { json: { systemMessage: '$notices' } },
}

export function claudeStyleEntry(command: string, timeout: number): Data {
  return { hooks: [{ type: 'command', command, timeout }] }
}

interface Settings {
  /** The keys above the events. Default: `hooks`. */
  under?: string[]
  version?: number
  /** The variable in which the client gives a hook the project's root. */
  projectVariable?: string
  /** The client always starts a hook in the project's root. */
  startsInRoot?: boolean
  /** An item of the event's list, without its matcher. */
  entry: (command: string, seconds: number) => Data
}

/** Registers the launcher once for each event, since no client runs several commands in order. */
export function inSettings(settings: Settings): HookFormat['register'] {
  const { under = ['hooks'], version, projectVariable, startsInRoot, entry } = settings
  return (job, { name, matcher, event, seconds }) => {
    const { hooks, plugin } = job.target
    const variable = plugin ? plugin.root.variable : projectVariable
    const command = launchCommand(job, {
      event,
      name,
      variable,
      placeholder: plugin?.root.inHooks,
      startsInRoot: startsInRoot && !plugin,
    })
    if (version) addEntry(job, hooks!.path, { at: ['version'], value: version, mode: 'default' })
    const value = defined({ matcher, ...entry(command, seconds) })
    addEntry(job, hooks!.path, { at: [...under, name], value, mode: 'item' })
  }
}

/** Writes the platform's `adapter.ts` as its plugin file, for a client without command hooks. */
export function addAdapter(job: Job) {
  addAdapterAt(job, job.target.hooks!.path)
}

export function addAdapterAt(job: Job, path: string) {
  const from = '../'.repeat(path.split('/').length - 1) || './'
  const store = job.config.home?.store
  const address = store && JSON.stringify(pathToFileURL(`${store}/${LAUNCHER}`).href)
  const location = `const LAUNCHER = ${address ?? `'${from}${LAUNCHER}'`}`
  addFile(job, path, `${BANNER}\n${location}\n\n${builtCode(job.target.family)}`)
}
