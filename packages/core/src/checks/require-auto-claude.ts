import type { Check } from '../model/check.ts'
import { isData } from '../model/data.ts'
import { blocksOf, type Block, type Finding, type Range } from '../model/document.ts'
import type { Source } from '../model/source.ts'
import { addFields, addSection } from './auto-claude-edits.ts'
import { agentGrants, taskGrants } from './auto-claude-grants.ts'

const VERSION = '3.0'
const SECTION = /^auto[-_]?claude(?=:)/im
const DEFINITION = { agent: /^agent(?=:)/m, task: /^task(?=:(?:\s|$))/m }

/** Finds a key by its text, since the block may not parse. */
function findKey({ document }: Source, pattern: RegExp) {
  for (const block of blocksOf(document)) {
    const match = pattern.exec(document.text.slice(block.range.start, block.range.end))
    if (!match) continue
    const start = block.range.start + match.index
    return { block, key: match[0], range: { start, end: start + match[0].length } }
  }
  return undefined
}

function findSection(source: Source) {
  for (const block of blocksOf(source.document)) {
    const range = block.locate(['autoClaude'])?.key
    if (range) return { block, key: 'autoClaude', range }
  }
  return findKey(source, SECTION)
}

function completeSection(
  text: string,
  { block, key, range }: { block: Block; key: string; range: Range },
  stamp: string[],
): Finding | 'current' {
  if (!isData(block.data)) {
    return { range, message: `"${key}" cannot be read. Correct the YAML of its block.` }
  }
  if (key !== 'autoClaude') return { range, message: `V3 spells "${key}" as "autoClaude".` }
  const section = isData(block.data[key]) ? block.data[key] : {}
  if (section.version === VERSION) return 'current'
  const version = `version: '${VERSION}'`
  const message = `"autoClaude" does not state V3. Give it "${version}".`
  if ('version' in section) return { range, message }
  const edit = addFields(text, block, key, [version, ...('migratedAt' in section ? [] : stamp)])
  return { range, message, ...(edit && { fix: [edit] }) }
}

/** What keeps an AIOX file from being V3, with the insertion that migrates it if there is one. */
export function migrationOf(
  source: Source,
  migratedAt?: string,
): Finding | 'current' | 'no-definition' {
  const { document } = source
  const { kind } = source.placement
  // Only the AIOX reader sets `otherBlocks`.
  if (!document.otherBlocks || (kind !== 'agent' && kind !== 'task')) return 'no-definition'
  const stamp = migratedAt ? [`migratedAt: '${migratedAt}'`] : []
  const section = findSection(source)
  if (section) return completeSection(document.text, section, stamp)
  const definition = findKey(source, DEFINITION[kind])
  if (!definition) return 'no-definition'
  const { block, range } = definition
  const grants = kind === 'agent' ? agentGrants(block) : taskGrants(document)
  const message = `This ${kind} is V2: it has no "autoClaude" section.`
  // Migrated now, it would count as V3 and never get the capabilities that go with its id.
  if (kind === 'agent' && !isData(block.data)) {
    return { range, message: `${message} Correct its YAML, so that its id can be read.` }
  }
  const fix = [addSection(document.text, block, [`version: '${VERSION}'`, ...stamp, ...grants])]
  return { range, message: `${message} Add one, or run "agentmill migrate".`, fix }
}

export const requireAutoClaude: Check = {
  name: 'require-auto-claude',
  description: 'Require AIOX agents and tasks to be V3, with an `autoClaude` section',
  severity: 'warning',
  recommended: 'off',
  fixable: true,
  run(source) {
    const migration = migrationOf(source)
    return typeof migration === 'string' ? [] : [migration]
  },
}
