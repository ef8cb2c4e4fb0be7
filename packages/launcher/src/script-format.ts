// Serves a script that was written for another client: turns Claude Code's payload into that
// client's, and the script's answer into Claude Code's.
import fs from 'node:fs'
import type { Data } from '../../core/src/types/document.ts'
import type { HookFile } from '../../core/src/types/launcher.ts'
import type { ScriptFormat } from '../../core/src/types/settings.ts'
import { dataOf, isData } from '../../core/src/utils/data.ts'
import { isText, valuesAt } from './payload.ts'
import { matches } from './regex.ts'

const MAX_FILE_BYTES = 8 * 1024 * 1024

function renameKeys(input: Data, pairs: [from: string, to: string][]): Data {
  const names = new Map(pairs)
  const entries = Object.entries(input).filter(([, value]) => value !== undefined)
  return Object.fromEntries(entries.map(([key, value]) => [names.get(key) ?? key, value]))
}

function contentOf(file: unknown): string {
  try {
    const stats = isText(file) ? fs.statSync(file) : undefined
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES
      ? fs.readFileSync(String(file), 'utf8')
      : ''
  } catch {
    return ''
  }
}

/** A write in the form of the `apply_patch` tool. */
function patchOf(tool: unknown, input: Data): string | undefined {
  const { file_path: file, content, old_string: before, new_string: after } = input
  if ((tool !== 'Write' && tool !== 'Edit') || !isText(file)) return undefined
  const given = Object.values(input).find((text) => isText(text) && text.startsWith('*** Begin'))
  if (isText(given)) return given
  const marked = (sign: string, text: unknown) =>
    isText(text) ? text.split('\n').map((line) => sign + line) : []
  const change =
    tool === 'Write'
      ? [`*** Add File: ${file}`, ...marked('+', content)]
      : [`*** Update File: ${file}`, '@@', ...marked('-', before), ...marked('+', after)]
  return ['*** Begin Patch', ...change, '*** End Patch'].join('\n')
}

/** `$spread` lays an object under its siblings. A key whose placeholder has no value is not set. */
function fill(template: unknown, valueOf: (name: string) => unknown): unknown {
  if (isText(template)) return template.startsWith('$') ? valueOf(template.slice(1)) : template
  if (Array.isArray(template)) return template.map((item) => fill(item, valueOf))
  if (!isData(template)) return template
  const entries = Object.entries(template).map(([key, item]) => [key, fill(item, valueOf)] as const)
  const { $spread, ...own } = Object.fromEntries(entries.filter(([, item]) => item !== undefined))
  return { ...(isData($spread) && $spread), ...own }
}

/**
 * A placeholder is one of `computed`, or a dotted path into the payload, in which the tool and its
 * input have the script's names. After `json:`, the value is given as JSON text.
 */
export function toScriptFormat(format: ScriptFormat, payload: Data, root: string): Data {
  const { tools = {}, inputKeys = {}, mcp } = format
  const { tool_name: tool, tool_input: given } = payload
  const input = dataOf(given)
  const [, server, serverTool] = /^mcp__(.+?)__(.+)$/.exec(String(tool)) ?? []
  const own = { ...payload }
  if (isText(tool) && Object.hasOwn(tools, tool)) own.tool_name = tools[tool]
  if (mcp && server) {
    own.tool_name = mcp.prefix + (mcp.separator && server + mcp.separator) + serverTool!
  }
  // The arguments of a server's tool are the server's, in every client.
  if (given && !server) own.tool_input = renameKeys(input, Object.entries(inputKeys))
  const computed: Record<string, () => unknown> = {
    root: () => root,
    time: () => Date.now(),
    date: () => new Date().toISOString(),
    resumptions: () => Number(payload.stop_hook_active === true),
    mcp_server: () => server,
    mcp_tool: () => serverTool,
    old_text: () => input.old_string ?? '',
    new_text: () => input.new_string ?? input.content ?? '',
    file_content: () => contentOf(input.file_path),
    patch: () => patchOf(tool, input),
  }
  const valueOf = (name: string): unknown => {
    if (!name.startsWith('json:')) return computed[name]?.() ?? valuesAt(own, name.split('.'))[0]
    const value = valueOf(name.slice('json:'.length))
    return typeof value === 'string' ? value : JSON.stringify(value)
  }
  return { ...own, ...(fill(format.payload, valueOf) as Data | undefined) }
}

/** The variables that a script expects beside the payload that `toScriptFormat` gave. */
export function scriptVariables({ env = {} }: ScriptFormat, payload: Data): Record<string, string> {
  const values = Object.entries(env).map(([name, at]) => [
    name,
    valuesAt(payload, at.split('.'))[0],
  ])
  return Object.fromEntries(values.filter(([, value]) => isText(value))) as Record<string, string>
}

/** Other clients do not count follow-ups for the script, so it gets one in a turn. */
export function fromScriptFormat(format: ScriptFormat, output: Data, isResumed = false): Data {
  const { answers = {}, inputKeys = {}, decisions = {} } = format
  const first = (field: keyof typeof answers) =>
    answers[field]?.flatMap((at) => valuesAt(output, at.split('.'))).find(Boolean)
  const specific = dataOf(output.hookSpecificOutput)
  const followUp = isResumed ? undefined : first('followUp')
  const input = first('input') ?? specific.updatedInput
  const ours = Object.entries(inputKeys).map(([key, own]): [string, string] => [own, key])
  const said = first('decision') ?? output.decision
  const decision = Object.entries(decisions).find(([word]) => word === said)?.[1] ?? said
  return {
    ...output,
    decision: followUp ? 'block' : decision,
    reason: followUp ?? first('reason') ?? output.reason,
    hookSpecificOutput: {
      ...specific,
      additionalContext: first('context') ?? specific.additionalContext,
      updatedInput: isData(input) ? renameKeys(input, ours) : undefined,
    },
  }
}

export function matchesCommand({ script }: HookFile, command: string | undefined): boolean {
  return !script?.commandPattern || command === undefined || matches(script.commandPattern, command)
}
