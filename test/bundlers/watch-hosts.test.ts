// Which events come from a bundler's own watcher, and what that one cannot see.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { rspack } from '@rspack/core'
import { watch as watchRollup } from 'rollup'
import { build as buildVite, createServer } from 'vite'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import webpack from 'webpack'
import inRollup from '../../packages/unplugin/src/rollup.ts'
import inVite from '../../packages/unplugin/src/vite.ts'
import inWebpack from '../../packages/unplugin/src/webpack.ts'
import { makeProject, markdown, readTree, writeFiles } from '../support/project.ts'
import { agent, eventually } from '../support/watch.ts'

const Watchpack = createRequire(import.meta.url)('watchpack')
const OUT = 'dist-agents/claude/.claude'
const skill = (body) => markdown('description: Ships the current branch.', body)

function spy(object, method) {
  const mock = vi.spyOn(object, method)
  onTestFinished(() => mock.mockRestore())
  return mock
}

// Elsewhere the dev server's watcher may use FSEvents or poll.
describe.runIf(process.platform === 'linux')('the dev server', () => {
  const FILES = {
    'app/agents/qa.md': agent('qa', 'First.'),
    'app/skills/ship/SKILL.md': skill('First.'),
    'app/skills/ship/run.sh': '',
  }

  async function serve(files, { options, watch } = {}) {
    const root = path.join(makeProject({ ...FILES, ...files }), 'app')
    const add = spy(Watchpack.prototype, 'add')
    const server = await createServer({
      root,
      configFile: false,
      logLevel: 'silent',
      plugins: [inVite({ targets: ['claude'], ...options })],
      server: { middlewareMode: true, ws: false, watch },
    })
    onTestFinished(() => server.close())
    await eventually(() => expect(add).toHaveBeenCalled())
    await sleep(150)
    const at = (file) => path.join(root, file)
    const holds = (file, text) =>
      eventually(() => expect(readTree(root)[`${OUT}/${file}`]).toContain(text))
    return {
      server,
      at,
      holds,
      /** The folders that agentmill watches itself. */
      ours: () =>
        add.mock.calls
          .flatMap(([{ directories }]) => directories)
          .map((folder) => path.relative(root, folder)),
      async edits(file, output, text) {
        writeFiles(root, { [file]: skill(text) })
        await holds(output, text)
        await sleep(150)
      },
    }
  }

  test('reports the sources below its root: saves in a row, a new file and a new mode', async () => {
    const { at, holds, ours, edits } = await serve()
    for (const text of ['Second.', 'Third.', 'Fourth.']) {
      fs.writeFileSync(at('agents/qa.md'), agent('qa', text))
      await holds('agents/qa.md', text)
    }
    await edits('agents/aide.md', 'agents/aide.md', 'New.')
    fs.utimesSync(at('skills/ship/run.sh'), 2000, 1000)
    await sleep(150)
    fs.chmodSync(at('skills/ship/run.sh'), 0o755)
    await eventually(() =>
      expect(fs.statSync(at(`${OUT}/skills/ship/run.sh`)).mode & 0o100).toBe(0o100),
    )
    expect(ours().filter((folder) => /^(?:$|agents|skills)/.test(folder))).toEqual([])
  })

  test.each([
    ['node_modules/acme/agents', undefined],
    ['../team/agents', undefined],
    ['private/agents', { ignored: ['**/private/**'] }],
  ])('does not watch %s, so agentmill does', async (folder, watch) => {
    const { server, at, ours, edits } = await serve(
      { [path.join('app', folder, 'aide.md')]: agent('aide') },
      { options: { include: ['agents', folder] }, watch },
    )
    expect(server.watcher.getWatched()).not.toHaveProperty([at(folder)])
    expect(ours()).toContain(folder)
    await edits(`${folder}/aide.md`, 'agents/aide.md', 'Second.')
  })

  test('an ignored file in a folder that it watches is still followed', async () => {
    const { edits } = await serve({}, { watch: { ignored: ['**/SKILL.md'] } })
    await edits('skills/ship/SKILL.md', 'skills/ship/SKILL.md', 'Second.')
  })

  test('a folder that is new or has replaced another is followed, also after a restart', async () => {
    const { server, at, holds, edits } = await serve({ 'next/ship/SKILL.md': skill('Second.') })
    for (const text of ['One.', 'Two.'])
      await edits('skills/tidy/SKILL.md', 'skills/tidy/SKILL.md', text)
    fs.renameSync(at('skills'), at('../last'))
    fs.renameSync(at('../next'), at('skills'))
    await holds('skills/ship/SKILL.md', 'Second.')
    await sleep(150)
    await edits('skills/ship/SKILL.md', 'skills/ship/SKILL.md', 'Third.')
    await server.restart()
    await sleep(400)
    await edits('skills/ship/SKILL.md', 'skills/ship/SKILL.md', 'Fourth.')
  })

  test('a root that is removed and comes back is followed', async () => {
    const { at, edits } = await serve()
    fs.rmSync(at(''), { recursive: true })
    await sleep(150)
    for (const text of ['Second.', 'Third.']) await edits('agents/qa.md', 'agents/qa.md', text)
  })

  test('a folder that another plugin unwatches is followed', async () => {
    const { server, at, edits } = await serve()
    server.watcher.unwatch(at('agents'))
    await sleep(150)
    await edits('agents/aide.md', 'agents/aide.md', 'New.')
  })
})

const APP = { 'src/index.js': 'console.log(1)\n', 'agents/qa.md': agent('qa') }

async function rollupWatcher(root, plugin, watch) {
  const input = path.join(root, 'src/index.js')
  const output = { dir: path.join(root, 'dist') }
  const watcher = watchRollup({ input, output, watch, plugins: [plugin], logLevel: 'silent' })
  watcher.on('event', ({ result }) => result?.close())
  onTestFinished(() => watcher.close())
}

async function viteWatcher(root, plugin, watch = {}) {
  const build = { watch, lib: { entry: 'src/index.js', formats: ['es'], fileName: 'index' } }
  const settings = { root, build, configFile: false, logLevel: 'silent', plugins: [plugin] }
  const watcher = await buildVite(settings)
  onTestFinished(() => watcher.close())
}

function webpackWatcher(host, root, plugin, watchOptions = {}) {
  const output = { path: path.join(root, 'dist') }
  const settings = { context: root, mode: 'development', output, plugins: [plugin] }
  const compiler = host({ ...settings, infrastructureLogging: { level: 'none' } })
  const watching = compiler.watch(watchOptions, () => undefined)
  onTestFinished(() => new Promise((resolve) => watching.close(resolve)))
}

describe('a bundler cannot be given the watch set', () => {
  /** Touches a file until the host, which may not be watching yet, reacts. */
  const touchUntil = (root, file, assert) =>
    vi.waitFor(() => (writeFiles(root, { [file]: String(Date.now()) }), assert()), {
      timeout: 60_000,
      interval: 200,
    })

  test.each([
    ['Rollup', rollupWatcher],
    ['vite build', viteWatcher],
  ])('%s rebuilds for anything below a listed folder', async (_, start) => {
    const root = makeProject({ ...APP, 'listed/logs/today.txt': '' })
    const watchChange = vi.fn()
    await start(root, {
      name: 'probe',
      buildStart() {
        this.addWatchFile(path.join(root, 'listed'))
      },
      watchChange,
    })
    const log = path.join(root, 'listed/logs/today.txt')
    await touchUntil(root, 'listed/logs/today.txt', () =>
      expect(watchChange.mock.calls.map(([id]) => path.resolve(id))).toContain(log),
    )
  })

  test.each([
    ['webpack', webpack],
    ['Rspack', rspack],
  ])('%s does too, and names only the folder', async (_, host) => {
    const root = makeProject({ ...APP, 'listed/logs/today.txt': '' })
    const listed = path.join(root, 'listed')
    let modified = []
    webpackWatcher(host, root, ({ hooks }) => {
      hooks.thisCompilation.tap('probe', (each) => each.contextDependencies.add(listed))
      hooks.watchRun.tap('probe', (compiler) => (modified = [...(compiler.modifiedFiles ?? [])]))
    })
    await eventually(() => expect(fs.existsSync(path.join(root, 'dist'))).toBe(true))
    await sleep(400)
    modified = []
    await touchUntil(root, 'listed/logs/today.txt', () => expect(modified).toEqual([listed]))
  })

  test.skipIf(process.platform === 'win32')("watchpack's events leave out a new mode", async () => {
    const root = makeProject({ 'run.sh': '', 'later.txt': '' })
    const [script, later] = ['run.sh', 'later.txt'].map((file) => path.join(root, file))
    fs.utimesSync(script, 1000, 1000)
    const watcher = new Watchpack({})
    onTestFinished(() => watcher.close())
    const changed = []
    watcher.on('change', (file) => changed.push(file))
    await new Promise((resolve) => watcher.once('ready', resolve).watch({ files: [script, later] }))
    fs.chmodSync(script, 0o755)
    await touchUntil(root, 'later.txt', () => expect(changed).toContain(later))
    expect(changed).not.toContain(script)
  })
})

const chokidar = { usePolling: true, interval: 77 }

test.each([
  ['Rollup', (root) => rollupWatcher(root, inRollup({ root }), { chokidar })],
  ['vite build', (root) => viteWatcher(root, inVite(), { chokidar })],
  ['webpack', (root) => webpackWatcher(webpack, root, inWebpack(), { poll: 77 })],
  [
    'the dev server',
    async (root) => {
      const server = { middlewareMode: true, ws: false, watch: chokidar }
      const settings = { root, server, configFile: false, logLevel: 'silent', plugins: [inVite()] }
      const started = await createServer(settings)
      onTestFinished(() => started.close())
    },
  ],
])("polls at the interval that is set for %s's watcher", async (_, start) => {
  const root = makeProject(APP)
  const setInterval = spy(globalThis, 'setInterval')
  await start(root)
  await eventually(() => expect(readTree(root)).toHaveProperty([`${OUT}/agents/qa.md`]))
  expect(setInterval).toHaveBeenCalledWith(expect.any(Function), 77)
  writeFiles(root, { 'agents/aide.md': agent('aide') })
  await eventually(() => expect(readTree(root)).toHaveProperty([`${OUT}/agents/aide.md`]))
})
