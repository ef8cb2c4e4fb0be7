import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, inject } from 'vitest'
import { makeProject, REPOSITORY } from '../support/project.ts'

export const TARBALL = inject('tarball')
export const MANIFEST = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'))

/** Runs a program that must succeed, and returns its stdout. */
export function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' })
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0)
  return stdout
}

/** Runs an installed program, and never fetches one. */
export const npx = (cwd, ...args) => run(cwd, 'npm', 'exec', '--no', '--', ...args)

/** A project with these files, in which npm has installed the packages. */
export function makeConsumer(files, ...packages) {
  const root = makeProject({ 'package.json': { private: true, type: 'module' }, ...files })
  run(root, 'npm', 'install', '--no-audit', '--no-fund', ...packages)
  return root
}

/** Lends a project some of our development dependencies, without what they depend on. */
export function lend(root, ...names) {
  for (const name of names) {
    const link = path.join(root, 'node_modules', name)
    fs.mkdirSync(path.dirname(link), { recursive: true })
    fs.symlinkSync(path.join(REPOSITORY, 'node_modules', name), link, 'junction')
  }
}
