import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { fencesOf } from './fences.ts'
import { makeProject, REPOSITORY, writeFiles } from './project.ts'

export const GUIDES = fs
  .readdirSync(path.join(REPOSITORY, 'docs/guides'))
  .map((name) => `docs/guides/${name}`)

/** The other guides start from this one's first commands. */
const FIRST = 'docs/guides/getting-started.md'

const ENV = {
  // Under `npm test`, these would point the guides' npm at this repository.
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(?:local_)?prefix$/.test(name)),
  ),
  NO_COLOR: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'Reader',
  GIT_AUTHOR_EMAIL: 'reader@example.com',
  GIT_COMMITTER_NAME: 'Reader',
  GIT_COMMITTER_EMAIL: 'reader@example.com',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  npm_config_yes: 'false',
}

/** A `…` stands for part of a line, or on a line of its own for any number of lines. */
function patternOf(shown) {
  const escape = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
  const lines = shown.trimEnd().split('\n')
  const parts = lines.map((line) =>
    line === '…' ? '(?:.*\\n)*' : `${escape(line).replaceAll('…', '.*')}\\n`,
  )
  return new RegExp(`^${parts.join('')}$`)
}

function runCommands(root, { name, content }) {
  const options = { cwd: root, env: ENV, encoding: 'utf8' } as const
  const { status, stdout } = spawnSync('sh', ['-ec', `exec 2>&1\n${content}`], options)
  expect(status, content + stdout).toBe(name === 'fails' ? 1 : 0)
  return stdout
}

/**
 * Follows a guide's fences in order, in a folder that holds only `tarball`. A named fence is a file
 * to write, `sh` must succeed, `sh fails` must exit with 1, and `text output` is what the commands
 * before it print. Plain `text` is for commands that need a client.
 */
export function followGuide(page, tarball) {
  const root = path.join(makeProject(), 'project')
  writeFiles(root, { [path.basename(tarball)]: fs.readFileSync(tarball) })
  if (page !== FIRST) runCommands(root, fencesOf(FIRST)[0])

  const text = fs.readFileSync(path.join(REPOSITORY, page), 'utf8')
  let printed
  for (const fence of fencesOf(page)) {
    const { language, name, content } = fence
    if (language === 'sh') printed = runCommands(root, fence)
    else if (name === 'output') expect(printed).toMatch(patternOf(content))
    else if (language !== 'text') {
      // Rendered Markdown hides a fence's name.
      expect(text, 'The prose names each file.').toContain(`\`${name}\``)
      writeFiles(root, { [name]: content })
    }
  }
}
