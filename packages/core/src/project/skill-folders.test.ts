import { expect, test } from 'vitest'
import { makeProject, markdown } from '../../../../test/support/project.ts'
import { build } from '../build.ts'

test('a skill that we installed is no folder without a SKILL.md', async () => {
  const root = makeProject({
    '.claude/skills/own/SKILL.md': markdown('name: own\ndescription: Use for one thing.'),
    'skills/review/SKILL.md': markdown('name: review\ndescription: Use for another.'),
    'skills/unfinished/scripts/run.sh': 'true\n',
  })
  const skipped = async () => {
    const options = { root, include: ['.claude', 'skills'], install: true, targets: ['claude'] }
    const { diagnostics } = await build(options)
    return diagnostics.filter(({ code }) => code === 'skipped-file').map(({ path }) => path)
  }
  expect(await skipped()).toEqual(['skills/unfinished'])
  expect(await skipped()).toEqual(['skills/unfinished'])
})
