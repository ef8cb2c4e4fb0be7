// Turns a client's payload into the input that a hook's script gets.
import path from 'node:path'
import type { Data } from '../../core/src/types/document.ts'
import type { LauncherEvent, PayloadPaths } from '../../core/src/types/hooks.ts'
import type { Client, HookFile } from '../../core/src/types/launcher.ts'
import { ABOUT_TOOLS, CLAUDE_EVENTS } from '../../core/src/utils/claude-events.ts'
import { isData } from '../../core/src/utils/data.ts'
import { withClaudeFields } from './claude-fields.ts'
import { mcpName, mcpReadings } from './mcp-names.ts'
import { matchesName } from './regex.ts'

/** What a script reads from stdin. See docs/reference/hooks.md. */
export interface Payload {
  event: LauncherEvent
  platform: string
  cwd: string
  /** The subagent that is calling, where the client says. */
  agent?: string
  tool?: string
  command?: string
  files?: string[]
  raw: Data
}

/** A client's payload, with the tool's input as earlier hooks have left it. */
export interface Received {
  client: Client
  raw: Data
  input?: Data
}

/** The names that a hook brings along, which help to read an MCP tool's. */
type Names = Pick<HookFile, 'tool' | 'limits' | 'policy' | 'servers'>

/** For clients whose events stand for a tool without naming it. */
const IMPLIED_TOOLS: Record<string, string> = { bash: 'Bash', write: 'Edit', agent: 'Agent' }

export const PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/

export const isText = (value: unknown): value is string => typeof value === 'string' && value !== ''

export function parseObject(text: string): Data | undefined {
  try {
    const value: unknown = JSON.parse(text.trim())
    return isData(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** A list on the way stands for each of its items. */
export function valuesAt(value: unknown, [key, ...rest]: string[]): unknown[] {
  if (key === undefined) return value == null ? [] : [value]
  return [value].flat().flatMap((item) => (isData(item) ? valuesAt(item[key], rest) : []))
}

/** A payload without a tool input has the tool's arguments at its top level. */
function valuesOf({ client, raw, input = raw }: Received, field: keyof PayloadPaths): unknown[] {
  return client.payload[field].flatMap((at) => valuesAt({ ...raw, input }, at.split('.')))
}

export function textOf(received: Received, field: keyof PayloadPaths): string | undefined {
  return valuesOf(received, field).flat().find(isText)
}

/** The tool's arguments, under the client's own keys. */
export function inputOf(client: Client, raw: Data): Data | undefined {
  const [input] = valuesOf({ client, raw }, 'input')
  if (typeof input === 'string') return parseObject(input) ?? { input }
  return isData(input) ? input : undefined
}

export function toolNamed({ tools }: Client, name: string): string | undefined {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined
  return (tool ?? name) === 'PowerShell' ? 'Bash' : tool
}

/** The tools that a call counts as besides the one in the client's table. */
function alsoCountsAs(tool: string | undefined, calledAs: string): string[] {
  if (tool === 'Bash' && /^powershell$/i.test(calledAs)) return ['PowerShell']
  // A patch creates files too.
  return tool === 'Edit' && /patch$/i.test(calledAs) ? ['Write'] : []
}

/**
 * Every name of ours that the call may stand for, the likeliest first. A denial must hold if any
 * of them is denied, and a grant only if the first is granted.
 */
export function toolReadings(received: Received, hook: Names = {}): string[] {
  const { client, raw } = received
  const naming = client.mcp
  const [server, serverTool] = [naming?.fields?.server, naming?.fields?.tool].map((at) =>
    at ? valuesAt(raw, at.split('.')).find(isText) : undefined,
  )
  const name = server && serverTool ? mcpName(server, serverTool) : textOf(received, 'tool')
  if (!name) return []
  const tool = toolNamed(client, name)
  if (tool) return [tool, ...alsoCountsAs(tool, name)]
  if (!naming || client.isScriptFormat) return [name]
  const rules = hook.policy && [...hook.policy.deny, ...hook.policy.ask]
  const named = hook.limits ?? rules?.filter((rule) => rule.startsWith('mcp__'))
  const words = JSON.stringify([hook.tool ?? '', named ?? '']).split(/__|[^\w-]+/)
  const readings = mcpReadings(name, naming, [...(hook.servers ?? []), ...words.filter(Boolean)])
  return readings.length > 0 ? [...new Set(readings)] : [name]
}

/** Of the readings of an MCP tool's name, the script gets the one that its hook is for. */
function toolOf(received: Received, hook: Names = {}): string | undefined {
  const readings = toolReadings(received, hook)
  const isWanted = (name: string) => name.startsWith('mcp__') && matchesName(hook.tool ?? '', name)
  return readings.find(isWanted) ?? readings[0]
}

function filesOf(received: Received, tool: string | undefined): string[] {
  const patch = tool === 'Edit' ? textOf(received, 'patch') : undefined
  const patched = patch?.split('\n').map((line) => PATCH_HEADER.exec(line.trim())?.[2]) ?? []
  return [...valuesOf(received, 'files').flat(), ...patched].filter(isText)
}

function promptOf(received: Received): string | undefined {
  const name = textOf(received, 'slashCommand')
  if (!name) return textOf(received, 'prompt')
  return `/${name} ${textOf(received, 'slashArguments') ?? ''}`.trim()
}

export function normalize(
  received: Received,
  event: LauncherEvent,
  root: string,
  hook?: Names,
): Payload {
  const { client, raw } = received
  const topic = event.split('-')[1]!
  const cwd = textOf(received, 'cwd') ?? root
  const tool = toolOf(received, hook) ?? IMPLIED_TOOLS[topic]
  const prompt = topic === 'command' || topic === 'prompt' ? promptOf(received) : undefined
  const files = [...new Set(filesOf(received, tool).map((file) => path.resolve(cwd, file)))]
  return {
    event,
    platform: client.id,
    cwd,
    agent: textOf(received, 'agent'),
    tool,
    command: tool === 'Bash' ? textOf(received, 'shellCommand') : prompt,
    files: files.length > 0 ? files : undefined,
    raw,
  }
}

/** For a script that was written for Claude Code, which expects one file a call. */
export function claudeScriptInputs(received: Received, payload: Payload): Data[] {
  const { client, raw, input } = received
  const { event, cwd, tool, command, files = [undefined] } = payload
  if (client.isScriptFormat) return [{ ...raw, tool_input: input }]
  const first = (field: keyof PayloadPaths) => valuesOf(received, field)[0]
  const name = CLAUDE_EVENTS[event]
  const common = {
    ...withClaudeFields(event, raw, first),
    hook_event_name: name ?? (event.startsWith('pre-') ? 'PreToolUse' : 'PostToolUse'),
    session_id: first('session'),
    cwd,
  }
  if (name && !ABOUT_TOOLS.includes(event)) return [{ prompt: command, ...common }]
  const texts = {
    content: first('content'),
    old_string: first('oldText'),
    new_string: first('newText'),
  }
  return files.map((file) => ({
    ...common,
    tool_name: tool,
    tool_input: { ...texts, ...input, ...(command && { command }), file_path: file },
    tool_response: first('result'),
  }))
}

/** Some clients ignore matchers, so the tool is checked here as well. */
export function matchesTool(hook: HookFile, { tool = '' }: Payload, calledAs = ''): boolean {
  // The client's own name counts only when spelled out, or it would slip past `^(?!Read$)`.
  const spelledOut = calledAs && hook.tool?.includes(calledAs) ? [calledAs] : []
  const names = [tool, ...alsoCountsAs(tool, calledAs), ...spelledOut]
  return names.some((name) => matchesName(hook.tool ?? '', name))
}
