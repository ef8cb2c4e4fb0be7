// AIWG's teams, in JSON or YAML.
import { defined, filled, type Data } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Team } from '../../model/extension.ts'
import { isKebabCase, toKebabCase } from '../../model/names.ts'
import { firstLine } from '../../model/source.ts'
import { valueAt } from '../../model/spelling.ts'
import { isMarkdown, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'

const { description, version, platforms, overrides } = COMMON

const TEAM = {
  ...{ description, version, platforms, overrides },
  title: { type: value.text, key: 'name' },
  id: { type: value.text, key: 'slug' },
  dispatch: { type: value.oneOf('parallel', 'sequential', 'consensus') },
  members: {
    type: {
      ...value.shapes<Data>(['agent', 'role', 'responsibilities']),
      expected: 'a list of members with an "agent" and a "role"',
    },
    key: 'agents',
  },
  handoffs: { type: value.shapes<Data>(['from', 'to', 'artifact', 'gate']) },
  useCases: { type: value.sentences, key: 'use_cases' },
  phases: { type: value.list, key: 'sdlc_phases' },
  maxContextAgents: { type: value.count, key: 'max_context_agents' },
  overlapResolution: { type: value.shape<Data>(), key: 'overlap_resolution' },
} satisfies Table

/** Of people, too, there are teams with a name, a slug and even agents. */
function looksLikeTeam(document: Document): boolean {
  const { block, text } = document
  if (block?.data === undefined)
    return /\bagents["']?\s*:/i.test(text) && /\bagent["']?\s*:/i.test(text)
  const agents = peek(document, 'agents')
  if (Array.isArray(agents) && agents.some((each) => valueAt(each, 'agent') !== undefined))
    return true
  const marks = ['agents', 'dispatch', 'handoffs', 'use_cases', 'sdlc_phases']
  const isEmpty = Array.isArray(agents) && agents.length === 0
  return (
    marks.filter((key) => peek(document, key) !== undefined).length > 1 ||
    (isEmpty && peek(document, 'slug') !== undefined)
  )
}

const textOf = (raw: unknown) => (typeof raw === 'string' ? raw.trim() : '')

// A faulty entry keeps its place, so that the indexes stay those of the file.
function toMember({ agent, role, responsibilities }: Data): Team['members'][number] {
  return defined({
    agent: textOf(agent),
    role: textOf(role).toLowerCase() || undefined,
    responsibilities: value.strings(responsibilities),
  })
}

function toHandoff({ from, to, artifact, gate }: Data) {
  return { from: textOf(from), to: textOf(to), artifact: textOf(artifact), gate: textOf(gate) }
}

export const team: Reader = {
  kinds: ['team'],
  recognizes(document, { declared }) {
    if (isMarkdown(document)) return false
    return declared || /(?:^|\/)\.aiwg\/teams\//.test(document.path) || looksLikeTeam(document)
  },
  read(document, placement) {
    const { values, rest, places, header } = readFields(document, TEAM)
    const id =
      values.id && isKebabCase(values.id)
        ? values.id
        : toKebabCase(placement.name) || toKebabCase(values.id ?? '')
    if (!id) {
      const message = 'Add a "slug" of lower-case letters a-z, digits and hyphens.'
      header.faults.push({ range: firstLine(document), message })
    }
    const extension = defined<Team>({
      ...values,
      kind: 'team',
      id,
      description: values.description ?? '',
      body: '',
      platform: 'generic',
      platforms: values.platforms && filled(values.platforms),
      dispatch: (values.dispatch ?? 'sequential') as Team['dispatch'],
      members: values.members?.map(toMember) ?? [],
      handoffs: values.handoffs?.map(toHandoff),
      phases: values.phases?.map((phase) => phase.toLowerCase()),
      native: filled(rest),
      origin: originOf(document, places),
    })
    return { document, placement, extension, header, schema: 'team' }
  },
}
