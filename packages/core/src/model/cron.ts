import type * as Croner from 'croner'
import { lazyModule } from './lazy.ts'

const croner = lazyModule<typeof Croner>('croner')

/** What is wrong with a cron expression, as a message. */
export function cronProblem(expression: string): string | undefined {
  const advice = 'Give minute, hour, day, month and weekday, such as "0 9 * * 1-5".'
  const { Cron, CronPattern } = croner()
  try {
    // `Cron` alone would also take a date.
    new CronPattern(expression)
    if (new Cron(expression).nextRun()) return undefined
    return `The schedule "${expression}" never comes due. ${advice}`
  } catch (error) {
    const reason = (error as Error).message.replace(/^\w+: /, '').replace(/\.$/, '')
    return `"${expression}" is not a cron schedule (${reason}). ${advice}`
  }
}

/** When a valid schedule first comes due in UTC, counted from 1970. */
export function firstRuns(expression: string, count: number): Date[] {
  const { Cron } = croner()
  return new Cron(expression, { utcOffset: 0 }).nextRuns(count, new Date(1))
}

/** The days that a valid schedule allows, with Sunday as 0. */
export function weekdaysOf(expression: string): number[] {
  const { CronPattern } = croner()
  return new CronPattern(expression).dayOfWeek.flatMap((isSet, day) => (isSet ? [day] : []))
}
