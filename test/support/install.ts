import fs from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { markdown, readTree, runCli } from './project.ts'

export const definition = (name, body) =>
  markdown(`name: ${name}\ndescription: Use when the ${name} work is due.`, body)

export const rule = (body) => markdown('description: A habit of this team.', body)

/** Installs with the CLI, which must succeed. */
export function install(root, ...args) {
  const result = runCli(root, 'build', '--install', ...args)
  expect(result.status, result.stderr).toBe(0)
  return result
}

export function filesMatching(root, pattern) {
  return Object.keys(readTree(root)).filter((file) => pattern.test(file))
}

/** Differs after any write, also of the same bytes or of a file that was removed again. */
export function stamps(root) {
  return ['', ...fs.readdirSync(root, { recursive: true }).sort()].map((name) => {
    const { ino, mtimeNs } = fs.lstatSync(path.join(root, name), { bigint: true })
    return `${name} ${ino} ${mtimeNs}`
  })
}
