// Rules on hooks in a client's own format: in its settings, in a plugin, or in frontmatter.
import { rangeAt, removeKey } from '../parse/key-edits.ts'
import { frontmatterHooks, isMalformed } from '../platforms/claude/hooks-file.ts'
import {
  checkHooks,
  groupsOf,
  handlersOf,
  HOOK_MESSAGES,
  matcherOf,
  type HookReport,
} from '../read/hook-checks.ts'
import type { DataPath, MessageData } from '../types/document.ts'
import type { Report } from '../types/lint.ts'
import type { Source } from '../types/source.ts'
import type { WrittenHooks } from '../types/syntax.ts'
import { textOf } from '../utils/data.ts'
import { defineRule } from './define.ts'

export function hooksOf(source: Source): WrittenHooks | undefined {
  return source.writtenHooks ?? frontmatterHooks(source)
}

export const validHook = defineRule({
  name: 'valid-hook',
  description: 'Require hooks that their client runs',
  severity: 'warning',
  recommended: 'error',
  fixable: true,
  suggests: true,
  messages: HOOK_MESSAGES,
  options: {
    schema: {
      events: {
        type: 'array',
        items: { type: 'string' },
        description: 'Further event names, for a client newer than this release',
      },
    },
    defaults: { events: [] as string[] },
  },
  run(source, { customTools }, { events }) {
    const hooks = hooksOf(source)
    if (!hooks) return []
    const isDeclared = ({ messageId, data }: HookReport) =>
      (messageId === 'misspeltTool' && customTools.includes(String(data?.name))) ||
      (messageId === 'unknownEvent' && events.includes(String(data?.event)))
    // What cannot be translated is the reader's finding, which `valid-schema` reports.
    const read = new Set(source.header?.findings.map(({ range }) => range.start))
    return checkHooks(hooks).filter(
      (each) => !isDeclared(each) && !(isMalformed(each) && read.has(each.range.start)),
    )
  },
})

const messages = {
  matcher: '{{client}} ignores a matcher on {{event}}, so these hooks run every time.',
  otherType: '{{client}} ignores "{{key}}" here. It is for a hook of the type {{types}}.',
  outsideSkill: `{{client}} ignores "{{key}}" outside a skill's frontmatter.`,
  remove: 'Remove "{{key}}"',
}

export const noIgnoredHookKey = defineRule({
  name: 'no-ignored-hook-key',
  description: 'Disallow keys of a hook that have no effect where they are',
  severity: 'warning',
  recommended: 'warn',
  suggests: true,
  messages,
  run(source) {
    const hooks = hooksOf(source)
    if (!hooks?.syntax) return []
    const { document, client, syntax } = hooks
    const kind = source.definition?.kind
    const reports: Report<keyof typeof messages>[] = []
    function report(
      messageId: keyof typeof messages,
      at: DataPath,
      key: string,
      more?: MessageData,
    ) {
      const edits = removeKey(document, at, key)
      reports.push({
        range: rangeAt(document, [...at, key], 'key'),
        ...{ messageId, data: { client, key, ...more } },
        suggestions: edits && [{ messageId: 'remove', data: { key }, edits }],
      })
    }
    for (const item of groupsOf(hooks).filter(({ event }) => syntax.events.includes(event))) {
      const { event, group } = item
      // An agent's Stop is run as SubagentStop, which has a matcher.
      const isTested =
        syntax.subjects?.[event]?.length !== 0 || (kind === 'agent' && event === 'Stop')
      if (!isTested && matcherOf(group)) report('matcher', item.at, 'matcher', { event })
      for (const { handler, at } of handlersOf(item, syntax)) {
        const type = textOf(handler.type) ?? ''
        if (!Object.hasOwn(syntax.types, type)) continue
        for (const [key, types] of Object.entries(syntax.typesWith ?? {})) {
          if (handler[key] && !types.includes(type))
            report('otherType', at, key, { types: types.join(' or ') })
        }
        for (const key of kind === 'skill' || kind === 'command' ? [] : (syntax.skillKeys ?? []))
          if (handler[key] === true) report('outsideSkill', at, key)
      }
    }
    return reports
  },
})
