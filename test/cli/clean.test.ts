import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { makeProject, markdown, readTree, runCli, writeFiles } from '../support/project.ts'

const SOURCES = {
  'agents/qa.md': markdown('description: Tests a change.'),
  'rules/style.md': markdown('description: Keeps to the style.', 'Use tabs.'),
  'mcp/docs.yaml': 'description: Has the docs.\nurl: https://example.com/mcp\n',
}
const OWN = {
  'AGENTS.md': '# Mine\n',
  '.mcp.json': '{ "mcpServers": {} } // Mine\n',
  '.claude/agents/mine.md': 'Mine.\n',
  'dist-agents/notes.txt': 'Mine.\n',
}

function built() {
  const root = makeProject({ ...SOURCES, ...OWN })
  expect(runCli(root, 'build').status).toBe(0)
  expect(runCli(root, 'build', '--install', '--target', 'claude,codex,ir').status).toBe(0)
  return root
}

test('takes out the installation and the bundles, and nothing else', () => {
  const root = built()
  expect(runCli(root, 'clean').stdout).toMatch(/^Removed \d+ files, .* of 2 shared files\.\n$/)
  expect(readTree(root)).toEqual({ ...SOURCES, ...OWN })
  expect(fs.readdirSync(root)).not.toContain('.agentmill')
  expect(runCli(root, 'clean')).toMatchObject({ status: 0, stdout: 'Nothing to remove.\n' })
})

test('does not speak of shared files where there are none', () => {
  const root = makeProject({ 'agents/qa.md': SOURCES['agents/qa.md'] })
  runCli(root, 'build', '--target', 'claude')
  expect(runCli(root, 'clean').stdout).toBe('Removed 1 file.\n')
})

test('works once the sources are gone', () => {
  const root = built()
  for (const file of Object.keys(SOURCES)) fs.rmSync(path.join(root, file))
  expect(runCli(root, 'clean').status).toBe(0)
  expect(readTree(root)).toEqual(OWN)
})

test('--dry-run lists the changes, and makes none', () => {
  const root = built()
  const before = readTree(root)
  const { stdout } = runCli(root, 'clean', '--dry-run')
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining(['remove .claude/agents/qa.md', 'update AGENTS.md']),
  )
  expect(readTree(root)).toEqual(before)
})

test('stops at an output that was edited, and --force keeps a backup of it', () => {
  const root = built()
  writeFiles(root, { '.claude/agents/qa.md': 'Edited.\n' })
  const before = readTree(root)
  expect(runCli(root, 'clean')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('edited-output'),
  })
  expect(readTree(root)).toEqual(before)

  expect(runCli(root, 'clean', '--force').status).toBe(0)
  expect(Object.values(readTree(root, '.agentmill/backup'))).toEqual(['Edited.\n'])
  expect(readTree(root, '.claude')).toEqual({ '.claude/agents/mine.md': 'Mine.\n' })
})
