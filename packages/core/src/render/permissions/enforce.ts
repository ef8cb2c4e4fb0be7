// Has the launcher hold a session to the rules that its client cannot. See docs/reference/enforcement.md.
import type { LauncherEvent } from '../../types/hooks.ts'
import type { Job } from '../../types/job.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { parsePermissionRule } from '../../utils/permission-rules.ts'
import { someOf } from '../../utils/text.ts'
import { FILE_WRITERS, hasPattern, parseToolName, WRITING_TOOLS } from '../../utils/tools.ts'
import { eventsFor, isMatchable, PRIORITY } from '../enforce.ts'
import { canAsk } from '../hooks/abilities.ts'
import { addHook } from '../hooks/index.ts'
import { degrade, widen } from '../job.ts'

/** A deny or ask that the client's own rules do not wholly hold. */
export interface PolicyRule {
  list: 'deny' | 'ask'
  /** Its place in that list. */
  index: number
  /** In Claude Code's syntax. */
  text: string
  /** The client has a rule of its own for it, which holds in the plain case. */
  isNative?: boolean
}

/** Every client's hooks know these, by its table of tools or by the same name. */
const COMMON_TOOLS = [...WRITING_TOOLS, 'Read', 'Grep', 'Glob', 'mcp']

const toolOf = ({ text }: PolicyRule) => parseToolName(text).name
const isAboutPath = (rule: PolicyRule, tool: string) =>
  toolOf(rule) === tool && hasPattern(rule.text)

export function listed(rules: { text: string }[]): string {
  return someOf(unique(rules.map(({ text }) => text)))
}

/** The tools whose calls can break a rule. */
function toolsOf(rule: PolicyRule): string[] {
  if (toolOf(rule) !== 'Edit') return [toolOf(rule)]
  return hasPattern(rule.text) ? WRITING_TOOLS : FILE_WRITERS
}

/** Why the launcher cannot hold a rule, completing "<Platform> …". */
function obstacleTo(job: Job, rule: PolicyRule): string | undefined {
  const { hooks, hasUserHooks, tools } = job.target
  if (!hooks) return hasUserHooks ? 'takes hooks only from --global' : 'has no hooks'
  const tool = toolOf(rule)
  if (rule.list === 'ask' && !canAsk(hooks, job.registry)) return 'lets no hook ask the user'
  const { type } = parsePermissionRule(rule.text)
  // `Write(path)` and its like mean nothing in Claude Code either.
  const isIdle = type === 'malformed' || (type === 'other' && tool !== 'Skill')
  if (isIdle || (hasPattern(rule.text) && !isMatchable(rule.text)))
    return 'has no rule of this form'
  const canBlock = (event: LauncherEvent) =>
    hooks.events[event] && !hooks.cannotBlock?.includes(event)
  if (!eventsFor(job, toolsOf(rule)).every(canBlock))
    return 'does not run the launcher before such a call'
  // What it reads through its shell is checked there.
  if (hooks.unseen?.[tool] && !isAboutPath(rule, 'Read')) return hooks.unseen[tool]
  const known = [...COMMON_TOOLS, ...Object.keys({ ...tools?.names, ...tools?.calls })]
  const isKnown = hooks.protocol.isScriptFormat || known.includes(tool) || tool.includes('*')
  return isKnown ? undefined : 'is not known to show a hook such a tool'
}

function reportUnheld(job: Job, obstacle: string, rules: PolicyRule[]) {
  const [partly, not] = [true, false].map((is) => rules.filter((it) => Boolean(it.isNative) === is))
  const effects = [
    not!.length > 0 && `nothing enforces ${listed(not!)}`,
    partly!.length > 0 && `only its own rules enforce ${listed(partly!)}, and those in part`,
  ]
  const { list, index } = rules[0]!
  const message = `${job.target.title} ${obstacle}, so ${effects.filter(Boolean).join('; ')}.`
  widen(job, [list, index], 'permission rules not enforced', message)
}

function reportSearches(job: Job, held: PolicyRule[]) {
  const unread = held.filter((rule) => isAboutPath(rule, 'Read'))
  if (unread.length === 0) return
  const { list, index } = unread[0]!
  const message = `${job.target.title} does not tell a hook which files the search of a folder opens, so a search can get past ${listed(unread)}. Keep secrets out of the project's folder.`
  widen(job, [list, index], 'denied files can be searched', message)
}

function reportSubagents(job: Job, held: PolicyRule[]) {
  const { title, hooks } = job.target
  const open = held.filter((rule) => hooks?.unseenInSubagents?.includes(toolOf(rule)))
  if (open.length === 0) return
  const message = `${title} runs no hooks in a subagent, so one can get past ${listed(open)}.`
  widen(job, [open[0]!.list, open[0]!.index], 'subagents not checked', message)
}

function reportSkippedQuestions(job: Job, held: PolicyRule[]) {
  const { title, hooks } = job.target
  const asked = held.filter(({ list, isNative }) => list === 'ask' && !isNative)
  if (!hooks?.askCaveat || asked.length === 0) return
  const message = `${title} ignores a hook's question ${hooks.askCaveat}, so there it does not ask before ${listed(asked)}.`
  widen(job, ['ask', asked[0]!.index], 'permission not always asked', message)
}

/** Registers the launcher for the rules that it can hold, and warns once for each cause of a gap. */
export function enforceRules(job: Job, rules: PolicyRule[]): void {
  const { definition, target } = job
  const byObstacle = groupBy(rules, (rule) => obstacleTo(job, rule) ?? '')
  for (const [obstacle, unheld] of byObstacle) if (obstacle) reportUnheld(job, obstacle, unheld)
  const held = byObstacle.get('')
  if (!held || !target.hooks) return

  const textsIn = (list: PolicyRule['list']) =>
    unique(held.filter((rule) => rule.list === list).map(({ text }) => text))
  const policy = {
    name: definition.id,
    deny: textsIn('deny'),
    ask: textsIn('ask'),
    readsThroughShell: target.hooks.unseen?.Read ? true : undefined,
  }
  for (const event of eventsFor(job, unique(held.flatMap(toolsOf)))) {
    addHook(job, { id: `${definition.id}.policy`, event, command: '', policy, priority: PRIORITY })
  }
  reportSearches(job, held)
  reportSubagents(job, held)
  reportSkippedQuestions(job, held)
  const { list, index } = held[0]!
  const message = `${target.title} cannot wholly enforce ${listed(held)} itself, so a hook in ${target.hooks.path} checks its tool calls.`
  degrade(job, [list, index], 'permission rules enforced by a hook', message, 'info')
}
