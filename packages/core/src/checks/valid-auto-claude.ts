import { schemaFindings } from '../document/schema.ts'
import type { Check } from '../model/check.ts'
import { dataOf, isData } from '../model/data.ts'
import { blocksOf, type Block } from '../model/document.ts'
import type { Kind } from '../model/extension.ts'
import { lazyModule } from '../model/lazy.ts'
import { correctSlips, type Shape } from './auto-claude-slips.ts'

const KEY = /^auto[-_ ]?claude$/i

const SHAPES = {
  agent: lazyModule<Shape>('#schemas/auto-claude-agent'),
  task: lazyModule<Shape>('#schemas/auto-claude-task'),
}

/** A skill or command that was made from an agent or a task shows which by its keys. */
function formOf(kind: Kind, written: unknown): keyof typeof SHAPES {
  if (kind === 'agent' || kind === 'task') return kind
  const keys = isData(written) ? Object.keys(written) : []
  const matches = ({ properties = {} }: Shape) => keys.filter((key) => key in properties).length
  return matches(SHAPES.agent()) > matches(SHAPES.task()) ? 'agent' : 'task'
}

function findingsIn(text: string, block: Block, kind: Kind) {
  const fields = dataOf(block.data)
  const key = Object.keys(fields).find((each) => KEY.test(each))
  if (key === undefined) return []
  const form = formOf(kind, fields[key])
  const root = { properties: { autoClaude: SHAPES[form]() } }
  const { data, slips, locate } = correctSlips(text, block, root)
  if (data.autoClaude === undefined) return slips
  const range = locate(['autoClaude'])?.key ?? block.range
  if (!isData(data.autoClaude)) {
    const message = `"autoClaude" must be a mapping, with keys such as "version".`
    return [...slips, { range, message }]
  }
  const inside: Block['locate'] = (path) => locate(['autoClaude', ...path])
  return [...slips, ...schemaFindings(`auto-claude-${form}`, data.autoClaude, inside, range)]
}

export const validAutoClaude: Check = {
  name: 'valid-auto-claude',
  description: 'Require the `autoClaude` section of agents and tasks to have the AIOX V3 shape',
  severity: 'error',
  recommended: 'error',
  fixable: true,
  suggests: true,
  run: ({ document, placement }) =>
    blocksOf(document)
      .flatMap((block) => findingsIn(document.text, block, placement.kind))
      .sort((a, b) => a.range.start - b.range.start),
}
