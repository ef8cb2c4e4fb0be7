import { millisecondsOf } from '../../model/openclaw-jobs.ts'

export const NICKNAMES: Record<string, string> = {
  '@yearly': '0 0 1 1 *',
  '@annually': '0 0 1 1 *',
  '@monthly': '0 0 1 * *',
  '@weekly': '0 0 * * 0',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@hourly': '0 * * * *',
}
const NAMES = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat/gi

/** A valid schedule as crontab takes it, unless it needs more than five plain fields. */
export function crontabSchedule(expression: string): string | undefined {
  if (/^@\w+$/.test(expression)) return expression.toLowerCase()
  const fields = expression.trim().split(/\s+/)
  if (fields.length === 6 && fields[0] === '0') fields.shift()
  const isPlain = fields.length === 5 && !/[^\d*,/-]/.test(fields.join('').replace(NAMES, ''))
  return isPlain ? fields.join(' ') : undefined
}

/** Cron counts from the hour and from midnight, so only intervals that divide those are even. */
export function crontabInterval(every: string): string | undefined {
  const minutes = (millisecondsOf(every) ?? NaN) / 60_000
  const hours = minutes / 60
  if (hours === 24 * 7) return '0 0 * * 0'
  if (hours === 24) return '0 0 * * *'
  if (Number.isInteger(hours) && 24 % hours === 0) return `0 */${hours} * * *`
  return Number.isInteger(minutes) && 60 % minutes === 0 ? `*/${minutes} * * * *` : undefined
}
