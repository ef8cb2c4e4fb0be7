// What the handlers of Claude Code's `hooks.json` are in the launcher's terms.
import { unique, type Data } from '../../model/data.ts'
import { PLUGIN_ROOT } from '../../model/plugin-paths.ts'
import { escapeInQuotes, expansionIn, mapByQuoting } from '../syntax/shell.ts'
import type { HookSpec, LauncherEvent } from './spec.ts'

const EVENTS: Partial<Record<string, LauncherEvent>> = {
  SessionStart: 'pre-session',
  SessionEnd: 'post-session',
  UserPromptSubmit: 'pre-command',
  Stop: 'post-command',
  SubagentStop: 'post-agent',
}
const TOOL_EVENTS: Partial<Record<string, 'pre' | 'post'>> = {
  PreToolUse: 'pre',
  PostToolUse: 'post',
}
const WRITING = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit']
const UNDERSTOOD = ['type', 'command', 'args', 'timeout', 'statusMessage', 'shell']

type Trigger = Pick<HookSpec, 'event' | 'tool'>

/** Events for one kind of tool, where they will do: not every client has one for all tools. */
function toolTriggers(when: 'pre' | 'post', matcher: string): Trigger[] {
  if (!/^[\w|, -]+$/.test(matcher)) return [{ event: `${when}-tool`, tool: matcher || undefined }]
  const names = matcher.split(/[|, ]+/).map((name) => (name === 'Task' ? 'Agent' : name))
  const topics = unique(
    names.map((name) => (name === 'Bash' ? 'bash' : WRITING.includes(name) ? 'write' : 'tool')),
  )
  const tool = `^(${names.join('|')})$`
  if (topics.includes('tool')) return [{ event: `${when}-tool`, tool }]
  return topics.map((topic) => ({ event: `${when}-${topic}`, tool }))
}

/** Claude Code pastes the plugin's folder in, even between single quotes; a shell does not. */
export function readRootFromEnvironment(command: string): string {
  const variable = new RegExp(String.raw`\$\{${PLUGIN_ROOT}\}|\$${PLUGIN_ROOT}\b`, 'g')
  return mapByQuoting(command, (part, quote) =>
    part.replace(variable, (match, at: number) => {
      // Without its braces, the name would run on into a letter that follows.
      const end = quote === '"' && /\w/.test(part.charAt(at + match.length)) ? '""' : ''
      return expansionIn(quote, `$${PLUGIN_ROOT}`) + end
    }),
  )
}

/** Claude Code fills in its folders, and passes all else on as it is. */
function quoted(word: unknown): string {
  const parts = String(word).split(/(\$\{CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)\})/)
  return `"${parts.map((part, index) => (index % 2 === 0 ? escapeInQuotes(part) : part)).join('')}"`
}

function commandLine({ command, args }: Data): string {
  if (!Array.isArray(args)) return String(command)
  return [command, ...(args as unknown[])].map(quoted).join(' ')
}

/** `specs` is empty for what only Claude Code can run. `ignored` names the keys that do not apply. */
export function translateHandler(event: string, group: Data, handler: Data) {
  const matcher = typeof group.matcher === 'string' && group.matcher !== '*' ? group.matcher : ''
  const [when, simple] = [TOOL_EVENTS[event], EVENTS[event]]
  const triggers = when ? toolTriggers(when, matcher) : simple ? [{ event: simple }] : []
  const isRunnable = handler.type === 'command' && handler.shell !== 'powershell'
  const specs = (isRunnable ? triggers : []).map((trigger): Omit<HookSpec, 'id'> => ({
    ...trigger,
    command: readRootFromEnvironment(commandLine(handler)),
    timeout: typeof handler.timeout === 'number' ? handler.timeout : undefined,
    canBlock: handler.async === true ? false : undefined,
    addsContext: event === 'SessionStart' || event === 'UserPromptSubmit' || undefined,
    payload: 'claude',
  }))
  const ignored = Object.keys(handler).filter((key) => !UNDERSTOOD.includes(key))
  return { specs, ignored: matcher && !when ? ['matcher', ...ignored] : ignored }
}
