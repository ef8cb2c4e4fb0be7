// OpenCode applies the last rule that matches, so the order of keys matters throughout.
import { filled, setKey } from '../../model/data.ts'
import type { Agent } from '../../model/extension.ts'
import { parseToolName } from '../../model/tools.ts'
import {
  accessOf,
  mayUse,
  reportJointDenial,
  reportMissingTools,
  reportUnenforced,
} from '../access/access.ts'
import type { Job } from '../job.ts'

type Verdict = 'allow' | 'deny'
type Permissions = Record<string, Verdict | Record<string, Verdict>>

const KEYS = new Map(
  Object.entries({
    Read: 'read',
    Write: 'edit',
    Edit: 'edit',
    Bash: 'bash',
    Glob: 'glob',
    Grep: 'grep',
    LS: 'list',
    WebFetch: 'webfetch',
    WebSearch: 'websearch',
    Agent: 'task',
    Skill: 'skill',
    TodoWrite: 'todowrite',
    AskUserQuestion: 'question',
  }),
)

/** Path patterns are left out: OpenCode anchors and matches them differently. */
function patternsOf(name: string, pattern: string): string[] | undefined {
  if (name === 'Bash') return [pattern.replace(/:\*$/, ' *')]
  return name === 'Agent' ? pattern.split(',').map((agent) => agent.trim()) : undefined
}

function keyOf(entry: string): string | undefined {
  const { name, server, serverTool = '*' } = parseToolName(entry)
  return server === undefined ? KEYS.get(name) : `${server}_${serverTool}`
}

/** Returns false when the entry's pattern cannot be expressed. */
function apply(rules: Permissions, entry: string, verdict: Verdict): boolean {
  const key = keyOf(entry)
  const { name, pattern } = parseToolName(entry)
  if (key === undefined) return true
  const patterns = pattern === undefined ? undefined : patternsOf(name, pattern)
  if (!patterns) {
    if (pattern === undefined || verdict === 'allow') rules[key] = verdict
    return pattern === undefined
  }
  const current = rules[key] ?? rules['*']
  if (current === verdict) return true
  const table: Record<string, Verdict> =
    typeof current === 'string' ? { '*': current } : (current ?? {})
  for (const text of patterns) setKey(table, text, verdict)
  rules[key] = table
  return true
}

export function permissions(job: Job<Agent>): Permissions | undefined {
  const access = accessOf(job)
  if (!access) return undefined
  const { allowed, denied } = access
  // The wildcard says it all; the next two say it to a reader.
  const rules: Permissions = allowed ? { '*': 'deny', edit: 'deny', bash: 'deny' } : {}
  const inexact = [
    ...(allowed ?? []).filter((entry) => !apply(rules, entry, 'allow')),
    ...denied.filter((entry) => !apply(rules, entry, 'deny')),
  ]
  const gaps = inexact.map((entry) => `cannot hold a tool to the pattern of ${entry}`)
  if (rules.edit !== 'deny' && mayUse(access, 'Write') !== mayUse(access, 'Edit')) {
    gaps.push('has one permission for Write and Edit, so this grants both')
  }
  if (rules.edit === 'deny') reportJointDenial(job, access)
  if (gaps.length > 0) reportUnenforced(job, access, gaps.join(', and '))
  reportMissingTools(job, access, allowed?.filter((entry) => !keyOf(entry)) ?? [])
  return filled(rules)
}
