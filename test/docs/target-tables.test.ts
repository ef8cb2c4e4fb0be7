import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { expect, test } from 'vitest'
import { makeProject, REPOSITORY } from '../support/project.ts'

const SCHEMA = 'schemas/config.schema.json'
const SCRIPT = path.join(REPOSITORY, 'scripts/docs.js')
const docs = (cwd, ...args) =>
  spawnSync(process.execPath, [SCRIPT, ...args], { cwd, encoding: 'utf8' })

test('a target that the schema and a table lack fails the check, and is then added', () => {
  const schema = JSON.parse(fs.readFileSync(path.join(REPOSITORY, SCHEMA), 'utf8'))
  schema.definitions.target.enum = ['claude']
  const table = '| Target | Client |\n| --- | --- |\n| `claude` | stale |'
  const root = makeProject({
    [SCHEMA]: schema,
    'docs/a.md': `<!-- generated:client-targets -->\n\n${table}\n\n<!-- /generated:client-targets -->\n`,
  })
  expect(docs(root, '--check')).toMatchObject({
    status: 1,
    stderr: `${SCHEMA}: Out of date. Run \`npm run docs\`.\n`,
  })

  expect(docs(root, SCHEMA, 'docs/a.md')).toMatchObject({ status: 0, stderr: '' })
  // The validator requires ajv's runtime.
  fs.symlinkSync(path.join(REPOSITORY, 'node_modules'), path.join(root, 'node_modules'), 'junction')
  const validate = createRequire(import.meta.url)(path.join(root, 'dist/validators/config.cjs'))
  expect([validate({ targets: ['codex'] }), validate({ targets: ['nope'] })]).toEqual([true, false])
  const page = fs.readFileSync(path.join(root, 'docs/a.md'), 'utf8')
  expect(page).toMatch(/^\| \[`claude`\]\(reference\/targets\/claude\.md\) +\| Claude Code/m)
  expect(page).toMatch(/^\| \[`codex`\]\S+ +\| Codex/m)
})
