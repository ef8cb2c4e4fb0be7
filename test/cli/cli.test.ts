import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { COMMANDS } from '../../packages/cli/src/table.ts'
import { makeProject, markdown, readTree, REPOSITORY, runCli } from '../support/project.ts'

const agent = (name) => markdown(`name: ${name}\ndescription: Tests a change before it ships.`)
const GOOD = { 'agents/qa.md': agent('qa') }
const BROKEN = { 'agents/bad.md': markdown('name: bad\ndescription: Is broken.\ntools: [Read') }
const SLOPPY = { 'agents/qa.md': markdown('name: qa\ndescription: Use when: a change is ready.') }

const bundles = (folder) =>
  fs
    .readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort()

test('builds the default targets, then finds them up to date', () => {
  const root = makeProject(GOOD)
  const { status, stdout } = runCli(root, 'build')
  expect(status).toBe(0)
  expect(stdout).toMatch(/^Built 1 source for 4 targets: \d+ files in dist-agents, \d+ changed\./)
  expect(bundles(path.join(root, 'dist-agents'))).toEqual(['claude', 'codex', 'copilot', 'cursor'])
  expect(runCli(root, 'build').stdout).toContain('up to date')
})

test('flags override the config file, and only those that were given', () => {
  const root = makeProject({
    ...GOOD,
    'agentmill.config.json': { targets: ['cursor'], outDir: 'out' },
  })
  const flags = ['--root', root, '--target', 'claude,codex', '--target=gemini']
  expect(runCli(makeProject(), 'build', ...flags).status).toBe(0)
  expect(bundles(path.join(root, 'out'))).toEqual(['claude', 'codex', 'gemini'])
  runCli(root, 'build', '--out-dir', 'other')
  expect(bundles(path.join(root, 'other'))).toEqual(['cursor'])
})

test('paths and --exclude choose the sources', () => {
  const root = makeProject({
    ...GOOD,
    'more/agents/a.md': agent('a'),
    'more/agents/b.md': agent('b'),
  })
  const { stdout } = runCli(root, 'build', 'more', '--exclude', '**/b.md', '--json')
  expect(JSON.parse(stdout).sources).toEqual([{ path: 'more/agents/a.md', kind: 'agent', id: 'a' }])
})

test('a broken source exits 1 with a place and a frame, and writes nothing', () => {
  const root = makeProject({ ...GOOD, ...BROKEN })
  const { status, stdout, stderr } = runCli(root, 'build')
  expect([status, stdout]).toEqual([1, ''])
  expect(stderr).toMatch(/^agents\/bad\.md:\d+:\d+ error /m)
  expect(stderr).toContain('4 | tools: [Read')
  expect(readTree(root)).toEqual({ ...GOOD, ...BROKEN })
})

test('--skip-invalid reports it and builds the rest', () => {
  const root = makeProject({ ...GOOD, ...BROKEN })
  const { status, stderr } = runCli(root, 'build', '--skip-invalid')
  expect(status).toBe(0)
  expect(stderr).toContain('agents/bad.md:')
  expect(readTree(root)).toHaveProperty(['dist-agents/claude/.claude/agents/qa.md'])
})

test('--fail-on-warning makes a warning fatal', () => {
  const root = makeProject(SLOPPY)
  expect(runCli(root, 'build', '--fail-on-warning').status).toBe(1)
  expect(readTree(root)).toEqual(SLOPPY)
  expect(runCli(root, 'build').status).toBe(0)
})

test('no sources is an error that says where it looked', () => {
  const { status, stderr } = runCli(makeProject(), 'build')
  expect(status).toBe(1)
  expect(stderr).toContain('agents')
})

test.each([
  [[], 'Name a command'],
  [['biuld'], 'Unknown command "biuld". Did you mean "build"?'],
  [['constructor'], 'Unknown command "constructor".'],
  [['build', '--outdir', 'x'], 'Unknown option "--outdir". Did you mean "--out-dir"?'],
  [['build', '--target'], '--target needs a value'],
  [['build', '--root', '--verbose'], '--root needs a value'],
  [['build', '--verbose=no'], '--verbose takes no value'],
  [['build', '--target', 'codx'], 'Did you mean "codex"?'],
])('%j is bad usage, as text and as JSON', (args, message) => {
  const root = makeProject(GOOD)
  expect(runCli(root, ...args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })

  const { status, stdout, stderr } = runCli(root, ...args, '--json')
  expect([status, stderr]).toEqual([2, ''])
  expect(JSON.parse(stdout)).toMatchObject({
    sources: [],
    artifacts: [],
    diagnostics: [
      { severity: 'error', code: 'invalid-option', message: expect.stringContaining(message) },
    ],
  })
  expect(readTree(root)).toEqual(GOOD)
})

test('--json prints only JSON when the build fails, whole even if it overflows a pipe', () => {
  const many = Array.from({ length: 400 }, (_, index) => [
    `agents/bad-${index}.md`,
    BROKEN['agents/bad.md'],
  ])
  const { status, stdout, stderr } = runCli(
    makeProject(Object.fromEntries(many)),
    'build',
    '--json',
  )
  expect([status, stderr]).toEqual([1, ''])
  expect(stdout.length).toBeGreaterThan(65_536)
  expect(Object.keys(JSON.parse(stdout))).toEqual(['sources', 'artifacts', 'diagnostics'])
})

test('--version prints the version', () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'))
  expect(runCli(makeProject(), '--version')).toMatchObject({ status: 0, stdout: `${version}\n` })
})

test('the docs cover every command and flag in --help', () => {
  const docs = fs.readFileSync(path.join(REPOSITORY, 'docs/reference/cli.md'), 'utf8')
  const commands = runCli(REPOSITORY, '--help').stdout.match(/(?<=^ {2})[a-z]+/gm)
  expect(commands).toContain('build')
  for (const command of commands) {
    expect(docs).toContain(`agentmill ${command}`)
    for (const flag of runCli(REPOSITORY, command, '--help').stdout.match(/--[a-z-]+/g))
      expect(docs).toContain(flag)
  }
})

test("a command's help has its details, in lines that fit a terminal", () => {
  const [, , details] = runCli(REPOSITORY, 'hook', '--help').stdout.split('\n\n')
  expect(details.replaceAll('\n', ' ')).toBe(COMMANDS.hook.details)
  expect(details).not.toMatch(/.{81}/)
})

test('allowWarnings lets the named warnings pass --fail-on-warning, and no others', () => {
  const files = {
    'agentmill.config.json': { failOnWarning: true, allowWarnings: ['widened-access'] },
    'agents/qa.md': markdown('description: Reads.\ntools: Read'),
  }
  const root = makeProject(files)
  expect(runCli(root, 'build')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('widened-access'),
  })
  expect(runCli(root, 'validate').status).toBe(0)

  const withOther = { ...files, 'agents/aide.md': markdown('description: Helps.\nmood: calm') }
  expect(runCli(makeProject(withOther), 'build').status).toBe(1)
  expect(runCli(makeProject(withOther), 'validate').status).toBe(1)
})
