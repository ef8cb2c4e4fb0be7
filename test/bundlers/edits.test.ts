// An edit that is built from a slice of the project must give what a fresh build gives.
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { build, virtualModule } from '../../packages/core/src/index.ts'
import { ageFiles, BUILDERS, compareHistory, crew, described } from '../support/histories.ts'
import { makeProject, readTree, writeFiles } from '../support/project.ts'

beforeEach(ageFiles)
afterEach(() => vi.restoreAllMocks())

const SLICING = ['events', 'restarted']

/** Both builders must build each step in this way. */
async function expectWay(way, start, options, steps) {
  const taken = await compareHistory(start, options, steps, SLICING)
  expect(taken).toEqual(steps.map(() => ({ events: way, restarted: way })))
}

/** `~` is the way from a file to the root. */
const SENTENCES = [
  'Steer well.',
  'Mind the tide.\n\nAnd the wind.',
  'Use $ARGUMENTS.',
  'Run /knots first.',
  'Ask the `kit:bosun` agent.',
  'Use the `splices` skill.',
  'Run /kit:moor, then /moor.',
  'See [the notes](~skills/knots/notes.md).',
  'See [the mate](~agents/mate.md).',
  'See [the chart](~docs/chart.md).',
  'See [all agents](~agents/).',
  'Read `${CLAUDE_PLUGIN_ROOT}/skills/splices/SKILL.md`.',
  '<!-- agentmill:include /fragments/tone.md -->',
  'Now: !`date`',
]
const FIELDS = ['', '', '', 'model: haiku', 'allowed-tools: Read', 'wind: high', 'namespace: sea']

const SOURCES = [
  'agents/mate.md',
  'agents/pilot.md',
  'commands/knots.md',
  'commands/moor.md',
  'skills/knots/SKILL.md',
  'plugins/kit/agents/bosun.md',
  'plugins/kit/commands/moor.md',
  'plugins/kit/skills/splices/SKILL.md',
  'plugins/spare/agents/bosun.md',
]
const PAGES = ['skills/knots/notes.md', 'plugins/kit/skills/splices/eye.md', 'fragments/tone.md']

const START = {
  ...Object.fromEntries(SOURCES.map((file) => [file, described()])),
  ...Object.fromEntries(PAGES.map((file) => [file, 'Be brief.\n'])),
  'plugins/kit/commands/moor.md': described('', 'Drop anchor.'),
  'plugins/kit/.claude-plugin/plugin.json': { name: 'kit' },
  'plugins/spare/.claude-plugin/plugin.json': { name: 'spare' },
  'agents/mate.soul.md': '## Who I am\n\nCalm.\n',
  'docs/chart.md': 'Shoals.\n',
  'rules/style.md': 'Write plainly.\n',
  'teams/crew.json': {
    name: 'Crew',
    description: 'Sails.',
    agents: ['mate', 'pilot'].map((agent) => ({ agent, role: 'lead' })),
  },
}

const edit = fc
  .record({
    file: fc.constantFrom(...SOURCES, ...PAGES),
    sentences: fc.shuffledSubarray(SENTENCES, { maxLength: 2 }),
    field: fc.constantFrom(...FIELDS),
    isBroken: fc.integer({ min: 0, max: 19 }).map((n) => n === 7),
  })
  .map(({ file, sentences, field, isBroken }) => {
    const own = sentences.filter((each) => !file.startsWith('fragments') || !each.includes('<!--'))
    const up = '../'.repeat(file.split('/').length - 1)
    const body = `${['Work.', ...own].join('\n\n').replaceAll('~', up)}\n`
    if (PAGES.includes(file)) return [[file, body]]
    const fixed = [file, described(field, body)]
    return isBroken ? [[file, '---\n: [\n---\n'], fixed] : [fixed]
  })

test.each([
  { install: false, targets: ['claude', 'codex', 'gemini'] },
  { install: true, targets: ['claude', 'codex', 'cursor'] },
  { install: false, targets: ['claude-plugin', 'bedrock'] },
])('any history of text edits gives the same, with %j', { timeout: 300_000 }, async (options) => {
  const taken = []
  const history = fc.array(edit, { minLength: 15, maxLength: 15 })
  const property = fc.asyncProperty(history, async (edits) => {
    const steps = edits.flat().map((each) => [each])
    taken.push(...(await compareHistory(START, options, steps, SLICING)))
  })
  const [seed, numRuns] = (process.env.EDIT_RUNS ?? '1,2').split(',').map(Number)
  await fc.assert(property, { seed, numRuns, endOnFailure: true })
  for (const name of SLICING) {
    const sliced = taken.filter((ways) => ways[name] === 'slice')
    expect(sliced.length).toBeGreaterThan(taken.length / 5)
  }
})

const manual = 'disable-model-invocation: true'
const chart = (words) => described('', `${words} [chart](../docs/chart.md).`)

test.each([
  ['a body', 'slice', { 'agents/mate.md': described('', 'Steer.') }],
  ['a value', 'slice', { 'agents/mate.md': described('model: haiku') }],
  ["a skill's other file", 'slice', { 'skills/knots/notes.md': 'Reef.\n' }],
  ['a new warning', 'slice', { 'commands/moor.md': described('wind: high') }],
  ['a new mention', 'slice', { 'agents/mate.md': described('', 'Run /kit:moor.') }],
  ['a new link', 'slice', { 'agents/mate.md': described('', '[It](../skills/knots/notes.md).') }],
  [
    'two sources',
    'slice',
    { 'agents/mate.md': described('', 'Steer.'), 'commands/moor.md': described('', 'Moor.') },
  ],
  ['a name', 'whole', { 'agents/mate.md': described('name: skipper') }],
  ['what the model is told of', 'whole', { 'skills/knots/SKILL.md': described(manual) }],
  [
    'one of two identical agents',
    'whole',
    { 'plugins/kit/agents/bosun.md': described('', 'Pipe.') },
  ],
  ['a new dead link', 'whole', { 'agents/mate.md': chart('See the') }],
  ['a part of a shared file', 'whole', { 'rules/style.md': 'Write well.\n' }],
  ['an error', 'whole', { 'agents/pilot.md': '---\n: [\n---\n' }],
])('an edit of %s builds the %s', async (_, way, files) => {
  const options = { targets: ['claude', 'codex'] }
  expect(await compareHistory(START, options, [Object.entries(files)], SLICING)).toEqual([
    { events: way, restarted: way },
  ])
})

test('an edit of a fragment reaches each source that includes it, also since an edit', async () => {
  const including = described('', '<!-- agentmill:include /fragments/tone.md -->')
  const steps = [
    ['agents/mate.md', including],
    ['fragments/tone.md', 'Be thorough.\n'],
    ['commands/knots.md', including],
    ['fragments/tone.md', 'Be kind.\n'],
  ].map((each) => [each])
  const start = { ...START, 'commands/moor.md': including }
  await expectWay('slice', start, { targets: ['claude'] }, steps)
})

test('an edit in a package reaches its plugin, and the copy that another member needs', async () => {
  const needing = described('', 'Read `${CLAUDE_PLUGIN_ROOT}/README.md`.')
  const start = {
    ...START,
    'plugins/kit/commands/moor.md': needing,
    'plugins/kit/README.md': 'A.\n',
  }
  const steps = [
    ['plugins/kit/skills/splices/SKILL.md', described('', 'Run /moor.')],
    ['plugins/kit/skills/splices/eye.md', 'Tuck.\n'],
    ['plugins/kit/skills/splices/eye.md', 'Tuck, and see [this](../../README.md).\n'],
    ['plugins/kit/README.md', 'A kit.\n'],
  ].map((each) => [each])
  await expectWay('slice', start, { targets: ['claude-plugin', 'codex'] }, steps)
})

test("a skill's page in the copy of its package is reported by every kind of build", async () => {
  const start = {
    ...START,
    'plugins/kit/commands/moor.md': described('', 'Read `${CLAUDE_PLUGIN_ROOT}/skills`.'),
  }
  const steps = [[['plugins/kit/skills/splices/eye.md', '[Mate](../../../../agents/mate.md)\n']]]
  expect(await compareHistory(start, { targets: ['codex'] }, steps)).toHaveLength(1)
})

test("a skill's script that comes to need its package changes the sources that name it", async () => {
  const script = 'plugins/kit/skills/splices/run.sh'
  const start = {
    ...START,
    [script]: 'echo tucked\n',
    'plugins/kit/lib/rope.sh': 'echo rope\n',
    'plugins/kit/commands/moor.md': described(
      '',
      'Run [this](../skills/splices/run.sh) as `../skills/splices/run.sh`.',
    ),
  }
  const steps = [[[script, '. "$(dirname "$0")/../../lib/rope.sh"\n']]]
  await expectWay('whole', start, { targets: ['codex'], install: true }, steps)
})

test('no slice is built where an agent brings a server, whose tools any source may name', async () => {
  const start = {
    'agentmill.config.json': { include: ['agents', 'helper/CLAUDE.md'] },
    'agents/mate.md': described(),
    'helper/CLAUDE.md': '# Helper\n\nHelps.\n',
    'helper/.claude/settings.json': { mcpServers: { charts: { command: 'serve' } } },
  }
  const steps = [[['agents/mate.md', described('tools: mcp__charts__get')]]]
  await expectWay('whole', start, { targets: ['claude'] }, steps)
})

test('an edit of a source in place reaches the other clients', async () => {
  const files = ['.claude/agents/pilot.md', '.claude/skills/knots/SKILL.md']
  // Discovery reads a short file there, which may be a link that Git checked out as text.
  const long = (text) => described('', text.repeat(200))
  const start = Object.fromEntries(files.map((file) => [file, long('Go on. ')]))
  start['agentmill.config.json'] = { include: ['.claude'] }
  const options = { install: true, targets: ['claude', 'codex', 'opencode'] }
  const steps = files.map((file) => [[file, long('Run /knots. ')]])
  await expectWay('slice', start, options, steps)
})

test('a suppressed warning moves with its line, and is missed when it goes', async () => {
  const root = makeProject({
    'agents/mate.md': described('tools: Read'),
    'agents/pilot.md': described(),
  })
  const options = { targets: ['codex'] }
  await build({ root, ...options }, undefined, { add: true })
  const start = Object.fromEntries(
    Object.entries(readTree(root)).filter(([file]) => !file.startsWith('dist')),
  )
  const steps = ['\ntools: Read', ''].map((field) => [['agents/mate.md', described(field)]])
  const taken = await compareHistory(start, options, steps, SLICING)
  expect(taken.map(({ restarted }) => restarted)).toEqual(['slice', 'whole'])
})

test('an edit of ignore rules reaches each skill below them', async () => {
  const start = { ...crew(2), 'skills/.gitignore': 'none\n', 'skills/knot-1/draft.md': 'Soon.\n' }
  const steps = [[['skills/.gitignore', 'draft.md\n']]]
  await expectWay('whole', start, { targets: ['claude'] }, steps)
})

test('a warning that stands for two sources follows an edit of either', async () => {
  const start = { ...START, 'agents/mate.md': chart('A'), 'commands/moor.md': chart('A') }
  const steps = [
    ['agents/mate.md', chart('See the')],
    ['commands/moor.md', described()],
    ['agents/mate.md', chart('Read all of the')],
  ].map((each) => [each])
  const taken = await compareHistory(start, { targets: ['claude'] }, steps, SLICING)
  expect(taken.map(({ restarted }) => restarted)).toEqual(['whole', 'whole', 'slice'])
})

test("a watcher's project has the edit", async () => {
  const root = makeProject(START)
  const rebuild = BUILDERS.events({ root, targets: ['claude'] })
  await rebuild()
  writeFiles(root, { 'agents/mate.md': described('model: haiku', 'Steer.') })
  const edited = await rebuild('agents/mate.md')
  expect(edited.edit).toBeDefined()
  expect(virtualModule(edited)).toBe(virtualModule(await rebuild()))
})
