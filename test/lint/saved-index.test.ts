import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ESLint } from 'eslint'
import { expect, onTestFinished, test, vi } from 'vitest'
import { makeProject, markdown, runCli, writeFiles } from '../support/project.ts'

const INDEX = 'node_modules/.cache/agentmill-lint/index'
const DUPLICATE = ['agentmill/no-duplicate-id']

const named = (name, body = 'Test the change.') =>
  markdown(`name: ${name}\ndescription: Tests things.`, body)

/** A new copy of the plugin knows only what is on disk, as a new process does. */
async function start(cwd) {
  vi.resetModules()
  const { default: agentmill } = await import('../../packages/eslint-plugin/src/index.ts')
  const overrideConfig = agentmill.configs.recommended
  const eslint = new ESLint({ cwd, overrideConfigFile: true, overrideConfig })
  return async (file = 'agents/qa.md') =>
    (await eslint.lintFiles(file)).flatMap(({ messages }) => messages.map((it) => it.ruleId))
}

const lint = async (root, file) => (await start(root))(file)

/** Stamps are trusted only after a tick of the clock, which is taken to be long for a round time. */
async function settle(root) {
  const files = ['', ...fs.readdirSync(root, { recursive: true })]
  const isRound = files.some((file) => fs.lstatSync(path.join(root, file)).ctimeMs % 10 === 0)
  await sleep(isRound ? 3100 : 60)
}

async function indexed(files = {}) {
  const root = makeProject({
    'agentmill.config.json': { targets: ['copilot'] },
    'node_modules/.keep': '',
    'agents/qa.md': named('qa'),
    'agents/other.md': named('op', 'Other.'),
    'skills/review/SKILL.md': named('review'),
    'skills/empty/notes.txt': '',
    ...files,
  })
  await settle(root)
  expect(await lint(root)).toEqual([])
  expect(fs.existsSync(path.join(root, INDEX))).toBe(true)
  return root
}

test('a new process reads no other source and lists no skill', async () => {
  const root = await indexed()
  writeFiles(root, { 'agents/qa.md': named('qa', 'Edited.') })
  const run = await start(root)
  const spies = [vi.spyOn(fs, 'readFileSync'), vi.spyOn(fs, 'readdirSync')]
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()))
  expect(await run()).toEqual([])
  const read = spies.flatMap(({ mock }) => mock.calls.map(([file]) => file))
  expect(read).toContain(path.join(root, INDEX))
  expect(read).not.toContain(path.join(root, 'agents/other.md'))
  expect(read).not.toContain(path.join(root, 'skills/review'))
})

test.for([
  ['a name of the same length', { 'agents/other.md': named('qa', 'Other.') }],
  ['a new file', { 'agents/new.md': named('qa', 'New.') }],
  ['a new file below another kind', { 'skills/empty/qa.agent.md': named('qa', 'New.') }],
])('%s gives a duplicate, in a new process and in a running one', async ([, files]) => {
  const root = await indexed()
  const running = await start(root)
  expect(await running()).toEqual([])
  writeFiles(root, files)
  expect(await lint(root)).toEqual(DUPLICATE)
  expect(await running()).toEqual(DUPLICATE)
  fs.rmSync(path.join(root, Object.keys(files)[0]))
  expect([await running(), await lint(root)]).toEqual([[], []])
})

test('other options are searched again', async () => {
  const root = await indexed({ 'roles/qa.md': named('qa', 'Other.') })
  writeFiles(root, { 'agentmill.config.json': { kinds: { agent: ['{agents,roles}/*.md'] } } })
  expect(await lint(root)).toEqual(DUPLICATE)
})

test('a file that a manifest no longer records is a source', async () => {
  const root = await indexed()
  const args = ['--out-dir', 'agents/out', '--target', 'claude-plugin']
  expect(await runCli(root, 'build', ...args)).toMatchObject({ status: 0 })
  const manifest = 'agents/out/.agentmill/manifest.json'
  const text = fs.readFileSync(path.join(root, manifest), 'utf8')
  writeFiles(root, {
    [manifest]: text.replace(/"claude-plugin\/[^"]*\/qa\.md"/, '"qa.md"'),
    'agents/out/qa.md': named('qa', 'Other.'),
  })
  fs.rmSync(path.join(root, 'agents/out/claude-plugin'), { recursive: true })
  await settle(root)
  expect(await lint(root)).toEqual([])
  writeFiles(root, { [manifest]: text })
  expect(await lint(root)).toEqual(DUPLICATE)
})

test('a damaged index is ignored, and so is a folder that cannot be written', async () => {
  const root = await indexed({ 'agents/a.md': named('dev'), 'agents/b.md': named('dev', 'B.') })
  const file = path.join(root, INDEX)
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('"dev"', '"ved"'))
  expect(await lint(root, 'agents/a.md')).toEqual(DUPLICATE)
  fs.rmSync(path.join(root, 'node_modules/.cache'), { recursive: true })
  writeFiles(root, { 'node_modules/.cache': 'A file.' })
  expect(await lint(root, 'agents/a.md')).toEqual(DUPLICATE)
})
