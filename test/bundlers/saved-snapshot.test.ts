import fs from 'node:fs'
import path from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { build, cachedNoOpBuild, writeCompilation } from '../../packages/core/src/build.ts'
import { compileProject, toJson } from '../../packages/core/src/compiler.ts'
import { savedEdit } from '../../packages/core/src/edit/saved.ts'
import { makeProject, writeFiles } from '../support/project.ts'

afterEach(() => vi.restoreAllMocks())

const RUN = { isPartial: true }
const agent = (body = 'Steer.') => `---\ndescription: Steers the ship – gently.\n---\n\n${body}\n`
const optionsFor = (files = { 'agents/mate.md': agent() }) => ({
  root: makeProject({ ...files, 'node_modules/.keep': '' }),
  targets: ['claude'],
})
/** Makes the times of all files count as stable. */
const ageFiles = () => vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000)

test.each([199, 200, 201])('the report of %i outputs is saved whole', async (length) => {
  const files = Array.from({ length }, (_, n) => [`agents/mate-${n}.md`, agent()])
  const options = optionsFor(Object.fromEntries(files))
  const first = await build(options)
  expect(toJson(cachedNoOpBuild(options, RUN))).toEqual(toJson(first))
})

test('an output folder that has become a link is a change', async () => {
  ageFiles()
  const options = optionsFor()
  await build(options)
  expect(cachedNoOpBuild(options, RUN)).toBeDefined()
  const [folder, elsewhere] = [`${options.root}/dist-agents/claude/.claude/agents`, makeProject()]
  fs.renameSync(folder, `${elsewhere}/agents`)
  fs.symlinkSync(`${elsewhere}/agents`, folder)
  expect(cachedNoOpBuild(options, RUN)).toBeUndefined()
})

test.each(['dist-agents', 'dist-agents/claude/.claude'])(
  'output behind a link at %s is saved, and watched for changes',
  async (link) => {
    const options = optionsFor()
    const [at, real] = [path.join(options.root, link), path.join(options.root, `${link}-real`)]
    fs.mkdirSync(real, { recursive: true })
    fs.symlinkSync(real, at)
    await build(options)
    await build(options)
    expect(cachedNoOpBuild(options, RUN)).toBeDefined()
    fs.rmSync(`${options.root}/dist-agents/claude/.claude/agents/mate.md`)
    expect(cachedNoOpBuild(options, RUN)).toBeUndefined()
  },
)

test('the old text of a source is saved only if it is the one that was built', async () => {
  ageFiles()
  const [calm, busy] = [optionsFor(), optionsFor()]
  await build(calm)
  const compilation = compileProject(busy, RUN)
  for (const { root } of [calm, busy]) writeFiles(root, { 'agents/mate.md': agent('Row hard.') })
  await writeCompilation(compilation)
  expect(savedEdit(calm, RUN)).toBeDefined()
  expect(savedEdit(busy, RUN)).toBeUndefined()
  expect(cachedNoOpBuild(busy, RUN)).toBeUndefined()
})
