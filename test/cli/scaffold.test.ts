import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { ESLint } from 'eslint'
import { defineConfig } from 'eslint/config'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { compile, KINDS, openForLint } from '../../packages/core/src/index.ts'
import agentmill from '../../packages/eslint-plugin/src/index.ts'
import { makeBundlerProject } from '../support/bundlers.ts'
import { makeProject, markdown, readTree, REPOSITORY, runCli } from '../support/project.ts'

const AGENT = markdown('name: qa\ndescription: Tests every change.')

async function expectClean(root) {
  const overrideConfig = defineConfig(agentmill.configs.strict)
  const options = { overrideConfigFile: true, errorOnUnmatchedPattern: false }
  const results = await new ESLint({ cwd: root, overrideConfig, ...options }).lintFiles('.')
  expect(results.flatMap(({ messages }) => messages)).toEqual([])
  const { diagnostics } = await compile({ root })
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
}

describe('add', () => {
  test.each(KINDS)('a new %s lints clean and builds', async (kind) => {
    const root = makeProject({ 'agents/qa.md': AGENT })
    const description = 'Use when: "quoted" text # stays'
    const { status, stdout } = runCli(root, 'add', kind, 'demo', '--description', description)
    expect(status).toBe(0)
    await expectClean(root)
    // A file that is passed over would be clean too.
    const [, file] = /^Created (.+)/.exec(stdout)
    const text = readTree(root)[file]
    expect(text).toContain('text # stays')
    const recognised = openForLint(file, text, root)?.source.placement.kind
    expect(recognised).toBe(kind)
  })

  test('all kinds fit in one package, with their default descriptions', async () => {
    const root = makeProject()
    runCli(root, 'add', 'addon', 'kit')
    for (const kind of KINDS.filter((each) => each !== 'addon' && each !== 'framework')) {
      expect(runCli(root, 'add', kind, `my-${kind}`, '--package', 'kit').stderr).toBe('')
    }
    expect(fs.readdirSync(root)).toEqual(['addons'])
    await expectClean(root)
  }, 60_000)

  test('a team gets the agents that it lacks, and an agent its own soul', async () => {
    const root = makeProject()
    expect(runCli(root, 'add', 'team', 'core').stdout).toContain('agents/core-reviewer.md')
    expect(runCli(root, 'add', 'team', 'other').stdout).toBe('Created teams/other.json\n')
    expect(runCli(root, 'add', 'soul', 'core-lead').stdout).toContain('agents/core-lead.soul.md')
    await expectClean(root)
  })

  test.each([
    [{ srcDir: 'ai' }, 'skill', 'ai/skills/new/SKILL.md'],
    [{ srcDir: 'ai', include: ['.claude'] }, 'hook', 'ai/hooks/new.yaml'],
    [{ include: ['.agents', '.claude'] }, 'skill', '.agents/skills/new/SKILL.md'],
    [{ include: ['.gemini', '.claude'] }, 'agent', '.claude/agents/new.md'],
  ])('with %j a new %s goes where the build reads it', async (config, kind, file) => {
    const root = makeProject({ 'agentmill.config.json': config, '.git/HEAD': '', 'web/a.js': '' })
    expect(runCli(path.join(root, 'web'), 'add', kind, 'new').stdout).not.toContain('include')
    expect((await compile({ root })).sources).toMatchObject([{ path: file }])
  })

  test('says when the build will not read the new source', () => {
    const root = makeProject({ 'agentmill.config.json': { include: ['.claude'] } })
    expect(runCli(root, 'add', 'hook', 'new').stdout).toContain('Add "hooks" to "include"')
  })

  test('the hook script blocks by exiting 2', () => {
    const root = makeProject()
    runCli(root, 'add', 'hook', 'guard')
    const { command } = parse(readTree(root)['hooks/guard.yaml'])
    const write = (file) =>
      spawnSync(command, { cwd: root, shell: true, input: JSON.stringify({ files: [file] }) })
    expect([write('app/.env').status, write('app/env.ts').status]).toEqual([2, 0])
  })

  test.skipIf(process.platform === 'win32')("a behavior's script is executable", () => {
    const root = makeProject()
    runCli(root, 'add', 'behavior', 'watch')
    expect(fs.statSync(path.join(root, 'behaviors/watch/scripts/main.sh')).mode & 0o100).toBe(0o100)
  })

  test.each([
    [['agnet', 'x'], 2, 'Did you mean "agent"?'],
    [['agent', '../My Agent'], 2, 'Did you mean "my-agent"?'],
    [['agent'], 2, 'add <kind> <id>'],
    [['agent', 'x', '--package', '..'], 2, 'There is no package'],
    [['agent', 'qa'], 1, 'agents/qa.md already exists'],
    [['hook', 'mine'], 1, 'hooks/mine.mjs already exists'],
    [['rule', 'x'], 1, 'Cannot use'],
  ])('add %j writes nothing', (args, status, message) => {
    const files = { 'agents/qa.md': AGENT, 'hooks/mine.mjs': '// mine', rules: 'a file' }
    const root = makeProject(files)
    const result = runCli(root, 'add', ...args)
    expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) })
    expect(readTree(root)).toEqual(files)
  })
})

describe('init', () => {
  test('lists the instruction files that it takes from subfolders', () => {
    const files = Array.from({ length: 14 }, (_, n) => [`web${n + 10}/AGENTS.md`, 'Use hooks.'])
    const { stdout } = runCli(makeProject(Object.fromEntries(files)), 'init', '--install')
    expect(stdout).toMatch(/in subfolders.*\n {2}web10\/AGENTS.md\n/)
    expect(stdout).toContain('web21/AGENTS.md\n  and 2 more')
  })

  test('counts instructions and settings as files, and names output that concerns other tools', () => {
    const root = makeProject({
      '.gitignore': '.claude/\n',
      'AGENTS.md': 'Be brief.\n',
      '.mcp.json': { mcpServers: { docs: { command: 'docs' }, db: { command: 'db' } } },
      '.agents/skills/a/SKILL.md': markdown('name: a\ndescription: Works.'),
      '.agents/skills/a/run.test.js': '',
    })
    const { stdout } = runCli(root, 'init', '--install', '--target', 'claude')
    expect(stdout).toContain('Found 1 skill, 1 instruction file, 1 mcp-server file.')
    expect(stdout).toMatch(/^Git ignores .*\n {2}\.claude\/skills\n/m)
    expect(stdout).toMatch(/test runner .*\n {2}\.claude\/skills\n/)
  })

  test('sets up a CommonJS project that Vite builds, and is idempotent', async () => {
    const root = makeBundlerProject({
      'package.json': { type: 'commonjs', devDependencies: { vite: '*', eslint: '*' } },
      '.git/HEAD': '',
    })
    fs.symlinkSync(
      path.join(REPOSITORY, 'node_modules/eslint'),
      path.join(root, 'node_modules/eslint'),
      'junction',
    )
    expect(runCli(root, 'init', '--target', 'claude').status).toBe(0)
    const tree = readTree(root)
    expect(tree['.gitignore']).toBe('/dist-agents/\n')
    expect(runCli(root, 'init').stdout).toContain('Nothing to create.')
    expect(readTree(root)).toEqual(tree)
    await expectClean(root)
    for (const args of [['vite/bin/vite.js', 'build'], ['eslint/bin/eslint.js']]) {
      const [script, ...rest] = args
      const command = [path.join('node_modules', script), ...rest]
      const result = spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' })
      expect(result.status, result.stdout + result.stderr).toBe(0)
    }
    expect(readTree(root)).toHaveProperty([
      'dist-agents/claude/.claude/skills/review-changes/SKILL.md',
    ])
  }, 60_000)

  test("leaves the user's files alone, and says what to add", () => {
    const files = {
      'agents/qa.md': AGENT,
      'vite.config.ts': 'export default {}',
      'eslint.config.js': 'module.exports = []',
    }
    const root = makeProject({ ...files, '.gitignore': 'a\r\nb' })
    const { stdout } = runCli(root, 'init')
    expect(readTree(root)).toEqual({
      ...files,
      '.gitignore': 'a\r\nb\r\n/dist-agents/\r\n',
      'agentmill.config.json': expect.not.stringContaining('include'),
    })
    expect(stdout).toContain("import agentmill from 'agentmill/vite'")
    expect(stdout).toContain("const agentmill = require('agentmill/eslint')")
  })

  test("adopts a set-up in place, names the product's files, and adds only a config", async () => {
    const skill = (name) => markdown(`name: ${name}\ndescription: Does ${name}.`)
    const files = {
      '.git/HEAD': '',
      'package.json': '{ "devDependencies": { "vite": "*", "eslint": "*" } }',
      'pnpm-lock.yaml': '',
      '.claude/skills/mine/SKILL.md': skill('mine'),
      '.gemini/commands/go.toml': 'description = "Goes."\nprompt = "Go."\n',
      'tools/bot/.gemini/skills/spam/SKILL.md': skill('spam'),
      'rules/db/notes.md': 'For customers.\n',
      'prompts/bot.md': 'You are a bot.\n',
    }
    const root = makeProject(files)
    const { stdout } = runCli(root, 'init', '--install')
    expect(readTree(root)).toEqual({ ...files, 'agentmill.config.json': expect.any(String) })
    expect(JSON.parse(readTree(root)['agentmill.config.json'])).toMatchObject({
      install: true,
      targets: ['claude', 'codex', 'copilot', 'cursor', 'gemini'],
      include: ['.claude', '.gemini'],
    })
    expect((await compile({ root })).sources.map(({ id }) => id)).toEqual(['mine', 'go'])
    for (const place of ['rules', 'prompts', 'tools/bot/.gemini']) {
      expect(stdout).toContain(`\n  ${place}: `)
    }
    expect(stdout).toMatch(/pnpm add -D \.\/agentmill-\d.*\.tgz\n {2}pnpm exec agentmill build/)
  })

  test("starts in .agents where the usual places are the product's", async () => {
    const root = makeProject({ 'rules/db/notes.md': 'For customers.\n' })
    runCli(root, 'init')
    expect((await compile({ root })).sources).toMatchObject([
      { path: '.agents/skills/review-changes/SKILL.md' },
    ])
  })

  test('an unknown target writes nothing', () => {
    const root = makeProject()
    const result = runCli(root, 'init', '--target', 'cluade')
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('"claude"') })
    expect(readTree(root)).toEqual({})
  })
})

test('init in a configured project advises a list that keeps its targets', () => {
  const root = makeProject({ 'agentmill.config.json': { targets: ['claude', 'codex'] } })
  expect(runCli(root, 'init', '--target', 'cursor').stdout).toContain(
    '"targets":["claude","codex","cursor"]',
  )
})
