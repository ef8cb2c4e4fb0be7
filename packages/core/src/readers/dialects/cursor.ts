import { filled } from '../../model/data.ts'
import { define, isMarkdown, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { globList } from '../fields/paths.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'
import { AGENT } from './claude.ts'

const RULE = {
  ...COMMON,
  paths: { type: globList, key: 'globs', aliases: ['paths'] },
  activation: { type: value.flag, key: 'alwaysApply' },
} satisfies Table

export const cursor: Reader = {
  kinds: ['rule'],
  recognizes: (document) =>
    /\.mdc$/i.test(document.path) ||
    (isMarkdown(document) && ['globs', 'alwaysApply'].some((key) => peek(document, key) != null)),
  read(document, placement) {
    const fields = readFields(document, RULE)
    const { activation: isAlways, ...values } = fields.values
    const globs = filled(values.paths ?? [])
    // Cursor ignores the globs of a rule that always applies, so they must not scope it elsewhere.
    if (isAlways && globs) fields.rest.globs = globs.join(',')
    const unscoped = values.description ? 'model' : 'manual'
    return define(document, placement, fields, {
      ...values,
      kind: 'rule',
      platform: 'cursor',
      paths: isAlways ? undefined : globs,
      activation: isAlways ? 'always' : globs ? 'paths' : unscoped,
    })
  },
}

/** Cursor's agents are Claude's in form; only its own keys and its `fast` model tell them apart. */
export const cursorAgent: Reader = {
  kinds: ['agent'],
  recognizes: (document) =>
    isMarkdown(document) &&
    peek(document, 'tools') === undefined &&
    (peek(document, 'is_background') !== undefined || peek(document, 'model') === 'fast'),
  read(document, placement) {
    const fields = readFields(document, AGENT)
    return define(document, placement, fields, {
      ...fields.values,
      kind: 'agent',
      platform: 'cursor',
    })
  },
}
