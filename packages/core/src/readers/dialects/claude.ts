// Claude Code's agents, skills, commands and rules, with the keys that AIWG adds to them.
import { defined, filled, isData } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Placement } from '../../model/source.ts'
import { define, isMarkdown } from '../definition.ts'
import { COMMON, INVOCABLE } from '../fields/common.ts'
import { globList } from '../fields/paths.ts'
import { readFields, type Fields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'

const PERMISSION_MODES = ['default', 'acceptEdits', 'auto', 'dontAsk', 'bypassPermissions', 'plan']
const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max']
const COLORS = ['red', 'blue', 'green', 'yellow', 'purple', 'orange', 'pink', 'cyan']

export const AGENT = {
  ...COMMON,
  tools: { type: value.toolList, aliases: ['allowed-tools'], neverEmpty: true },
  disallowedTools: { type: value.toolList },
  readOnly: { type: value.flag, key: 'readonly' },
  canDelegate: { type: value.flag },
  maxTools: { type: value.count },
  permissionMode: { type: value.oneOf(...PERMISSION_MODES) },
  model: { type: value.model },
  effort: { type: value.textOr(...EFFORTS) },
  maxTurns: { type: value.count },
  temperature: { type: value.number },
  color: { type: value.textOr(...COLORS) },
  skills: { type: value.list },
  role: { type: value.text },
  workflow: { type: value.sentences },
  expertise: { type: value.sentences },
  responsibilities: { type: value.sentences },
} satisfies Table

export const SKILL = {
  ...INVOCABLE,
  compatibility: { type: value.prose },
  whenToUse: { type: value.prose, key: 'when_to_use' },
  paths: { type: globList },
  autoTrigger: { type: value.flag },
  autoTriggerConditions: { type: value.sentences },
  inputRequirements: { type: value.sentences },
  outputFormat: { type: value.text },
} satisfies Table

const COMMAND = {
  ...INVOCABLE,
  steps: { type: value.sentences },
  successCriteria: { type: value.sentences },
} satisfies Table

const RULE = { ...COMMON, paths: { type: globList } } satisfies Table

export const claude: Reader = {
  kinds: ['agent', 'skill', 'command', 'rule'],
  recognizes: isMarkdown,
  read(document, placement) {
    if (placement.kind === 'agent') return readAgent(document, placement)
    if (placement.kind === 'rule') return readRule(document, placement)
    if (placement.kind === 'command') {
      const fields = readFields(document, COMMAND)
      return define(document, placement, fields, { kind: 'command', ...fields.values })
    }
    const fields = readFields(document, SKILL)
    liftCommandHint(fields)
    return define(document, placement, fields, { kind: 'skill', ...fields.values })
  },
}

function readAgent(document: Document, placement: Placement) {
  const fields = readFields(document, AGENT)
  const { values } = fields
  return define(document, placement, fields, {
    kind: 'agent',
    ...values,
    tools: limit(values.tools),
  })
}

/** Words for every tool and for none. */
function limit(tools?: string[]): string[] | undefined {
  const only = tools?.length === 1 ? tools[0]!.toLowerCase() : undefined
  if (only === 'none') return []
  return only === '*' || only === 'all' ? undefined : tools
}

function readRule(document: Document, placement: Placement) {
  const fields = readFields(document, RULE)
  const paths = filled(fields.values.paths ?? [])
  const activation = paths ? 'paths' : 'always'
  return define(document, placement, fields, { kind: 'rule', ...fields.values, paths, activation })
}

/** AIWG nests what a skill needs to be a command under `commandHint`. */
function liftCommandHint({ values, rest, places }: Fields<typeof SKILL>): void {
  if (!isData(rest.commandHint)) return
  const hints = { ...rest.commandHint }
  for (const name of ['argumentHint', 'allowedTools', 'model', 'category'] as const) {
    if (name in values || hints[name] == null) continue
    const read = SKILL[name].type.read(hints[name])
    if (read === undefined) continue
    Object.assign(values, { [name]: read })
    places[name] = ['commandHint', name]
    hints[name] = undefined
  }
  rest.commandHint = filled(defined(hints))
}
