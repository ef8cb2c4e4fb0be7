// The events of an agent's session, which become the client's own hooks.
import type { Behavior, BehaviorAction, BehaviorEvent } from '../../../model/extension.ts'
import { KNOWN_TOOLS, parseToolName } from '../../../model/tools.ts'
import { shellLine } from '../../automations/shell.ts'
import { HOOK_CLIENTS } from '../../hooks/clients.ts'
import { addHook, hookFolder, type HookSpec } from '../../hooks/index.ts'
import { addAssets, addFile, report, type Job } from '../../job.ts'
import { addInstructions } from '../../sharing/instructions.ts'
import { code } from '../../syntax/markdown.ts'
import {
  activation,
  eventVariables,
  logCommand,
  messageOf,
  omitAction,
  printCommand,
  scriptCommand,
} from './actions.ts'
import { standalonePrompt } from './prompt.ts'

const EVENTS = {
  on_session_start: 'pre-session',
  on_session_end: 'post-session',
  on_file_write: 'post-write',
  on_tool_complete: 'post-tool',
} as const

type SessionEvent = keyof typeof EVENTS

interface Subscription {
  event: SessionEvent
  index: number
  action: BehaviorAction
}

export function isSessionEvent(event: BehaviorEvent): event is SessionEvent {
  return event in EVENTS
}

/** A `tool` that is none of the agent's, such as `tsc`, is a word in a shell command. */
function selector({ event, action: { tool, filter } }: Subscription) {
  if (!tool) return { event: EVENTS[event], filter: filter ? [filter] : undefined }
  const { name, pattern, server, serverTool } = parseToolName(tool)
  const known = KNOWN_TOOLS.find((each) => each.toLowerCase() === name.toLowerCase())
  if (server) {
    const start = `mcp__${server}__${serverTool ?? ''}`.replace(/[^\w-]/g, '\\$&')
    return { event: 'post-tool', tool: `^${start}${serverTool ? '$' : ''}` } as const
  }
  if (known === 'Bash' && pattern) return { event: 'post-bash' as const, filter: [pattern] }
  if (known) return { event: 'post-tool', tool: `^${known}$` } as const
  const words = [tool, `* ${tool}`, `*/${tool}`].flatMap((start) => [start, `${start} *`])
  return { event: 'post-bash' as const, filter: words }
}

function hook(job: Job<Behavior>, subscription: Subscription, command: string, addsContext?: true) {
  const { event, index } = subscription
  const spec: HookSpec = {
    id: `behavior.${job.extension.id}.${index + 1}`,
    ...selector(subscription),
    command,
    env: eventVariables(job.extension, event),
    canBlock: false,
    addsContext,
  }
  return addHook(job, spec)
}

function moment({ event, action: { filter, tool } }: Subscription): string {
  if (event === 'on_session_start') return 'At the start of each session'
  if (event === 'on_file_write')
    return `After you write a file${filter ? ` that matches ${code(filter)}` : ''}`
  return `After you run ${tool ? code(tool) : 'a tool'}`
}

/** `notify` and `activate` go through the model, which hears from hooks only as a session starts. */
function tellModel(job: Job<Behavior>, subscription: Subscription, skill: string): boolean {
  const { extension, platform } = job
  const { event, index, action } = subscription
  const activates = action.action === 'activate'
  const text = activates
    ? activation(skill, action)
    : `Tell the user: "${messageOf(extension, event, action)}"`
  const client = HOOK_CLIENTS[platform.id]
  if (event === 'on_session_start' && client && !client.takesNoContext) {
    const file = `${hookFolder(job, `behavior.${extension.id}.prompt`)}/prompt.md`
    const command = printCommand(text) + (activates ? ` && ${shellLine(['cat', file])}` : '')
    if (hook(job, subscription, command, true)) {
      if (activates) addFile(job, file, standalonePrompt(job))
      return true
    }
  }
  const before = job.pieces.length
  addInstructions(job, `${moment(subscription)}: ${text}\n`)
  if (job.pieces.length === before) return false
  report(job, {
    code: 'degraded',
    field: ['hooks', event, index],
    topic: 'action left to the model',
    message: `${platform.title} cannot reach the model from a hook on ${event}, so a standing instruction asks for this.`,
    severity: 'info',
  })
  return true
}

function subscribe(job: Job<Behavior>, subscription: Subscription, skill: string): boolean {
  const { extension } = job
  const { event, action } = subscription
  if (action.action === 'log')
    return hook(job, subscription, logCommand(extension, messageOf(extension, event, action)))
  if (!action.script) return tellModel(job, subscription, skill)
  const folder = hookFolder(job, `behavior.${extension.id}`)
  const isHooked = hook(job, subscription, scriptCommand(extension, folder, action.script))
  if (isHooked) addAssets(job, folder)
  return isHooked
}

export function addSessionHooks(
  job: Job<Behavior>,
  event: SessionEvent,
  actions: BehaviorAction[],
  skill: string,
) {
  for (const [index, action] of actions.entries()) {
    if (event === 'on_session_end' && ['notify', 'activate'].includes(action.action))
      omitAction(job, event, index, 'Nobody is left to hear of it when a session has ended')
    else if (!subscribe(job, { event, index, action }, skill))
      omitAction(job, event, index, `${job.platform.title} has no hook for ${event} to do this`)
  }
}
