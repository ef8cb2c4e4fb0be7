import assert from 'node:assert/strict'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { test } from 'node:test'
import { readTree, writeFiles } from '../support/project.ts'
import { ALL_TARGETS, copyPlayground, REFERENCE } from './playground.js'
import { agent, agentmill, attempt, CLI, node, project, read, succeeds, WORK } from './support.js'

const QA = { 'agents/qa.md': agent('Run the tests.') }
const TARGETS = ['--target', 'claude,codex,copilot,cursor']
const INSTALL = ['build', '--install', ...TARGETS]
/** Files that are copied byte for byte, and so keep their line ends. */
const COPIED = /\.(?:sh|mjs)$|\/references\/|^(?:addons|frameworks)\//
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

test('so do sources with CRLF', () => {
  const root = copyPlayground(project())
  for (const [name, text] of Object.entries(readTree(root))) {
    if (!COPIED.test(name)) writeFiles(root, { [name]: text.replaceAll('\n', '\r\n') })
  }
  agentmill(root, 'build', ...ALL_TARGETS)
  assert.deepEqual(differences(root), [])
})

test('install, rebuild, --check and clean leave the project as it was', () => {
  const root = copyPlayground(
    project({ '.claude/settings.json': '{\r\n  "model": "opus"\r\n}\r\n' }),
  )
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
  const root = project({
    ...QA,
    'skills/notes/SKILL.md':
      '---\nname: notes\ndescription: Writes notes for a release.\n---\n\nWrite.\n',
  })
  agentmill(root, 'build')
  agentmill(root, 'build')
  writeFiles(root, { 'agents/qa.md': agent('Run the tasks.') })
  agentmill(root, 'build')
  assert.match(read(root, BUNDLED), /Run the tasks/)

  const folder = 'dist-agents/claude/.claude/skills/notes'
  writeFiles(root, { 'skills/notes/Notes.txt': 'a' })
  agentmill(root, 'build')
  const skill = path.join(root, 'skills/notes')
  // Wine ignores a rename that changes only the case.
  fs.rmSync(path.join(skill, 'Notes.txt'))
  writeFiles(skill, { 'notes.txt': 'a' })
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
  inProfile('build', ...TARGETS)
  assert.match(read(USERPROFILE, '.claude/agents/test-writer.md'), /name: test-writer/)
  assert.match(read(USERPROFILE, '.codex/config.toml'), /holidays/)
  inProfile('build', ...TARGETS, '--check')
  inProfile('clean')
  assert.deepEqual(readTree(USERPROFILE), {})
})

test('init, add and import work in a repository that has agent files', () => {
  const root = project({ '.claude/agents/qa.md': agent('Run the tests.'), 'package.json': {} })
  agentmill(root, 'import')
  agentmill(root, 'init')
  agentmill(root, 'add', 'skill', 'deploy')
  agentmill(root, ...INSTALL)
  assert.match(read(root, '.codex/agents/qa.toml'), /Run the tests/)
  assert.match(read(root, '.claude/skills/deploy/SKILL.md'), /name: deploy/)
})

test('an output that Windows cannot name is an error, and nothing is written', () => {
  const root = project({ 'agents/qa.md': agent('Run.').replace('name: qa', 'name: aux') })
  const { status, output } = attempt(root, 'build', '--target', 'codex')
  assert.equal(status, 1, output)
  assert.match(output, /Windows does not allow the name "aux\.toml"/)
  assert.ok(!fs.existsSync(path.join(root, 'dist-agents/codex')))
})

test('the output folder may be on another drive', () => {
  const [root, out] = [project(QA), path.join(project({}, os.tmpdir()), 'out')]
  agentmill(root, 'build', '--out-dir', out)
  assert.match(read(out, 'claude/.claude/agents/qa.md'), /Run the tests/)
  agentmill(root, 'build', '--out-dir', out, '--check')
  agentmill(root, 'clean', '--out-dir', out)
  assert.deepEqual(readTree(out), {})
})

test('behavior run starts a Node script, and asks for Git Bash for a shell script', () => {
  const scripts = 'scripts:\n  main: scripts/main.js\n  shell: scripts/main.sh\n'
  const root = project({
    'behaviors/qa/BEHAVIOR.md': agent('Run.', scripts),
    'behaviors/qa/scripts/main.js': "#!/usr/local/bin/node\nconsole.log('Ran.')\n",
    'behaviors/qa/scripts/main.sh': '#!/bin/sh\necho Ran.\n',
  })
  assert.match(agentmill(root, 'behavior', 'run', 'qa'), /Ran\./)
  const withoutGit = {
    PATH: path.dirname(process.execPath),
    ProgramFiles: root,
    CLAUDE_CODE_GIT_BASH_PATH: '',
  }
  const { output } = node(root, [CLI, 'behavior', 'run', 'qa', '--script', 'shell'], withoutGit)
  assert.match(output, /Install Git for Windows/)
})
