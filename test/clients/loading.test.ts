import path from 'node:path'
import { expect, test } from 'vitest'
import { buildReport, copySources } from '../support/sources.ts'
import { copyWithout, definitionsIn, inBatches, sample } from './bundle.js'
import { probe } from './probe.js'
import { CLIENTS } from './recipes/index.js'
import { PLAYGROUND, SELECTED_CLIENTS, SOURCES } from './selection.js'

const KINDS = ['skills', 'agents', 'commands']
const PLAYGROUND_NAMES = [
  'code-reviewer',
  'fix-bug',
  'ready-for-review',
  'release-notes',
  'schema-migration',
  'test-writer',
]

test.for(SELECTED_CLIENTS)('%s loads its bundle with no complaint', async (client) => {
  const recipe = CLIENTS[client]
  const root = copySources(SOURCES)
  const { sources, artifacts } = buildReport(root, '--target', recipe.target)
  const definitions = definitionsIn(artifacts, recipe)
  expect(definitions).not.toEqual([])
  if (SOURCES === PLAYGROUND) {
    const withoutPlugin = definitions.map(({ name }) => name.split(':').at(-1))
    expect(withoutPlugin).toEqual(expect.arrayContaining(PLAYGROUND_NAMES))
  }

  // Otherwise a file in the wrong place would be neither expected nor loaded, and pass.
  const placed = new Set(definitions.flatMap((definition) => definition.sources))
  const loadable = sources.filter(({ kind }) => KINDS.includes(`${kind}s`))
  const misplaced = loadable.filter((source) => !placed.has(source.path))
  expect.soft(misplaced, 'sources with no file where the client looks').toEqual([])

  const bundle = path.join(root, 'dist-agents', recipe.target)
  const totals = { skills: 0, agents: 0, commands: 0 }
  for (const batch of inBatches(definitions)) {
    const expected = Object.fromEntries(KINDS.map((kind) => [kind, namesOf(batch, kind)]))
    if (recipe.runsEachCommand) expected.commands = sample(expected.commands)
    const others = definitions.filter((definition) => !batch.includes(definition))
    const loaded = await probe(client, copyWithout(bundle, others), {
      commands: expected.commands,
    })
    expect.soft(loaded.errors, 'complaints').toEqual([])
    for (const kind of KINDS) {
      expect.soft(loaded[kind], kind).toEqual(expected[kind])
      totals[kind] += loaded[kind].length
    }
  }
  const counts = KINDS.map(
    (kind) => `${totals[kind]} of ${namesOf(definitions, kind).length} ${kind}`,
  )
  console.log(`${client} showed ${counts.join(', ')}`)
})

function namesOf(definitions, kind) {
  return definitions
    .filter((definition) => definition.kind === kind)
    .map(({ name }) => name)
    .sort()
}
