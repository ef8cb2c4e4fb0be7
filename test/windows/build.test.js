import assert from 'node:assert/strict'
import { execSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { test } from 'node:test'
import { readTree, writeFiles } from '../support/project.ts'
import { ALL_TARGETS, copyPlayground, REFERENCE } from './playground.js'
import { agent, agentmill, attempt, CLI, node, project, read, succeeds, WORK } from './support.js'

const QA = { 'agents/qa.md': agent('Run the tests.') }
const INSTALL = ['build', '--install', '--target', 'claude,codex,copilot,cursor,gemini,opencode']
const BUNDLED = 'dist-agents/claude/.claude/agents/qa.md'

/** The bundled files that differ from the reference in any byte, or that only one side has. */
function differences(root) {
  const sides = [root, path.join(WORK, REFERENCE)]
  const names = new Set(sides.flatMap((side) => Object.keys(readTree(side, 'dist-agents'))))
  assert.ok(names.size > 500)
  const bytes = (file) => fs.existsSync(file) && fs.readFileSync(file, 'latin1')
  return [...names]
    .filter((name) => !name.startsWith('dist-agents/.agentmill/local/'))
    .filter((name) => bytes(path.join(sides[0], name)) !== bytes(path.join(sides[1], name)))
}

test('the playground builds to the same bytes for every target', () => {
  const root = copyPlayground(project())
  agentmill(root, 'build', ...ALL_TARGETS)
  assert.deepEqual(differences(root), [])
})

test('so does a checkout with CRLF, where Git keeps LF in the files that are copied', () => {
  const root = copyPlayground(project())
  for (const [name, text] of Object.entries(readTree(root))) {
    if (!/\.(?:sh|mjs)$/.test(name)) writeFiles(root, { [name]: text.replaceAll('\n', '\r\n') })
  }
  agentmill(root, 'build', ...ALL_TARGETS)
  assert.deepEqual(differences(root), [])
})

test('install, rebuild, --check and clean leave the project as it was', () => {
  const root = copyPlayground(project({ '.claude/settings.json': '{\r\n  "model": "opus"\r\n}\r\n' }))
  const before = readTree(root)
  assert.equal(attempt(root, ...INSTALL, '--check').status, 1)
  agentmill(root, ...INSTALL)
  assert.match(read(root, '.claude/settings.json'), /"model": "opus",\r\n[^]*PreToolUse/)
  assert.match(agentmill(root, ...INSTALL), /\b0 changed|up to date/)
  // Editors pass a drive letter in lower case.
  agentmill(root[0].toLowerCase() + root.slice(1), ...INSTALL, '--check')
  assert.match(agentmill(root, 'why', '.claude\\agents\\test-writer.md'), /agents\/test-writer\.md/)
  agentmill(root, 'clean')
  assert.deepEqual(readTree(root), before)
})

test('--check passes on a clone in which Git has turned LF into CRLF', () => {
  const root = copyPlayground(project())
  agentmill(root, ...INSTALL)
  const clone = project()
  for (const [name, text] of Object.entries(readTree(root))) {
    if (!name.includes('/local/')) writeFiles(clone, { [name]: text.replaceAll('\n', '\r\n') })
  }
  agentmill(clone, ...INSTALL, '--check')
})

test('a new process sees an edit, a new source, a rename in case only and a removal', () => {
  const root = copyPlayground(project(QA))
  agentmill(root, 'build')
  agentmill(root, 'build')
  writeFiles(root, { 'agents/qa.md': agent('Run the tasks.') })
  agentmill(root, 'build')
  assert.match(read(root, BUNDLED), /Run the tasks/)

  const folder = 'dist-agents/claude/.claude/skills/release-notes'
  writeFiles(root, { 'skills/release-notes/Notes.txt': 'a' })
  agentmill(root, 'build')
  const skill = path.join(root, 'skills/release-notes')
  fs.renameSync(path.join(skill, 'Notes.txt'), path.join(skill, 'notes.txt'))
  fs.rmSync(path.join(root, 'agents/qa.md'))
  agentmill(root, 'build')
  assert.deepEqual(fs.readdirSync(path.join(root, folder)).sort(), ['SKILL.md', 'notes.txt'])
  assert.ok(!fs.existsSync(path.join(root, BUNDLED)))
})

test('flags take paths with backslashes and drive letters', () => {
  const root = project({ 'ai/src/agents/qa.md': agent('Run.'), 'ai/src/agents/old/b.md': '---\n[' })
  const report = path.join(project({}, os.tmpdir()), 'report.html')
  const flags = ['--src-dir', '.\\ai\\src\\', '--exclude', 'ai\\src\\agents\\old\\**']
  const out = ['--out-dir', path.join(root, 'out\\all'), '--report', report]
  agentmill(os.tmpdir(), 'build', '--root', root, ...flags, ...out)
  assert.match(read(root, 'out/all/claude/.claude/agents/qa.md'), /Run\./)
  assert.match(read(report), /Tests a change/)
  agentmill(root, 'validate', path.join(root, 'ai\\src\\agents\\qa.md'))
})

test('--global installs into an empty profile, and clean empties it again', () => {
  const root = copyPlayground(project())
  const USERPROFILE = project({}, os.tmpdir())
  const inProfile = (...args) => succeeds(node(root, [CLI, ...args, '--global'], { USERPROFILE }))
  inProfile('build')
  assert.match(read(USERPROFILE, '.claude/agents/test-writer.md'), /name: test-writer/)
  assert.match(read(USERPROFILE, '.codex/config.toml'), /holidays/)
  inProfile('build', '--check')
  inProfile('clean')
  assert.deepEqual(readTree(USERPROFILE), {})
})

test('init, add and import work in a repository that has agent files', () => {
  const root = project({ '.claude/agents/qa.md': agent('Run the tests.'), 'package.json': {} })
  agentmill(root, 'import')
  agentmill(root, 'init')
  agentmill(root, 'add', 'skill', 'deploy')
  agentmill(root, 'build', '--install')
  assert.match(read(root, '.codex/agents/qa.toml'), /Run the tests/)
  assert.match(read(root, '.claude/skills/deploy/SKILL.md'), /name: deploy/)
})

test("npm's .cmd shim starts the CLI", () => {
  execSync('npm rebuild agentmill --ignore-scripts --offline --no-update-notifier', { cwd: WORK })
  const root = project(QA)
  execSync('..\\node_modules\\.bin\\agentmill.cmd build', { cwd: root })
  assert.match(read(root, BUNDLED), /Run the tests/)
})
