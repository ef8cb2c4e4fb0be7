import type * as Croner from 'croner'
import { cronProblem } from '../../../model/cron.ts'
import { lazyModule } from '../../../model/lazy.ts'

const croner = lazyModule<typeof Croner>('croner')

const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT']
const MINUTES: Record<string, number> = { s: 1 / 60, m: 1, h: 60, d: 1440, w: 10080 }

/** Writes a field anew from the values that it allows, so that no spelling needs translating. */
function field(flags: number[], spell: (index: number) => string | number, steps = false): string {
  const set = flags.flatMap((isSet, index) => (isSet ? [index] : []))
  if (set.length === flags.length) return '*'
  const [first = 0, second = 0] = set
  const step = second - first
  const isStepped =
    step > 1 &&
    set.length === Math.ceil((flags.length - first) / step) &&
    set.every((value, index) => value === first + index * step)
  if (steps && isStepped && first < step) return `${first}/${step}`
  return set
    .filter((value) => !flags[value - 1])
    .map((start) => {
      let end = start
      while (flags[end + 1]) end++
      return end > start ? `${spell(start)}-${spell(end)}` : spell(start)
    })
    .join(',')
}

/** EventBridge takes one day field at a time, so a schedule with both becomes two. */
export function cronExpressions(expression: string): string[] {
  const isExtended = /#|\b\d*LW?\b|\dW\b|\+/i.test(expression)
  if (isExtended || cronProblem(expression)) return []
  const pattern = new (croner().CronPattern)(expression)
  if (field(pattern.second, String) !== '0') return []
  const time = `${field(pattern.minute, String, true)} ${field(pattern.hour, String, true)}`
  const months = field(pattern.month, (index) => index + 1)
  const days = field(pattern.day, (index) => index + 1)
  const weekdays = field(pattern.dayOfWeek, (index) => WEEKDAYS[index]!)
  const byDate = `cron(${time} ${days} ${months} ? *)`
  const byWeekday = `cron(${time} ? ${months} ${weekdays} *)`
  if (pattern.starDOW) return [byDate]
  if (pattern.starDOM) return [byWeekday]
  return days === '*' ? [byDate] : weekdays === '*' ? [byWeekday] : [byDate, byWeekday]
}

export function rateExpressions(every: string): string[] {
  if (!/^(?:\d+\s*[smhdw]\s*)+$/.test(every)) return []
  const minutes = [...every.matchAll(/(\d+)\s*(\w)/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * MINUTES[unit!]!,
    0,
  )
  if (!Number.isSafeInteger(minutes) || minutes < 1) return []
  const unit = minutes % 1440 === 0 ? 'day' : minutes % 60 === 0 ? 'hour' : 'minute'
  const amount = minutes / MINUTES[unit[0]!]!
  return [`rate(${amount} ${unit}${amount === 1 ? '' : 's'})`]
}
