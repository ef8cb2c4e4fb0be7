// Makes a rule from its declaration. Messages are filled in here, so the build has ESLint's text.
import type { Finding, MessageData, Suggestion } from '../types/document.ts'
import type { LintRule, Report, RuleDeclaration, RuleFinding, RuleOptions } from '../types/lint.ts'

/** As ESLint does: in one pass, so that braces in a user's text stay as they are. */
function interpolate(template: string, data: MessageData = {}): string {
  return template.replace(/\{\{([^{}]+)\}\}/g, (whole, name: string) =>
    String(data[name.trim()] ?? whole),
  )
}

export function toFinding<Id extends string>(
  { suggestions, ...report }: Report<Id>,
  messages: Record<Id, string>,
): RuleFinding {
  return {
    ...report,
    message: interpolate(messages[report.messageId], report.data),
    ...(suggestions && {
      suggestions: suggestions.map((each) => ({
        ...each,
        description: interpolate(messages[each.messageId], each.data),
      })),
    }),
  }
}

export function defineRule<Id extends string, Options extends RuleOptions = RuleOptions>(
  declaration: RuleDeclaration<Id, Options>,
): LintRule {
  const { messages, options: declared, run } = declaration
  const defaults = { ...declared?.defaults } as Options
  const withMessage = (report: Report<Id>) => toFinding(report, messages)
  return {
    ...declaration,
    run: (source, context, options) =>
      run(source, context, options ? { ...defaults, ...options } : defaults).map(withMessage),
  }
}

/** The template of a message whose text comes from a reader, the parser or rendering. */
export const FORWARDED = '{{message}}'

export function forwarded<const Id extends string>(ids: readonly Id[]): Record<Id, string> {
  return Object.fromEntries(ids.map((id) => [id, FORWARDED])) as Record<Id, string>
}

/** Reports a finding with its own text, under ids whose template is `FORWARDED`. */
export function forward<Id extends string>(
  { message, suggestions, ...finding }: Finding,
  messageId: Id,
  suggestionId: Id = messageId,
): Report<Id> {
  const toReport = ({ description, edits }: Suggestion) => ({
    messageId: suggestionId,
    data: { message: description },
    edits,
  })
  return { ...finding, messageId, data: { message }, suggestions: suggestions?.map(toReport) }
}
