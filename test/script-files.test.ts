// What travels with the script of a hook or a server, and what is said when it cannot.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { build } from '../packages/core/src/index.ts'
import { runCheck } from './support/checks.ts'
import { compileFor } from './support/compile.ts'
import { makeProject } from './support/project.ts'

const hook = (command, more = '') =>
  `description: Guards the shell\nevent: pre-bash\ncommand: ${command}\n${more}\n`
const copies = ({ paths }) => paths.flatMap((file) => file.split('/files/a/')[1] ?? []).sort()

describe("a hook's script", () => {
  test('runs with its imports and listed files once the originals are gone', async () => {
    const root = makeProject({
      'hooks/a.yaml': hook('node scripts/no.mjs', 'files: [scripts\\words\\]'),
      'scripts/no.mjs': `import { reason } from './lib.mjs'\nconsole.error(reason)\nprocess.exit(2)`,
      'scripts/lib.mjs': `import fs from 'node:fs'
        export const reason = fs.readFileSync(new URL('words/no.txt', import.meta.url), 'utf8')`,
      'scripts/words/no.txt': 'Not today.',
    })
    await build({ root, targets: ['claude'], install: true })
    fs.rmSync(path.join(root, 'scripts'), { recursive: true })
    const { command } = JSON.parse(
      fs.readFileSync(path.join(root, '.agentmill/hooks/claude/pre-bash/a.json'), 'utf8'),
    )
    const { status, stderr } = spawnSync(command, { shell: true, cwd: root, encoding: 'utf8' })
    expect([status, stderr.trim()]).toEqual([2, 'Not today.'])
  })

  test.each([
    {
      'scripts/a.mjs': `import {\n b } from "./b.mjs"\n// import './unused.js'\nawait import('../lib/c.js')`,
      'scripts/b.mjs': `import './a.mjs'; export * from './d.js'; import './gone.js'`,
      'scripts/d.ts': '',
      'lib/c.js': `require('./e'); require('./f')`,
      'lib/e/index.js': '',
      'lib/f.json': '{}',
    },
    {
      'scripts/a.py': 'import os, b as c\nfrom lib.deep import (\n  d,\n)',
      'scripts/b.py': '',
      'scripts/lib/__init__.py': '',
      'scripts/lib/deep/d.py': 'from .. import e\nimport f',
      'scripts/lib/e.py': '',
      'scripts/f.py': '',
    },
    {
      'scripts/a.sh': '. "$(dirname "$0")/b"\nsource "${DIR}"/../lib/c.sh\ncat "$DIR/unused.txt"',
      'scripts/b':
        '#!/bin/sh\npython3 "$DIR/d.py"\n. "$HOME/unused.txt"\n. ${CLAUDE_PLUGIN_ROOT}/lib/e.sh',
      'lib/e.sh': '',
      'scripts/d.py': '',
      'lib/c.sh': '',
    },
    { 'scripts/a.rb': `require_relative 'b'`, 'scripts/b.rb': '' },
    { 'scripts/a.ps1': '. $PSScriptRoot\\lib\\b.ps1', 'scripts/lib/b.ps1': '' },
  ])('brings what it loads, and no more: %#', async (files) => {
    const built = await compileFor('claude', {
      'hooks/a.yaml': hook(Object.keys(files)[0]),
      'scripts/unused.js': '',
      'scripts/unused.txt': '',
      ...files,
    })
    expect(copies(built)).toEqual(Object.keys(files).sort())
  })

  test("brings its imports from Claude Code's hooks.json too", async () => {
    const command = 'node ${CLAUDE_PLUGIN_ROOT}/hooks/a.mjs'
    const { paths } = await compileFor('claude-plugin', {
      'plugins/p/hooks/hooks.json': {
        hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] },
      },
      'plugins/p/hooks/a.mjs': `import '../lib/b.mjs'`,
      'plugins/p/lib/b.mjs': '',
    })
    expect(paths).toContain('plugins/p/lib/b.mjs')
  })

  test('brings no secret and nothing from outside its package, and says so', async () => {
    const built = await compileFor('claude', {
      'addons/p/hooks/a.yaml': hook('sh hooks/a.sh'),
      'addons/p/hooks/a.sh': '. "$DIR/../.env"\n. "$DIR/../../../shared.sh"',
      'addons/p/.env': 'KEY=1',
      'shared.sh': '',
    })
    expect(copies(built)).toEqual(['hooks/a.sh'])
    expect(built.withCode('secret-file')).toMatchObject([{ path: 'addons/p/.env' }])
    expect(built.withCode('skipped-file')).toMatchObject([{ path: 'shared.sh' }])
  })

  test('has a missing entry of "files" reported', () => {
    const files = { 'hooks/a.yaml': hook('make check', 'files: [scripts/gone.txt]') }
    expect(runCheck('no-broken-reference', files)).toMatchObject([{ line: 4, text: 'gone.txt' }])
  })
})
