import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { rollup } from 'rollup'
import { expect, onTestFinished, test, vi } from 'vitest'
import agentmill from '../../packages/unplugin/src/rollup.ts'
import { makeProject, readTree, writeFiles } from '../support/project.ts'
import { agent } from '../support/watch.ts'

const SOURCES = { 'agents/qa.md': agent('qa', 'First.'), 'agents/aide.md': agent('aide') }
const EDIT = { 'agents/qa.md': agent('qa', 'Second.') }

async function bundle(root, ...plugins) {
  const build = await rollup({ plugins: [agentmill({ root }), ...plugins], logLevel: 'silent' })
  await build.write({ dir: path.join(root, 'dist') })
  return readTree(root, 'dist-agents')
}

async function builtAndEdited() {
  const root = makeProject({ ...SOURCES, 'node_modules/.keep': '' })
  // The snapshot trusts no time that is more recent than one tick of the clock.
  await sleep(100)
  await bundle(root)
  writeFiles(root, EDIT)
  return root
}

test('after an edit, a new build reads no other source and writes what a cold one does', async () => {
  const root = await builtAndEdited()
  const open = vi.spyOn(fs, 'openSync')
  onTestFinished(() => open.mockRestore())
  let opened
  const count = { name: 'count', buildEnd: () => void (opened = open.mock.calls.map(([at]) => at)) }
  const tree = await bundle(root, count)
  expect(opened).not.toContain(path.join(root, 'agents/aide.md'))
  expect(tree).toEqual(await bundle(makeProject({ ...SOURCES, ...EDIT })))
})

test('output that is removed while the app is bundled comes back', async () => {
  const root = await builtAndEdited()
  const buildEnd = () => fs.rmSync(path.join(root, 'dist-agents'), { recursive: true })
  const tree = await bundle(root, { name: 'clean', buildEnd })
  expect(tree).toEqual(await bundle(makeProject({ ...SOURCES, ...EDIT })))
})
