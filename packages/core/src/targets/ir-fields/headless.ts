// A client with no scheduler is started by cron. No flag here widens what it may do.
import type { TargetId } from '../../model/target-ids.ts'
import { crontabInterval, crontabSchedule } from '../automations/crontab.ts'
import { addCronScript } from '../automations/index.ts'
import { report, type Job } from '../job.ts'
import type { Destination } from './destination.ts'
import { fieldOf, omitFromTrigger, type Schedule } from './schedule.ts'

const HEADLESS: Partial<Record<TargetId, string[]>> = {
  claude: ['claude', '-p'],
  codex: ['codex', 'exec'],
  copilot: ['copilot', '-p'],
  cursor: ['cursor-agent', '-p'],
  factory: ['droid', 'exec'],
  gemini: ['gemini', '-p'],
  opencode: ['opencode', 'run'],
}

function request({ platform }: Job, { form, name, path }: Destination, message = ''): string[] {
  const saying = (opening: string) => `${opening} ${message}`.trim()
  if (form !== 'agent')
    return [saying(platform.id === 'claude' ? `/${name}` : `Follow the instructions in ${path}.`)]
  if (platform.id !== 'claude' && platform.id !== 'copilot')
    return [saying(`Have the ${name} subagent do this scheduled run.`)]
  return [saying('This is a scheduled run.'), '--agent', name]
}

export function scheduleHeadless(job: Job, schedule: Schedule, to: Destination) {
  const { trigger, index, name } = schedule
  const { cron_expr, every = '', message, session_target = 'isolated', delivery } = trigger
  const { id, title } = job.platform
  const client = HEADLESS[id]
  const cron = cron_expr ? crontabSchedule(cron_expr) : crontabInterval(every)
  if (!client || !cron) {
    report(job, {
      code: 'dropped-field',
      field: ['triggers', index],
      topic: 'schedule omitted',
      message: client
        ? `A crontab cannot keep the schedule "${cron_expr ?? every}", so it is left out. Give a "cron_expr" of five plain fields.`
        : `${title} has no scheduler, and no known command for cron to start, so this schedule is left out.`,
    })
    return
  }
  const words = [...client, ...request(job, to, message)]
  addCronScript(job, fieldOf(schedule), { name: `${name}.${id}`, cron, words })
  if (session_target !== 'isolated')
    omitFromTrigger(job, index, 'session_target', `each run of ${title} starts a new session`)
  if (delivery)
    omitFromTrigger(job, index, 'delivery', `${title} prints its answer, and sends it nowhere`)
}
