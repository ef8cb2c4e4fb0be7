import { defined, filled } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import { firstLine, type Placement, type Source } from '../../model/source.ts'
import { define, isMarkdown, peek } from '../definition.ts'
import { COMMON, INVOCABLE } from '../fields/common.ts'
import { keepFor } from '../fields/platforms.ts'
import { globList } from '../fields/paths.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'
import { AGENT as CLAUDE_AGENT } from './claude.ts'
import { isCopilotTool, translateTools } from './copilot-tools.ts'

const platform = 'copilot'
const OWN_FILE = /\.(?:agent|prompt|instructions)\.md$|(?:^|\/)\.github\/agents\//i

const SHARED = {
  tools: { ...CLAUDE_AGENT.tools, type: value.toolNames },
  // It may be a list to fall back through.
  model: { type: value.sentences },
}

const AGENT = {
  ...CLAUDE_AGENT,
  ...SHARED,
  effort: { ...CLAUDE_AGENT.effort, aliases: ['reasoning-effort'] },
} satisfies Table

const { usedTools: _, ...COMMAND } = INVOCABLE
const PROMPT = {
  ...COMMAND,
  ...SHARED,
  tools: { type: value.toolNames, neverEmpty: true },
} satisfies Table

const INSTRUCTIONS = {
  ...COMMON,
  paths: { type: globList, key: 'applyTo', aliases: ['paths'] },
} satisfies Table

export const copilot: Reader = {
  kinds: ['agent', 'command', 'rule'],
  recognizes(document, { kind }) {
    if (!isMarkdown(document)) return false
    if (OWN_FILE.test(document.path)) return true
    if (kind === 'rule') return peek(document, 'applyTo') !== undefined
    const tools = value.toolNames.read(peek(document, 'tools'))
    return kind === 'agent' && (tools?.some(isCopilotTool) ?? false)
  },
  read: (document, placement) =>
    placement.kind === 'rule'
      ? readInstructions(document, placement)
      : readWithTools(document, placement),
}

function readWithTools(document: Document, placement: Placement): Source {
  const kind = placement.kind === 'agent' ? 'agent' : 'command'
  const fields = kind === 'agent' ? readFields(document, AGENT) : readFields(document, PROMPT)
  const { values, header } = fields
  const { tools, untranslated = [] } = values.tools ? translateTools(values.tools) : {}
  const spelling = defined({ tools: values.tools, model: values.model && header.data.model })
  const source = define(document, placement, fields, {
    ...values,
    kind,
    platform,
    tools,
    model: value.model.read(values.model?.[0]),
    overrides: keepFor(platform, spelling, values.overrides),
  })
  if (untranslated.length === 0) return source
  const range = header.locate(['tools'])?.key ?? firstLine(document)
  const message = `Only Copilot has ${untranslated.join(', ')}, so other targets go without. To give them something else, use "overrides".`
  return { ...source, losses: [{ range, message }] }
}

function readInstructions(document: Document, placement: Placement): Source {
  const fields = readFields(document, INSTRUCTIONS)
  const { values } = fields
  const isAlways = values.paths?.some((glob) => glob === '**' || glob === '**/*')
  const paths = isAlways ? undefined : filled(values.paths ?? [])
  const unscoped = values.description ? 'model' : 'manual'
  const activation = isAlways ? 'always' : paths ? 'paths' : unscoped
  fields.places.activation = fields.places.paths ?? []
  return define(document, placement, fields, {
    ...values,
    kind: 'rule',
    platform,
    paths,
    activation,
  })
}
