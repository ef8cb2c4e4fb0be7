// The small version of test/corpus/agreement.test.ts.
import { expect, test } from 'vitest'
import { compareWithBuild, SHARED_RULES } from '../support/agreement.ts'
import { makeProject, markdown } from '../support/project.ts'
import { examplesOf } from '../support/rules.ts'

async function agreed(files, config = {}) {
  const root = makeProject({ 'agentmill.config.json': { skipInvalid: true, ...config }, ...files })
  const { both, ...differences } = await compareWithBuild(root)
  expect(differences).toEqual({ onlyBuild: [], onlyEslint: [] })
  return both
}

test.each(SHARED_RULES)('the incorrect example of %s', async (name) => {
  const files = examplesOf(name, 'Incorrect')
  // A client's settings are a source only if `include` names them.
  const config = name === 'valid-server' ? { include: Object.keys(files) } : {}
  expect(await agreed(files, config)).toContainEqual(expect.stringContaining(` ${name} `))
})

const page = (name, body) => markdown(`name: ${name}\ndescription: Finds bugs.`, body)
const plugin = (folder, name) => ({ [`${folder}/.claude-plugin/plugin.json`]: { name } })
const TWO = { 'plugins/a/agents/qa.md': page('qa', 'One.'), 'plugins/b/agents/qa.md': page('qa') }

test.each([
  ['packages without manifests', 2, TWO],
  ['packages with manifests', 2, { ...TWO, ...plugin('plugins/a', 'first') }],
  [
    'a package and the project',
    1,
    { 'agents/qa.md': page('qa'), 'plugins/a/agents/qa.md': page('qa', 'One.') },
  ],
  ['a new id that is taken', 2, { ...TWO, 'agents/a-qa.md': page('a-qa') }],
  ['identical copies', 0, { ...TWO, 'plugins/a/agents/qa.md': page('qa') }],
  ['one with an error', 0, { ...TWO, 'plugins/a/agents/qa.md': page('qa\ntools: 3', 'One.') }],
  ['two packages of one name', 1, { ...plugin('plugins/a', 'kit'), ...plugin('plugins/b', 'kit') }],
  [
    'skills that differ in a file',
    2,
    {
      'plugins/a/skills/qa/SKILL.md': page('qa'),
      'plugins/b/skills/qa/SKILL.md': page('qa'),
      'plugins/b/skills/qa/list.txt': 'A list.\n',
    },
  ],
])('duplicate ids: %s', async (_, count, files) => {
  const both = await agreed(files)
  expect(both.filter((each) => each.includes(' no-duplicate-id '))).toHaveLength(count)
})

test("an agent's soul counts towards the limit of its prompt", async () => {
  const words = 'Be brief. '.repeat(1600)
  const both = await agreed({
    'agents/qa.md': page('qa', words),
    'agents/qa.soul.md': `# Soul\n\n${words}\n`,
  })
  expect(both).toContainEqual(expect.stringMatching(/^agents\/qa\.md.* target-limits /))
})
