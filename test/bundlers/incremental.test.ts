// A build with a cache must give what a build without one gives, after any history.
import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { invalidate } from '../../packages/core/src/fs/snapshot.ts'
import {
  build,
  cachedNoOpBuild,
  compileProject,
  createCache,
  toJson,
  writeCompilation,
} from '../../packages/core/src/index.ts'
import {
  ageFiles,
  BUILDERS,
  compareHistory,
  crew,
  described,
  newProcess,
  nextTick,
  pathsTouched,
} from '../support/histories.ts'
import { makeProject, readTree, writeFiles } from '../support/project.ts'

afterEach(() => vi.restoreAllMocks())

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

const history = fc.array(change, { minLength: 10, maxLength: 10 })
const START = Object.fromEntries(
  Object.entries(FORMS)
    .slice(0, 9)
    .map(([file, [first]]) => [file, first]),
)

test.each([false, true])('any history gives the same, with install %s', async (install) => {
  ageFiles()
  const taken = []
  const property = fc.asyncProperty(history, async (changes) => {
    // Each change is followed by a build, and some by a repeat of it.
    const steps = changes.flatMap((each, index) => (index % 3 === 0 ? [[each], []] : [[each]]))
    taken.push(...(await compareHistory(START, { install }, steps)))
  })
  await fc.assert(property, { seed: 8, numRuns: 4, endOnFailure: true })
  expect(taken.filter(({ restarted }) => restarted === 'skipped')).not.toEqual([])
})

test('a watcher makes as many calls on sources for one edit in a large project as in a small one', async () => {
  ageFiles()
  const calls = []
  for (const size of [2, 12]) {
    const root = makeProject(crew(size))
    const rebuild = BUILDERS.events({ root, targets: ['claude'] })
    await rebuild()
    await rebuild()
    writeFiles(root, { 'agents/mate-1.md': described('', 'Steer well.') })
    const touched = await pathsTouched(root, () => rebuild('agents/mate-1.md'))
    calls.push(touched.filter((file) => /^(?:agents|skills)\//.test(file)))
  }
  expect(new Set(calls[0])).toEqual(new Set(['agents/mate-1.md']))
  expect(calls[1]).toEqual(calls[0])
})

test('events reach the files behind a link, and those below a folder that was moved', async () => {
  ageFiles()
  const root = makeProject({
    'a/mate.md': described('', 'Aaa.'),
    'b/mate.md': described('', 'Bbb.'),
  })
  fs.symlinkSync('a', path.join(root, 'agents'))
  const rebuild = BUILDERS.events({ root, targets: ['claude'] })
  const bodyAfter = async (...files) => (await rebuild(...files)).project.definitions[0].body
  expect(await bodyAfter()).toContain('Aaa.')
  writeFiles(root, { 'a/mate.md': described('', 'Longer.') })
  expect(await bodyAfter('a/mate.md')).toContain('Longer.')
  fs.rmSync(path.join(root, 'a'), { recursive: true })
  fs.renameSync(path.join(root, 'b'), path.join(root, 'a'))
  expect(await bodyAfter('a')).toContain('Bbb.')
})

test('an event for our own output, or for a file saved unchanged, changes nothing', async () => {
  const root = makeProject({ 'agents/mate.md': described() })
  const cache = Object.assign(createCache(), { trustsEvents: true })
  const { changes } = await build({ root, install: true }, cache)
  writeFiles(root, { 'agents/mate.md': described() })
  const files = ['agents/mate.md', '.agentmill', ...changes.map((change) => change.path)]
  expect(
    invalidate(
      cache,
      files.map((file) => path.join(root, file)),
    ),
  ).toEqual([])
})

test('an edit redoes only its own source', async () => {
  ageFiles()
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

test('a renamed MCP server changes the agents that name its tools', async () => {
  ageFiles()
  const servers = (name) => ({ mcpServers: { [name]: { command: 'serve' } } })
  const root = makeProject({
    'plugins/kit/.claude-plugin/plugin.json': { name: 'kit' },
    'plugins/kit/.mcp.json': servers('charts'),
    'plugins/kit/agents/mate.md': described('tools: mcp__charts__get, mcp__tides__get'),
  })
  const options = { root, targets: ['claude-plugin'] }
  const mate = () =>
    Object.entries(readTree(path.join(root, 'dist-agents'))).find(([file]) =>
      file.endsWith('agents/mate.md'),
    )[1]
  const cache = createCache()
  await build(options, cache)
  expect(mate()).toContain('mcp__plugin_kit_charts__get, mcp__tides__get')
  writeFiles(root, { 'plugins/kit/.mcp.json': servers('tides') })
  await build(options, cache)
  expect(mate()).toContain('mcp__charts__get, mcp__plugin_kit_tides__get')
})

test('a file that was only just written is not trusted by its times', async () => {
  const root = makeProject({ 'agents/mate.md': described('', 'Aaa.') })
  const stats = fs.statSync(path.join(root, 'agents/mate.md'))
  vi.spyOn(Date, 'now').mockReturnValue(stats.ctimeMs)
  const cache = createCache()
  await build({ root }, cache)
  writeFiles(root, { 'agents/mate.md': described('', 'Bbb.') })
  const { lstatSync } = fs
  vi.spyOn(fs, 'lstatSync').mockImplementation((file, ...rest) =>
    file === path.join(root, 'agents/mate.md') ? stats : lstatSync(file, ...rest),
  )
  await build({ root }, cache)
  expect(readTree(root)['dist-agents/claude/.claude/agents/mate.md']).toContain('Bbb.')
})

const SAVED = 'node_modules/.cache/agentmill'
const saved = (root, options?) => cachedNoOpBuild({ root, ...options }, { isPartial: true })
const withModules = (files = START) => makeProject({ ...files, 'node_modules/.keep': '' })

test.each([false, true])('the first repeat has nothing to do, with install %s', async (install) => {
  const root = withModules({ ...START, 'rules/style.md': 'Write plainly.\n' })
  const first = await build({ root, install })
  expect(toJson(saved(root, { install }))).toEqual(toJson(first))
})

test('the first repeat has nothing to do after a build that added to a file of the user', async () => {
  const root = withModules({
    'rules/style.md': 'Write plainly.\n',
    'AGENTS.md': 'Ours.\n',
    'agentmill.config.json': { install: true, targets: ['codex'] },
  })
  await build({ root })
  expect(readTree(root)['AGENTS.md']).toContain('Write plainly.')
  expect(saved(root)).toBeDefined()
  fs.appendFileSync(path.join(root, 'AGENTS.md'), 'More.\n')
  expect(saved(root)).toBeUndefined()
})

test('a source that is added while a build writes is not taken for built', async () => {
  const root = withModules({ 'agents/mate.md': described() })
  const compilation = compileProject({ root }, { isPartial: true })
  writeFiles(root, { 'commands/sail.md': described() })
  await writeCompilation(compilation)
  expect(saved(root)).toBeUndefined()

  const cache = Object.assign(createCache(), { trustsEvents: true })
  const watched = compileProject({ root, install: true }, { cache })
  writeFiles(root, { 'rules/style.md': 'Write plainly.\n' })
  await writeCompilation(watched)
  expect(invalidate(cache, [path.join(root, 'rules')])).toContain(root)
})

test('the saved snapshot is for the same options, and a check neither reads nor writes it', async () => {
  const root = withModules()
  await build({ root, check: true })
  expect(readTree(root, SAVED)).toEqual({})
  await build({ root })
  expect(saved(root, { check: true })).toBeUndefined()
  expect(saved(root, { targets: ['claude'] })).toBeUndefined()
  expect(saved(root)).toBeDefined()
  await nextTick()
  fs.chmodSync(path.join(root, 'skills/knots/notes.md'), 0o755)
  expect(saved(root)).toBeUndefined()
})

test.each(['agents/mate.md', 'dist-agents/claude/.claude/agents/mate.md'])(
  'a new process compares the content of %s, if it had only just been written',
  async (file) => {
    const root = withModules({ 'agents/mate.md': described('', 'Aaa.') })
    vi.spyOn(Date, 'now').mockReturnValue(0)
    await build({ root })
    expect(saved(root)).toBeDefined()
    const whole = path.join(root, file)
    const [stats, { lstatSync }] = [fs.lstatSync(whole), fs]
    fs.writeFileSync(whole, fs.readFileSync(whole, 'utf8').replace('Aaa.', 'Bbb.'))
    vi.spyOn(fs, 'lstatSync').mockImplementation((each, ...rest) =>
      each === whole ? stats : lstatSync(each, ...rest),
    )
    expect(saved(root)).toBeUndefined()
  },
)

test.each([
  ['empty', () => ''],
  ['cut short', (text) => text.slice(0, -9)],
  ['altered', (text) => text.replaceAll('"id":"mate"', '"id":"mute"')],
])('a saved snapshot that is %s is ignored, and replaced', async (_, damage) => {
  const root = withModules()
  await build({ root })
  const file = path.join(root, SAVED, fs.readdirSync(path.join(root, SAVED)).sort()[0])
  fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8')))
  expect(saved(root)).toBeUndefined()
  expect((await build({ root })).failed).toBe(false)
  expect(saved(root)).toBeDefined()
})

test('a saved snapshot is ignored by another Node, and after a launcher file has changed', async () => {
  const root = withModules()
  await build({ root })
  const version = Object.getOwnPropertyDescriptor(process, 'version')
  Object.defineProperty(process, 'version', { value: 'v99.0.0' })
  const inOtherNode = saved(root)
  Object.defineProperty(process, 'version', version)
  expect([inOtherNode, saved(root)]).toEqual([undefined, expect.anything()])
  const { statSync } = fs
  vi.spyOn(fs, 'statSync').mockImplementation((file, ...rest) =>
    statSync(String(file).replace(/run\.mjs$/, 'pi.mjs'), ...rest),
  )
  expect(saved(root)).toBeUndefined()
})

test('after one edit, a new process reads no output that stays the same', async () => {
  ageFiles()
  const options = { root: withModules(crew(3)), targets: ['claude'] }
  await newProcess(options)
  await newProcess(options)
  writeFiles(options.root, { 'agents/mate-1.md': described('', 'Steer well.') })
  const read = await pathsTouched(options.root, () => newProcess(options), [
    'openSync',
    'readFileSync',
  ])
  expect(new Set(read.filter((file) => file.startsWith('dist-agents/claude/')))).toEqual(
    new Set(['dist-agents/claude/.claude/agents/mate-1.md']),
  )
})
