import path from 'node:path'
import { expect, test } from 'vitest'
import { openForLint, RULES } from '../../packages/core/src/index.ts'
import { makeProject, markdown } from '../support/project.ts'

test('an unsaved skill is linted in a missing folder outside the working folder', () => {
  const file = path.join(makeProject(), 'kit/skills/review/SKILL.md')
  const linted = openForLint(file, markdown('name: other\ndescription: Reviews.'), makeProject())
  const rule = RULES.find(({ name }) => name === 'name-matches-folder')
  expect(linted.run(rule)).toMatchObject([{ message: expect.stringContaining('review') }])
})
