import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { bundle, BUNDLERS, makeBundlerProject } from '../support/bundlers.ts'
import { makeProject, markdown, readTree, runCli } from '../support/project.ts'

const SOURCES = {
  'agents/qa.md': markdown('name: qa\ndescription: Tests a change before it ships.\nmodel: opus'),
  'skills/deploy/SKILL.md': markdown('name: deploy\ndescription: Ships the current branch.'),
  // Bundlers minify, drop or rename files like these when they emit them.
  'skills/deploy/scripts/run.js': '// Kept as written.\nconsole.log( 1 + 1 )\n',
  'skills/deploy/empty.txt': '',
  'skills/deploy/notes #1.md': 'Notes.\n',
}
const BROKEN = {
  'agents/one.md': markdown('name: one\ndescription: Is broken.\ntools: [Read'),
  'agents/two.md': markdown('name: two\ndescription: Is broken.\ntools: [Grep'),
}
const APP = {
  'index.html': '<script type="module" src="/src/index.js"></script>\n',
  'src/index.js': "console.log('app')\n",
}

/** Rolldown prints frames of its own under every error. */
const STACK_FRAME = /^\s+at (?!.*node_modules.rolldown.dist)/m

const exists = (root, name) => fs.existsSync(path.join(root, name))
const builds = (output) => output.match(/Built \d+ sources?/g) ?? []

function treeFromCli() {
  const root = makeProject(SOURCES)
  expect(runCli(root, 'build').status).toBe(0)
  const tree = readTree(root, 'dist-agents')
  expect(tree['dist-agents/claude/.claude/skills/deploy/empty.txt']).toBe('')
  return tree
}

function succeed(...args) {
  const { status, output } = bundle(...args)
  expect(status, output).toBe(0)
  return output
}

describe.each(BUNDLERS)('%s', (bundler) => {
  test('with no entry, writes the same tree as the CLI and nothing else', () => {
    const root = makeBundlerProject(SOURCES)
    const output = succeed(bundler, root)
    expect(readTree(root, 'dist-agents')).toEqual(treeFromCli())
    expect(exists(root, 'dist')).toBe(false)
    expect(builds(output)).toHaveLength(1)
    expect(output).not.toMatch(/empty chunk|agentmill-entry/)
  })

  test('after a build with nothing to do, reports the same and still restores the output', async () => {
    const root = makeBundlerProject(SOURCES)
    const cacheFiles = () => Object.keys(readTree(root, 'node_modules/.cache/agentmill'))
    await expect
      .poll(() => (succeed(bundler, root), cacheFiles()), { timeout: 30_000 })
      .not.toEqual([])
    expect(succeed(bundler, root)).toMatch(/up to date/)
    fs.rmSync(path.join(root, 'dist-agents/claude/.claude/agents/qa.md'))
    succeed(bundler, root)
    expect(readTree(root, 'dist-agents')).toEqual(treeFromCli())
  })

  test("beside an app, leaves the app's output as it was", () => {
    const root = makeBundlerProject({ ...SOURCES, ...APP })
    succeed(bundler, root, { withPlugin: false })
    const app = readTree(root, 'dist')
    expect(Object.values(app).join()).toContain('console.log')
    fs.rmSync(path.join(root, 'dist'), { recursive: true })

    succeed(bundler, root)
    expect(readTree(root, 'dist')).toEqual(app)
    expect(readTree(root, 'dist-agents')).toEqual(treeFromCli())
  })

  test('reports all errors once, with no stack trace, and writes nothing', () => {
    const root = makeBundlerProject({ ...SOURCES, ...BROKEN })
    const { status, output } = bundle(bundler, root)
    expect(status).toBe(1)
    expect(output.match(/agents\/\w+\.md(?=:\d+:\d+ error)/g)).toEqual(Object.keys(BROKEN))
    expect(output).toContain('4 | tools: [Read')
    expect(output).not.toMatch(STACK_FRAME)
    expect(exists(root, 'dist-agents')).toBe(false)
    expect(exists(root, 'dist')).toBe(false)
  })

  test("writes nothing when the app's build fails", () => {
    const root = makeBundlerProject({ ...SOURCES, ...APP, 'src/index.js': "import './missing.js'" })
    const { status, output } = bundle(bundler, root)
    expect(status).toBe(1)
    expect(output).not.toContain('Plugin: agentmill')
    expect(exists(root, 'dist-agents')).toBe(false)
  })

  test('fails when the output cannot be written', () => {
    const root = makeBundlerProject({ ...SOURCES, 'dist-agents': 'A file, not a folder.' })
    const { status, output } = bundle(bundler, root)
    expect(status).toBe(1)
    expect(output).toContain('Build failed with')
    expect(output).not.toMatch(STACK_FRAME)
  })
})

test.each([
  ['vite', 'build: { write: false }'],
  ['esbuild', 'write: false'],
])('%s writes nothing under write: false', (bundler, extra) => {
  const root = makeBundlerProject({ ...SOURCES, ...APP })
  succeed(bundler, root, { extra })
  expect(exists(root, 'dist-agents')).toBe(false)
})

describe.each(['rollup', 'rolldown'])('%s', (bundler) => {
  test('builds once for several outputs', () => {
    const root = makeBundlerProject({ ...SOURCES, ...APP })
    const output = succeed(bundler, root, { extra: "output: [{ dir: 'a' }, { dir: 'b' }]" })
    expect(builds(output)).toHaveLength(1)
  })

  test.each(["dir: 'dist'", "file: 'dist/js/app.js'"])(
    'with %s but no input, leaves no file there',
    (place) => {
      const root = makeBundlerProject(SOURCES)
      succeed(bundler, root, { extra: `output: { ${place}, sourcemap: true }` })
      expect(exists(root, 'dist-agents')).toBe(true)
      expect(exists(root, 'dist')).toBe(false)
    },
  )
})

test('rolldown starts at its cwd, and with no input cleans no folder', () => {
  const root = makeBundlerProject({
    'web/agents/qa.md': SOURCES['agents/qa.md'],
    'web/dist/lib.js': 'kept',
  })
  succeed('rolldown', root, {
    extra: "cwd: `${process.cwd()}/web`, output: { dir: 'dist', cleanDir: true }",
  })
  expect(exists(root, 'web/dist-agents/claude/.claude/agents/qa.md')).toBe(true)
  expect(readTree(root, 'web/dist')).toEqual({ 'web/dist/lib.js': 'kept' })
})

describe('vite', () => {
  const withServer = (input) => `builder: {}, environments: {
    ssr: { build: { outDir: 'server', rollupOptions: { input: '${input}' } } } }`

  test('builds once for several environments', () => {
    const root = makeBundlerProject({ ...SOURCES, ...APP })
    expect(builds(succeed('vite', root, { extra: withServer('src/index.js') }))).toHaveLength(1)
    expect(exists(root, 'server')).toBe(true)
  })

  test('writes nothing when a later environment fails', () => {
    const root = makeBundlerProject({ ...SOURCES, ...APP })
    expect(bundle('vite', root, { extra: withServer('src/missing.js') }).status).toBe(1)
    expect(exists(root, 'dist-agents')).toBe(false)
  })

  test('with no entry, neither empties dist nor copies public', () => {
    const root = makeBundlerProject({ ...SOURCES, 'dist/lib.js': 'kept', 'public/logo.svg': '' })
    succeed('vite', root, { extra: 'build: { sourcemap: true }' })
    expect(readTree(root, 'dist')).toEqual({ 'dist/lib.js': 'kept' })
  })

  test("starts at Vite's root, and a relative root option starts there too", () => {
    const root = makeBundlerProject({ 'web/ai/agents/qa.md': SOURCES['agents/qa.md'] })
    succeed('vite', root, { extra: "root: 'web'", options: { root: 'ai', verbose: true } })
    expect(exists(root, 'web/ai/dist-agents/claude/.claude/agents/qa.md')).toBe(true)
  })

  test('suggests the nearest option', () => {
    const { status, output } = bundle('vite', makeBundlerProject(SOURCES), {
      options: { outdir: 'x' },
    })
    expect(status).toBe(1)
    expect(output).toContain('Did you mean "outDir"?')
  })
})
