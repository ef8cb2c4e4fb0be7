// Installs a framework beside the packed package, and runs its commands as a user would.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll, expect, inject, onTestFinished, vi } from 'vitest'
import { nodeFor } from '../clients/install.js'
import { fencesOf } from '../support/fences.ts'
import { markdown, readTree, REPOSITORY, writeFiles } from '../support/project.ts'
import { agent, brokenAgent } from '../support/watch.ts'

const node = nodeFor({ package: 'This suite', needsNode24: true })
const PATH = [path.dirname(node), process.env.PATH].join(path.delimiter)

/** Not inherited: frameworks behave differently under a test runner, in CI or for a coding agent. */
const ENV = {
  PATH,
  HOME: os.homedir(),
  NO_COLOR: '1',
  ASTRO_DISABLE_UPDATE_CHECK: 'true',
  ASTRO_TELEMETRY_DISABLED: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NO_UPDATE_NOTIFIER: '1',
  NUXT_IGNORE_UPDATE_CHECK: '1',
  NUXT_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  npm_config_update_notifier: 'false',
}

/** Inherited, since it may say where the registry is. */
export const NPM_ENV = {
  ...process.env,
  ...ENV,
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
}

const envFor = (root) => ({ ...ENV, PATH: `${root}/node_modules/.bin${path.delimiter}${PATH}` })

/** Runs a command line, with the project's programs on PATH. */
export function sh(root, command, env = envFor(root)) {
  const result = spawnSync(command, { cwd: root, env, shell: true, encoding: 'utf8' })
  return { status: result.status, output: result.stdout + result.stderr }
}

export function succeed(root, command, env?) {
  const { status, output } = sh(root, command, env)
  expect(status, `${command}\n${output}`).toBe(0)
  return output
}

function removeAllBut(folder, ...kept) {
  for (const name of fs.readdirSync(folder)) {
    if (!kept.includes(name)) fs.rmSync(path.join(folder, name), { recursive: true })
  }
}

/**
 * Installs the packages once for a group of tests. Returns the function that replaces the project's
 * files. FRAMEWORKS_DIR names a folder that keeps the installations for the next run.
 */
export function useInstallation(...packages) {
  const kept = process.env.FRAMEWORKS_DIR
  let root
  beforeAll(() => {
    const folder = kept
      ? path.join(kept, packages[0])
      : fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-'))
    writeFiles(folder, { 'package.json': { private: true } })
    root = fs.realpathSync(folder)
    const names = [...packages, JSON.stringify(inject('tarball'))].join(' ')
    succeed(root, `npm install --ignore-scripts ${names}`, NPM_ENV)
  })
  afterAll(() => void (kept ?? fs.rmSync(root, { recursive: true, force: true })))

  return (files) => {
    removeAllBut(root, 'node_modules', 'package-lock.json')
    for (const cache of ['.cache', '.astro', '.vite']) {
      fs.rmSync(path.join(root, 'node_modules', cache), { recursive: true, force: true })
    }
    writeFiles(root, { 'package.json': { private: true, type: 'module' }, ...files })
    return root
  }
}

const eventually = (check) => vi.waitFor(check, { timeout: 240_000, interval: 250 })

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Runs a server until the test ends. It finds its port in `$PORT`. */
export async function serve(root, command) {
  const port = await freePort()
  const env = { ...envFor(root), HOST: '127.0.0.1', PORT: String(port) }
  // In a process group of its own, so that its workers end with it.
  const child = spawn(command, { cwd: root, env, shell: true, detached: true })
  const ended = once(child, 'close')
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data))
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid)
    await ended
  })
  const get = async (route) => (await fetch(`http://127.0.0.1:${port}${route}`)).text()
  return {
    output: () => output,
    prints: (text) => eventually(() => expect(output).toContain(text)),
    serves: (route, text) =>
      eventually(async () => expect(await get(route), output).toContain(text)),
  }
}

/** Files as a page of the manual prints them. */
export function documented(page, ...files) {
  const contentOf = (file) => fencesOf(`docs/${page}`).find(({ name }) => name === file).content
  return Object.fromEntries(files.map((file) => [file, contentOf(file)]))
}

export const BUILT = 'dist-agents/claude/.claude/agents/reviewer.md'
export const reviewer = (body) => ({ 'agents/reviewer.md': agent('reviewer', body) })
export const BROKEN = { 'agents/reviewer.md': brokenAgent('reviewer') }

/** For the target `cursor`, this agent gets one warning. */
export const READER = { 'agents/reader.md': markdown('description: Reads a change.\ntools: Read') }

export const hasOutput = (root) => fs.existsSync(path.join(root, 'dist-agents'))

export const holds = (root, file, text) =>
  eventually(() => expect(readTree(root, path.dirname(file))[file]).toContain(text))

export const count = (text, pattern) => text.split(pattern).length - 1

/** Fails if the module has no types, and if they have decayed to `any`. */
export const TYPED_IMPORT = `import { agents } from 'virtual:agentmill'
  export const name: string | undefined = agents[0]?.name
  // @ts-expect-error
  agents[0]?.colour`

export const TSC = `node ${JSON.stringify(path.join(REPOSITORY, 'node_modules/typescript/bin/tsc'))}`
