// Installs the package as users do. It needs the registry, so it is not part of `npm test`.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { makeProject, markdown, readTree, REPOSITORY, writeFiles } from './support/project.ts'

const manifest = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'))

function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' })
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0)
  return stdout
}

/** Packing rebuilds `dist`, so it happens in a copy. Uncommitted changes are included. */
function copyCheckout() {
  const copy = makeProject()
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  for (const file of execFileSync('git', listing, { cwd: REPOSITORY, encoding: 'utf8' }).split(
    '\0',
  )) {
    const from = path.join(REPOSITORY, file)
    if (file && fs.existsSync(from)) fs.cpSync(from, path.join(copy, file))
  }
  return copy
}

function expectToWorkWhenInstalled(specifier) {
  const root = makeProject({
    'package.json': { name: 'consumer', private: true, type: 'module' },
    'vite.config.js':
      "import agentmill from 'agentmill/vite'\nexport default { plugins: [agentmill()] }\n",
    'agents/qa.md': markdown('name: qa\ndescription: Tests a change before it ships.'),
  })
  run(
    root,
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    specifier,
    `vite@${manifest.devDependencies.vite}`,
  )
  run(root, 'npm', 'exec', '--no', '--', 'vite', 'build')

  const bundles = readTree(root, 'dist-agents')
  expect(bundles['dist-agents/claude/.claude/agents/qa.md']).toContain('Do the work.')
  expect(bundles['dist-agents/codex/.codex/agents/qa.toml']).toContain('Do the work.')
  expect(fs.existsSync(path.join(root, 'dist'))).toBe(false)
  expect(run(root, 'npm', 'exec', '--no', '--', 'agentmill', '--version')).toBe(
    `${manifest.version}\n`,
  )

  const installed = path.join(root, 'node_modules/agentmill')
  const exported = Object.values(manifest.exports).flatMap((entry) =>
    typeof entry === 'string' ? [] : Object.values(entry),
  )
  expect(exported.filter((file) => !fs.existsSync(path.join(installed, file)))).toEqual([])
  expect(run(root, 'node', '-p', "typeof require('agentmill/webpack')().apply")).toBe('function\n')
  expect(run(root, 'node', '-p', "typeof require('agentmill').compile")).toBe('function\n')
  return installed
}

test('the tarball installs and builds, and holds nothing from earlier builds', () => {
  const checkout = copyCheckout()
  fs.symlinkSync(
    path.join(REPOSITORY, 'node_modules'),
    path.join(checkout, 'node_modules'),
    'junction',
  )
  writeFiles(checkout, { 'dist/chunks/stale.js': '' })
  run(checkout, 'npm', 'pack')

  const installed = expectToWorkWhenInstalled(
    path.join(checkout, `${manifest.name}-${manifest.version}.tgz`),
  )
  expect(fs.readdirSync(path.join(installed, 'dist/chunks'))).not.toContain('stale.js')
})

test('a git URL installs and builds', () => {
  const checkout = copyCheckout()
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  run(checkout, 'git', 'init')
  run(checkout, 'git', 'add', '.')
  run(checkout, 'git', ...identity, 'commit', '--no-gpg-sign', '--message', 'Snapshot')

  expectToWorkWhenInstalled(`git+${pathToFileURL(checkout)}`)
})
