// Text in a prompt that a client would act on, although its author did not mean it to.
import type { DataPath } from '../../model/data.ts'
import type { Invocable } from '../../model/extension.ts'
import { degrade, report, type Job } from '../job.ts'
import type { Syntax } from '../platform.ts'
import { inWords, natively } from './placeholders.ts'
import { parseBody } from './tokens.ts'

export const EXPANDED = 'literal text may be expanded'

/**
 * Literal text in the body that the client would act on, and that no escape can stop. It may arise
 * only beside a placeholder: for Gemini CLI, `@$ARGUMENTS` becomes `@{{args}}`, a file to insert.
 */
export function findLiveText(job: Job<Invocable>, syntax: Syntax) {
  if (!syntax.live) return undefined
  const parts = parseBody(job.extension).tokens.map((token) => {
    const own = natively(token, syntax)
    const isMeant = token.type !== 'text' && own !== undefined
    return { token, isMeant, text: own ?? inWords(token, syntax)[0] }
  })
  const body = parts.reduce((all, { text }) => all + text, '')
  if (!syntax.live.test(body)) return undefined
  let [index, start] = [0, 0]
  for (const { 0: match, index: at } of body.matchAll(
    new RegExp(syntax.live, `${syntax.live.flags}g`),
  )) {
    while (at >= start + parts[index]!.text.length) start += parts[index++]!.text.length
    const { token, isMeant, text } = parts[index]!
    if (isMeant && at + match.length <= start + text.length) continue
    return {
      text: match.slice(0, 20),
      offset: token.offset + (token.type === 'text' ? at - start : 0),
    }
  }
  return undefined
}

export function reportLiveText(job: Job, syntax: Syntax, field: DataPath, text: string) {
  const { title, skill } = job.platform
  // A shared file has the hazards of all its readers; each reports only its own.
  if (syntax.isShared && !skill.syntax.live && !skill.syntax.escaped) return
  const why = syntax.isShared
    ? 'other clients read the same file, so it is not escaped'
    : 'has no escape for it'
  degrade(
    job,
    field,
    EXPANDED,
    `${title} may take the literal text "${text}" for a placeholder, and ${why}.`,
  )
}

export function reportHazards(job: Job<Invocable>, syntax: Syntax) {
  const { title } = job.platform
  const { tokens, doubtful } = parseBody(job.extension)
  const live = findLiveText(job, syntax)
  if (live) reportLiveText(job, syntax, ['body', live.offset], live.text)
  if (doubtful !== undefined) {
    report(job, {
      code: 'degraded',
      field: ['body', doubtful],
      topic: '$1 kept as text',
      message:
        'This is not taken for an argument. If it is one, write $ARGUMENTS[0] for the first.',
    })
  }
  const shell = syntax.shellRunsUnasked && tokens.find(({ type }) => type === 'shell')
  if (shell) {
    report(job, {
      code: 'widened-access',
      field: ['body', shell.offset],
      topic: 'inline shell runs unasked',
      message: `${title} runs this command when the user invokes the prompt, whatever its permissions say.`,
    })
  }
}
