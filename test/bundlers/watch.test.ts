import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { makeBundlerProject } from '../support/bundlers.ts'
import { makeProject, markdown, readTree, runCli, writeFiles } from '../support/project.ts'
import { agent, brokenAgent, eventually, startWatcher, WATCHER_NAMES } from '../support/watch.ts'

const CONFIG = 'agentmill.config.json'
const built = (name) => `dist-agents/claude/.claude/agents/${name}.md`
const skill = (name) => markdown(`name: ${name}\ndescription: Ships the current branch.`)

/** A watcher that loops never gets through a pause without building. */
async function comesToRest(watcher) {
  await eventually(async () => {
    const before = watcher.builds()
    await sleep(400)
    expect(watcher.builds()).toBe(before)
  })
}

test.each(WATCHER_NAMES)('%s follows a project from its first source on', async (name) => {
  const watcher = startWatcher(name, makeBundlerProject({}))
  await watcher.prints('No sources found')

  watcher.write({ 'agents/qa.md': agent('qa', 'First.') })
  await watcher.holds(built('qa'), 'First.')

  watcher.write({ 'agents/qa.md': brokenAgent('qa') })
  await watcher.prints('agents/qa.md:4:')
  await watcher.holds(built('qa'), 'First.')
  watcher.write({ 'agents/qa.md': markdown('description: Has no name.', 'Mended.') })
  await watcher.holds(built('qa'), 'Mended.')

  watcher.rename('agents/qa.md', 'agents/tester.md')
  await watcher.holds(built('tester'))
  await watcher.lacks(built('qa'))

  watcher.write({ 'SOUL.md': '# Soul\n\nBe candid.\n' })
  await watcher.holds('dist-agents/claude/.claude/SOUL.md', 'Be candid.')
  watcher.remove('agents')
  await watcher.lacks(built('tester'))

  watcher.write({ [CONFIG]: '{ "instal": true }' })
  await watcher.prints('Did you mean "install"?')
  // With the whole root searched, the output is installed among the sources.
  watcher.write({
    [CONFIG]: { install: true, include: '.' },
    'agents/qa.md': agent('qa', 'Back again.'),
  })
  await watcher.holds('.claude/agents/qa.md', 'Back again.')
  await comesToRest(watcher)
})

test.each(['vite build', 'rollup', 'rolldown', 'webpack', 'rspack', 'esbuild'])(
  '%s updates the virtual module, and ignores its own output among the sources',
  async (name) => {
    const root = makeBundlerProject({
      'agents/qa.md': agent('qa', 'First.'),
      'src/index.js': "import { agents } from 'virtual:agentmill'\nconsole.log(agents)\n",
    })
    const watcher = startWatcher(name, root, { options: { include: '.' } })
    await watcher.holds('dist/index.js', 'First.')
    watcher.write({ 'agents/qa.md': agent('qa', 'Second.') })
    await watcher.holds('dist/index.js', 'Second.')
    await watcher.holds(built('qa'), 'Second.')
    await comesToRest(watcher)
  },
)

test.each(WATCHER_NAMES)('%s sees a new agent in an included package', async (name) => {
  const root = makeBundlerProject({ 'lib/node_modules/acme/agents/qa.md': agent('qa') })
  const watcher = startWatcher(name, root, {
    options: { include: 'lib/node_modules/acme' },
    args: name === 'cli' ? ['lib/node_modules/acme'] : [],
  })
  await watcher.holds(built('qa'))
  await comesToRest(watcher)
  watcher.write({ 'lib/node_modules/acme/agents/aide.md': agent('aide') })
  await watcher.holds(built('aide'))
})

test.each(['rollup', 'rolldown'])(
  '%s watches with no input, and writes no bundle',
  async (name) => {
    const root = makeBundlerProject({ 'agents/qa.md': agent('qa') })
    const watcher = startWatcher(name, root)
    await eventually(() => expect(watcher.printed.all).toMatch(/created|Rebuilt|Error/))
    expect(watcher.printed.all).not.toContain('Error')
    await watcher.holds(built('qa'))
    expect(fs.existsSync(path.join(root, 'dist'))).toBe(false)
  },
)

test('esbuild watches beside an app that imports no source', async () => {
  const root = makeBundlerProject({ 'agents/qa.md': agent('qa'), 'src/index.js': 'console.log(1)' })
  const watcher = startWatcher('esbuild', root)
  await watcher.holds(built('qa'))
  watcher.write({ 'agents/aide.md': agent('aide') })
  await watcher.holds(built('aide'))
})

test.each(WATCHER_NAMES)('%s sees a change that is made during its first build', async (name) => {
  const root = makeBundlerProject({ 'agents/qa.md': agent('qa', 'First.') })
  // Saves the agent right after it was read, when nothing watches it yet.
  writeFiles(root, {
    'save.cjs': `const fs = require('node:fs')
      const read = fs.readSync
      fs.readSync = (descriptor, bytes, ...rest) => {
        const count = read(descriptor, bytes, ...rest)
        const text = bytes.toString('utf8', 0, count)
        if (text === ${JSON.stringify(agent('qa', 'First.'))})
          fs.writeFileSync('agents/qa.md', text.replace('First.', 'Second.'))
        return count
      }`,
  })
  const watcher = startWatcher(name, root, { env: { NODE_OPTIONS: '--require ./save.cjs' } })
  await watcher.holds(built('qa'), 'Second.')
})

describe('build --watch', () => {
  const QA = { 'agents/qa.md': agent('qa') }

  async function watching(files, settings) {
    const root = makeProject(files)
    const watcher = startWatcher('cli', root, settings)
    await watcher.prints('Watching for changes')
    return { root, ...watcher }
  }

  test('follows the files of a skill, and a folder that is replaced', async () => {
    const out = 'dist-agents/claude/.claude/skills/ship'
    const watcher = await watching({ 'skills/ship/SKILL.md': skill('ship') })
    watcher.write({ 'skills/ship/scripts/deep/run.sh': 'one' })
    await watcher.holds(`${out}/scripts/deep/run.sh`, 'one')
    watcher.write({ 'skills/ship/scripts/deep/run.sh': 'two' })
    await watcher.holds(`${out}/scripts/deep/run.sh`, 'two')

    watcher.remove('skills')
    watcher.write({ 'skills/ship/SKILL.md': skill('ship') })
    await watcher.lacks(`${out}/scripts/deep/run.sh`)
    watcher.write({ 'skills/ship/notes.txt': 'three' })
    await watcher.holds(`${out}/notes.txt`, 'three')
  })

  test('sees a folder become a plugin', async () => {
    const watcher = await watching({ ...QA, 'kit/agents/aide.md': agent('aide') })
    watcher.write({ 'kit/.claude-plugin/plugin.json': { name: 'kit' } })
    await watcher.holds(built('aide'))
  })

  test('sees a plugin that a marketplace names, from before it exists', async () => {
    const watcher = await watching(QA)
    const plugins = [{ name: 'kit', source: './lib/all/kit' }]
    watcher.write({
      '.claude-plugin/marketplace.json': { name: 'acme', plugins },
      'agents/b.md': agent('b'),
    })
    await watcher.holds(built('b'))
    watcher.write({ 'lib/all/kit/agents/aide.md': agent('aide') })
    await watcher.holds(built('aide'))
  })

  test('sees the first match of a pattern, also outside the root', async () => {
    const config = { include: ['agents', '../team/**/*.md'] }
    const files = { 'app/agents/qa.md': agent('qa'), [`app/${CONFIG}`]: config }
    const watcher = await watching(files, { args: ['--root', 'app'] })
    watcher.write({ 'team/agents/aide.md': agent('aide') })
    await watcher.holds(`app/${built('aide')}`)
  })

  test('follows a fragment elsewhere in the project, from before it exists', async () => {
    const body = '<!-- agentmill:include /docs/style/tone.md -->'
    const watcher = await watching({ 'agents/qa.md': agent('qa', body) })
    expect(watcher.printed.all).toContain('does not exist')
    for (const text of ['Be brief.', 'Be kind.']) {
      watcher.write({ 'docs/style/tone.md': text })
      await watcher.holds(built('qa'), text)
    }
  })

  test('follows a folder of knowledge, from before it exists', async () => {
    const knowledge = 'knowledge: [{ name: faq, kind: directory, path: docs/faq }]'
    const watcher = await watching({
      'agents/qa.md': markdown(`description: Helps.\n${knowledge}`),
    })
    const out = 'dist-agents/claude/.claude/knowledge/qa/docs/faq'
    for (const [name, text] of [
      ['a.txt', 'one'],
      ['b.txt', 'two'],
      ['a.txt', 'three'],
    ]) {
      watcher.write({ [`docs/faq/${name}`]: text })
      await watcher.holds(`${out}/${name}`, text)
    }
  })

  test('follows a source that is a link', async () => {
    const root = makeProject({ 'vendor/qa.md': agent('qa', 'First.'), 'agents/a.md': agent('a') })
    fs.symlinkSync('../vendor/qa.md', path.join(root, 'agents/qa.md'))
    const watcher = startWatcher('cli', root)
    await watcher.prints('Watching for changes')
    for (const text of ['Second.', 'Third.']) {
      watcher.write({ 'vendor/next': agent('qa', text) })
      watcher.rename('vendor/next', 'vendor/qa.md')
      await watcher.holds(built('qa'), text)
    }
  })

  test('recovers when a file in the way of the output is removed', async () => {
    const files = { ...QA, '.claude/agents/qa.md': 'By hand.' }
    const watcher = await watching(files, { args: ['--install'] })
    expect(watcher.printed.all).toContain('Build failed')
    watcher.remove('.claude/agents/qa.md')
    await watcher.holds('.claude/agents/qa.md', 'Do the work.')
  })

  test('after a burst of changes, has written what a single build writes', async () => {
    const watcher = await watching(QA)
    for (let index = 0; index < 40; index++) {
      watcher.write({ [`plugins/p${index % 7}/agents/a${index}.md`]: agent(`a${index}`) })
      if (index % 9 === 8) watcher.remove(`plugins/p${index % 7}`)
      await sleep(index % 8)
    }
    const entries = Object.entries(readTree(watcher.root, 'plugins'))
    const fresh = makeProject({ ...QA, ...Object.fromEntries(entries) })
    runCli(fresh, 'build')
    const expected = readTree(fresh, 'dist-agents')
    await eventually(() => expect(readTree(watcher.root, 'dist-agents')).toEqual(expected))
  })

  test('after each switch of the branch, has written what a single build writes', async () => {
    const root = makeProject({ ...QA, 'skills/ship/SKILL.md': skill('ship') })
    const user = ['-c', 'user.name=test', '-c', 'user.email=test@example.com']
    const git = (...args) => execFileSync('git', [...user, ...args], { cwd: root, stdio: 'pipe' })
    const expected = {}
    function commit(branch) {
      git('checkout', '-b', branch)
      git('add', '.')
      git('commit', '-m', branch)
      runCli(root, 'build')
      expected[branch] = readTree(root, 'dist-agents')
      fs.rmSync(path.join(root, 'dist-agents'), { recursive: true })
    }
    git('init')
    commit('one')
    fs.rmSync(path.join(root, 'skills'), { recursive: true })
    writeFiles(root, { 'agents/qa.md': agent('qa', 'Other.'), 'kit/SKILL.md': skill('kit') })
    commit('two')

    await startWatcher('cli', root).prints('Watching for changes')
    for (const branch of ['one', 'two', 'one']) {
      git('checkout', branch)
      await eventually(() => expect(readTree(root, 'dist-agents')).toEqual(expected[branch]))
    }
  })

  test('polls when told to', async () => {
    const watcher = await watching(QA, { env: { CHOKIDAR_USEPOLLING: 'true' } })
    watcher.write({ 'skills/ship/SKILL.md': skill('ship') })
    await watcher.holds('dist-agents/claude/.claude/skills/ship/SKILL.md')
    watcher.write({ 'agents/qa.md': agent('qa', 'Changed.') })
    await watcher.holds(built('qa'), 'Changed.')
  })

  test('--json prints one line for each build, and a signal ends it cleanly', async () => {
    const watcher = startWatcher('cli', makeProject(QA), { args: ['--json'] })
    const last = () => watcher.printed.stdout.trimEnd().split('\n').map(JSON.parse).at(-1)
    await eventually(() => expect(last().sources).toMatchObject([{ id: 'qa' }]))
    watcher.write({ 'agents/qa.md': brokenAgent('qa') })
    await eventually(() => expect(last().diagnostics).toMatchObject([{ line: 4 }]))
    expect(await watcher.stop()).toBe(0)
    expect(watcher.printed.all).toBe(watcher.printed.stdout)
  })

  test.each([
    [['--check'], '--watch cannot be used with --check'],
    [['--target', 'clod'], 'clod'],
  ])('with %j is bad usage', (args, message) => {
    const { status, stderr } = runCli(makeProject(QA), 'build', '--watch', ...args)
    expect(stderr).toContain(message)
    expect(status).toBe(2)
  })
})
