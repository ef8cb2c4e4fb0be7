// Makes up the payload that a client would send for a call, from the paths in its protocol.
import { claudeStylePayload } from '../../render/hooks/format.ts'
import type { Data } from '../../types/document.ts'
import type { LauncherEvent, PayloadPaths } from '../../types/hooks.ts'
import type { Target } from '../../types/platform.ts'
import { isData } from '../../utils/data.ts'
import { nativeEvent } from '../../utils/hook-events.ts'
import { parseToolName } from '../../utils/tools.ts'

/** What the user wants tried. */
export interface Action {
  /** By our name. Absent for an event that is not about a tool. */
  tool?: string
  /** A shell command, or else a prompt. */
  command?: string
  /** An absolute path. */
  file?: string
  /** More of the tool's arguments, or else of the payload. */
  input?: Data
}

const COMMON = claudeStylePayload()
/** Such a path is for a rarer shape, such as a list of edits. */
const IS_NESTED = /^(?:input\.\w+|(?!input\.)\w+)\./

function setAt(data: Data, [key, ...rest]: string[], value: unknown) {
  const inner = data[key!]
  if (rest.length === 0) data[key!] = value
  else setAt(isData(inner) ? inner : (data[key!] = {}), rest, value)
}

/** The client's name for a tool of ours. Some have only one tool to create and to change files. */
function calledIn({ tools, mcp, hooks }: Target, tool: string): string {
  const { server, serverTool = '' } = parseToolName(tool)
  if (hooks?.protocol.isScriptFormat) return tool
  if (server !== undefined) {
    if (!mcp?.toolName) return tool
    const { prefix, separator } = mcp.toolName
    return prefix + (separator && (mcp.serverName?.(server) ?? server) + separator) + serverTool
  }
  const names = { ...tools?.names, ...tools?.calls }
  const patch = tool === 'Write' ? names.Edit?.slice(0, 1).find(isPatchTool) : undefined
  return names[tool]?.[0] ?? patch ?? tool
}

const isPatchTool = (name: string) => /patch$/i.test(name)

/** It has the fields that the launcher reads; a real payload has more. */
export function payloadFor(
  target: Target,
  event: LauncherEvent,
  action: Action,
  cwd: string,
): Data {
  const { events, protocol } = target.hooks!
  const { tool, command, file, input: more } = action
  // A client repeats a common path to say that it is the one which its own tools use.
  const ownPath = (field: keyof PayloadPaths) => {
    const own = protocol.payload[field].slice(COMMON[field].length)
    return own.find((at) => COMMON[field].includes(at)) ?? own.find((at) => !IS_NESTED.test(at))
  }
  const raw: Data = {}
  const input: Data = {}
  const put = (field: keyof PayloadPaths, value: unknown) => {
    const at = ownPath(field) ?? protocol.payload[field][0]
    if (at === undefined || value === undefined) return
    const [first, ...rest] = at.split('.')
    if (first === 'input' && rest.length > 0) setAt(input, rest, value)
    else setAt(raw, [first!, ...rest], value)
  }
  const { name, matcher } = nativeEvent(events[event])
  // A client with keys of its own has a payload for each event, which does not name it.
  if (!ownPath('tool')) put('event', name)
  put('session', 'hook-run')
  put('cwd', cwd)
  if (event === 'pre-session') raw.source = 'startup'

  const called = tool && calledIn(target, tool)
  if (called && isPatchTool(called) && file) {
    put('patch', `*** Begin Patch\n*** Add File: ${file}\n+\n*** End Patch`)
  } else put('files', file)
  if (tool === 'Write' && !isPatchTool(called!)) put('content', '')
  put(tool ? 'shellCommand' : 'prompt', command)
  // An event that is for one tool alone does not name it.
  const namesTool = called && (matcher !== undefined || !/-(?:bash|write|agent)$/.test(event))
  if (namesTool) put('tool', called)
  if (namesTool && event.startsWith('post-')) put('result', '')
  if (!namesTool && !ownPath('input')) return { ...raw, ...input, ...more }
  if (tool ?? Object.keys(input).length > 0) put('input', { ...input, ...(tool && more) })
  return tool ? raw : { ...raw, ...more }
}
