// Values that a source can spell with an escape, but that some output cannot hold at all.
import type { DataPath } from '../model/data.ts'
import { report, type Job } from './job.ts'

const HALF_CHARACTER = /\p{Cs}/u

/** The keys and values at every depth. */
function partsOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [value]
  return [value, ...Object.entries(value).flat().flatMap(partsOf)]
}

function halfCharacter(part: unknown): string | false {
  const isBroken = typeof part === 'string' && HALF_CHARACTER.test(part)
  return isBroken && 'half of a character (an escape from \\ud800 to \\udfff without its partner)'
}

function refuse(job: Job, field: DataPath, holder: string, problems: (string | false)[]): boolean {
  const problem = problems.find(Boolean)
  if (!problem) return true
  const message = `${holder} cannot hold ${problem}. Remove it.`
  report(job, {
    code: 'target-limits',
    field,
    topic: 'unwritable value',
    message,
    severity: 'error',
  })
  return false
}

/** Reports an error unless every text in `value` can reach a program. */
export function fitsCommand(job: Job, field: DataPath, value: unknown): boolean {
  const problems = partsOf(value).map((part) =>
    typeof part === 'string' && part.includes('\0') ? 'a null character' : halfCharacter(part),
  )
  return refuse(job, field, 'A command or its environment', problems)
}

/** Reports an error unless TOML has a spelling for `value`. */
export function fitsToml(job: Job, field: DataPath, value: unknown): boolean {
  const problems = partsOf(value).map((part) =>
    Array.isArray(part) && part.includes(null) ? 'a null in a list' : halfCharacter(part),
  )
  return refuse(job, field, `The TOML file of ${job.platform.title}`, problems)
}
