// AIOX files say the same thing in several shapes. The schemas and the build see only one.
import { isData } from '../../model/data.ts'
import { blocksOf, type Document } from '../../model/document.ts'
import type { Header } from '../../model/source.ts'
import { normalizeAgent } from './normalize-agent.ts'
import { normalizeTask } from './normalize-task.ts'
import { fieldsOf, mapping, pairsOf, type Fields } from './normalize-values.ts'

const AUTO_CLAUDE = /^auto[-_ ]?claude$/i

/** The definition in the shape of its schema. Nothing when no block that can be read holds one. */
export function aioxHeader(
  document: Document,
  kind: 'agent' | 'task',
): { header: Header; schema: string } | undefined {
  const { block } = document
  if (!block) return undefined
  const keys = pairsOf(block).map(([key]) => key)
  if (!keys.some((key) => key === kind || (kind === 'task' && AUTO_CLAUDE.test(key)))) return

  const fields: Fields = fieldsOf(block)
  for (const other of blocksOf(document)) {
    const [key, autoClaude] = [...fieldsOf(other)].find(([key]) => AUTO_CLAUDE.test(key)) ?? []
    if (key && autoClaude && !fields.has('autoClaude')) {
      fields.delete(key)
      fields.set('autoClaude', autoClaude)
    }
    const isBeside = other !== block && other.place === 'frontmatter' && isData(other.data)
    if (kind === 'task' && isBeside) fields.set('frontmatter', mapping(other, fieldsOf(other)))
  }
  if (kind === 'agent') normalizeAgent(fields)
  else normalizeTask(fields)

  const { data, locate } = mapping(block, fields)
  const header = { data: data as Header['data'], locate, understood: [], faults: [] }
  return { header, schema: `${kind}-v3` }
}
