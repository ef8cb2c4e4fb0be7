// What an edit reads, and what it does when the cache or an output is not as it was left.
import fs from 'node:fs'
import path from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import {
  ageFiles,
  BUILDERS,
  crew,
  described,
  newProcess,
  nextTick,
  pathsTouched,
} from '../support/histories.ts'
import { makeProject, readTree, writeFiles } from '../support/project.ts'

beforeEach(ageFiles)
afterEach(() => vi.restoreAllMocks())

const OUTPUT = 'dist-agents/claude/.claude/agents/mate-1.md'

async function editedProject(size = 3) {
  const options = { root: makeProject({ ...crew(size), 'node_modules/.keep': '' }) }
  await newProcess(options)
  await newProcess(options)
  await nextTick()
  writeFiles(options.root, { 'agents/mate-1.md': described('', 'Steer well.') })
  return options
}

test('after one edit, a new process reads one source, and the next has nothing to do', async () => {
  const options = await editedProject(12)
  const read = await pathsTouched(options.root, () => newProcess(options), [
    'openSync',
    'readFileSync',
  ])
  expect(new Set(read.filter((file) => /^(?:agents|skills)\//.test(file)))).toEqual(
    new Set(['agents/mate-1.md']),
  )
  expect((await newProcess(options)).changes).toBeUndefined()
})

const textsOf = (root) => {
  const folder = path.join(root, 'node_modules/.cache/agentmill')
  return path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith('.texts')),
  )
}

test.each([
  ['the old texts are lost', (root) => fs.rmSync(textsOf(root))],
  ['the old texts are damaged', (root) => fs.writeFileSync(textsOf(root), 'x'.repeat(9000))],
  ['the mode has changed too', (root) => fs.chmodSync(path.join(root, 'agents/mate-1.md'), 0o755)],
  ['an output is gone', (root) => fs.rmSync(path.join(root, OUTPUT.replace('-1', '-0')))],
])('a new process builds the whole project if %s', async (_, damage) => {
  const options = await editedProject()
  damage(options.root)
  expect(await newProcess(options)).toMatchObject({ failed: false, project: expect.anything() })
  expect(readTree(options.root)[OUTPUT]).toContain('Steer well.')
})

test('a watcher keeps a hand edit of an output that an edit would replace', async () => {
  const root = makeProject(crew(2))
  const rebuild = BUILDERS.events({ root, targets: ['claude'] })
  await rebuild()
  writeFiles(root, { [OUTPUT]: 'Mine.\n', 'agents/mate-1.md': described('', 'Steer well.') })
  const { diagnostics } = await rebuild('agents/mate-1.md')
  expect(diagnostics.map(({ code }) => code)).toContain('edited-output')
  expect(readTree(root)[OUTPUT]).toBe('Mine.\n')
})
