// Holds an agent to its tool limits, and a session to a policy, in a client that cannot do so
// itself. See docs/reference/enforcement.md.
import path from 'node:path'
import type { HookResult } from '../../core/src/types/launcher.ts'
import type { AgentLimits, SessionPolicy } from '../../core/src/types/tools.ts'
import { asksUser } from '../../core/src/utils/hook-events.ts'
import { FILE_WRITERS, hasPattern, parseToolName } from '../../core/src/utils/tools.ts'
import { checkCommand, UNCLEAR, type Shell } from './limits/commands.ts'
import { parsePowerShell, parseShell } from './limits/parse-shell.ts'
import { matchesWildcard } from './limits/patterns.ts'
import { READING_COMMANDS } from './limits/reading.ts'
import { describeUse, FILE_TOOLS, permits, rulesOf, usesOfPatch } from './limits/rules.ts'
import type { Rules, Use } from './limits/rules.ts'
import { isText, textOf, toolReadings, valuesAt, type Payload, type Received } from './payload.ts'

interface Call {
  received: Received
  payload: Payload
  root: string
}

/** The keys of a tool's input that name what it acts on, in any client. */
const SUBJECT_KEYS = new Map([
  ['WebFetch', ['url', 'urls', 'Url']],
  ['Agent', ['subagent_type', 'agent_type', 'agentName', 'Subagents.TypeName']],
  ['Skill', ['skill', 'name']],
])

/** The keys in which a shell or search tool is given a folder to work in. */
const FOLDER_KEYS = ['workdir', 'dir_path']
const URL_IN_TEXT = /https?:\/\/[^\s"'<>`,;)]+/gi

const READ_RESOURCE = 'read_mcp_resource'
const MAX_QUOTED = 300

function usesOf(tool: string, { received, payload }: Call): Use[] {
  const { input = {} } = received
  const isPatch = tool === 'Edit' && toolReadings(received).includes('Write')
  const patched = isPatch ? Object.values(input).filter(isText).flatMap(usesOfPatch) : []
  if (patched.length > 0) return patched
  if (textOf(received, 'tool') === READ_RESOURCE && isText(input.server)) {
    return [{ tool: `mcp__${input.server}__${READ_RESOURCE}` }]
  }
  // The path as typed comes too, because `files` has lost any `..` after a link.
  const named = FILE_TOOLS.includes(tool)
    ? [textOf(received, 'files'), payload.files, input.paths, input.dir_path].flat()
    : (SUBJECT_KEYS.get(tool) ?? []).flatMap((key) => valuesAt(input, key.split('.')).flat())
  // Gemini CLI fetches the URLs that a prompt names.
  const isPrompt = tool === 'WebFetch' && !named.some(isText) && isText(input.prompt)
  const subjects = isPrompt ? (String(input.prompt).match(URL_IN_TEXT) ?? []) : named.filter(isText)
  if (subjects.length > 0) return subjects.map((subject) => ({ tool, subject }))
  return [{ tool, subject: tool === 'Grep' || tool === 'Glob' ? payload.cwd : undefined }]
}

function shellOf({ allowed, denied }: Rules, calledAs: string, hasFileCommands = false): Shell {
  // A client with one shell tool calls it Bash on Windows too.
  const isPowerShell =
    /^powershell$/i.test(calledAs) || (hasFileCommands && process.platform === 'win32')
  const hasOwnRules = (allowed ?? denied).some(({ name }) => name === 'PowerShell')
  return {
    tool: isPowerShell && hasOwnRules ? 'PowerShell' : 'Bash',
    parse: isPowerShell ? parsePowerShell : parseShell,
    hasFileCommands,
  }
}

function whatIsLeft({ allowed, denied, readsThroughShell }: AgentLimits, rules: Rules): string {
  if (allowed?.length === 0) return 'It may use no tool, so answer from what you have.'
  const reads = readsThroughShell && ['Read', 'Grep'].some((tool) => permits(rules, { tool }))
  return [
    `It may use ${allowed ? `only ${allowed.join(', ')}` : 'any tool'}`,
    denied.length > 0 && `${allowed ? ', but not' : ' except'} ${denied.join(', ')}`,
    reads && `. It may read files with ${READING_COMMANDS}`,
    '. If that is not enough, say so in your answer.',
  ]
    .filter(Boolean)
    .join('')
}

type Limits = Pick<AgentLimits, 'allowed' | 'denied' | 'readsThroughShell'>

/** What the limits forbid in this call, completing "may not …". `tools` are the call's readings. */
function forbiddenAction(limits: Limits, tools: string[], call: Call): string | undefined {
  const { received, payload, root } = call
  const [tool = payload.tool ?? '', ...others] = tools
  const rules = rulesOf(limits, { root, cwd: payload.cwd })
  if (tool === 'Bash') {
    const shell = shellOf(rules, textOf(received, 'tool') ?? '', limits.readsThroughShell)
    const folder = FOLDER_KEYS.map((key) => received.input?.[key]).find(isText) ?? ''
    const cwd = path.resolve(rules.cwd, folder)
    return checkCommand(payload.command ?? '', { ...rules, cwd }, shell)
  }
  // The name of an MCP tool can be split in several ways, and a denial of any of them holds.
  const aliases = others.filter((name) => name.startsWith('mcp__')).map((it) => ({ tool: it }))
  const use =
    usesOf(tool, call).find((each) => !permits(rules, each)) ??
    aliases.find((each) => !permits({ ...rules, allowed: undefined }, each))
  return use && describeUse(use)
}

const shortened = (text: string) =>
  text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text

export function checkLimits(limits: AgentLimits, call: Call): HookResult {
  const { received, payload, root } = call
  if (payload.agent !== limits.agent) return {}
  const tools = toolReadings(received, { limits })
  const [tool = payload.tool ?? ''] = tools
  const calledAs = textOf(received, 'tool') ?? ''
  const isResource = calledAs === READ_RESOURCE
  if (limits.checked?.includes(isResource ? 'mcp' : parseToolName(tool).name) === false) return {}
  if (limits.exempt?.some((it) => matchesWildcard(it, tool) || matchesWildcard(it, calledAs)))
    return {}

  const action = forbiddenAction(limits, tools, call)
  if (!action) return {}
  const left = whatIsLeft(limits, rulesOf(limits, { root, cwd: payload.cwd }))
  return {
    deny: `Blocked by agentmill: the agent "${limits.agent}" may not ${shortened(action)}. ${left}`,
  }
}

/** In a policy, a bare `Edit` is about every tool that changes files. */
const inEffect = (rule: string) =>
  parseToolName(rule).name === 'Edit' && !hasPattern(rule) ? FILE_WRITERS : [rule]

/** The first of the rules that the call meets, and what in the call meets it. */
function firstMatch(rules: string[], policy: SessionPolicy, call: Call) {
  const tools = toolReadings(call.received, { policy })
  const { readsThroughShell } = policy
  const actionUnder = (some: string[]) =>
    forbiddenAction({ denied: some.flatMap(inEffect), readsThroughShell }, tools, call)
  if (rules.length === 0 || !actionUnder(rules)) return undefined
  let left = rules
  while (left.length > 1) {
    const half = left.slice(0, left.length / 2)
    left = actionUnder(half) ? half : left.slice(half.length)
  }
  return { rule: left[0]!, action: shortened(actionUnder(left) ?? UNCLEAR) }
}

export function checkPolicy(policy: SessionPolicy, call: Call): HookResult {
  const denied = firstMatch(policy.deny, policy, call)
  if (denied) {
    const { rule, action } = denied
    const advice = action === UNCLEAR ? '' : ' Do not work around it: tell the user.'
    return {
      deny: `Blocked by agentmill: the policy "${policy.name}" denies ${rule}, so you may not ${action}.${advice}`,
    }
  }
  // In any other client a question would block the call. The build has warned of those.
  const asked = asksUser(call.received.client) && firstMatch(policy.ask, policy, call)
  if (!asked) return {}
  return {
    ask: `The policy "${policy.name}" asks before ${asked.rule}. The agent wants to ${asked.action}.`,
  }
}
