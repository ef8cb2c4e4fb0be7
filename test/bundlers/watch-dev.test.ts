import { spawn, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { createServer, createServerModuleRunner, preview } from 'vite'
import { expect, onTestFinished, test, vi } from 'vitest'
import agentmill from '../../packages/unplugin/src/vite.ts'
import { makeBundlerProject } from '../support/bundlers.ts'
import { makeProject, readTree, REPOSITORY, writeFiles } from '../support/project.ts'
import { agent, brokenAgent, eventually } from '../support/watch.ts'

const BUILT = 'dist-agents/claude/.claude/agents/qa.md'
const APP = {
  'app.js': `import { agents } from 'virtual:agentmill'
    export const prompt = agents[0].persona.system_prompt
    import.meta.hot?.accept()`,
}

/** A real dev server, and what it sends to a page that runs Vite's own client. */
async function serve(files) {
  const root = makeProject({ ...APP, ...files })
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [agentmill()],
    server: { host: '127.0.0.1', port: 0 },
  })
  onTestFinished(() => server.close())
  await server.listen()
  const get = async (url) => (await fetch(new URL(url, server.resolvedUrls.local[0]))).text()
  return { root, server, get }
}

/** Connects as a page does. Node 20 has a WebSocket only behind a flag, hence the process. */
function openPage(server) {
  const url = `${server.resolvedUrls.local[0].replace('http', 'ws')}?token=${server.config.webSocketToken}`
  const script = `new WebSocket(process.argv[1], 'vite-hmr').onmessage = ({ data }) => console.log(data)`
  const flags = 'WebSocket' in globalThis ? [] : ['--experimental-websocket']
  const child = spawn(process.execPath, [...flags, '-e', script, url])
  onTestFinished(() => void child.kill())
  let text = ''
  child.stdout.on('data', (data) => (text += data))
  const messages = () => text.split('\n').slice(0, -1).map(JSON.parse)
  const receives = (message) => eventually(() => expect(messages().at(-1)).toMatchObject(message))
  return { messages, receives }
}

test('a changed source is a hot update of the modules that import it', async () => {
  const { root, server, get } = await serve({ 'agents/qa.md': agent('qa', 'First.') })
  expect(readTree(root)[BUILT]).toContain('First.')
  const [, url] = /from "([^"]*virtual:agentmill)/.exec(await get('/app.js'))
  expect(await get(url)).toContain('First.')
  const page = openPage(server)
  await page.receives({ type: 'connected' })

  writeFiles(root, { 'agents/qa.md': agent('qa', 'Second.') })
  await page.receives({ type: 'update', updates: [{ acceptedPath: '/app.js' }] })
  expect(await get(url)).toContain('Second.')
  expect(page.messages().map(({ type }) => type)).not.toContain('full-reload')

  writeFiles(root, { 'agents/qa.md': brokenAgent('qa') })
  await page.receives({ type: 'error' })
  expect(await get(url)).toContain('Second.')
})

test('the overlay shows an error, also in a page that opens later, until it is fixed', async () => {
  const { root, server } = await serve({ 'agents/qa.md': brokenAgent('qa') })
  const page = openPage(server)
  const loc = { file: path.join(root, 'agents/qa.md'), line: 4 }
  const message = expect.stringContaining('4 | tools: [Read')
  await page.receives({ type: 'error', err: { plugin: 'agentmill', loc, message } })

  writeFiles(root, { 'agents/qa.md': agent('qa') })
  await page.receives({ type: 'update' })
  await openPage(server).receives({ type: 'connected' })
})

test('server-side code sees changes, also after a restart', async () => {
  const { root, server } = await serve({ 'agents/qa.md': agent('qa', 'First.') })
  await server.restart()
  const runner = createServerModuleRunner(server.environments.ssr, { hmr: { logger: false } })
  onTestFinished(() => runner.close())
  expect((await runner.import('/app.js')).prompt).toContain('First.')
  writeFiles(root, { 'agents/qa.md': agent('qa', 'Second.') })
  await eventually(async () => expect((await runner.import('/app.js')).prompt).toContain('Second.'))
})

test('closing the server closes every watcher', async () => {
  const open = new Set()
  const { watch } = fs
  const spy = vi.spyOn(fs, 'watch').mockImplementation((...args) => {
    const handle = watch(...args)
    open.add(handle)
    return handle.on('close', () => open.delete(handle))
  })
  onTestFinished(() => spy.mockRestore())
  const { root, server } = await serve({ 'agents/qa.md': agent('qa') })
  // Ours are opened after the server's scan, and a rebuild shows that they are.
  writeFiles(root, { 'agents/dev.md': agent('dev') })
  await eventually(() => expect(readTree(root)).toHaveProperty([BUILT.replace('qa', 'dev')]))
  expect(open.size).toBeGreaterThan(0)
  await server.close()
  await eventually(() => expect(open.size).toBe(0))
})

test('vite preview writes nothing', async () => {
  const root = makeProject({ 'agents/qa.md': agent('qa'), 'dist/index.html': '' })
  const settings = { root, configFile: false, preview: { host: '127.0.0.1', port: 0 } }
  await (await preview({ ...settings, plugins: [agentmill()] })).close()
  expect(fs.readdirSync(root).sort()).toEqual(['agents', 'dist'])
})

test('under Vitest the module is there, and nothing is written', () => {
  const root = makeBundlerProject({
    'agents/qa.md': agent('qa'),
    'vite.config.mjs': `import agentmill from 'agentmill/vite'
      export default { plugins: [agentmill()], test: { globals: true } }`,
    'a.test.js': `import { agents } from 'virtual:agentmill'
      test('has the agent', () => expect(agents[0].name).toBe('qa'))`,
  })
  const args = [path.join(REPOSITORY, 'node_modules/vitest/vitest.mjs'), 'run']
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: root,
    encoding: 'utf8',
  })
  expect(status, stdout + stderr).toBe(0)
  expect(fs.existsSync(path.join(root, 'dist-agents'))).toBe(false)
})
