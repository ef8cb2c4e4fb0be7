// Runs one hook's command, and interprets its exit code and output.
import fs from 'node:fs'
import type { Data } from '../../core/src/types/document.ts'
import type { HookFile, HookResult, HookRun } from '../../core/src/types/launcher.ts'
import { dataOf, isData } from '../../core/src/utils/data.ts'
import { childProcess } from './built-ins.ts'
import { isText, parseObject } from './payload.ts'
import { fromScriptFormat } from './script-format.ts'
import { chooseShell, type Invocation } from './shell.ts'

interface Options {
  cwd: string
  env: NodeJS.ProcessEnv
  stdin: string
  /** A hook has already made the model go on in this turn. */
  isResumed?: boolean
  seconds: number
  signal?: AbortSignal
  /** The launcher is a process of its own, and no part of the client's. */
  ownsProcess: boolean
}

interface Exit {
  status: number | null
  /** Completes "The hook …". Absent for the exit code 0. */
  failure?: string
  stdout: string
  stderr: string
}

const IS_WINDOWS = process.platform === 'win32'
/** How long to wait for output that a background process of the hook holds open. */
const DRAIN_MS = 200
/** Characters that are kept of each stream. A rewritten call may hold a whole file. */
const MAX_OUTPUT = 8 * 1024 * 1024
/** Characters of a reason, which goes into the model's context. */
const MAX_REASON = 10_000
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

const shorten = (text: string) =>
  text.length > MAX_REASON ? `${text.slice(0, MAX_REASON)}… (cut short)` : text

function killGroup(pid: number) {
  try {
    if (IS_WINDOWS) childProcess().spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'])
    else process.kill(-pid, 'SIGKILL')
  } catch {
    // It has just ended.
  }
}

function spawnShell({ command, shell }: Invocation, options: Options) {
  const { cwd, env, stdin, seconds, signal, ownsProcess } = options
  return new Promise<Exit>((resolve) => {
    const child = childProcess().spawn(command, { cwd, env, shell, detached: !IS_WINDOWS })
    const output = { stdout: '', stderr: '' }
    const stop = (failure: string) => {
      if (child.pid) killGroup(child.pid)
      finish(null, failure)
    }
    const cancel = () => stop('was cancelled')
    // The hook has a process group of its own, which the client's signal would not reach. At all
    // other times there is no handler, so that a signal also ends a launcher that is busy.
    const die = (name: NodeJS.Signals) => {
      cancel()
      process.kill(process.pid, name)
    }
    let timer = setTimeout(stop, seconds * 1000, `timed out after ${seconds} s`)

    function finish(status: number | null, failure?: string) {
      clearTimeout(timer)
      signal?.removeEventListener('abort', cancel)
      for (const name of SIGNALS) process.off(name, die)
      for (const stream of child.stdio) stream?.destroy()
      resolve({ status, failure, stdout: output.stdout.trim(), stderr: output.stderr.trim() })
    }

    function ended(status: number | null, killedBy: string | null) {
      if (killedBy) finish(null, `was ended by ${killedBy}`)
      else finish(status, status === 0 ? undefined : `exited with code ${String(status)}`)
    }

    signal?.addEventListener('abort', cancel)
    if (ownsProcess) for (const name of SIGNALS) process.on(name, die)
    child.on('error', ({ message }) => finish(null, `could not start (${message})`))
    child.on('close', ended)
    child.on('exit', (status, killedBy) => {
      clearTimeout(timer)
      timer = setTimeout(ended, DRAIN_MS, status, killedBy)
    })
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        if (output[name].length < MAX_OUTPUT) output[name] += text
      })
    }
    // A hook need not read its input.
    child.stdin.on('error', () => {}).end(stdin)
  })
}

function readOwnOutput({ command, input }: Data): HookResult {
  const changes = { ...(isData(input) && input), ...(typeof command === 'string' && { command }) }
  return Object.keys(changes).length > 0 ? { changes } : {}
}

function readClaudeScriptOutput(output: Data, fallback: string): HookResult {
  const specific = dataOf(output.hookSpecificOutput)
  // A PermissionRequest hook nests its answer.
  const answer = dataOf(specific.decision)
  const decision = specific.permissionDecision ?? answer.behavior ?? output.decision
  const reasons = [
    specific.permissionDecisionReason,
    answer.message,
    output.reason,
    output.stopReason,
  ]
  const reason = reasons.find(isText) ?? fallback
  const denies = decision === 'deny' || decision === 'block' || output.continue === false
  return {
    deny: denies ? reason : undefined,
    ask: decision === 'ask' ? reason : undefined,
    context: isText(specific.additionalContext) ? specific.additionalContext : undefined,
    notice: isText(output.systemMessage) ? output.systemMessage : undefined,
    changes: isData(specific.updatedInput) ? specific.updatedInput : undefined,
  }
}

function interpret(
  hook: HookFile,
  { status, failure, stdout, stderr }: Exit,
  options: Options,
): HookResult {
  const fallback = `The hook "${hook.id}" objects, and gave no reason.`
  if (status === 2) return { deny: shorten(stderr || stdout || fallback) }
  if (failure)
    return { failure: `The hook "${hook.id}" ${failure}${stderr ? `: ${shorten(stderr)}` : '.'}` }
  const output = parseObject(stdout)
  if (output && (hook.payload || (hook.addsContext && 'hookSpecificOutput' in output))) {
    const answer = hook.script ? fromScriptFormat(hook.script, output, options.isResumed) : output
    return readClaudeScriptOutput(answer, fallback)
  }
  if (hook.addsContext) return { context: stdout }
  return output ? readOwnOutput(output) : {}
}

/** On a timeout or a cancellation, it kills every process that the command started. */
export async function execute(
  hook: HookFile,
  options: Options,
): Promise<HookRun & { result: HookResult }> {
  const { id } = hook
  const system = { platform: process.platform, env: options.env, exists: fs.existsSync }
  const invocation = chooseShell(hook.command, system)
  if (!invocation) {
    const failure = `The hook "${id}" could not run: its command needs a POSIX shell. Ask the user to install Git for Windows, or to set CLAUDE_CODE_GIT_BASH_PATH to its bash.exe.`
    return { id, result: { failure, isMissing: true } }
  }
  const { command } = invocation
  const exit = await spawnShell(invocation, options)
  const { status, stdout, stderr } = exit
  return {
    id,
    command,
    stdin: options.stdin,
    status,
    stdout,
    stderr,
    result: interpret(hook, exit, options),
  }
}
