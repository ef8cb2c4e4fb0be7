// What a client starts: `node run.mjs <platform> <event>`, with its own payload on stdin.
import { text } from 'node:stream/consumers'
import { answerFor } from './answers.mjs'
import { dispatch } from './dispatch.mjs'
import { parseObject } from './payload.mjs'

const [registeredFor, event] = process.argv.slice(-2)
const raw = parseObject(await text(process.stdin))

/** Cursor and Copilot run Claude Code's hooks too. Their payloads tell, unlike inherited variables. */
function runningClient() {
  if (registeredFor !== 'claude' || !raw) return registeredFor
  if ('cursor_version' in raw) return 'cursor'
  return 'timestamp' in raw ? 'copilot' : 'claude'
}

// A hook has a process group of its own, which the client's signal would not reach.
const cancelled = new AbortController()
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => cancelled.abort())

const platform = runningClient()
const outcome = await dispatch({ platform, registeredFor, event, raw, signal: cancelled.signal })
const { status = 0, json, message } = answerFor(platform, event, outcome, raw ?? {})
if (json) process.stdout.write(JSON.stringify(json))
if (message) process.stderr.write(`${message}\n`)
process.exitCode = status
