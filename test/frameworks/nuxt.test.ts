import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { readTree, writeFiles } from '../support/project.ts'
import {
  BROKEN,
  BUILT,
  count,
  documented,
  hasOutput,
  holds,
  READER,
  reviewer,
  serve,
  sh,
  succeed,
  TSC,
  TYPED_IMPORT,
  useInstallation,
} from './framework.ts'

const PROMPT = `import { find } from 'virtual:agentmill'
  const prompt = find('agent', 'reviewer').persona.system_prompt`

const config = (settings = {}) => ({
  'nuxt.config.ts': `export default defineNuxtConfig(${JSON.stringify({
    modules: ['agentmill/nuxt'],
    compatibilityDate: '2026-01-01',
    devtools: { enabled: false },
    srcDir: 'app',
    serverDir: 'server',
    ...settings,
  })})`,
})

const APP = {
  ...config(),
  ...reviewer('First.'),
  'app/app.vue': `<script setup>${PROMPT}</script><template><p>{{ prompt }}</p></template>`,
  'server/api/prompt.js': `${PROMPT}\nexport default defineEventHandler(() => prompt)`,
}

async function expectBuild(project, settings) {
  const root = project({
    ...APP,
    ...READER,
    ...config({
      modules: [['agentmill/nuxt', { targets: ['claude', 'cursor'] }]],
      agentmill: { targets: ['codex'], outDir: 'built' },
      ...settings,
    }),
  })
  const output = succeed(root, 'nuxt build')
  expect(count(output, 'Built 2 sources'), output).toBe(1)
  expect(count(output, 'widened-access'), output).toBe(1)
  succeed(root, 'agentmill build --check --target claude,cursor --out-dir built')

  const server = await serve(root, 'node .output/server/index.mjs')
  for (const route of ['/', '/api/prompt']) await server.serves(route, 'First.')
}

async function expectDev(project, settings, routes = ['/']) {
  const root = project({ ...APP, ...config(settings) })
  if (!routes.includes('/api/prompt')) fs.rmSync(path.join(root, 'server'), { recursive: true })
  const server = await serve(root, 'nuxt dev --host 127.0.0.1 --port $PORT')
  async function expectPrompt(text) {
    await holds(root, BUILT, text)
    for (const route of routes) await server.serves(route, text)
  }
  await expectPrompt('First.')
  await server.serves('/_nuxt/__agentmill/data.json', 'agents/reviewer.md')
  writeFiles(root, BROKEN)
  await server.prints('agents/reviewer.md:4:8 error')
  await expectPrompt('First.')
  writeFiles(root, reviewer('Second.'))
  await expectPrompt('Second.')
  expect(count(server.output(), 'agents/reviewer.md:4:8 error'), server.output()).toBe(1)
}

describe('nuxt@4.7.1', () => {
  const project = useInstallation('nuxt@4.7.1')

  describe.each([false, true])("with Vite's environment API set to %s", (viteEnvironmentApi) => {
    const settings = { experimental: { viteEnvironmentApi } }
    test('builds and reports once, and serves the module to pages and server routes', () =>
      expectBuild(project, settings))
    test('follows an edit in development', () => expectDev(project, settings))
  })

  test('follows an edit in a server route in development', () =>
    expectDev(project, {}, ['/api/prompt']))

  test("with the manual's config, starts at Nuxt's root and not at Vite's", () => {
    const root = project({
      ...APP,
      ...documented('reference/bundlers.md', 'nuxt.config.ts'),
      'app/agents/reviewer.md': reviewer('In the app.')['agents/reviewer.md'],
    })
    succeed(root, 'nuxt generate')
    expect(readTree(root, 'dist-agents')[BUILT]).toContain('First.')
    expect(readTree(root, '.output/public')['.output/public/index.html']).toContain('First.')
  })

  test('fails on a source error, with its position', () => {
    const root = project({ ...APP, ...BROKEN })
    const { status, output } = sh(root, 'nuxt build')
    expect(status).toBe(1)
    expect(count(output, 'agents/reviewer.md:4:8 error'), output).toBe(1)
    expect(hasOutput(root)).toBe(false)
  })

  test("writes nothing when the server's build fails", () => {
    const root = project({ ...APP, 'server/api/broken.js': 'export default (' })
    const { status, output } = sh(root, 'nuxt build')
    expect(status).toBe(1)
    expect(output).toContain('broken.js')
    expect(hasOutput(root)).toBe(false)
  })

  test.each([
    [{ experimental: { buildCache: true } }, 'would not rebuild the app'],
    [{ builder: 'webpack' }, "needs Nuxt's Vite builder"],
  ])('refuses %j', (settings, message) => {
    const { status, output } = sh(project({ ...APP, ...config(settings) }), 'nuxt build')
    expect(status).toBe(1)
    expect(output).toContain(message)
  })

  test('prepare writes nothing, and types the module and the options', () => {
    const root = project({
      ...reviewer('First.'),
      'nuxt.config.ts': `export default defineNuxtConfig({
        modules: ['agentmill/nuxt'],
        agentmill: {
          verbose: true,
          // @ts-expect-error
          outdir: 'out',
        },
      })`,
      'app/app.vue': '<template><p /></template>',
      'app/typed.ts': TYPED_IMPORT,
      'server/typed.ts': TYPED_IMPORT,
    })
    succeed(root, 'nuxt prepare')
    expect(hasOutput(root)).toBe(false)
    for (const part of ['app', 'server', 'node'])
      succeed(root, `${TSC} -p .nuxt/tsconfig.${part}.json`)
  })
})

describe('nuxt@3.21.11', () => {
  const project = useInstallation('nuxt@3.21.11')
  test('builds', () => expectBuild(project, {}))
  test('follows an edit in development', () => expectDev(project, {}))
})
