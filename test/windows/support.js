// The tests run in Node for Windows, in the folder where run.js has installed the package. They use
// Node's own runner, because Vitest needs a native module that Wine 8 cannot load.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { writeFiles } from '../support/project.ts'

assert.equal(process.platform, 'win32', 'Start these tests with "npm run test:windows".')

export const WORK = process.cwd()
export const installed = (file) => path.join(WORK, 'node_modules', file)
export const CLI = installed('agentmill/dist/cli.js')

export const agent = (body, more = '') =>
  `---\nname: qa\ndescription: Tests a change before it ships.\n${more}---\n\n${body}\n`

export const read = (...names) => fs.readFileSync(path.join(...names), 'utf8')

/** A new folder with these files. Its name has characters that cmd.exe and globs treat specially. */
export function project(files = {}, parent = WORK) {
  const root = fs.mkdtempSync(path.join(parent, 'Zoë & co (x86) '))
  writeFiles(root, files)
  return root
}

/** Runs Node, and returns its exit code with all that it printed. */
export function node(cwd, args, env) {
  const options = { cwd, env: { ...process.env, NO_COLOR: '1', ...env }, encoding: 'utf8' }
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, options)
  assert.ifError(error)
  return { status, stdout, output: stdout + stderr }
}

export function succeeds({ status, output }) {
  assert.equal(status, 0, output)
  return output
}

export const attempt = (root, ...args) => node(root, [CLI, ...args])
export const agentmill = (root, ...args) => succeeds(attempt(root, ...args))

/** Gives `work` a function that waits for a condition, while Node runs with these arguments. */
export async function whileRunning(cwd, args, work) {
  const child = spawn(process.execPath, args, { cwd })
  const closed = once(child, 'exit')
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  try {
    await work(async (condition) => {
      for (let tries = 0; !condition(output); tries++) {
        assert.ok(tries < 1200 && child.exitCode === null, `Never ${condition}\n${output}`)
        await setTimeout(100)
      }
    })
  } finally {
    child.kill()
    await closed
  }
}
