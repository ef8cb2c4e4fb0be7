import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { makeProject, markdown, readTree } from '../support/project.ts'
import { copyCheckout } from './checkout.js'
import { lend, makeConsumer, npx, run } from './consumer.ts'

test('a git URL installs, with its types, and builds', () => {
  const checkout = makeProject()
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  copyCheckout(checkout)
  run(checkout, 'git', 'init')
  run(checkout, 'git', 'add', '.')
  run(checkout, 'git', ...identity, 'commit', '--no-gpg-sign', '--message', 'Snapshot')

  const files = {
    'vite.config.js':
      "import agentmill from 'agentmill/vite'\nexport default { plugins: [agentmill()] }\n",
    'agents/qa.md': markdown('name: qa\ndescription: Tests a change before it ships.'),
  }
  const root = makeConsumer(files, `git+${pathToFileURL(checkout)}`)
  lend(root, 'vite')
  run(root, 'node', 'node_modules/vite/bin/vite.js', 'build')
  npx(root, 'agentmill', 'build', '--check')
  expect(readTree(root, 'dist-agents')['dist-agents/codex/.codex/agents/qa.toml']).toContain('work')
  expect(readTree(root, 'node_modules/agentmill/dist/types')).not.toEqual({})
})
