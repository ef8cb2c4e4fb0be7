// Each schedule becomes a script that registers it, and is recorded in the skill's jobs.json.
import { dataOf, textOf, type Data } from '../../model/data.ts'
import { jsonFile } from '../../model/literals.ts'
import {
  beyondTrigger,
  idOfJob,
  jobOfTrigger,
  JOBS_FILE,
  jobsIn,
} from '../../model/openclaw-jobs.ts'
import { parentOf } from '../../model/paths.ts'
import { decodeText, glanceAtJson } from '../../model/text.ts'
import { addOpenclawJob } from '../automations/index.ts'
import { addFile, type Job } from '../job.ts'
import type { Destination } from './destination.ts'
import { fieldOf, omitFromTrigger, type Schedule } from './schedule.ts'

/** What of `beyondTrigger` the script takes from the job as it was written. */
const RECOVERED = ['schedule.tz', 'agentId', 'delivery.channel']

function register(job: Job, schedule: Schedule, message: string, original: Data | undefined) {
  const { trigger, index, name } = schedule
  const { cron_expr, every, session_target, delivery } = trigger
  const omit = (key: string, reason: string) => omitFromTrigger(job, index, key, reason)
  const session = session_target === 'main' ? 'main' : 'isolated'
  const {
    mode,
    channel = textOf(dataOf(original?.delivery).channel),
    to,
    account_id,
  } = delivery ?? {}
  const isSent = delivery && mode !== 'silent' && session !== 'main'
  const isChat = channel !== 'stdout' && channel !== 'email' && channel !== 'webhook'
  const webhook = isSent && channel === 'webhook' ? to : undefined
  if (session_target === 'thread') omit('session_target', 'the job runs in an isolated session')
  if (delivery && mode !== 'silent' && session === 'main')
    omit('delivery', "OpenClaw's main session answers in place")
  if (isSent && mode === 'reply')
    omit('delivery.mode', 'a job has nothing to reply to, and announces')
  if (isSent && !isChat && !webhook) omit('delivery', `OpenClaw cannot deliver this by ${channel}`)
  for (const key of beyondTrigger(original ?? {}).filter((each) => !RECOVERED.includes(each)))
    omit(key, `it stays in ${JOBS_FILE}, but the script that registers the job lacks it`)
  addOpenclawJob(job, fieldOf(schedule), {
    name,
    schedule: cron_expr ? { cron: cron_expr } : { every: every! },
    zone: textOf(dataOf(original?.schedule).tz),
    agent: textOf(original?.agentId),
    work: { message, session },
    announce: isSent && isChat ? { channel, to, account: account_id } : undefined,
    webhook,
  })
}

export function scheduleInOpenclaw(job: Job, schedules: Schedule[], to: Destination) {
  const shipped = job.extension.files?.find(({ path }) => path === JOBS_FILE)
  const originals = shipped ? jobsIn(glanceAtJson(decodeText(shipped.content))) : []
  const jobs = schedules.map((schedule) => {
    const { id = schedule.name, message = '', enabled } = schedule.trigger
    const original = originals.find((each) => idOfJob(each) === schedule.trigger.id)
    // Nothing else ties a job to its skill.
    const opening = `Use the ${to.name} skill.`
    const isTied = original !== undefined || message.startsWith(opening)
    const request = isTied ? message : `${opening} ${message}`.trim()
    if (enabled !== false) register(job, schedule, request, original)
    return jobOfTrigger({ ...schedule.trigger, id, message: request })
  })
  if (shipped || jobs.length === 0) return
  const text = jsonFile({ version: 1, jobs })
  addFile(job, `${parentOf(to.path)}/${JOBS_FILE}`, text)
}
