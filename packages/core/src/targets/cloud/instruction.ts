// A cloud agent's instruction, which must fit a limit that most real prompts exceed.
import { codeFinder } from '../../model/code-ranges.ts'
import { withThousands } from '../../model/literals.ts'
import { OVERFLOW_FILE, OVERFLOW_POINTER } from '../../model/overflow.ts'
import { reportPermissionMode, stateAccess } from '../access/access.ts'
import { report, type Job } from '../job.ts'
import { limitFor, sizeOf } from '../limits.ts'
import type { Limit } from '../platform.ts'
import { renderBody } from '../prompt/body.ts'
import { composePrompt, languageLine } from '../prompt/sections.ts'
import { paragraphs } from '../syntax/markdown.ts'
import type { CloudAgent } from './platform.ts'

export { OVERFLOW_FILE }

const GUARD_HEADING = /^#+ .*\b(?:guardrails?|safety|boundaries|restrictions)\b/i

export interface Instruction {
  text: string
  /** The rest, for the caller to ship as the knowledge file `OVERFLOW_FILE`. */
  overflow?: string
}

/** Splits before each heading that is not in code. Joined again, the parts are the text. */
function sectionsOf(text: string): string[] {
  const codeAt = codeFinder(text)
  const starts = [...text.matchAll(/^#{1,3} /gm)]
    .map(({ index }) => index)
    .filter((at) => at > 0 && !codeAt(at))
  return [0, ...starts].map((start, index) => text.slice(start, starts[index]))
}

/** `undefined` when not even the guardrails fit. */
function split(prompt: string, limits: string[], limit: Limit): Instruction | undefined {
  const sections = sectionsOf(prompt)
  const isGuard = (section: string) => GUARD_HEADING.test(section)
  const keeping = (length: number) => {
    const kept = sections.filter((section, index) => index < length || isGuard(section)).join('')
    return paragraphs([
      kept.trimEnd(),
      ...limits.filter((line) => !kept.includes(line)),
      OVERFLOW_POINTER,
    ])
  }
  const fits = (length: number) => sizeOf(keeping(length), limit) <= limit.max
  if (!fits(0)) return undefined
  // Bisects, since a prompt may have thousands of headings.
  let [low, high] = [0, sections.length]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (fits(middle)) low = middle
    else high = middle - 1
  }
  const overflow = sections.filter((section, index) => index >= low && !isGuard(section)).join('')
  return { text: keeping(low), overflow }
}

/** Call it last: every field that was not taken by then, and can be told, joins the text. */
export function instructionFor(job: Job<CloudAgent>, documented: Limit): Instruction {
  const { platform, config, extension } = job
  const own = extension.constraints?.max_instruction_chars ?? Infinity
  const raised = limitFor(job, documented)
  const limit =
    config.overflow === 'knowledge' ? { ...raised, max: Math.min(raised.max, own) } : raised
  const before = job.notes.length
  stateAccess(job, 'cloud agent')
  reportPermissionMode(job)
  const limits = job.notes.slice(before)
  const text = composePrompt(job, renderBody(job, {})) || `${extension.description}\n`
  const language = extension.language && languageLine(extension.language)
  if (language && text.includes(language)) limits.push(language)
  const size = sizeOf(text, limit)
  if (size <= limit.max) return { text }

  const parts = config.overflow === 'knowledge' ? split(text, limits, limit) : undefined
  const problem = `The instruction has ${withThousands(size)} characters, and the limit for ${platform.title} is ${withThousands(limit.max)}.`
  const raise = `raise limits.${platform.id} if your account allows more`
  const remedy =
    config.overflow === 'knowledge'
      ? `Its guardrails alone do not fit. Shorten them, or ${raise}.`
      : `Shorten it, ${raise}, or set "overflow": "knowledge" to move the later sections to a knowledge file.`
  report(job, {
    code: parts ? 'degraded' : 'target-limits',
    field: ['body', 0],
    topic: parts ? 'instruction continued in a knowledge file' : 'instruction too long',
    message: `${problem} ${parts ? `The later sections are in ${OVERFLOW_FILE}, which the model must look up.` : remedy}`,
    severity: parts || limit.past !== 'rejects' ? 'warning' : 'error',
  })
  return parts ?? { text }
}
