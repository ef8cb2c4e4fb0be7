import type { Document, Range } from '../types/document.ts'
import type { Report } from '../types/lint.ts'
import type { Header } from '../types/source.ts'
import { sortedJson } from '../utils/data.ts'
import { firstLine } from '../utils/diagnostics.ts'
import { defineRule } from './define.ts'

const SIZE = 'A team needs {{min}} to {{max}} distinct agents, and this one has {{size}}.'

const messages = {
  tooFew: `${SIZE} Add {{difference}}.`,
  tooMany: `${SIZE} Remove {{difference}}, or split the team.`,
  duplicate: '"{{agent}}" is listed twice. Remove this entry.',
  twoRoles:
    '"{{agent}}" is listed twice, as {{firstRole}} and as {{role}}. Merge the entries into one.',
  twoEntries: '"{{agent}}" is listed twice, with different details. Merge the entries into one.',
  removeEntry: 'Remove this entry',
}

type Problem = Report<keyof typeof messages>

const COUNT = { type: 'integer', minimum: 1 }
const defaults = { min: 2, max: 8 }

export const teamSize = defineRule({
  name: 'team-size',
  description: `Require a team to have ${defaults.min} to ${defaults.max} distinct agents`,
  severity: 'error',
  recommended: 'error',
  fixable: true,
  suggests: true,
  options: {
    schema: {
      min: { ...COUNT, description: 'The fewest distinct agents' },
      max: { ...COUNT, description: 'The most distinct agents' },
    },
    defaults,
  },
  messages,
  run({ document, definition, header }, _context, { min, max }) {
    // An AIOX bundle is a list of agents to install together, of any length.
    if (definition?.kind !== 'team' || definition.dialect === 'aiox' || !header) return []
    const { members } = definition
    const written = header.data.agents
    // Members that cannot be read are for `valid-schema` to report.
    if (!Array.isArray(written) || written.length !== members.length) return []

    const findings: Problem[] = []
    const firstRoles = new Map<string, string | undefined>()
    const entries = new Set<string>()
    const whole = header.locate(['agents'])?.key ?? firstLine(document)
    for (const [index, { agent, role }] of members.entries()) {
      if (!agent) continue
      const entry = sortedJson(written[index])
      const isCopy = entries.has(entry)
      entries.add(entry)
      if (!firstRoles.has(agent)) {
        firstRoles.set(agent, role)
        continue
      }
      const range = header.locate(['agents', index, 'agent'])?.value ?? whole
      const repeat = { range, data: { agent }, severity: 'warning' } as const
      const firstRole = firstRoles.get(agent)
      if (isCopy)
        findings.push({ ...repeat, messageId: 'duplicate', ...removal(document, header, index) })
      else if (role && firstRole && role !== firstRole)
        findings.push({ ...repeat, messageId: 'twoRoles', data: { agent, firstRole, role } })
      else findings.push({ ...repeat, messageId: 'twoEntries' })
    }

    const size = firstRoles.size + members.filter(({ agent }) => !agent).length
    if (size >= min && size <= max) return findings
    const data = { min, max, size, difference: Math.max(min - size, size - max) }
    return [{ range: whole, messageId: size < min ? 'tooFew' : 'tooMany', data }, ...findings]
  },
})

/** Only a suggestion where a comment or an anchor would go with the entry. */
function removal({ text, block }: Document, { locate }: Header, index: number): Partial<Problem> {
  const [list, previous, entry] = [[], [index - 1], [index]].map(
    (below) => locate(['agents', ...below])?.value,
  )
  if (!list || !previous || !entry) return {}
  const endOf = ({ start, end }: Range) => start + text.slice(start, end).trimEnd().length
  const range = { start: endOf(previous), end: endOf(entry) }
  if (text[list.start] !== '[') {
    const dash = text.slice(range.start, entry.start).search(/(?:\r\n?|\n)[ \t]*-(?:\s|$)/)
    if (dash < 0) return {}
    range.start += dash
    range.end += text.slice(range.end).search(/\r|\n|$/)
  }
  const removed = text.slice(range.start, range.end)
  const losesMore =
    block?.syntax === 'json'
      ? removed.replace(/"(?:[^"\\]|\\.)*"?/g, '').includes('/')
      : /\s#|[\s,[{]&\S/.test(removed)
  const edits = [{ ...range, text: '' }]
  return losesMore ? { suggestions: [{ messageId: 'removeEntry', edits }] } : { fix: edits }
}
