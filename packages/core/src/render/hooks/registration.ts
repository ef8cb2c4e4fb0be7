// The command that a client runs to start the launcher. It must mean the same in sh, cmd.exe and
// PowerShell, so its code stands between double quotes and has no `"`, `$`, `%`, `\` or backtick.
import type { LauncherEvent, Reply } from '../../types/hooks.ts'
import type { Job } from '../../types/job.ts'
import { isData } from '../../utils/data.ts'
import { canBlockOn } from '../../utils/hook-events.ts'
import { HOOKS, LAUNCHER } from './launcher.ts'

interface Start {
  event: LauncherEvent
  /** The client's name for the event. */
  name: string
  /** The variable that holds the project's or plugin's root. */
  variable?: string
  /** Without a variable: the text that the client replaces with the plugin's root. */
  placeholder?: string
  /** The client starts a hook in the folder that holds the launcher. */
  startsInRoot?: boolean
}

const LAUNCHER_FAULT = `${LAUNCHER} is missing or damaged. Ask the user to delete it and run agentmill build --install, or to reinstall the plugin or bundle.`

const USER_LAUNCHER_FAULT = `A user-level ${LAUNCHER} is missing or damaged. Ask the user to run agentmill build --global in its source project.`

/** Any text as JavaScript that no shell changes. */
function textCode(text: string): string {
  const byCode = (char: string) => `'+String.fromCharCode(${char.charCodeAt(0)})+'`
  return `'${text.replace(/[^\w ./:@+-]/g, byCode)}'`
}

/** A reply template as JavaScript. Undefined for a placeholder that has no value. */
function literal(value: unknown, values: Record<string, string>): string | undefined {
  if (typeof value === 'string') return value.startsWith('$') ? values[value] : `'${value}'`
  if (!isData(value)) return JSON.stringify(value)
  const { $if, ...fields } = value
  if (typeof $if === 'string' && !values[$if]) return undefined
  const pairs = Object.entries(fields).flatMap(([key, item]) => {
    const text = literal(item, values)
    return text === undefined ? [] : [`${key}:${text}`]
  })
  return `{${pairs.join()}}`
}

/** Code that gives the client's own reply, which unlike exit code 2 survives PowerShell. */
function replyCode({ target }: Job, { event, name }: Start): string {
  const { protocol, cannotBlock } = target.hooks!
  const replies = protocol.replies || undefined
  const blocks = canBlockOn(event) && !cannotBlock?.includes(event)
  const reply: Reply | undefined = blocks
    ? (replies?.blockOn?.[event] ?? replies?.block)
    : replies?.notices
  // Payloads name an event with a capital, also where settings do not.
  const $event = `'${name.charAt(0).toUpperCase()}${name.slice(1)}'`
  const values = { $event, [blocks ? '$reason' : '$notices']: 'r' }
  return [
    `let r='${target.scope === 'user' ? USER_LAUNCHER_FAULT : LAUNCHER_FAULT}'`,
    reply?.json && `console.log(JSON.stringify(${literal(reply.json, values)!}))`,
    reply?.stderr && 'console.error(r)',
    reply?.status && `process.exitCode=${reply.status}`,
    // A client may take a payload that it could not write for a failed hook, and go on.
    'process.stdin.resume()',
  ]
    .filter(Boolean)
    .join(';')
}

/**
 * Finds the launcher at or above the folder in `variable`, or else the working one. No path passes
 * through a shell this way, unless there is only a `placeholder`: clients paste theirs into the command, where a quote or `$` would break.
 */
export function launchCommand(job: Job, start: Start): string {
  const { event, variable, placeholder, startsInRoot } = start
  const given = variable ? `process.env.${variable}||` : placeholder ? 'process.argv[1]||' : ''
  const from = `${given}process.cwd()`
  const root = placeholder && !variable ? ` "${placeholder}"` : ''
  const search = `while(!fs.existsSync(path.join(d,'${HOOKS}'))&&d!=(d=path.dirname(d)));`
  const store = job.config.home?.store
  const nearest = startsInRoot
    ? `import('./${LAUNCHER}')`
    : `let d=${from};${search}import(url.pathToFileURL(path.join(d,'${LAUNCHER}')))`
  const load = store ? `import(url.pathToFileURL(${textCode(`${store}/${LAUNCHER}`)}))` : nearest
  // A file that was emptied or cut short may still load, but its exports come last.
  const check = '.then(m=>{if(!m.dispatch)throw m})'
  return `node -e "${load}${check}.catch(()=>{${replyCode(job, start)}})"${root} ${job.target.id} ${event}`
}
