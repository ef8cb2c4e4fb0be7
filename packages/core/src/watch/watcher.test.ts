import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { makeProject, markdown, readTree, writeFiles } from '../../../../test/support/project.ts'
import { build } from '../build.ts'
import { compileProject } from '../compiler.ts'
import { check, createCache } from '../fs/snapshot.ts'
import { watchBuilds } from './builds.ts'
import { ignoredBy, isOutdated, recordInputs } from './inputs.ts'
import { createWatcher } from './watcher.ts'

const source = (body) => markdown('description: Does one job.', body)
const FILES = {
  'agents/qa.md': source('First.'),
  'skills/ship/SKILL.md': source(),
  'skills/ship/run.sh': '',
  'src/main.ts': '',
  'README.md': '',
}

function isOutdatedBy(name, files, options) {
  const root = makeProject(files)
  const cache = createCache()
  const result = compileProject({ root, ...options }, { cache })
  const inputs = recordInputs(cache)
  writeFiles(root, { [name]: 'Changed.' })
  check(cache)
  return isOutdated(inputs, ignoredBy(result, [path.join(root, 'dist')]))
}

test.each([
  ['agents/new.md', true],
  ['plugins/kit/commands/go.md', true],
  ['src/.claude-plugin/plugin.json', true],
  ['src/SKILL.md', true],
  ['SOUL.md', true],
  ['agentmill.config.json', true],
  ['agentmill-suppressions.json', true],
  ['skills/ship/run.sh', true],
  ['agents/.qa.md.swp', false],
  ['.agentmill/manifest.json', false],
  ['dist-agents/a.md', false],
  ['dist/index.js', false],
  ['src/main.ts', false],
  ['README.md', false],
])('writing %s makes a build due: %s', (name, expected) => {
  expect(isOutdatedBy(name, FILES)).toBe(expected)
})

test.each([
  ['ai/agents/new.md', true],
  ['.gemini/commands/new.toml', true],
  ['packages/one/AGENTS.md', true],
  ['packages/one/index.ts', false],
  ['build/deep/AGENTS.md', false],
])('with srcDir and sources in place, writing %s makes a build due: %s', (name, expected) => {
  const files = {
    'ai/agents/qa.md': source(),
    '.gitignore': 'build\n',
    'build/deep/a.js': '',
    'packages/one/index.ts': '',
  }
  const options = { srcDir: 'ai', include: ['.claude', '.gemini', '**/AGENTS.md'] }
  expect(isOutdatedBy(name, files, options)).toBe(expected)
})

describe.each([
  ['events', false],
  ['polling', true],
])('with %s', (_, poll) => {
  const OUT = 'dist-agents/claude/.claude'
  const eventually = (assert) => vi.waitFor(assert, { timeout: 20_000, interval: 10 })

  /** `during` runs in the first build, after it has read the sources. */
  async function watching(root, { options, during } = {}) {
    let count = 0
    const errors = []
    const builds = watchBuilds(
      { root, poll },
      {
        build(cache) {
          const result = build({ root, targets: ['claude'], ...options }, cache)
          if (count++ === 0) during?.()
          return result
        },
        onError: (error) => errors.push(error),
      },
    )
    onTestFinished(async () => {
      await builds.close()
      expect(errors).toEqual([])
    })
    await builds.first
    const at = (file) => path.join(root, file)
    /** Lets the watches open, so that the next change can be known only from its event. */
    const rest = () => sleep(poll ? 400 : 150)
    await rest()
    return {
      at,
      rest,
      count: () => count,
      write: (files) => writeFiles(root, files),
      rename: (from, to) => fs.renameSync(at(from), at(to)),
      async holds(file, text) {
        await eventually(() => expect(readTree(root)[`${OUT}/${file}`]).toContain(text))
        await rest()
      },
    }
  }

  test('a new agent in an included folder of node_modules is built', async () => {
    const root = makeProject({ 'node_modules/acme/agents/qa.md': source() })
    const watcher = await watching(root, { options: { include: ['node_modules/acme'] } })
    watcher.write({ 'node_modules/acme/agents/aide.md': source('New.') })
    await watcher.holds('agents/aide.md', 'New.')
  })

  test('a file that a hook imports is shipped when it is created later', async () => {
    const hook = 'description: Guards.\nevent: pre-bash\ncommand: node scripts/guard.mjs\n'
    const root = makeProject({ 'hooks/guard.yaml': hook, 'scripts/guard.mjs': '' })
    const watcher = await watching(root)
    const shipped = () => Object.values(readTree(root, 'dist-agents')).join()
    watcher.write({ 'scripts/guard.mjs': "import './lib/later.mjs'\n" })
    await eventually(() => expect(watcher.count()).toBe(2))
    await watcher.rest()
    watcher.write({ 'scripts/lib/later.mjs': 'export const later = 1\n' })
    await eventually(() => expect(shipped()).toContain('export const later'))
  })

  test.each([
    ['a new source', { 'SOUL.md': '# Soul\n\nBe candid.\n' }, 'SOUL.md', 'Be candid.'],
    ['an edit', { 'agents/qa.md': source('Second.') }, 'agents/qa.md', 'Second.'],
  ])('%s during the first build is built', async (_, files, output, text) => {
    const root = makeProject(FILES)
    const watcher = await watching(root, { during: () => writeFiles(root, files) })
    await watcher.holds(output, text)
  })

  test('a source that is removed during the first build leaves the output', async () => {
    const root = makeProject(FILES)
    await watching(root, { during: () => fs.rmSync(`${root}/agents`, { recursive: true }) })
    await eventually(() => expect(readTree(root)[`${OUT}/agents/qa.md`]).toBeUndefined())
  })

  test.skipIf(process.platform === 'win32')('a new mode of an old file is copied', async () => {
    const root = makeProject(FILES)
    fs.utimesSync(path.join(root, 'skills/ship/run.sh'), 1000, 1000)
    const { at } = await watching(root)
    fs.chmodSync(at('skills/ship/run.sh'), 0o755)
    await eventually(() =>
      expect(fs.statSync(at(`${OUT}/skills/ship/run.sh`)).mode & 0o100).toBe(0o100),
    )
  })

  test("an editor's save by rename is built, each time", async () => {
    const watcher = await watching(makeProject(FILES))
    for (const text of ['Second.', 'Third.']) {
      watcher.rename('agents/qa.md', 'agents/qa.md~')
      watcher.write({ 'agents/next.tmp': source(text) })
      watcher.rename('agents/next.tmp', 'agents/qa.md')
      await watcher.holds('agents/qa.md', text)
    }
  })

  test('a folder that takes the name of another is built, and watched from then on', async () => {
    const root = makeProject({ ...FILES, 'src/next/ship/SKILL.md': source('Second.') })
    const watcher = await watching(root)
    watcher.rename('skills', 'src/last')
    watcher.rename('src/next', 'skills')
    await watcher.holds('skills/ship/SKILL.md', 'Second.')
    watcher.write({ 'skills/ship/SKILL.md': source('Third.') })
    await watcher.holds('skills/ship/SKILL.md', 'Third.')
  })

  test('a root that is removed and comes back is built', async () => {
    const root = path.join(makeProject({ 'app/agents/qa.md': source() }), 'app')
    const watcher = await watching(root)
    fs.rmSync(root, { recursive: true })
    await watcher.rest()
    for (const text of ['Second.', 'Third.']) {
      watcher.write({ 'agents/qa.md': source(text) })
      await watcher.holds('agents/qa.md', text)
    }
  })

  test('a source is followed through a chain of links that change', async () => {
    const root = makeProject({
      ...FILES,
      'src/v1/aide.md': source('One.'),
      'src/v2/aide.md': source('Three.'),
    })
    fs.symlinkSync('v1', path.join(root, 'src/current'))
    fs.symlinkSync('../src/current/aide.md', path.join(root, 'agents/aide.md'))
    const watcher = await watching(root)
    watcher.write({ 'src/v1/aide.md': source('Two.') })
    await watcher.holds('agents/aide.md', 'Two.')
    fs.symlinkSync('v2', watcher.at('src/next'))
    watcher.rename('src/next', 'src/current')
    await watcher.holds('agents/aide.md', 'Three.')
    watcher.write({ 'src/v2/aide.md': source('Four.') })
    await watcher.holds('agents/aide.md', 'Four.')
  })

  test('a broken link to a folder is followed once its target is there', async () => {
    const root = makeProject(FILES)
    fs.symlinkSync('../src/lib/tidy', path.join(root, 'skills/tidy'))
    const watcher = await watching(root)
    for (const text of ['One.', 'Two.']) {
      watcher.write({ 'src/lib/tidy/SKILL.md': source(text) })
      await watcher.holds('skills/tidy/SKILL.md', text)
    }
  })

  test.each([{}, { install: true }, { install: true, include: ['.'] }])(
    'with %j, an edit makes one build, and its writes make none',
    async (options) => {
      const watcher = await watching(makeProject(FILES), { options })
      await watcher.rest()
      const before = watcher.count()
      expect(before).toBeLessThanOrEqual(options.install ? 2 : 1)
      watcher.write({ 'agents/qa.md': source('Second.') })
      await eventually(() => expect(watcher.count()).toBeGreaterThan(before))
      await watcher.rest()
      await watcher.rest()
      expect(watcher.count()).toBe(before + 1)
    },
  )
})

test('taking in an edit neither looks at other sources nor walks the snapshot', async () => {
  const root = makeProject(FILES)
  const cache = createCache()
  const onChange = vi.fn()
  let report
  const listen = async (onEvent) => void (report = onEvent)
  const watcher = createWatcher(cache, { root, host: { listen, covers: () => true } }, onChange)
  onTestFinished(() => (watcher.close(), void vi.restoreAllMocks()))
  const result = watcher.compile(() => compileProject({ root }, { cache }))
  watcher.follow(result)
  // The first events, which confirm each watch, make the index.
  fs.utimesSync(root, 1000, 1000)
  await vi.waitFor(() => expect(cache.index).toBeDefined(), { timeout: 20_000 })

  writeFiles(root, { 'agents/qa.md': source('Second.'), 'notes.txt': '' })
  const lstat = vi.spyOn(fs, 'lstatSync')
  const walk = vi.spyOn(cache.entries, 'values')
  for (const file of ['agents/qa.md', 'agents', '']) report(path.join(root, file))
  await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), { timeout: 20_000 })
  watcher.follow(watcher.compile(() => result))
  expect(lstat.mock.calls.filter(([file]) => file.includes('skills'))).toEqual([])
  expect(walk).not.toHaveBeenCalled()
})
