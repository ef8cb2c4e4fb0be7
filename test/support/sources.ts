import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { CLI, makeProject } from './project.ts'

const NOT_SOURCES = ['.git', 'node_modules', 'dist-agents']

/** A writable temporary copy of a repository. A folder named `plugins` keeps that place in it. */
export function copySources(from) {
  const root = makeProject()
  copyFolder(from, path.basename(from) === 'plugins' ? path.join(root, 'plugins') : root)
  return root
}

function copyFolder(from, to) {
  fs.mkdirSync(to, { recursive: true })
  for (const name of fs.readdirSync(from)) {
    if (NOT_SOURCES.includes(name)) continue
    const [source, copy] = [path.join(from, name), path.join(to, name)]
    const stats = fs.statSync(source)
    if (stats.isDirectory()) copyFolder(source, copy)
    else fs.writeFileSync(copy, fs.readFileSync(source), { mode: stats.mode | 0o200 })
  }
}

/** Builds with the CLI, which must succeed, and gives its report. */
export function buildReport(root, ...args) {
  const command = [CLI, 'build', '--root', root, '--json', ...args]
  const result = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: Infinity })
  expect(result.stdout, result.stderr).not.toBe('')
  const report = JSON.parse(result.stdout)
  if (result.status !== 0) expect.fail(JSON.stringify(errorsIn(report), null, 2))
  return report
}

export function errorsIn(report) {
  return report.diagnostics.filter(({ severity }) => severity === 'error')
}
