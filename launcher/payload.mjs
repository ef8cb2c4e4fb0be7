// Turns each client's payload into the one shape that hooks get.
import path from 'node:path'

/** By Claude Code's name for the tool: what the clients call it. */
const TOOLS = {
  Bash: 'Bash bash powershell Shell Execute run_shell_command run_in_terminal exec',
  Write: 'Write write create Create write_file create_file',
  Edit:
    'Edit MultiEdit edit apply_patch ApplyPatch replace replace_string_in_file ' +
    'multi_replace_string_in_file insert_edit_into_file',
  Agent: 'Agent Task task invoke_agent sessions_spawn runSubagent',
  Read: 'read view read_file',
  Glob: 'glob',
  Grep: 'grep rg grep_search',
  WebFetch: 'webfetch web_fetch FetchUrl',
  WebSearch: 'websearch web_search google_web_search',
}

/** For the clients whose events stand for a tool without naming it. */
const IMPLIED_TOOLS = { bash: 'Bash', write: 'Edit', agent: 'Agent' }

const CLAUDE_EVENTS = {
  'pre-session': 'SessionStart',
  'post-session': 'SessionEnd',
  'pre-command': 'UserPromptSubmit',
  'post-command': 'Stop',
  'post-agent': 'SubagentStop',
}

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/

export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

const isText = (value) => typeof value === 'string' && value !== ''

export function parseObject(text) {
  try {
    const value = JSON.parse(text.trim())
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** The tool's arguments, in the client's own spelling. */
export function inputOf(raw) {
  const input = raw.tool_input ?? raw.toolArgs ?? raw.tool_info ?? raw.args ?? raw.params
  if (typeof input === 'string') return parseObject(input) ?? { input }
  return isObject(input) ? input : undefined
}

function toolOf(raw, topic) {
  const name = raw.tool_name ?? raw.toolName ?? raw.tool
  if (!isText(name)) return IMPLIED_TOOLS[topic]
  return Object.keys(TOOLS).find((tool) => TOOLS[tool].split(' ').includes(name)) ?? name
}

function filesOf(input, tool) {
  const named = [input, ...(input.replacements ?? [])].flatMap((each) => [
    each.file_path,
    each.filePath,
    each.notebook_path,
    each.path,
  ])
  const patch = [input.command, input.patchText, input.patch, input.input].find(isText)
  const lines = tool === 'Edit' && patch ? patch.split('\n') : []
  return [...named, ...lines.map((line) => PATCHED_FILE.exec(line.trim())?.[1])].filter(isText)
}

function commandOf(raw, input, topic, tool) {
  if (tool === 'Bash') return [input.command, input.command_line].find(isText)
  if (topic !== 'command') return undefined
  const name = [raw.command_name, raw.command, raw.name].find(isText)
  if (name) return `/${name} ${raw.command_args ?? raw.arguments ?? ''}`.trim()
  return [raw.prompt, input.user_prompt].find(isText)
}

export function normalize({ platform, event, raw, input = raw, root }) {
  const topic = event.split('-')[1]
  const cwd = [raw.cwd, input.cwd].find(isText) ?? root
  const tool = toolOf(raw, topic)
  const files = [...new Set(filesOf(input, tool).map((file) => path.resolve(cwd, file)))]
  return {
    event,
    platform,
    cwd,
    tool,
    command: commandOf(raw, input, topic, tool),
    files: files.length > 0 ? files : undefined,
    raw,
  }
}

/** For scripts that were written for Claude Code. They expect one file a call. */
export function claudePayloads({ event, platform, cwd, tool, command, files, raw }, input) {
  if (platform.startsWith('claude')) return [{ ...raw, tool_input: input }]
  const name = CLAUDE_EVENTS[event] ?? (event.startsWith('pre-') ? 'PreToolUse' : 'PostToolUse')
  const common = {
    ...raw,
    hook_event_name: name,
    session_id: raw.session_id ?? raw.sessionId ?? raw.sessionID ?? raw.conversation_id,
    cwd,
  }
  if (!name.endsWith('ToolUse')) return [{ prompt: command, ...common }]
  const spelled = {
    content: input?.file_text,
    old_string: input?.oldString ?? input?.old_str,
    new_string: input?.newString ?? input?.new_str,
  }
  return (files ?? [undefined]).map((file) => ({
    ...common,
    tool_name: tool,
    tool_input: { ...spelled, ...input, ...(command && { command }), file_path: file },
    tool_response: raw.tool_response ?? raw.toolResult ?? raw.tool_output ?? raw.result,
  }))
}
