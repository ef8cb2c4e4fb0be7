import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'

export const REPOSITORY = path.resolve(import.meta.dirname, '../..')
export const CLI = path.join(REPOSITORY, 'dist/cli.js')

/** Writes files under `root`. A plain object is written as JSON. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name)
    const isRaw = typeof content === 'string' || content instanceof Uint8Array
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`)
  }
}

/** A temporary folder with these files, removed when the test ends. */
export function makeProject(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-')))
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }))
  writeFiles(root, files)
  return root
}

/** Every file under `root`, as text by relative path. Links are not followed. */
export function readTree(root, folder = '') {
  const tree = {}
  if (!fs.existsSync(path.join(root, folder))) return tree
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const name = path.posix.join(folder, entry.name)
    if (entry.isDirectory()) Object.assign(tree, readTree(root, name))
    else if (entry.isFile()) tree[name] = fs.readFileSync(path.join(root, name), 'utf8')
  }
  return tree
}

/** A Markdown source from frontmatter lines and a body. */
export function markdown(frontmatter, body = 'Do the work.') {
  return `---\n${frontmatter}\n---\n\n${body}\n`
}

/** Runs the built CLI in `root`. */
export function runCli(root, ...args) {
  const env = { ...process.env, NO_COLOR: '1' }
  return spawnSync(process.execPath, [CLI, ...args], { cwd: root, env, encoding: 'utf8' })
}
