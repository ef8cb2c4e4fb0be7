// Work that runs with no user present. It is written where nothing reads it, until the user opts in.
import type { DataPath } from '../../model/data.ts'
import { addFile, report, type Job } from '../job.ts'
import { exportLines, shellLine, shellScript } from '../syntax/shell.ts'
import { fitsCommand } from '../unwritable.ts'
import { openclawJobScript, type OpenclawJob } from './openclaw-job.ts'
import { githubCron, workflowText, type Workflow } from './workflow.ts'

const INERT = '.agentmill/automations'

function sayHowToStart(job: Job, field: DataPath, topic: string, message: string) {
  report(job, { code: 'degraded', field, topic, message, severity: 'info' })
}

function addScript(job: Job, field: DataPath, path: string, script: string) {
  if (fitsCommand(job, field, script)) addFile(job, path, script, true)
}

/** In each of these, `field` is where the source asks for it. */
export function addWorkflow(job: Job, field: DataPath, workflow: Workflow) {
  fitsCommand(job, field, workflow)
  let { on } = workflow
  if (typeof on === 'object') {
    const cron = githubCron(on.cron)
    if (!cron) {
      const message = `GitHub Actions cannot run "${on.cron}", so no workflow is written. It takes five plain fields, and runs at most every five minutes.`
      report(job, { code: 'dropped-field', field, topic: 'schedule omitted', message })
      return
    }
    on = { cron }
  }
  const { automations } = job.config
  const path = `${automations ? '.github/workflows' : INERT}/${workflow.name}.yml`
  addFile(job, path, workflowText({ ...workflow, on }))
  if (automations) return
  const message = `The workflow ${path} is off. Set "automations": true to have it written to .github/workflows/.`
  sayHowToStart(job, field, 'workflows not turned on', message)
}

export function addOpenclawJob(job: Job, field: DataPath, scheduled: OpenclawJob) {
  const path = `${INERT}/${scheduled.name}.openclaw.sh`
  addScript(job, field, path, openclawJobScript(scheduled))
  const message = `This job is off. To register it, run "sh ${path}" in the OpenClaw workspace.`
  sayHowToStart(job, field, 'jobs not turned on', message)
}

/** A script that runs one command in the project, with the crontab line that would start it. */
export function addCronScript(
  job: Job,
  field: DataPath,
  { name, cron, words }: { name: string; cron: string; words: string[] },
) {
  const path = `${INERT}/${name}.sh`
  const line = `${cron} sh /path/to/project/${path}`
  const commands = ['CDPATH= cd "$(dirname "$0")/../.."', `exec ${shellLine(words)} "$@"`]
  addScript(job, field, path, shellScript(`For "crontab -e": ${line}`, commands))
  const message = `This schedule is off. To turn it on, add "${line}" with "crontab -e".`
  sayHowToStart(job, field, 'schedules not turned on', message)
}

export function addCommitHook(
  job: Job,
  field: DataPath,
  { name, commands, env }: Pick<Workflow, 'name' | 'commands' | 'env'>,
) {
  const path = `${INERT}/${name}.sh`
  const comment = "Call this from Git's pre-commit hook. A command that fails stops the commit."
  addScript(job, field, path, shellScript(comment, [...exportLines(env), ...commands]))
  const message = `This Git hook is off. To turn it on, add the line "sh ${path} || exit" to your pre-commit hook.`
  sayHowToStart(job, field, 'Git hooks not turned on', message)
}
