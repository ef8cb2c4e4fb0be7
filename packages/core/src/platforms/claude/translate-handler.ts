// Translates one handler of Claude Code's `hooks.json` for the launcher: its events, tools and command.
import { PLUGIN_ROOT_VARIABLE } from '../../read/script-imports.ts'
import * as value from '../../read/values.ts'
import { TOOLS_BY_TOPIC } from '../../render/hooks/format.ts'
import { OWN_KEY } from '../../render/hooks/own-script.ts'
import { NAME_LIST } from '../../render/mcp/matchers.ts'
import type { Data, DataPath } from '../../types/document.ts'
import type { HookSpec, LauncherEvent } from '../../types/hooks.ts'
import { ABOUT_TOOLS, CLAUDE_EVENTS, SUBJECT_FIELDS } from '../../utils/claude-events.ts'
import { unique } from '../../utils/data.ts'
import { escapeInQuotes, expansionIn, mapByQuoting } from '../../utils/shell.ts'

const EVENTS = new Map(
  Object.entries(CLAUDE_EVENTS).map(([ours, name]) => [name, ours as LauncherEvent]),
)
const TOOL_EVENTS: Partial<Record<string, 'pre' | 'post'>> = {
  PreToolUse: 'pre',
  PostToolUse: 'post',
}
/** Claude Code ignores a matcher on these. */
const UNMATCHED = ['UserPromptSubmit', 'Stop']
const SUPPORTED_KEYS = ['type', 'command', 'args', 'timeout', 'statusMessage', 'shell', OWN_KEY]

type Trigger = Pick<HookSpec, 'event' | 'tool' | 'subject'>

/** A matcher is a list of names or, failing that, a regular expression. */
function namesIn(matcher: string): string[] | undefined {
  if (!NAME_LIST.test(matcher)) return undefined
  return matcher.split(/[|, ]+/).map((name) => (name === 'Task' ? 'Agent' : name))
}

function patternOf(matcher: string): string | undefined {
  const names = namesIn(matcher)
  return names ? `^(${names.join('|')})$` : matcher || undefined
}

function topicOf(tool: string) {
  return (
    (['bash', 'write'] as const).find((topic) => TOOLS_BY_TOPIC[topic].includes(tool)) ?? 'tool'
  )
}

/** Events for one kind of tool, where they will do: not every client has one for all tools. */
function toolTriggers(when: 'pre' | 'post', matcher: string): Trigger[] {
  const topics = unique(namesIn(matcher)?.map(topicOf) ?? ['tool' as const])
  const tool = patternOf(matcher)
  if (topics.includes('tool')) return [{ event: `${when}-tool`, tool }]
  return topics.map((topic) => ({ event: `${when}-${topic}`, tool }))
}

function triggersOf(name: string, matcher: string): Trigger[] {
  const [when, event] = [TOOL_EVENTS[name], EVENTS.get(name)]
  if (when) return toolTriggers(when, matcher)
  if (!event) return []
  if (ABOUT_TOOLS.includes(event)) return [{ event, tool: patternOf(matcher) }]
  return [{ event, subject: SUBJECT_FIELDS[event] && patternOf(matcher) }]
}

/** Claude Code pastes the plugin's folder in, even between single quotes; a shell does not. */
export function readRootFromEnvironment(command: string): string {
  const variable = new RegExp(
    String.raw`\$\{${PLUGIN_ROOT_VARIABLE}\}|\$${PLUGIN_ROOT_VARIABLE}\b`,
    'g',
  )
  return mapByQuoting(command, (part, quote) =>
    part.replace(variable, (match, at: number) => {
      // Without its braces, the name would run on into a letter that follows.
      const end = quote === '"' && /\w/.test(part.charAt(at + match.length)) ? '""' : ''
      return expansionIn(quote, `$${PLUGIN_ROOT_VARIABLE}`) + end
    }),
  )
}

/** Claude Code fills in its folders, and passes all else on as it is. */
function quoted(word: unknown): string {
  const parts = String(word).split(/(\$\{CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)\})/)
  return `"${parts.map((part, index) => (index % 2 === 0 ? escapeInQuotes(part) : part)).join('')}"`
}

/** `specs` is empty for what only Claude Code can run. `ignored` names the keys that do not apply. */
export function translateHandler({ event, group, handler }: Handler) {
  const matcher = typeof group.matcher === 'string' && group.matcher !== '*' ? group.matcher : ''
  const triggers = triggersOf(event, matcher)
  const { command, args } = handler
  const line = Array.isArray(args) ? [command, args].flat().map(quoted).join(' ') : String(command)
  const isRunnable = handler.type === 'command' && handler.shell !== 'powershell'
  const specs = (isRunnable ? triggers : []).map((trigger): Omit<HookSpec, 'id'> => ({
    ...trigger,
    command: readRootFromEnvironment(line),
    timeout: value.number.read(handler.timeout),
    canBlock: handler.async === true ? false : undefined,
    addsContext: event === 'SessionStart' || event === 'UserPromptSubmit' || undefined,
    payload: 'claude',
  }))
  const ignored = Object.keys(handler).filter(
    (key) => !SUPPORTED_KEYS.includes(key) && handler[key] !== false,
  )
  const isMatched =
    !matcher || UNMATCHED.includes(event) || triggers.some((it) => it.tool ?? it.subject)
  return { specs, ignored: isMatched ? ignored : ['matcher', ...ignored] }
}

export interface Handler {
  id: string
  key: string
  event: string
  group: Data
  handler: Data
  field: DataPath
}
