// A behavior's actions as shell commands, which run in the project's root.
import { defaultVariables } from '../../../model/behavior-inputs.ts'
import { interpreterOf } from '../../../model/behavior-scripts.ts'
import type { Behavior, BehaviorAction, BehaviorEvent } from '../../../model/extension.ts'
import { report, type Job } from '../../job.ts'
import { oneLine } from '../../syntax/markdown.ts'
import { shellLine, shellWord } from '../../syntax/shell.ts'

const LOGS = '.agentmill/logs'

export function eventVariables({ inputs }: Behavior, event: BehaviorEvent) {
  return { BEHAVIOR_EVENT: event, ...defaultVariables(inputs) }
}

export function messageOf({ id }: Behavior, event: BehaviorEvent, action: BehaviorAction): string {
  return `${id}: ${oneLine(action.description ?? event)}`
}

export function activation(skill: string, { description }: BehaviorAction): string {
  return `Follow the skill "${skill}" now. ${oneLine(description ?? '')}`.trim()
}

export function printCommand(text: string): string {
  return shellLine(['printf', '%s\\n', text])
}

export function logCommand({ id }: Behavior, text: string): string {
  const line = `printf '%s %s\\n' "$(date -u +%Y-%m-%dT%H:%M:%SZ)" ${shellWord(text)}`
  return `mkdir -p ${LOGS} && ${line} >> ${LOGS}/${id}.log`
}

export function scriptCommand(behavior: Behavior, folder: string, script: string): string {
  return shellLine([...interpreterOf(behavior, script), `${folder}/${script}`])
}

/** `reason` is a sentence without its full stop. */
export function omitAction(job: Job, event: BehaviorEvent, index: number, reason: string) {
  report(job, {
    code: 'dropped-field',
    field: ['hooks', event, index],
    topic: `${event} action omitted`,
    message: `${reason}, so this action is left out.`,
  })
}
