// OpenClaw keeps its jobs in a database, so the only way in is its command line.
import { exportLines, shellScript, shellWord } from '../syntax/shell.ts'

export interface OpenclawJob {
  /** Kebab-case. */
  name: string
  schedule: { cron: string } | { every: string }
  /** Shell commands, or a message for the model. */
  work:
    | { commands: string[]; env?: Record<string, string> }
    | { message: string; session?: 'isolated' | 'main' }
  /** Where to announce the result. Absent: nowhere. */
  announce?: { channel?: string; to?: string; account?: string }
  /** A URL to post the result to instead. */
  webhook?: string
  /** The schedule's time zone. Default: the host's. */
  zone?: string
  agent?: string
}

/** With `=`, a value that starts with a dash is still a value. */
function option(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${shellWord(value)}`]
}

function workOptions({ work, announce, webhook }: OpenclawJob): string[] {
  const delivery = announce
    ? [
        '--announce',
        ...option('channel', announce.channel),
        ...option('to', announce.to),
        ...option('account', announce.account),
      ]
    : webhook
      ? option('webhook', webhook)
      : ['--no-deliver']
  if ('commands' in work) {
    const script = ['set -e', ...exportLines(work.env), ...work.commands].join('; ')
    return [...option('command', script), '--command-cwd="$PWD"', ...delivery]
  }
  // The main session takes only system events, and answers in place.
  return work.session === 'main'
    ? ['--session=main', ...option('system-event', work.message)]
    : ['--session=isolated', ...option('message', work.message), ...delivery]
}

/** A script that registers the job. Running it again updates the job. */
export function openclawJobScript(job: OpenclawJob): string {
  const { name, schedule } = job
  const words = [
    'openclaw automations add',
    ...option('name', name),
    ...option('declaration-key', `agentmill:${name}`),
    ...('cron' in schedule ? option('cron', schedule.cron) : option('every', schedule.every)),
    ...option('tz', job.zone),
    ...option('agent', job.agent),
    ...workOptions(job),
    '"$@"',
  ]
  const comment = 'Run this in the workspace to register the job. Further options are passed on.'
  return shellScript(comment, [words.join(' \\\n  ')])
}
