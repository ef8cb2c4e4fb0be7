import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect } from 'vitest'
import { CLI, makeProject, REPOSITORY, writeFiles } from './project.ts'

export const read = (file) => fs.readFileSync(path.join(REPOSITORY, file), 'utf8')
export const recipe = (file) => read('docs/recipes.md').split(` ${file}\n`)[1].split('```')[0]

// Under a git hook, inherited GIT_ variables would point at the outer repository.
const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT|npm)_/.test(name))
const env = {
  ...Object.fromEntries(inherited),
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: '1',
}

/** A repository with one commit, set up as the documentation says. */
export function makeRepository(files = {}, variables = {}) {
  const documented = ['eslint.config.mjs', '.lintstagedrc.json', '.githooks/pre-commit']
  const root = makeProject({
    ...Object.fromEntries(documented.map((file) => [file, recipe(file)])),
    'package.json': { private: true },
    '.gitignore': 'node_modules\n',
    ...files,
  })
  const modules = path.join(REPOSITORY, 'node_modules')
  const links = {
    agentmill: REPOSITORY,
    eslint: `${modules}/eslint`,
    '.bin/agentmill': CLI,
    '.bin/eslint': `${modules}/eslint/bin/eslint.js`,
    '.bin/lint-staged': `${modules}/lint-staged/bin/lint-staged.js`,
  }
  fs.mkdirSync(path.join(root, 'node_modules/.bin'), { recursive: true })
  for (const [name, target] of Object.entries(links)) {
    fs.symlinkSync(target, path.join(root, 'node_modules', name))
  }
  fs.chmodSync(path.join(root, '.githooks/pre-commit'), 0o755)

  const run = (command, ...args) =>
    spawnSync(command, args, { cwd: root, env: { ...env, ...variables }, encoding: 'utf8' })
  const git = (...args) => run('git', ...args)
  function commit(files) {
    writeFiles(root, files)
    git('add', '.')
    return git('commit', '-m', 'Change')
  }
  git('init')
  git('config', 'user.name', 'Test')
  git('config', 'user.email', 'test@example.com')
  expect(commit({}).status).toBe(0)
  git('config', 'core.hooksPath', '.githooks')
  return { root, run, git, commit }
}
