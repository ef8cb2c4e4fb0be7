import { expect, test } from 'vitest'
import { REPOSITORY, runCli } from '../support/project.ts'

test("this repository's own agent files are those that `npm run agents` builds", () => {
  const { status, stdout } = runCli(REPOSITORY, 'build', '--check', '--json')
  expect(status, stdout).toBe(0)
  expect(JSON.parse(stdout).artifacts.map(({ path }) => path)).toContain('AGENTS.md')
})
