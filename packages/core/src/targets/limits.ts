import type { Diagnostic } from '../model/diagnostic.ts'
import { withThousands } from '../model/literals.ts'
import { report, type Job, type Tree } from './job.ts'
import type { Limit } from './platform.ts'

const CONSEQUENCES = {
  rejects: 'rejects the file',
  cuts: 'cuts off the rest',
  undocumented: 'does not promise to read the rest',
}

export function sizeOf(text: string, { unit }: Limit): number {
  if (unit === 'bytes') return Buffer.byteLength(text)
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0)
}

export function exceeds(text: string, limit: Limit | undefined): limit is Limit {
  if (!limit || (limit.unit === undefined && text.length <= limit.max)) return false
  return sizeOf(text, limit) > limit.max
}

export function describeOverrun(size: number, limit: Limit, client: string) {
  const severity: Diagnostic['severity'] = limit.past === 'rejects' ? 'error' : 'warning'
  const unit = limit.unit ?? 'characters'
  const text = `has ${withThousands(size)} ${unit}; past ${withThousands(limit.max)}, ${client} ${CONSEQUENCES[limit.past]}`
  return { severity, text }
}

/** The limit on a prompt, or the user's in its place. */
export function limitFor({ platform, config }: Tree, documented: Limit): Limit {
  return { ...documented, max: config.limits[platform.id] ?? documented.max }
}

export function checkLimit(
  job: Job,
  field: 'description' | 'body',
  text: string,
  documented?: Limit,
) {
  const limit = documented && field === 'body' ? limitFor(job, documented) : documented
  if (!exceeds(text, limit)) return
  const { id, title } = job.platform
  const overrun = describeOverrun(sizeOf(text, limit), limit, title)
  const remedy =
    field === 'description'
      ? `Shorten it, or give a shorter one as overrides.${id}.description.`
      : 'Move detail into a skill, or split it.'
  report(job, {
    code: 'target-limits',
    field: field === 'body' ? ['body', 0] : ['description'],
    topic: `${field} too long`,
    message: `The ${field === 'body' ? 'prompt' : field} ${overrun.text}. ${remedy}`,
    severity: overrun.severity,
  })
}
