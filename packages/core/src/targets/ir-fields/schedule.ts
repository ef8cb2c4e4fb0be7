import type { DataPath } from '../../model/data.ts'
import type { IrTrigger } from '../../model/ir.ts'
import { report, type Job } from '../job.ts'

/** A cron trigger whose schedule is valid. */
export interface Schedule {
  trigger: IrTrigger
  /** Kebab-case, and unique in the definition. */
  name: string
  index: number
}

export function fieldOf({ trigger, index }: Schedule): DataPath {
  return ['triggers', index, trigger.cron_expr ? 'cron_expr' : 'every']
}

/** `reason` completes "… is left out:". */
export function omitFromTrigger(job: Job, index: number, key: string, reason: string) {
  report(job, {
    code: 'dropped-field',
    field: ['triggers', index, ...key.split('.')],
    topic: `${key} of triggers omitted`,
    message: `"${key}" is left out: ${reason}.`,
  })
}
