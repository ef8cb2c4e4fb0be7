// Cursor's rules, agents and commands as sources.
import { AGENT } from '../kinds/agent.ts'
import { define, isMarkdown, peek } from '../read/definition.ts'
import { dialectReader } from '../read/dialect.ts'
import { COMMON, INVOCABLE, readFields, type Table } from '../read/fields.ts'
import * as value from '../read/values.ts'
import type { Reader } from '../types/source.ts'
import { filled } from '../utils/data.ts'

const dialect = 'cursor'

const RULE = {
  ...COMMON,
  paths: { type: value.globList, key: 'globs', aliases: ['paths'] },
  activation: { type: value.flag, key: 'alwaysApply' },
} satisfies Table

const ruleReader: Reader = {
  kinds: ['rule'],
  recognizes: (document, { platform }) =>
    /\.mdc$/i.test(document.path) ||
    (isMarkdown(document) && platform === dialect) ||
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
      dialect,
      paths: isAlways ? undefined : globs,
      activation: isAlways ? 'always' : globs ? 'paths' : unscoped,
    })
  },
}

/** Cursor's agents are Claude's in form; only its own keys and its `fast` model tell them apart. */
const agentReader: Reader = {
  kinds: ['agent'],
  recognizes: (document, { platform }) =>
    isMarkdown(document) &&
    (platform === dialect ||
      (peek(document, 'tools') === undefined &&
        (peek(document, 'is_background') !== undefined || peek(document, 'model') === 'fast'))),
  read(document, placement) {
    const fields = readFields(document, AGENT)
    return define(document, placement, fields, { ...fields.values, kind: 'agent', dialect })
  },
}

const commandReader = dialectReader({ dialect, kind: 'command', table: INVOCABLE })

export const cursorReaders = [ruleReader, agentReader, commandReader]
