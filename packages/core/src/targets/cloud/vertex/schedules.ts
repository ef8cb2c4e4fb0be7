import { cronProblem } from '../../../model/cron.ts'
import type { Data } from '../../../model/data.ts'
import type { IrTrigger } from '../../../model/ir.ts'
import { jobResource } from '../../../model/vertex.ts'
import { NICKNAMES } from '../../automations/crontab.ts'
import { report, take, type Job } from '../../job.ts'
import type { CloudAgent } from '../platform.ts'

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440 }

/** Only an interval that divides the hour or the day is a crontab line. */
function intervalCron(every: string): string | undefined {
  const [, amount, unit = ''] = /^(\d+)\s*([mhd])$/.exec(every) ?? []
  const minutes = Number(amount) * (MINUTES[unit] ?? NaN)
  if (minutes < 60 && 60 % minutes === 0) return `*/${minutes} * * * *`
  if (minutes === 1440) return NICKNAMES['@daily']
  return minutes % 60 === 0 && 1440 % minutes === 0 ? `0 */${minutes / 60} * * *` : undefined
}

function crontab({ cron_expr, every = '' }: IrTrigger): string | undefined {
  if (cron_expr === undefined) return intervalCron(every)
  const fields = (cron_expr.startsWith('@') ? (NICKNAMES[cron_expr] ?? '') : cron_expr)
    .trim()
    .split(/\s+/)
  const isPlain = fields.every((field) => /^(?:[\d*,/-]|[a-z]{3})+$/i.test(field))
  const line = fields.join(' ')
  return fields.length === 5 && isPlain && !cronProblem(line) ? line : undefined
}

/** Cloud Scheduler jobs, by the id of their trigger. */
export function schedulerJobs(job: Job<CloudAgent>, name: string): Map<string, Data> {
  const jobs = new Map<string, Data>()
  for (const [index, trigger] of (take(job, 'triggers') ?? []).entries()) {
    const field = ['triggers', index]
    const drop = (topic: string, message: string) =>
      report(job, { code: 'dropped-field', field, topic, message })
    const schedule = crontab(trigger)
    if (trigger.kind === 'manual') continue
    if (trigger.kind !== 'cron') {
      drop(
        'trigger omitted',
        `Vertex AI has no ${trigger.kind} trigger, so this one is left out. Have your own service call detectIntent.`,
      )
    } else if (trigger.enabled === false) {
      drop(
        'schedule omitted',
        'Cloud Scheduler starts every job that it creates, so this disabled schedule is left out.',
      )
    } else if (!schedule) {
      drop(
        'schedule omitted',
        `Cloud Scheduler cannot run "${trigger.cron_expr ?? trigger.every ?? ''}", so it is left out. Give a cron_expr of five plain fields.`,
      )
    } else {
      let id = (trigger.id || `schedule-${index + 1}`).replace(/[^\w-]+/g, '-')
      while (jobs.has(id)) id += `-${index + 1}`
      const text = trigger.message || 'Do your scheduled work.'
      jobs.set(id, jobResource(name, id, schedule, text, job.extension.language))
      if (trigger.delivery && trigger.delivery.mode !== 'silent')
        drop(
          'delivery omitted',
          'Cloud Scheduler discards the answer, so it is not delivered. Give the agent a tool that sends it.',
        )
      if ((trigger.session_target ?? 'isolated') !== 'isolated')
        drop(
          'session omitted',
          'A Cloud Scheduler job has a session of its own, so its session_target is left out.',
        )
    }
  }
  return jobs
}
