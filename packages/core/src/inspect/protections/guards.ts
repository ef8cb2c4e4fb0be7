// The hooks that can block, and what runs each on a target.
import type { ClaudeHooks, CommandHook, Hook } from '../../kinds/hook.ts'
import type { Attempt } from '../../platforms/runs.ts'
import { handlerKey } from '../../render/hooks/own-script.ts'
import { isOwnDialect, startJob } from '../../render/job.ts'
import { keepersOf } from '../../render/settings.ts'
import type { LauncherEvent } from '../../types/hooks.ts'
import { CLAUDE_EVENTS, GUARDS } from '../../utils/claude-events.ts'
import { mappingsIn, textOf } from '../../utils/data.ts'
import { canBlockOn } from '../../utils/hook-events.ts'
import { FILE_WRITERS } from '../../utils/tools.ts'
import { isAt, type Row } from './row.ts'

const TRIED: Partial<Record<string, Attempt>> = {
  'pre-bash': 'shell guard',
  'pre-write': 'write guard',
  'pre-agent': 'subagent guard',
}

function attemptsOn(matcher: string): Attempt[] {
  const attempts = matcher.split('|').map((tool) => {
    if (tool.startsWith('mcp__')) return 'MCP guard'
    if ([...FILE_WRITERS, 'MultiEdit'].includes(tool)) return 'write guard'
    return tool === 'Bash' ? 'shell guard' : undefined
  })
  return attempts.every((each) => each !== undefined) ? attempts : []
}

function commandGuard({ event, filter, canBlock, origin }: CommandHook): Row[] {
  if (!canBlockOn(event) || canBlock === false) return []
  const row: Row = {
    kind: 'guard',
    label: filter ? `${event}: ${filter.join(', ')}` : event,
    position: origin.locate(['event']),
    attempts: TRIED[event] ? [TRIED[event]] : [],
    holding: ({ hooks, gaps }) => ({ by: [hooks.length > 0 ? 'launcher' : 'absent'], gaps }),
  }
  return [row]
}

/** The launcher has an event for each kind of tool. */
function claudeEventOf(event: string): string {
  return CLAUDE_EVENTS[event as LauncherEvent] ?? 'PreToolUse'
}

function handlerGuards(definition: ClaudeHooks): Row[] {
  const handlers = Object.entries(definition.claudeHooks).flatMap(([event, groups]) =>
    groups.flatMap((group, at) =>
      mappingsIn(group.hooks).map((handler, index) => ({
        event,
        matcher: textOf(group.matcher) ?? '',
        isAsync: handler.async === true,
        key: handlerKey(event, at),
        suffix: `.${at + 1}.${index + 1}`,
        position: definition.origin.locate(['claudeHooks', event, at, 'hooks', index]),
      })),
    ),
  )
  // An event that Claude Code lacks keeps its own client's name.
  const isGuard = (event: string) => GUARDS.includes(event) || /^(?:[Bb]efore|pre)/.test(event)
  return handlers
    .filter(({ event, isAsync }) => isGuard(event) && !isAsync)
    .map(({ event, matcher, key, suffix, position }) => ({
      kind: 'guard',
      label: matcher ? `${event}: ${matcher}` : event,
      position,
      attempts: event === 'PreToolUse' ? attemptsOn(matcher) : [],
      holding({ context, hooks, gaps: all }) {
        const isOthers = (gap: (typeof all)[number]) =>
          !isAt(gap, position) && handlers.some((other) => isAt(gap, other.position))
        const gaps = all.filter((gap) => !isOthers(gap))
        if (hooks.some((hook) => hook.id.endsWith(suffix) && claudeEventOf(hook.event) === event))
          return { by: ['launcher'], gaps }
        const job = startJob(context, definition)
        const isWritten = isOwnDialect(job) && context.target.hooks && gaps.length === 0
        const isNative = isWritten === true || keepersOf(job, key).includes(context.target.id)
        return { by: [isNative ? 'client' : 'absent'], gaps }
      },
    }))
}

export function guardsOf(hook: Hook): Row[] {
  return 'claudeHooks' in hook ? handlerGuards(hook) : commandGuard(hook)
}
