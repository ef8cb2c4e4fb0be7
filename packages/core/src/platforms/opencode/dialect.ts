// Reads OpenCode's agents and commands, and turns permission rules into limits.
// https://opencode.ai/docs/agents
import { AGENT, EFFORTS, type Agent } from '../../kinds/agent.ts'
import { peek } from '../../read/definition.ts'
import { dialectReader, type Translation } from '../../read/dialect.ts'
import { INVOCABLE } from '../../read/fields.ts'
import * as value from '../../read/values.ts'
import type { Data } from '../../types/document.ts'
import { dataOf, filled, isData, unique } from '../../utils/data.ts'
import { COLORS, tools } from './agents.ts'

/** Of the rules that match a call, the last decides. */
interface PermissionRule {
  key: string
  pattern: string
  effect: unknown
}

/** Keys of the older `tools`, and of version 2, under their names in `permission`. */
const ALIASES = new Map([
  ...['write', 'patch', 'multiedit'].map((key) => [key, 'edit'] as const),
  ['shell', 'bash'],
  ['subagent', 'task'],
])
/** Claude Code's other ways to the same thing. */
const ALSO: Record<string, string[]> = { Edit: ['NotebookEdit'], Bash: ['PowerShell'] }
const WITH_PATTERNS = ['Bash', 'Agent', 'Read', 'Write', 'Edit']
const NOT_TOOLS = ['external_directory', 'doom_loop', 'plan_enter', 'plan_exit']
/** Kilo Code has renamed the first to the second. */
const DEFAULT_AGENTS = ['build', 'code']
const BUILT_IN = Object.values(tools.names).flat()

function rulesOf(switches: Data, { permission, permissions }: Data): PermissionRule[] {
  const byPattern = (rule: unknown) => Object.entries(isData(rule) ? rule : { '*': rule })
  return [
    ...Object.entries(switches).map(([key, isOn]) => {
      return { key, pattern: '*', effect: value.flag.read(isOn) ? 'allow' : 'deny' }
    }),
    ...byPattern(permission ?? {}).flatMap(([key, rule]) =>
      byPattern(rule).map(([pattern, effect]) => ({ key, pattern, effect })),
    ),
    ...(Array.isArray(permissions) ? permissions : []).map(dataOf).map((rule) => {
      const pattern = value.text.read(rule.resource) ?? '*'
      return { key: String(rule.action), pattern, effect: rule.effect }
    }),
  ]
    .filter(({ pattern }) => pattern !== '')
    .map((rule) => ({ ...rule, key: ALIASES.get(rule.key) ?? rule.key }))
}

function matches(glob: string, key: string): boolean {
  return glob.endsWith('*') ? key.startsWith(glob.slice(0, -1)) : glob === key
}

/** An MCP tool's key is `server_tool`, and either part may have a `_` of its own. */
function serverTools(key: string): string[] {
  if (/^[^*]+_\*$/.test(key)) return [`mcp__${key.slice(0, -2)}`]
  if (key.includes('*') || NOT_TOOLS.includes(key)) return []
  return [...key.matchAll(/_/g)].map(
    ({ index }) => `mcp__${key.slice(0, index)}__${key.slice(index + 1)}`,
  )
}

function limitsOf(rules: PermissionRule[], report: (message: string) => void) {
  const allowed: string[] = []
  const denied: string[] = []
  const unenforced = rules.filter(({ effect }) => effect !== 'allow' && effect !== 'deny')
  const forAll = rules.findLast(({ key, pattern }) => /^\*(?:_\*)?$/.test(key) && pattern === '*')
  let isList = forAll?.effect === 'deny'
  const closed: string[] = []

  for (const [name, [key]] of Object.entries(tools.names)) {
    const own = rules.filter((rule) => matches(rule.key, key!))
    const last = own.findLastIndex(({ pattern }) => pattern === '*')
    const exceptions = (effect: string) =>
      own.slice(last + 1).filter((rule) => rule.effect === effect)
    const entries = (effect: string) =>
      WITH_PATTERNS.includes(name) ? exceptions(effect).map((e) => `${name}(${e.pattern})`) : []
    const isOpen = own[last]?.effect !== 'deny'
    const granted = isOpen ? [name] : entries('allow')
    allowed.push(...granted)
    if (granted.length === 0) closed.push(name, ...(ALSO[name] ?? []))
    else denied.push(...entries('deny'))
    if (isOpen && !WITH_PATTERNS.includes(name)) unenforced.push(...exceptions('deny'))
    // Only a list can leave a part of a tool allowed.
    isList ||= !isOpen && granted.length > 0
  }
  for (const [index, rule] of rules.entries()) {
    if (rule === forAll || BUILT_IN.some((key) => matches(rule.key, key))) continue
    if (forAll && index < rules.indexOf(forAll) && !NOT_TOOLS.includes(rule.key)) continue
    const meant = rule.key.toLowerCase()
    if (BUILT_IN.includes(ALIASES.get(meant) ?? meant))
      report(`Other targets go without the rule for "${rule.key}". Did you mean "${meant}"?`)
    const names = serverTools(rule.key)
    if (rule.effect === 'allow' && rule.pattern === '*') allowed.push(...names.slice(0, 1))
    if (rule.effect === 'deny' && names.length > 0) denied.push(...names)
    else if (rule.effect === 'deny' && rule.key.match(/[_*]/)) unenforced.push(rule)
  }
  if (unenforced.length > 0) {
    const keys = unique(unenforced.map(({ key, effect }) => `"${key}: ${String(effect)}"`))
    report(
      `agentmill does not translate ${keys.join(', ')}, so in other targets the session's permissions decide that.`,
    )
  }
  if (isList && forAll?.effect !== 'deny') {
    report(
      'Other targets get these rules as a list of tools, which has no MCP tools unless they are named here.',
    )
  }
  return {
    tools: isList ? allowed : undefined,
    disallowedTools: filled(isList ? denied : [...closed, ...denied]),
  }
}

function translateAgent(
  dialect: string,
  { tools: switches = {}, disallowedTools = [], color, effort }: AgentValues,
  rest: Data,
  { keep, lose }: Translation,
): Data {
  keep('tools', 'permission', 'permissions', 'color')
  if (rest.mode !== 'primary') keep('mode')
  const key = ['permission', 'permissions'].find((each) => each in rest) ?? 'tools'
  const limits = limitsOf(rulesOf(switches, rest), (message) => lose(key, message))
  const variant = EFFORTS.find((each) => each === rest.variant)
  if (variant) keep('variant')
  const isOff = rest.disable === true || rest.disabled === true
  return {
    tools: limits.tools,
    disallowedTools: filled([...disallowedTools, ...(limits.disallowedTools ?? [])]),
    color: Object.keys(COLORS).find((name) => COLORS[name] === color),
    effort: effort ?? variant,
    ...(isOff && { platforms: { [dialect]: 'full', '*': 'none' } }),
  }
}

type AgentValues = Pick<Agent, 'disallowedTools' | 'color' | 'effort'> & { tools?: Data }

/** `dialect` is the id of OpenCode or of a fork. Only OpenCode claims a file by its content. */
export const readersFor = (dialect: string) => [
  dialectReader({
    dialect,
    kind: 'agent',
    table: {
      ...AGENT,
      tools: { type: value.mapping },
      maxTurns: { type: value.count, key: 'steps', synonyms: ['maxSteps', 'maxTurns'] },
    },
    isUnmistakable(document) {
      if (dialect !== 'opencode') return false
      const [switches, permission, mode] = ['tools', 'permission', 'mode'].map((key) =>
        peek(document, key),
      )
      if (switches === undefined)
        return isData(permission) && /^(?:subagent|primary|all)$/.test(String(mode))
      const entries = Object.entries(dataOf(switches))
      return (
        entries.some(([key]) => BUILT_IN.includes(ALIASES.get(key) ?? key)) &&
        entries.every(([, isOn]) => typeof isOn === 'boolean')
      )
    },
    translate: ({ values, rest }, translation) =>
      translateAgent(dialect, values, rest, translation),
  }),
  dialectReader({
    dialect,
    kind: 'command',
    table: INVOCABLE,
    translate({ rest }, { keep, lose }) {
      keep('agent')
      if (typeof rest.agent === 'string' && !DEFAULT_AGENTS.includes(rest.agent)) {
        lose(
          'agent',
          `In other targets this command does not run as the agent "${rest.agent}", so it is without that agent's prompt and limits.`,
        )
      }
      return {}
    },
  }),
]
