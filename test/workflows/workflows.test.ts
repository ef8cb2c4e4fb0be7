// Has actionlint, from PATH, check each form of workflow that a build writes, and the recipe's.
import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { AWKWARD, behaviorFiles, RUN } from '../support/behaviors.ts'
import { makeProject, readTree, runCli } from '../support/project.ts'
import { recipe } from '../support/repository.ts'

const SCHEDULES = ['*/7 * * * *', '@weekly', '0 30 9 * JUL WED', '0 9 * * 5-7', '0 9 * * sat-sun']

function expectAccepted(root, workflows) {
  // ShellCheck would object to the `$` that is quoted on purpose.
  const result = spawnSync('actionlint', ['-shellcheck=', ...workflows], {
    cwd: root,
    encoding: 'utf8',
  })
  expect(result.error, 'Install actionlint, and put it on PATH').toBeUndefined()
  expect(result).toMatchObject({ status: 0, stdout: '' })
}

test('actionlint accepts the workflows', () => {
  const actions = [RUN, { action: 'notify', description: AWKWARD }, { action: 'log' }]
  const root = makeProject({
    'agentmill.config.json': { install: true, automations: true },
    ...behaviorFiles({
      inputs: [{ name: 'note', default: AWKWARD }],
      manifest: { requires: { env: ['WATCH_KEY', 'GITHUB_TOKEN'] } },
      hooks: {
        on_schedule: SCHEDULES.map((cron) => ({ cron, ...RUN })),
        on_pr_open: actions,
        on_deploy: actions,
      },
    }),
  })
  expect(runCli(root, 'build').status).toBe(0)
  const workflows = Object.keys(readTree(root, '.github/workflows'))
  expect(workflows).toHaveLength(SCHEDULES.length + 2)

  expectAccepted(root, workflows)
})

test('actionlint accepts the documented job', () => {
  const file = '.github/workflows/agents.yml'
  expectAccepted(makeProject({ [file]: recipe(file) }), [file])
})
