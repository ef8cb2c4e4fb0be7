// No client reads AIOX's YAML, but a model does: the whole file is the prompt.
import { dataOf, defined, filled, isData, trimmedText } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Agent, Task } from '../../model/extension.ts'
import { toKebabCase } from '../../model/names.ts'
import { firstLine, onlyFaults, type Placement, type Source } from '../../model/source.ts'
import { withLf } from '../../model/text.ts'
import { COMMON } from '../fields/common.ts'
import { readFields } from '../fields/table.ts'
import { originOf } from '../origin.ts'
import { summarize } from '../summary.ts'
import { withDependencies } from './dependencies.ts'
import { aioxHeader } from './normalize.ts'

const { description, platforms, overrides, namespace } = COMMON
/** The frontmatter keys that are for us rather than for the model. */
const OURS = { description, platforms, overrides, namespace }
const PURPOSE_SECTION =
  /^## +(?:Purpose|Description|Overview|Prop[oó]\u0301?sito|Objetivo)[ \t]*$/im
const PURPOSE_LABEL = /^\*\*Purpose(?::\*\*|\*\*:) */im

function frontmatterOf(document: Document) {
  const blocks = [document.block, ...(document.otherBlocks ?? [])]
  const block = blocks.find((each) => each?.place === 'frontmatter')
  const { values, rest, header } = readFields({ ...document, block }, OURS)
  const isAllOurs = isData(block?.data) && Object.keys(rest).length === 0
  const whole = { body: withLf(document.text), bodyStart: 0 }
  const { body, bodyStart } = isAllOurs ? document : whole
  const shared = {
    body,
    platform: 'aiox',
    platforms: values.platforms && filled(values.platforms),
    overrides: values.overrides,
    namespace: toKebabCase(values.namespace ?? '') || undefined,
  }
  return { shared, bodyStart, written: values.description, lists: rest, faults: header.faults }
}

/** Most sections are the same in every task, so only the purpose, opening or title describes one. */
function purposeOf(body: string): string {
  const untilSection = (text: string) => text.split(/^## /m, 1)[0]!
  const after = (text: string, mark: RegExp) => {
    const match = mark.exec(text)
    return match ? summarize(untilSection(text.slice(match.index + match[0].length))) : ''
  }
  const opening = untilSection(body)
  const title = /^# +(.+)/m.exec(body)?.[1] ?? ''
  return (
    after(body, PURPOSE_SECTION) || after(opening, PURPOSE_LABEL) || summarize(opening) || title
  )
}

export function readAiox(document: Document, placement: Placement): Source {
  const kind = placement.kind === 'agent' ? 'agent' : 'task'
  const { header, schema } = aioxHeader(document, kind) ?? {}
  const { shared, bodyStart, written, lists, faults } = frontmatterOf(document)
  header?.faults.push(...faults)
  const agent = dataOf(header?.data.agent)
  const id = toKebabCase(trimmedText(agent.id) ?? placement.name) || toKebabCase(placement.name)
  const places = {
    id: ['agent', 'id'],
    title: ['agent', 'title'],
    description: ['agent', 'whenToUse'],
  }
  const origin = originOf(
    { ...document, body: shared.body, bodyStart },
    { ...places, projectFiles: ['dependencies'] },
  )
  if (!id) {
    const message =
      "No id can be made from this file's name. Rename it with letters a-z, digits and hyphens."
    return { document, placement, header: onlyFaults([{ range: firstLine(document), message }]) }
  }
  const base = { document, placement, header, schema }

  if (kind === 'task') {
    const summary = written ?? (purposeOf(document.body) || `The task ${id}.`)
    const extension = defined<Task>({ ...shared, kind, id, description: summary, origin })
    return withDependencies({ ...base, extension, buildsAsProse: true }, lists)
  }
  if (!header) return base
  const summary =
    written ?? trimmedText(agent.whenToUse) ?? trimmedText(dataOf(header.data.persona).role)
  const extension = defined<Agent>({
    ...shared,
    kind,
    id,
    title: trimmedText(agent.title),
    description: summary ?? trimmedText(agent.title) ?? id,
    origin,
  })
  return withDependencies({ ...base, extension }, header.data.dependencies)
}
