import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { writeFiles } from '../support/project.ts'
import { copyPlayground } from './playground.js'
import { agent, CLI, installed, node, project, read, succeeds, whileRunning } from './support.js'

const ESLINT = installed('eslint/bin/eslint.js')
const VITE = installed('vite/bin/vite.js')
const OUTPUT = 'dist-agents/claude/.claude'
const APP = {
  'agents/qa.md': agent('First.'),
  'main.js': "import { agents } from 'virtual:agentmill'\nconsole.log(agents[0].name)\n",
}
const WEBPACK = `import webpack from 'webpack'
  import agentmill from 'agentmill/webpack'
  const watch = process.argv.includes('--watch')
  webpack({ mode: 'none', entry: './main.js', watch, plugins: [agentmill()] }, (error, stats) => {
    console.log(error ?? stats.toString())
    process.exitCode = error || stats.hasErrors() ? 1 : 0
  })`
const VITE_CONFIG = `import agentmill from 'agentmill/vite'
  export default {
    plugins: [agentmill()],
    server: { host: '127.0.0.1', port: 0 },
    build: { lib: { entry: 'main.js', formats: ['es'], fileName: 'main' } },
  }`
const ROLLUP_CONFIG = `import agentmill from 'agentmill/rollup'
  export default { input: 'main.js', output: { dir: 'dist' }, plugins: [agentmill()] }`

const HOSTS = {
  Vite: { files: { 'vite.config.js': VITE_CONFIG }, build: [VITE, 'build'], watch: [VITE] },
  Rollup: {
    files: { 'rollup.config.js': ROLLUP_CONFIG },
    build: [installed('rollup/dist/bin/rollup'), '-c'],
    watch: [installed('rollup/dist/bin/rollup'), '-c', '--watch'],
  },
  webpack: { files: { 'pack.js': WEBPACK }, build: ['pack.js'], watch: ['pack.js', '--watch'] },
  'the CLI': { watch: [CLI, 'build', '--watch'] },
}

for (const [name, { files, build, watch }] of Object.entries(HOSTS)) {
  if (build) {
    test(`${name} builds the sources and the virtual module`, () => {
      const root = project({ ...APP, ...files })
      succeeds(node(root, build))
      assert.match(read(root, OUTPUT, 'agents/qa.md'), /First\./)
      assert.equal(succeeds(node(root, ['dist/main.js'])), 'qa\n')
    })
  }

  test(`${name} watches an edit, a new folder and a removal`, async () => {
    const root = project({ ...APP, ...files })
    const has = (file) => fs.existsSync(path.join(root, OUTPUT, file))
    await whileRunning(root, watch, async (until) => {
      await until(() => has('agents/qa.md'))
      writeFiles(root, { 'agents/qa.md': agent('Second.') })
      await until(() => read(root, OUTPUT, 'agents/qa.md').includes('Second.'))
      writeFiles(root, { 'skills/qa/SKILL.md': agent('Third.') })
      await until(() => has('skills/qa/SKILL.md'))
      // Wine cannot remove a folder that holds a watched one.
      fs.rmSync(path.join(root, 'skills/qa/SKILL.md'))
      await until(() => !has('skills/qa/SKILL.md'))
    })
  })
}

test('ESLint passes the playground, reports across files, and keeps CRLF in a fix', () => {
  const root = copyPlayground(project())
  succeeds(node(root, [ESLINT, '.', '--max-warnings=0']))

  const crlf = (text) => text.replaceAll('\n', '\r\n')
  const fixed = crlf(agent('Run the tests.', 'tools: Read\n'))
  writeFiles(root, {
    'agents/qa.md': fixed.replace('Read', 'read'),
    'agents/more/qa.md': agent('Other.'),
  })
  const output = succeeds(node(root, [ESLINT, '--fix', 'agents\\qa.md', 'agents\\more']))
  assert.equal(read(root, 'agents/qa.md'), fixed)
  assert.match(output, /Duplicate agent id "qa": agents\/more\/qa\.md and agents\/qa\.md/)
})
