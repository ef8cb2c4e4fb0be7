// Decides whether an agent's rules permit one use of one tool.
import type { AgentLimits } from '../../../core/src/types/tools.ts'
import { FILE_WRITERS, parseToolName, type ToolName } from '../../../core/src/utils/tools.ts'
import { PATCH_HEADER } from '../payload.ts'
import {
  matchesDomain,
  matchesPath,
  matchesWildcard,
  type Effect,
  type Folders,
} from './patterns.ts'

export interface Use {
  tool: string
  /** The file, URL, agent or skill. Absent: not known. */
  subject?: string
}

export interface Rules extends Folders {
  allowed?: ToolName[]
  denied: ToolName[]
}

const FILE_READERS = ['Read', 'Grep', 'Glob']
export const FILE_TOOLS = [...FILE_READERS, ...FILE_WRITERS]

export function rulesOf(
  { allowed, denied }: Pick<AgentLimits, 'allowed' | 'denied'>,
  folders: Folders,
): Rules {
  return { allowed: allowed?.map(parseToolName), denied: denied.map(parseToolName), ...folders }
}

/** Whether a rule with a pattern governs the tool. Those for files reach past their own tool. */
function governs({ name }: ToolName, tool: string, effect: Effect): boolean {
  if (name === tool) return true
  if (effect === 'allow') return name === 'Edit' && FILE_WRITERS.includes(tool)
  if (name === 'Read') return FILE_TOOLS.includes(tool)
  return FILE_WRITERS.includes(name) && FILE_WRITERS.includes(tool)
}

/** Clients differ in the punctuation that they keep in the names of servers and tools. */
const comparable = (name = '*') => name.replace(/[^a-z\d*]/gi, '_')

function matchesSubject(pattern: string, { tool, subject }: Use, effect: Effect, rules: Rules) {
  if (subject === undefined) return undefined
  if (FILE_TOOLS.includes(tool)) return matchesPath(pattern, subject, effect, rules)
  if (tool === 'WebFetch') return matchesDomain(pattern, subject)
  // In a plugin, an agent or skill is called `plugin:name`.
  const names = [subject, subject.slice(subject.indexOf(':') + 1)]
  return pattern
    .split(',')
    .map((item) => item.trim().replace(/[: ]\*$/, ''))
    .some((item) => names.some((name) => matchesWildcard(item.toLowerCase(), name.toLowerCase())))
}

function matches(rule: ToolName, use: Use, effect: Effect, rules: Rules): boolean {
  const called = parseToolName(use.tool)
  if (rule.server !== undefined) {
    const isSame = (key: 'server' | 'serverTool') =>
      matchesWildcard(comparable(rule[key]), comparable(called[key]))
    return called.server !== undefined && isSame('server') && isSame('serverTool')
  }
  if (rule.pattern === undefined) {
    return rule.name === called.name || (effect === 'deny' && matchesWildcard(rule.name, use.tool))
  }
  if (!governs(rule, called.name, effect)) return false
  return matchesSubject(rule.pattern, use, effect, rules) ?? effect === 'deny'
}

export function permits(rules: Rules, use: Use): boolean {
  const isAllowed = rules.allowed?.some((rule) => matches(rule, use, 'allow', rules)) ?? true
  return isAllowed && !rules.denied.some((rule) => matches(rule, use, 'deny', rules))
}

/** Only the denials of paths, which bind a command that is permitted as a whole. */
export function pathDenials(rules: Rules): Rules {
  const denied = rules.denied.filter(({ name, pattern }) => pattern && FILE_TOOLS.includes(name))
  return { ...rules, allowed: undefined, denied }
}

/** Changing a file's lines takes Edit. Creating, replacing or deleting it takes Write. */
export function usesOfPatch(patch: string): Use[] {
  return patch.split('\n').flatMap((line) => {
    const [, action, subject] = PATCH_HEADER.exec(line.trim()) ?? []
    if (!subject) return []
    return { tool: action === 'Update File' ? 'Edit' : 'Write', subject: subject.trim() }
  })
}

export function describeUse({ tool, subject }: Use): string {
  return subject === undefined ? `use ${tool}` : `use ${tool} on ${subject}`
}
