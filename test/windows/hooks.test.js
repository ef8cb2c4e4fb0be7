// Each call goes through the command that the build has registered, in cmd.exe.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { test } from 'node:test'
import { CLIENTS } from '../platforms/clients.ts'
import { denialIn } from '../support/hook-replies.ts'
import { agent, agentmill, attempt, CLI, node, project, read, succeeds } from './support.js'

const DENY = { 'hooks/deny.mjs': "console.error('Not here.')\nprocess.exitCode = 2\n" }
const guard = (fields) => ({ description: 'Guards.', command: 'node hooks/deny.mjs', ...fields })
const GUARDS = {
  ...DENY,
  'hooks/shell.json': guard({ event: 'pre-bash', filter: 'git push*' }),
  'hooks/files.json': guard({ event: 'pre-write', filter: 'vault/**' }),
}

/** The reason for which the PreToolUse hooks of a settings file block a call, if they do. */
function denial(settings, cwd, payload, env) {
  const tool = payload.tool_name
  const entries = JSON.parse(read(settings)).hooks.PreToolUse
  const meant = entries.filter(({ matcher }) => !matcher || RegExp(`^(?:${matcher})$`).test(tool))
  assert.ok(meant.length > 0, `No hook for ${tool}`)
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd, ...payload })
  const options = { shell: true, cwd, input, encoding: 'utf8', env: { ...process.env, ...env } }
  return meant
    .map(({ hooks: [{ command }] }) => spawnSync(command, options))
    .map((result) => (assert.equal(result.status, 0, result.stderr), denialIn(result)))
    .find(Boolean)
}

/** Installs for Claude Code as a plugin, which has no settings and so leaves all to the launcher. */
function asPlugin(files, more) {
  const root = project(files)
  agentmill(root, 'build', '--target', 'claude-plugin')
  const plugin = path.join(root, 'dist-agents/claude-plugin/plugins/agents')
  const env = { CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: root, USERPROFILE: root }
  const call = (tool_name, subject) => {
    const tool_input = /Bash|PowerShell/.test(tool_name)
      ? { command: subject }
      : { file_path: subject }
    const payload = { tool_name, tool_input, ...more }
    return denial(path.join(plugin, 'hooks/hooks.json'), root, payload, env)
  }
  function verdicts(tool, { pass = [], block = [] }) {
    const blocked = [...pass, ...block].filter((subject) => call(tool, subject))
    assert.deepEqual(blocked, block)
  }
  return { root, call, verdicts }
}

/** As Git Bash writes it: `/d/my work`. */
const inGitBash = (file) => `/${file[0].toLowerCase()}${file.slice(2).replaceAll('\\', '/')}`

/** Ways to name one file on Windows. */
const spellings = (root, file) => [
  file,
  `.\\${file.toUpperCase()}`,
  path.join(root, file),
  path.join(root, file).toLowerCase(),
  path.join(root, file).replaceAll('\\', '/'),
  path.join(root, file).slice(2),
  path.toNamespacedPath(path.join(root, file)),
  inGitBash(path.join(root, file)),
  `~\\${file}`,
]

for (const [id, client] of Object.entries(CLIENTS)) {
  test(`${id}: a Node script blocks a command and a write`, () => {
    const root = project(GUARDS)
    agentmill(root, 'build', '--install', '--target', id)
    const blocked = { blocked: true, reason: 'Not here.' }
    assert.deepEqual(client.shell(root, 'git push'), blocked)
    assert.deepEqual(client.write(root, path.join(root, 'vault\\key')), blocked)
    assert.equal(client.write(root, path.join(root, 'src\\key')).blocked, false)
  })
}

test("a guard's filter matches every spelling of a program and of a file", () => {
  const { root, verdicts } = asPlugin(GUARDS)
  verdicts('Bash', { pass: ['git.exe status'], block: ['git.exe push', 'GIT push'] })
  verdicts('PowerShell', {
    block: ['git push', "& 'C:\\Program Files\\Git\\cmd\\git.exe' push", 'C:\\Git\\git.exe push'],
  })
  verdicts('Write', { pass: ['src\\key'], block: spellings(root, 'vault\\key') })
})

test('a policy denies every spelling of a file', () => {
  const outside = project({ key: '' }, os.tmpdir())
  const deny = [
    'Read(/vault/**)',
    'Edit(/.env)',
    `Read(/${inGitBash(path.dirname(outside))}/*/key)`,
  ]
  const files = { 'permissions/team.json': { description: 'Ours.', deny }, 'vault/key': '' }
  const { root, verdicts } = asPlugin(files)
  const key = path.join(root, 'vault\\key')
  verdicts('Read', {
    pass: [path.join(root, 'src\\key'), path.join(outside, 'other')],
    block: [...spellings(root, 'vault\\key'), path.join(outside, 'key')],
  })
  verdicts('Write', { pass: ['.env.example'], block: ['.ENV', '.env.', '.env::$DATA'] })
  verdicts('Bash', {
    pass: ['cat src/key'],
    block: [`cat '${key}'`, `cat "${inGitBash(key)}"`, `cd "${inGitBash(root)}/vault" && cat key`],
  })
  verdicts('PowerShell', {
    pass: ['Get-Content src\\key', 'Get-Content .env', 'git status 2>$null'],
    block: [
      `Get-Content '${key}'`,
      'type .\\VAULT\\key',
      'Set-Location vault; gc key',
      'Set-Content .env x',
      'remove-item -Path .env',
    ],
  })
})

test('a policy denies every spelling of a program', () => {
  const deny = ['Bash(git push *)', 'Bash(npm publish *)']
  const { verdicts } = asPlugin({ 'permissions/team.json': { description: 'Ours.', deny } })
  verdicts('Bash', {
    pass: ['git.exe status', 'cmd //c dir'],
    block: [
      'git push',
      'git.exe push',
      'Git push',
      'npm.cmd publish',
      "'C:\\Git\\git.exe' push",
      'cmd //c git push',
    ],
  })
  verdicts('PowerShell', {
    pass: ['git status', 'pwsh -File build.ps1'],
    block: [
      "& 'C:\\Program Files\\Git\\cmd\\git.exe' push",
      'cmd /c "git push"',
      'powershell -NoProfile -Command "git push"',
      'bash.exe -c "git push"',
    ],
  })
})

test("an agent's tool limits take paths with drive letters and backslashes", () => {
  const files = {
    'agents/qa.md': agent('Run.', 'tools: Read, Write(docs/**), Bash(git status *)\n'),
  }
  const root = project({ ...files, 'docs/a.md': '' })
  agentmill(root, 'build', '--install', '--target', 'claude')
  const isBlocked = (file_path) => {
    const payload = { agent_type: 'qa', tool_name: 'Write', tool_input: { file_path } }
    return denial(path.join(root, '.claude/settings.json'), root, payload) !== undefined
  }
  const file = path.join(root, 'docs\\b.md')
  assert.deepEqual(['docs\\b.md', file, file.toLowerCase()].filter(isBlocked), [])
  const others = ['src\\b.md', 'docs\\..\\b.md', 'Q:\\docs\\b.md', path.join(root, 'b.md')]
  assert.deepEqual(others.filter(isBlocked), others)
})

test('a user-level hook blocks in another project', () => {
  const USERPROFILE = project({}, os.tmpdir())
  const args = [CLI, 'build', '--global', '--target', 'claude']
  succeeds(node(project(GUARDS), args, { USERPROFILE }))
  const payload = { tool_name: 'Bash', tool_input: { command: 'git push' } }
  assert.equal(
    denial(path.join(USERPROFILE, '.claude/settings.json'), project(), payload),
    'Not here.',
  )
})

test("a hook's variables are filled in for cmd.exe", () => {
  const command = 'node "$CLAUDE_PROJECT_DIR/hooks/deny.mjs"'
  const { call } = asPlugin({ ...DENY, 'hooks/a.json': guard({ event: 'pre-bash', command }) })
  assert.equal(call('Bash', 'ls'), 'Not here.')
})

// Wine's `taskkill /t` leaves the script running, so its end cannot be checked.
test('a guard that runs out of time blocks', () => {
  const { call } = asPlugin({
    'hooks/a.json': guard({ event: 'pre-bash', timeout: 1 }),
    'hooks/deny.mjs': 'setTimeout(() => {}, 5000)',
  })
  assert.match(call('Bash', 'ls'), /timed out/)
})

test('a guard blocks when the launcher is missing', () => {
  const root = project(GUARDS)
  agentmill(root, 'build', '--install', '--target', 'claude')
  fs.rmSync(path.join(root, '.agentmill/hooks/run.mjs'))
  assert.match(CLIENTS.claude.shell(root, 'ls').reason, /missing or damaged/)
})

test('hook run tries a hook', () => {
  // With a node_modules folder it makes a junction, which Wine 8 cannot.
  const root = project(GUARDS)
  assert.match(attempt(root, 'hook', 'run', 'files', '--file', 'vault\\key').output, /Not here/)
})
