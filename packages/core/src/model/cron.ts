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
