// Permission rules in Claude Code's syntax: what one means, and whether it covers another.
// https://code.claude.com/docs/en/permissions
import type { PathRule, PermissionRule } from '../types/permissions.ts'
import { tokenizeShell, unquoteWord } from './shell.ts'
import { parseToolName, SHELL_TOOLS } from './tools.ts'

export const DECISIONS = ['allow', 'ask', 'deny'] as const

const RULE = /^([\w*.-]+)(?:\((.*)\))?$/s
const SECOND_RULE = /^[^()]*\)[,\s]+(?:[\w*-]+[,\s]+)*[A-Z]\w+\(/

function malformed(reason: string, meant?: string): PermissionRule {
  const isRepaired = meant !== undefined && parsePermissionRule(meant).type !== 'malformed'
  return { type: 'malformed', reason, ...(isRepaired && { repair: meant }) }
}

export function parsePermissionRule(rule: string): PermissionRule {
  const [, name, inside] = RULE.exec(rule) ?? []
  if (name === undefined) return withoutForm(rule)
  if (inside?.trim() === '') return malformed('Its brackets are empty.', name)
  if (SECOND_RULE.test(inside ?? '')) return malformed('Write each rule as an item of its own.')
  if (name.startsWith('mcp__')) {
    if (inside !== undefined) return malformed('An MCP rule takes no brackets.', name)
    const { server, serverTool } = parseToolName(name)
    if (!server || name.endsWith('__')) return malformed('Write mcp__server or mcp__server__tool.')
    return { type: 'mcp', tool: 'mcp', server, ...(serverTool && { serverTool }) }
  }
  const { name: tool, pattern } = parseToolName(rule)
  if (pattern === undefined) return { type: 'tool', tool }
  if (SHELL_TOOLS.includes(tool)) return shellRule(tool, pattern)
  if (name === 'Read' || name === 'Edit') return pathRule(name, pattern)
  if (tool === 'WebFetch') return domainRule(pattern)
  if (tool === 'Agent' && !/^\w+:\S*\*|^(?:model|isolation):/.test(pattern))
    return { type: 'agent', tool, name: pattern }
  return { type: 'other', tool: name === 'MultiEdit' ? name : tool, pattern }
}

function withoutForm(rule: string): PermissionRule {
  const trimmed = rule.trim()
  if (!trimmed) return malformed('It is empty.')
  if (trimmed !== rule) return malformed('It starts or ends with a space.', trimmed)
  const spaced = /^([\w-]+)\s+(\(.*)$/s.exec(rule)
  if (spaced) return malformed('A space stands before its bracket.', spaced[1]! + spaced[2]!)
  if (/^[\w-]+\(/.test(rule)) {
    return rule.includes(')')
      ? malformed('Text follows its closing bracket.')
      : malformed('Its closing bracket is missing.', `${rule})`)
  }
  const meant = /^[a-z][\w-]* [^()]+$/.test(rule) ? `Bash(${rule})` : undefined
  return malformed('Write Tool or Tool(pattern).', meant)
}

function shellRule(tool: string, typed: string): PermissionRule {
  const pattern = typed.trim().replace(/\s*:\*$/, ' *')
  if (pattern === ' *') return malformed('No command stands before ":*".', tool)
  const isPrefix = pattern.endsWith(' *')
  const fixed = isPrefix ? pattern.slice(0, -2) : pattern
  const tokens = tokenizeShell(fixed)
  const end = tokens.findIndex(({ type, text }) => type !== 'word' || text.includes('*'))
  const words = (end === -1 ? tokens : tokens.slice(0, end)).map(({ text }) => unquoteWord(text))
  // The tokeniser passes over a quote that is not closed.
  const isWhole = tokens.map(({ text }) => text).join(' ') === fixed.trim().replace(/\s+/g, ' ')
  const match = end !== -1 || !isWhole ? 'wildcard' : isPrefix ? 'prefix' : 'exact'
  return { type: 'shell', tool, match, words, pattern }
}

const ANCHORS = [
  ['//', 'root'],
  ['~/', 'home'],
  ['/', 'project'],
  ['./', 'cwd'],
  ['', 'cwd'],
] as const

function pathRule(tool: 'Read' | 'Edit', typed: string): PermissionRule {
  const [start, anchor] = ANCHORS.find(([each]) => typed.startsWith(each))!
  const pattern = typed.slice(start.length) || '**'
  return { type: tool === 'Read' ? 'read' : 'edit', tool, anchor, pattern }
}

function domainRule(pattern: string): PermissionRule {
  const domain = /^domain:([^\s/]+)$/.exec(pattern)?.[1]?.toLowerCase().replace(/\.$/, '')
  if (domain === '*') return { type: 'tool', tool: 'WebFetch' }
  if (domain) return { type: 'domain', tool: 'WebFetch', domain }
  const host = /^(?:domain:\s*)?(?:\w+:\/\/)?([\w*.-]+)(?:[/:].*)?$/.exec(pattern)?.[1]
  const meant = host?.includes('.') ? `WebFetch(domain:${host})` : undefined
  return malformed('WebFetch takes "domain:" and a host name, without a scheme or path.', meant)
}

/** Whether `text` fits a pattern in which only `*` is special. A `*` in `text` fits only a `*`. */
function fitsWildcard(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*')
  const last = parts.pop()
  if (last === undefined) return pattern === text
  if (!text.startsWith(first)) return false
  let from = first.length
  for (const part of parts) {
    const at = text.indexOf(part, from)
    if (at === -1) return false
    from = at + part.length
  }
  return text.length - last.length >= from && text.endsWith(last)
}

function coversCommand(wide: string, narrow: string): boolean {
  const forms = (pattern: string) =>
    pattern.indexOf('*') === pattern.length - 1 && pattern.endsWith(' *')
      ? [pattern, pattern.slice(0, -2)]
      : [pattern]
  return forms(narrow).every((text) => forms(wide).some((each) => fitsWildcard(each, text)))
}

/** The names from the anchor down. A bare name matches at any depth. */
export function pathSteps({ anchor, pattern }: PathRule): string[] {
  const steps = pattern.split('/').filter(Boolean)
  return anchor === 'cwd' && steps.length === 1 && steps[0] !== '**' ? ['**', ...steps] : steps
}

function coversPath(wide: PathRule, narrow: PathRule): boolean {
  const start = ({ anchor }: PathRule) => (anchor === 'cwd' ? 'project' : anchor)
  if (start(wide) !== start(narrow) || wide.pattern.startsWith('!')) return false
  if (wide.pattern.endsWith('/') && wide.pattern === `${narrow.pattern}/`) return false
  const steps = pathSteps(narrow)
  // How many of the steps the pattern so far can have matched. A folder covers what is below it.
  let reached = [0]
  for (const [index, step] of pathSteps(wide).entries()) {
    const least = reached[0]
    if (least === undefined) return false
    const isLast = index === pathSteps(wide).length - 1
    reached =
      step === '**'
        ? [...steps.keys(), steps.length].slice(isLast ? least + 1 : least)
        : reached
            .filter((at) => at < steps.length && steps[at] !== '**')
            .filter((at) => fitsWildcard(step, steps[at]!))
            .map((at) => at + 1)
  }
  return reached.length > 0
}

/** Whether every call that `narrow` matches is matched by `wide` too. In doubt, it is not. */
export function coversRule(wide: PermissionRule, narrow: PermissionRule): boolean {
  if (wide.type === 'malformed' || narrow.type === 'malformed') return false
  switch (wide.type) {
    case 'tool':
      return fitsWildcard(wide.tool, narrow.tool)
    case 'shell':
      return (
        narrow.type === 'shell' &&
        narrow.tool === wide.tool &&
        coversCommand(wide.pattern, narrow.pattern)
      )
    case 'read':
    case 'edit':
      return narrow.type === wide.type && coversPath(wide, narrow)
    case 'domain':
      // Anywhere but at the start, a `*` does not cross a dot.
      return (
        narrow.type === 'domain' &&
        (wide.domain === narrow.domain ||
          (/^\*\.[^*]+$/.test(wide.domain) && fitsWildcard(wide.domain, narrow.domain)))
      )
    case 'mcp':
      return (
        narrow.type === 'mcp' &&
        fitsWildcard(wide.server, narrow.server) &&
        fitsWildcard(wide.serverTool ?? '*', narrow.serverTool ?? '*')
      )
    case 'agent':
      return narrow.type === 'agent' && narrow.name === wide.name
    case 'other':
      return narrow.type === 'other' && narrow.tool === wide.tool && narrow.pattern === wide.pattern
  }
}
