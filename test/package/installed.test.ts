// Much is loaded on first use, so a missing file or dependency shows only when its feature runs.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { denialIn } from '../support/hook-replies.ts'
import { TARGET_IDS } from '../../packages/core/src/index.ts'
import { makeProject, markdown, readTree, REPOSITORY, runCli } from '../support/project.ts'
import { makeConsumer, MANIFEST, npx, run, TARBALL } from './consumer.ts'

const AGENT = { 'agents/qa.md': markdown('name: qa\ndescription: Tests a change before it ships.') }
const read = (root, file) => fs.readFileSync(path.join(root, file), 'utf8')

function withPlayground(root) {
  const playground = path.join(REPOSITORY, 'playground')
  const filter = (file) => !/^(?:node_modules|dist-agents|package\.json)$/.test(path.basename(file))
  fs.cpSync(playground, root, { recursive: true, filter })
  return root
}

test('with no peer installed, the CLI builds every kind for every target as the checkout does', () => {
  const root = withPlayground(makeConsumer({}, TARBALL))
  const args = ['build', '--target', TARGET_IDS.join(), '--overflow', 'knowledge']
  expect(npx(root, 'agentmill', '--version')).toBe(`${MANIFEST.version}\n`)
  npx(root, 'agentmill', ...args, '--report', 'report.html')

  const reference = withPlayground(makeProject())
  expect(runCli(reference, ...args).status).toBe(0)
  expect(readTree(root, 'dist-agents')).toEqual(readTree(reference, 'dist-agents'))
  const style = read(root, 'node_modules/agentmill/dist/inspector/main.css')
  expect(read(root, 'report.html')).toContain(style.trim())
  expect(read(root, 'report.html')).toContain('code-reviewer')
})

test('an installed hook blocks, also once agentmill is gone', () => {
  const root = withPlayground(makeConsumer({}, TARBALL))
  npx(root, 'agentmill', 'build', '--install', '--target', 'claude')
  fs.rmSync(path.join(root, 'node_modules'), { recursive: true })

  const [{ command }] = JSON.parse(read(root, '.claude/settings.json')).hooks.PreToolUse[0].hooks
  const call = { tool_name: 'Bash', tool_input: { command: 'psql $PRODUCTION_DATABASE_URL' } }
  const input = JSON.stringify(call)
  const result = spawnSync(command, { shell: true, cwd: root, input, encoding: 'utf8' })
  expect(denialIn(result)).toContain('off limits')
})

test('a CommonJS webpack config builds the sources and the virtual module', () => {
  const files = {
    ...AGENT,
    'package.json': { private: true },
    'src/index.js': "import { agents } from 'virtual:agentmill'\nconsole.log(agents[0].name)\n",
    'webpack.config.js': `const agentmill = require('agentmill/webpack')
      module.exports = { mode: 'production', plugins: [agentmill()] }`,
  }
  const webpack = `webpack@${MANIFEST.devDependencies.webpack}`
  const root = makeConsumer(files, TARBALL, webpack, 'webpack-cli@6')
  npx(root, 'webpack')
  expect(run(root, 'node', 'dist/main.js')).toBe('qa\n')
  expect(read(root, 'dist-agents/claude/.claude/agents/qa.md')).toContain('Do the work.')
})

test('`require` returns what each entry point is for, with no peer installed', () => {
  const root = makeConsumer({}, TARBALL)
  const evaluate = (code) => run(root, 'node', '-p', code).trim()
  for (const host of ['vite', 'rollup', 'rolldown', 'esbuild', 'astro']) {
    expect(evaluate(`require('agentmill/${host}')().name`)).toBe('agentmill')
  }
  for (const host of ['webpack', 'rspack']) {
    expect(evaluate(`typeof require('agentmill/${host}')().apply`)).toBe('function')
  }
  expect(evaluate("typeof require('agentmill/nuxt').getMeta")).toBe('function')
  expect(evaluate("typeof require('agentmill').compile")).toBe('function')
  expect(evaluate("require('agentmill/eslint').meta.version")).toBe(MANIFEST.version)
  expect(evaluate("require('agentmill/schemas/config.schema.json').type")).toBe('object')
})

test('the stylistic preset finds eslint-plugin-yml', () => {
  const files = {
    'agents/qa.md': markdown('name:    qa\ndescription: Tests a change before it ships.'),
    'eslint.config.cjs': "module.exports = require('agentmill/eslint').configs.stylistic\n",
  }
  const root = makeConsumer(files, TARBALL, `eslint@${MANIFEST.devDependencies.eslint}`)
  npx(root, 'eslint', '--fix')
  expect(readTree(root, 'agents')).toEqual(AGENT)
})
