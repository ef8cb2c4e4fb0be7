// A build with a cache must give what a build without one gives, after any history.
import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { build, createCache, toJson } from '../packages/core/src/index.ts'
import { makeProject, markdown, readTree, writeFiles } from './support/project.ts'

afterEach(() => vi.restoreAllMocks())

/** Lets the cache trust files that were just written, as it does a moment later. */
function settleFiles() {
  const now = Date.now
  vi.spyOn(Date, 'now').mockImplementation(() => now() + 10_000)
}

const described = (more = '', body?) => markdown(`description: Does the work.\n${more}`, body)
const team = (...names) => ({
  name: 'Crew',
  description: 'Sails.',
  agents: names.map((agent) => ({ agent, role: 'lead' })),
})

/** Files that bear on each other. The forms of one differ in size, as a stamp needs within a tick. */
const FORMS = {
  'agents/mate.md': [described(), described('skills: [knots]'), '---\n: [\n---\n'],
  'agents/pilot.md': [
    described('tools: Read'),
    described('', '<!-- agentmill:include /fragments/tone.md -->'),
  ],
  'agents/mate.soul.md': ['## Who I am\n\nCalm.\n', '## Who I am\n\nLoud and quick.\n'],
  'fragments/tone.md': ['Be brief.\n', 'Be thorough.\n'],
  'skills/knots/SKILL.md': [
    described('', 'See [this](notes.md).'),
    described('', 'Tie $ARGUMENTS.'),
  ],
  'skills/knots/notes.md': ['Bowline.\n', 'Reef knot.\n'],
  'commands/knots.md': [described()],
  'plugins/a/agents/mate.md': [described('', 'Another mate.')],
  'teams/crew.json': [team('mate', 'pilot'), team('mate', 'nobody')],
  'rules/style.md': ['Write plainly.\n', 'Write very plainly.\n'],
  'SOUL.md': ['## Who I am\n\nA sailor.\n'],
  'agentmill.config.json': [
    { targets: ['claude', 'bedrock'] },
    { targets: ['codex', 'warp', 'claude-plugin'] },
  ],
  'dist-agents/claude/.claude/agents/mate.md': ['Edited by hand.\n'],
  '.claude/agents/mate.md': ['Edited by hand.\n'],
}

const change = fc
  .constantFrom(...Object.keys(FORMS))
  .chain((file) => fc.tuple(fc.constant(file), fc.constantFrom(...FORMS[file], undefined)))

function apply(root, [file, content]) {
  if (content === undefined) fs.rmSync(path.join(root, file), { force: true })
  else writeFiles(root, { [file]: content })
}

const outcome = (root, result) => ({
  report: JSON.stringify(toJson(result)).replaceAll(root, ''),
  changes: result.changes,
  files: readTree(root),
})

test.each([false, true])('any history gives the same, with install %s', async (install) => {
  settleFiles()
  const start = Object.entries(FORMS)
    .slice(0, 9)
    .map(([file, [first]]) => [file, first])
  const property = fc.asyncProperty(
    fc.array(change, { minLength: 8, maxLength: 8 }),
    async (changes) => {
      const [watched, fresh] = [0, 1].map(() => makeProject(Object.fromEntries(start)))
      const cache = createCache()
      await build({ root: watched, install }, cache)
      await build({ root: fresh, install })
      for (const each of changes) {
        // The clock is put forward, so a real tick has to pass for a folder's time to change.
        await new Promise((resolve) => setTimeout(resolve, 12))
        for (const root of [watched, fresh]) apply(root, each)
        expect(outcome(watched, await build({ root: watched, install }, cache))).toEqual(
          outcome(fresh, await build({ root: fresh, install })),
        )
      }
    },
  )
  await fc.assert(property, { seed: 8, numRuns: 15, endOnFailure: true })
})

test('an edit redoes only its own source', async () => {
  settleFiles()
  const root = makeProject({ 'agents/mate.md': described(), 'agents/pilot.md': described() })
  const cache = createCache()
  const before = await build({ root, targets: ['claude'] }, cache)
  writeFiles(root, { 'agents/pilot.md': described('', 'Steer well.') })
  const after = await build({ root, targets: ['claude'] }, cache)
  expect(after.outputs.map((output, index) => output === before.outputs[index])).toEqual([
    true,
    false,
  ])
})

test('a file that was only just written is not trusted by its times', async () => {
  const root = makeProject({ 'agents/mate.md': described('', 'Aaa.') })
  const stats = fs.statSync(path.join(root, 'agents/mate.md'))
  vi.spyOn(Date, 'now').mockReturnValue(stats.ctimeMs)
  const cache = createCache()
  await build({ root }, cache)
  writeFiles(root, { 'agents/mate.md': described('', 'Bbb.') })
  const { statSync } = fs
  vi.spyOn(fs, 'statSync').mockImplementation((file, ...rest) =>
    String(file).endsWith('mate.md') ? stats : statSync(file, ...rest),
  )
  await build({ root }, cache)
  expect(readTree(root)['dist-agents/claude/.claude/agents/mate.md']).toContain('Bbb.')
})
