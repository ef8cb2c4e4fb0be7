// Runs one hook's command, and ends all that it started when its time is up.
import { spawn, spawnSync } from 'node:child_process'

const IS_WINDOWS = process.platform === 'win32'
/** How long to wait for output that a background process of the hook holds open. */
const DRAIN_MS = 200

function killGroup({ pid }) {
  if (IS_WINDOWS) return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'])
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // It has just ended.
  }
}

/** Gives `{ status, stdout, stderr }`, and `failure` in words unless the status is 0. */
export function execute(command, { cwd, env, stdin, seconds, signal }) {
  return new Promise((resolve) => {
    const child = spawn(command, { cwd, env, shell: true, detached: !IS_WINDOWS })
    const output = { stdout: '', stderr: '' }
    const stop = (failure) => {
      killGroup(child)
      finish(undefined, failure)
    }
    const cancel = () => stop('was cancelled')
    let timer = setTimeout(stop, seconds * 1000, `timed out after ${seconds} s`)

    function finish(status, failure) {
      clearTimeout(timer)
      signal?.removeEventListener('abort', cancel)
      for (const stream of child.stdio) stream?.destroy()
      resolve({ status, failure, stdout: output.stdout.trim(), stderr: output.stderr.trim() })
    }

    function ended(status, killedBy) {
      if (killedBy) finish(undefined, `was ended by ${killedBy}`)
      else finish(status, status === 0 ? undefined : `exited with code ${status}`)
    }

    signal?.addEventListener('abort', cancel)
    child.on('error', ({ message }) => finish(undefined, `could not start (${message})`))
    child.on('close', ended)
    child.on('exit', (status, killedBy) => {
      clearTimeout(timer)
      timer = setTimeout(ended, DRAIN_MS, status, killedBy)
    })
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    }
    // A hook need not read its input.
    child.stdin.on('error', () => {}).end(stdin)
  })
}
