// A behavior's scripts and event subscriptions. The schema reports values of the wrong form.
import { posix } from 'node:path'
import { cronProblem } from '../../model/cron.ts'
import { defined, isData, trimmedText, type Data, type DataPath } from '../../model/data.ts'
import type { BehaviorAction } from '../../model/extension.ts'
import { didYouMean } from '../../model/names.ts'
import { doubtAbout, withSlashes } from './paths.ts'

export type Fault = (path: DataPath, message: string, part?: 'key' | 'value') => void

interface Reading {
  fault: Fault
  warn(path: DataPath, message: string): void
  attach(file: string, field: DataPath): void
}

const EVENTS = [
  ...['on_file_write', 'on_tool_complete', 'on_session_start', 'on_session_end'],
  ...['on_schedule', 'on_commit', 'on_pr_open', 'on_deploy'],
]
const ACTIONS = ['run_script', 'notify', 'log', 'activate']

/** Each of these keys means something for one event only. */
const EVENT_OF = { filter: 'on_file_write', tool: 'on_tool_complete', cron: 'on_schedule' }

/** The schema would only warn, but there is nothing to build from an unknown word. */
export function unknownWord(noun: string, word: string, known: string[]): string {
  return `"${word}" is not ${noun}.${didYouMean(word, known) || ` Use one of ${known.join(', ')}.`}`
}

function readScript(written: string, at: DataPath, reading: Reading): string {
  const file = posix.normalize(written.replaceAll('\\', '/'))
  if (/^(?:\/|[a-z]:|\.\.?(?:\/|$))|\/$|\p{Cc}/iu.test(file)) {
    reading.fault(at, 'Name a file inside the behavior\'s folder, such as "scripts/main.sh".')
  } else {
    reading.attach(file, at)
  }
  return file
}

export function readScripts(written: Data, reading: Reading): Record<string, string> {
  return Object.fromEntries(
    Object.entries(written).flatMap(([name, file]) =>
      typeof file === 'string' ? [[name, readScript(file.trim(), ['scripts', name], reading)]] : [],
    ),
  )
}

function checkAction(event: string, action: BehaviorAction, at: DataPath, fault: Fault) {
  if (typeof action.action === 'string' && !ACTIONS.includes(action.action)) {
    fault([...at, 'action'], unknownWord('an action', action.action, ACTIONS))
  } else if (action.action === 'run_script' && !action.script) {
    fault([...at, 'action'], '"run_script" needs a "script", such as "scripts/main.sh".')
  } else if (action.script && ACTIONS.includes(action.action) && action.action !== 'run_script') {
    fault([...at, 'script'], `"${action.action}" runs no script. Use "run_script", or remove this.`)
  }
  for (const [key, own] of Object.entries(EVENT_OF)) {
    if (key in action && event !== own)
      fault([...at, key], `"${key}" works only under "${own}". Move the action, or remove this.`)
  }
  if (event !== 'on_schedule') return
  const problem = action.cron
    ? cronProblem(action.cron)
    : '"on_schedule" needs a "cron", such as "0 9 * * 1-5".'
  if (problem) fault(action.cron ? [...at, 'cron'] : at, problem)
}

export function readHooks(written: Data, scripts: Record<string, string>, reading: Reading) {
  const readAction = (event: string, raw: Data, at: DataPath) => {
    const script = trimmedText(raw.script)
    const filter = trimmedText(raw.filter)
    const doubt = filter && doubtAbout(filter)
    if (doubt) reading.warn([...at, 'filter'], doubt)
    const action = defined<BehaviorAction>({
      action: raw.action as BehaviorAction['action'],
      script:
        script && Object.hasOwn(scripts, script)
          ? scripts[script]
          : script && readScript(script, [...at, 'script'], reading),
      filter: filter && withSlashes(filter),
      tool: trimmedText(raw.tool),
      cron: trimmedText(raw.cron)?.replace(/\s+/g, ' '),
      description: trimmedText(raw.description),
    })
    checkAction(event, action, at, reading.fault)
    return action
  }
  const events = Object.entries(written).map(([event, raw]): [string, BehaviorAction[]] => {
    if (!EVENTS.includes(event)) {
      reading.fault(['hooks', event], unknownWord('an event', event, EVENTS), 'key')
      return [event, []]
    }
    if (isData(raw)) return [event, [readAction(event, raw, ['hooks', event])]]
    const items: unknown[] = Array.isArray(raw) ? raw : []
    return [
      event,
      items.flatMap((item, index) =>
        isData(item) ? [readAction(event, item, ['hooks', event, index])] : [],
      ),
    ]
  })
  return Object.fromEntries(events.filter(([, actions]) => actions.length > 0))
}
