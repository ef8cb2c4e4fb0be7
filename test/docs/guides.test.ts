import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from 'vitest'
import { followGuide, GUIDES } from '../support/guides.ts'
import { CLI, makeProject, REPOSITORY } from '../support/project.ts'

/** A tarball that starts this checkout's CLI and installs offline. test/package uses the real one. */
function packStandIn() {
  const { name, version } = JSON.parse(
    fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'),
  )
  const root = makeProject({
    'package.json': { name, version, bin: 'cli.mjs' },
    'cli.mjs': `#!/usr/bin/env node\nimport ${JSON.stringify(pathToFileURL(CLI))}\n`,
  })
  execFileSync('npm', ['pack', '--silent'], { cwd: root })
  return path.join(root, `${name}-${version}.tgz`)
}

test.skipIf(process.platform === 'win32').each(GUIDES)('%s works as written', (page) => {
  followGuide(page, packStandIn())
})
