import { isData, withoutNulls, type Data } from '../../model/data.ts'
import type { IrConstraints, IrInstallStep, IrKnowledge, IrTrigger } from '../../model/ir.ts'
import { parameters } from './parameters.ts'
import { overrides, platforms } from './platforms.ts'
import type { Table } from './table.ts'
import * as value from './values.ts'

const author: value.ValueType<string | Data> = {
  expected: 'a name, or a mapping with a "name"',
  read: (raw, typed) =>
    isData(raw) && typeof raw.name === 'string' ? raw : value.text.read(raw, typed),
  keys: ['name', 'email', 'url'],
}

/** Strings are phrases and mappings are IR triggers. */
const triggers: value.ValueType<(string | IrTrigger)[]> = {
  expected: 'a list of phrases, or of mappings with a "kind"',
  read(raw) {
    const items: unknown[] = Array.isArray(raw) ? raw : [raw]
    const isClear = items.every((item) => typeof item === 'string' || isData(item))
    return isClear ? (items as (string | IrTrigger)[]) : undefined
  },
  strict: true,
}

const constraints: value.ValueType<IrConstraints> = {
  ...value.shape<IrConstraints>(),
  read: (raw) => (isData(raw) ? withoutNulls(raw) : undefined),
}

/** What frontmatter takes for every kind, in every dialect. */
export const COMMON = {
  name: { type: value.text },
  id: { type: value.text },
  title: { type: value.text },
  description: { type: value.text },
  namespace: { type: value.text },
  platforms: { type: platforms },
  overrides: { type: overrides },
  version: { type: value.text },
  author: { type: author },
  homepage: { type: value.text },
  license: { type: value.text },
  category: { type: value.text },
  emoji: { type: value.text },
  keywords: { type: value.list, synonyms: ['tags'] },
  capabilities: { type: value.list },
  metadata: { type: value.mapping },
  triggers: { type: triggers },
  triggerPhrases: { type: value.sentences },
  knowledge: { type: value.shapes<IrKnowledge>() },
  constraints: { type: constraints },
  install: { type: value.shapes<IrInstallStep>() },
} satisfies Table

/** What skills and commands share. */
export const INVOCABLE = {
  ...COMMON,
  argumentHint: { type: value.hint, key: 'argument-hint', synonyms: ['args'] },
  arguments: { type: parameters },
  options: { type: parameters },
  allowedTools: { type: value.toolList, key: 'allowed-tools' },
  disallowedTools: { type: value.toolList, key: 'disallowed-tools' },
  usedTools: { type: value.toolNames, key: 'tools' },
  model: { type: value.model },
  modelInvocable: { type: value.negated, key: 'disable-model-invocation' },
  userInvocable: { type: value.flag, key: 'user-invocable' },
} satisfies Table
