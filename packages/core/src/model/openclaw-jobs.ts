// OpenClaw's jobs.json, to and from the IR's triggers.
import { dataOf, defined, isData, type Data } from './data.ts'
import type { IrDelivery, IrTrigger } from './ir.ts'

export const JOBS_FILE = 'jobs.json'

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 }
const CHANNELS = ['telegram', 'slack', 'discord', 'email', 'webhook', 'stdout'] as const

/** The length of an interval such as `30m`, unless it is none. */
export function millisecondsOf(every: string): number | undefined {
  const [, amount, unit] = /^(\d+)([smhd])$/.exec(every) ?? []
  return Number(amount) * UNITS[unit as keyof typeof UNITS] || undefined
}

function intervalOf(length: unknown): string | undefined {
  if (typeof length !== 'number' || length <= 0) return undefined
  const unit = Object.entries(UNITS).find(([, size]) => length % size === 0)
  return unit && `${length / unit[1]}${unit[0]}`
}

const text = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined

/** Nothing for a file of that name that holds other data. */
export function jobsIn(file: unknown): Data[] {
  const jobs: unknown = Array.isArray(file) ? file : dataOf(file).jobs
  if (!Array.isArray(jobs)) return []
  return jobs.filter(isData).filter(({ schedule, payload }) => isData(schedule) && isData(payload))
}

export function idOfJob(job: Data): string | undefined {
  return text(job.id) ?? text(job.name)
}

/** `undefined` for a job that runs once, or that gives the model no message. */
export function triggerOfJob(job: Data): IrTrigger | undefined {
  const schedule = dataOf(job.schedule)
  const payload = dataOf(job.payload)
  const sent = dataOf(job.delivery)
  const cron_expr = text(schedule.expr)
  const every = intervalOf(schedule.everyMs)
  const message = text(payload.message ?? payload.text)
  if (!(cron_expr ?? every) || message === undefined) return undefined
  const delivery = defined<IrDelivery>({
    mode: sent.mode === 'none' ? 'silent' : 'announce',
    channel: CHANNELS.find((name) => name === (sent.mode === 'webhook' ? sent.mode : sent.channel)),
    to: text(sent.to),
    account_id: text(sent.accountId),
  })
  return defined<IrTrigger>({
    id: idOfJob(job),
    kind: 'cron',
    cron_expr,
    every,
    message,
    session_target: job.sessionTarget === 'main' ? 'main' : 'isolated',
    delivery: isData(job.delivery) ? delivery : undefined,
    enabled: job.enabled !== false,
  })
}

/** What a job says that its trigger does not. */
export function beyondTrigger(job: Data): string[] {
  const { channel } = dataOf(job.delivery)
  const known = ['kind', 'message', 'text']
  return [
    dataOf(job.schedule).tz !== undefined && 'schedule.tz',
    job.agentId !== undefined && 'agentId',
    channel !== undefined && !CHANNELS.some((name) => name === channel) && 'delivery.channel',
    ...Object.keys(dataOf(job.payload)).map((key) => !known.includes(key) && `payload.${key}`),
  ].filter((key) => key !== false)
}

export function jobOfTrigger(trigger: IrTrigger & { id: string; message: string }): Data {
  const { id, cron_expr, every = '', message, delivery, enabled = true } = trigger
  const isMain = trigger.session_target === 'main'
  const isWebhook = delivery?.channel === 'webhook'
  return {
    ...{ id, name: id, enabled, createdAtMs: 0, updatedAtMs: 0, state: {} },
    schedule: cron_expr
      ? { kind: 'cron', expr: cron_expr }
      : { kind: 'every', everyMs: millisecondsOf(every) },
    sessionTarget: isMain ? 'main' : 'isolated',
    wakeMode: 'now',
    // The main session takes only system events.
    payload: isMain ? { kind: 'systemEvent', text: message } : { kind: 'agentTurn', message },
    delivery: delivery && {
      mode: delivery.mode === 'silent' ? 'none' : isWebhook ? 'webhook' : 'announce',
      channel: isWebhook ? undefined : delivery.channel,
      to: delivery.to,
      accountId: delivery.account_id,
    },
  }
}
