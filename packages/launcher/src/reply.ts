// Fills in a client's reply templates with the outcome of an event's hooks.
import type { Data } from '../../core/src/types/document.ts'
import type { LauncherEvent, Replies, Reply } from '../../core/src/types/hooks.ts'
import type { Outcome } from '../../core/src/types/launcher.ts'
import { dataOf, isData } from '../../core/src/utils/data.ts'

/** Merges a template into `into`. A key whose placeholder has no value is left out. */
function fill(template: Data, values: Data, into: Data = {}): Data {
  const resolve = (value: unknown) =>
    typeof value === 'string' && value.startsWith('$') ? values[value] : value
  for (const [key, value] of Object.entries(template)) {
    if (key === '$if') continue
    const current = into[key]
    if (!isData(value)) into[key] = resolve(value) ?? current
    else if (resolve(value.$if ?? true)) {
      into[key] = fill(value, values, dataOf(current))
    }
  }
  return into
}

/** `eventName` is the client's name for the event, as its payload gave it. */
export function replyTo(
  replies: Replies,
  event: LauncherEvent,
  eventName: string | undefined,
  { block, ask, input, ...said }: Outcome,
): Reply {
  const takesContext = replies.context && (replies.contextEvents?.includes(event) ?? true)
  const context = takesContext ? said.context : undefined
  const notices = [said.notices, !takesContext && said.context].filter(Boolean).join('\n')
  const values = {
    $event: eventName,
    $reason: block ?? ask,
    $input: input,
    $context: context,
    $notices: notices || undefined,
  }
  const blocks = block !== undefined || (ask !== undefined && !replies.ask)
  const templates = blocks
    ? [replies.blockOn?.[event] ?? replies.block]
    : [
        replies.pass,
        notices && replies.notices,
        context && replies.context,
        input && replies.rewrite,
        ask && replies.ask,
      ]
  const reply = {}
  for (const template of templates) if (template) fill({ ...template }, values, reply)
  return reply
}
