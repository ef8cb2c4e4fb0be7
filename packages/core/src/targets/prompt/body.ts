// Writes a body in a platform's syntax: placeholders translated, literal text kept literal.
import type { Invocable } from '../../model/extension.ts'
import { report, take, type Job } from '../job.ts'
import type { Syntax } from '../platform.ts'
import { reportHazards } from './hazards.ts'
import { inWords, natively, PLUGIN_FOLDER, type Fallback } from './placeholders.ts'
import { parseBody } from './tokens.ts'

export function escape(text: string, { escaped }: Syntax): string {
  return escaped ? text.replace(escaped, '\\$&') : text
}

const renderings = new WeakMap<Invocable, string[]>()

/** Most targets spell a body alike, and one copy in memory serves them all. */
function shared(source: Invocable, body: string): string {
  const known = renderings.get(source) ?? [source.body]
  const same = known.find((each) => each === body)
  if (same === undefined) renderings.set(source, [...known, body])
  return same ?? body
}

export function renderBody(job: Job<Invocable>, syntax: Syntax): string {
  take(job, 'body')
  reportHazards(job, syntax)
  const fallbacks = new Map<Fallback, number>()
  let body = ''
  for (const token of parseBody(job.extension).tokens) {
    const text = natively(token, syntax)
    if (text === undefined) {
      const [words, fallback] = inWords(token, syntax)
      if (!fallbacks.has(fallback)) fallbacks.set(fallback, token.offset)
      body += words
    } else body += token.type === 'text' ? escape(text, syntax) : text
  }
  for (const [fallback, offset] of fallbacks) fallBack(job, fallback, offset, syntax)
  return shared(job.extension, body)
}

function fallBack(
  job: Job,
  { topic, problem, note, severity }: Fallback,
  offset: number,
  syntax?: Syntax,
) {
  if (note) job.notes.push(note)
  const where = syntax?.isShared ? ', in a file that other clients read too,' : ''
  const message = `${job.platform.title}${where} ${problem}.`
  report(job, { code: 'degraded', field: ['body', offset], topic, message, severity })
}

/** For a body that is written as it is. */
export function reportPluginPaths(job: Job) {
  const offset = job.extension.body.indexOf('${CLAUDE_PLUGIN_ROOT}')
  if (offset >= 0 && !job.platform.skill.syntax.pluginFolder) fallBack(job, PLUGIN_FOLDER, offset)
}
