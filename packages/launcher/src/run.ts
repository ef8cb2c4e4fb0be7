// The launcher's entry: runs the hooks of one event in order, until one blocks. A client starts it
// as `node run.mjs <platform> <event>` with a payload on stdin, or an adapter imports `dispatch`.
import fs from 'node:fs'
import path from 'node:path'
import type { Data } from '../../core/src/types/document.ts'
import type { LauncherEvent, Reply } from '../../core/src/types/hooks.ts'
import type {
  Client,
  HookCall,
  HookFile,
  HookResult,
  HookRun,
  Launcher,
  LauncherModule,
  Outcome,
} from '../../core/src/types/launcher.ts'
import { canBlockOn } from '../../core/src/utils/hook-events.ts'
import { os } from './built-ins.ts'
import { matchesSubject } from './claude-fields.ts'
import { execute } from './execute.ts'
import { filesAtStake } from './files.ts'
import { matchesFilter } from './filter.ts'
import { checkLimits, checkPolicy } from './limits.ts'
import {
  claudeScriptInputs,
  inputOf,
  matchesTool,
  normalize,
  parseObject,
  textOf,
  toolNamed,
} from './payload.ts'
import { replyTo } from './reply.ts'
import { matchesCommand, scriptVariables, toScriptFormat } from './script-format.ts'
import { describeFault, DESTINATION, loadHooks } from './select.ts'
import { readStdin, writeStdout } from './stdio.ts'

/** The build writes this constant above the code. */
declare const CLIENTS: Client[]

const FOLDER = '.agentmill/hooks/'
/** Our copies of scripts and of whole packages. */
const COPY = /^\.agentmill\/(?:hooks|packages|files)(?:\/|$)/
const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}'
const SEPARATORS = { context: '\n\n', notices: '\n' }
const TOPICS: Record<string, 'bash' | 'write' | 'agent'> = {
  Bash: 'bash',
  Write: 'write',
  Edit: 'write',
  Agent: 'agent',
}

const clientWithId = (id: string) => CLIENTS.find((client) => client.id === id)

/** Guests are recognised by their payloads, because they inherit their parent's variables. */
function runningClient(platform: string, raw: Data = {}): Client | undefined {
  const host = clientWithId(platform)
  const guest = CLIENTS.find(
    ({ id, asGuest }) =>
      host?.guests.includes(id) &&
      asGuest &&
      asGuest.has in raw &&
      (!asGuest.variable || asGuest.variable in process.env) &&
      !(asGuest.lacks && asGuest.lacks in raw),
  )
  if (!guest || !host) return host
  const { isPlugin, tools } = host
  const { projectVariable } = host.isUser ? guest : host
  return { ...guest, projectVariable, isPlugin, tools: { ...tools, ...guest.tools } }
}

/** The absolute path of what the build wrote. Undefined for any other text. */
function shippedPath(text: string): string | undefined {
  if (text.startsWith(PLUGIN_ROOT)) return path.join(DESTINATION, text.slice(PLUGIN_ROOT.length))
  return COPY.test(text) ? path.join(DESTINATION, text) : undefined
}

function environmentOf(hook: HookFile, { client, root }: Context): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...process.env, CLAUDE_PROJECT_DIR: root }
  if (client.isPlugin) env.CLAUDE_PLUGIN_ROOT = path.resolve(DESTINATION)
  if (hook.script?.projectVariable) env[hook.script.projectVariable] = root
  for (const [name, value] of Object.entries(hook.env ?? {})) {
    const own = name === 'CLAUDE_PLUGIN_ROOT' ? path.resolve(root, value) : value
    env[name] = shippedPath(value) ?? own
  }
  return env
}

function append(outcome: Outcome, key: keyof typeof SEPARATORS, text: string | undefined) {
  if (text) outcome[key] = [outcome[key], text].filter(Boolean).join(SEPARATORS[key])
}

/** A fault never blocks the end of a turn, which would make the model go on for ever. */
function reportFault(outcome: Outcome, event: LauncherEvent, text: string, canBlock = true) {
  if (canBlock && canBlockOn(event)) outcome.block ??= text
  else append(outcome, 'notices', text)
}

function record(outcome: Outcome, hook: HookFile, result: HookResult, event: LauncherEvent) {
  const { deny, ask, failure, context, notice, changes } = result
  if (failure && result.isMissing) {
    reportFault(outcome, event, failure, hook.canBlock)
    return
  }
  // Claude Code lets the action through when a script crashes, and its scripts rely on that.
  const reason = deny ?? (hook.payload && !hook.script?.failsClosed ? undefined : failure)
  if (reason && hook.canBlock) outcome.block = reason
  else append(outcome, deny && event.startsWith('post-') ? 'context' : 'notices', deny ?? failure)
  if (ask && hook.canBlock) outcome.ask = ask
  append(outcome, 'context', context)
  append(outcome, 'notices', notice)
  if (!changes) return
  if (hook.canModify) outcome.input = { ...outcome.input, ...changes }
  else
    append(
      outcome,
      'notices',
      `The hook "${hook.id}" may not modify this, so its change is ignored.`,
    )
}

interface Context {
  call: HookCall
  client: Client
  root: string
  /** When the event's first hook was looked for, in milliseconds. */
  started: number
}

function missingScript({ id, needs = [] }: HookFile, root: string): HookResult | undefined {
  const missing = needs.find((file) => !fs.existsSync(shippedPath(file) ?? path.join(root, file)))
  if (missing === undefined) return undefined
  const shipped = shippedPath(missing)
  const why = shipped
    ? describeFault(shipped)
    : `${path.normalize(missing)} is missing. Ask the user to restore it.`
  return { failure: `The hook "${id}" could not run: ${why}`, isMissing: true }
}

/** One run for each file of a patch, if the script was written for Claude Code. */
async function* runsOf(hook: HookFile, context: Context, input?: Data): AsyncGenerator<HookRun> {
  const { call, client, root, started } = context
  const { event, raw, signal } = call
  const { id, canBlock, limits, policy } = hook
  if (!raw) {
    const failure = `The hook "${id}" could not run: the client sent no JSON object.`
    yield { id, result: { failure } }
    return
  }
  const received = { client, raw, input: input ?? inputOf(client, raw) }
  const named = normalize(received, event, root, hook)
  if (!limits && !policy && !matchesTool(hook, named, textOf(received, 'tool'))) {
    yield { id, skipped: `it is not for the tool ${named.tool ?? '(none)'}` }
    return
  }
  const { files, isGuess } = filesAtStake(received, named, canBlock)
  const payload = { ...named, files }
  if (limits) {
    yield { id, result: checkLimits(limits, { received, payload, root }) }
    return
  }
  if (policy) {
    yield { id, result: checkPolicy(policy, { received, payload, root }) }
    return
  }
  if (!(isGuess && canBlock) && !matchesFilter(hook, payload, root)) {
    yield { id, skipped: 'its filter does not match' }
    return
  }
  for (const stdin of hook.payload ? claudeScriptInputs(received, payload) : [payload]) {
    if (!matchesSubject(hook, event, stdin) || !matchesCommand(hook, payload.command)) {
      yield { id, skipped: 'its matcher does not match' }
      continue
    }
    const missing = missingScript(hook, root)
    if (missing) {
      yield { id, result: missing }
      return
    }
    // A client lets the action through when its own timeout passes, so ours is shorter.
    const left = hook.eventTimeout - Math.floor((Date.now() - started) / 1000)
    const own = hook.script && toScriptFormat(hook.script, { ...stdin }, root)
    const run = await execute(hook, {
      cwd: root,
      env: { ...environmentOf(hook, context), ...(own && scriptVariables(hook.script!, own)) },
      stdin: JSON.stringify(own ?? stdin),
      isResumed: (stdin as Data).stop_hook_active === true,
      seconds: Math.max(0, Math.min(hook.timeout, left)),
      signal,
      ownsProcess: isCommand,
    })
    run.result.changes &&= { ...received.input, ...run.result.changes }
    yield run
  }
}

/** The folder that hooks run in. A client that names no root may have been started below it. */
function projectOf(client: Client, raw: Data = {}): string {
  const { projectVariable = '', isPlugin, isUser, replies, startsElsewhere } = client
  if (!isPlugin && !isUser) return DESTINATION
  const named = process.env[projectVariable]
  if (named) return named
  if (!isUser) return process.cwd()
  // An adapter runs inside its client, which may serve several projects.
  const told = !replies || startsElsewhere ? textOf({ client, raw }, 'cwd') : undefined
  const start = told ?? process.cwd()
  for (let folder = start; folder !== os().homedir(); folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, '.git'))) return folder
    if (folder === path.dirname(folder)) break
  }
  return start
}

async function runHooks(call: HookCall, outcome: Outcome) {
  const { platform, event, raw, signal, only, onRun } = call
  const client = runningClient(platform, raw)
  if (!client) throw new Error(`this launcher was not built for ${platform}`)
  if (client.hasEmptyPrompts && event === 'pre-prompt' && raw?.prompt === '') return
  const root = call.root ?? projectOf(client, raw)
  const context = { call, client, root, started: Date.now() }
  const { hooks, faults } = loadHooks(client, platform, event)
  for (const { file, canBlock } of faults) {
    reportFault(outcome, event, `A ${event} hook could not run: ${describeFault(file)}`, canBlock)
  }
  if (outcome.block) return
  for (const hook of hooks.filter(({ id }) => id === (only ?? id))) {
    for await (const run of runsOf(hook, context, outcome.input)) {
      onRun?.(run)
      if (run.result) record(outcome, hook, run.result, event)
      if (outcome.block || signal?.aborted) return
    }
  }
}

export const dispatch: Launcher['dispatch'] = async (call) => {
  const outcome: Outcome = {}
  try {
    await runHooks(call, outcome)
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    const reason = `The ${call.event} hooks could not run (${cause}). Build them again.`
    reportFault(outcome, call.event, reason)
  }
  return outcome
}

export const toolEvents: Launcher['toolEvents'] = (platform, when, name) => {
  const client = clientWithId(platform)
  const topic = TOPICS[(client && toolNamed(client, name)) ?? '']
  return topic ? [`${when}-${topic}`, `${when}-tool`] : [`${when}-tool`]
}

/** For a client whose replies are not known. */
function plainReply({ block, notices }: Outcome): Reply {
  return { status: block ? 2 : 1, stderr: block ?? notices }
}

export const reply: LauncherModule['reply'] = ({ platform, event, raw }, outcome) => {
  const client = runningClient(platform, raw)
  if (!client) return plainReply(outcome)
  const eventName = raw && textOf({ client, raw }, 'event')
  return client.replies ? replyTo(client.replies, event, eventName, outcome) : undefined
}

async function main() {
  const [platform, event] = process.argv.slice(-2) as [string, LauncherEvent]
  const call = { platform, event, raw: parseObject(await readStdin()) }
  const outcome = await dispatch(call)
  const { json, stdout, stderr, status } = reply(call, outcome) ?? plainReply(outcome)
  if (json) writeStdout(JSON.stringify(json))
  else if (stdout) writeStdout(stdout)
  if (stderr) process.stderr.write(`${stderr}\n`)
  process.exitCode = status ?? 0
}

// A registered command names this file as Node's script or in the code after `-e`; the command of a
// client that imports it does not. There is no top-level await, which `require` cannot load.
const isCommand = [...process.execArgv, ...process.argv.slice(1, 2)].some((word) =>
  word.replaceAll(path.sep, '/').includes(`${FOLDER}run.mjs`),
)
if (isCommand) void main()
