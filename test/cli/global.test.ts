import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { build } from '../../packages/core/src/index.ts'
import { CLI, makeProject, markdown, readTree, writeFiles } from '../support/project.ts'

const TARGETS =
  'claude,codex,copilot,cursor,windsurf,opencode,factory,warp,gemini,openclaw,generic'.split(',')

/** A home with an awkward path, and the CLI with none of the caller's variables. */
function scratchHome(files = {}, variables = {}) {
  const top = makeProject()
  const home = path.join(top, "Jo's home")
  fs.mkdirSync(home)
  writeFiles(home, files)
  const moved = Object.entries(variables).map(([name, folder]) => [name, path.join(top, folder)])
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, NO_COLOR: '1' }
  Object.assign(env, Object.fromEntries(moved))
  const run = (cwd, ...args) => {
    const result = spawnSync(process.execPath, [CLI, ...args], { cwd, env, encoding: 'utf8' })
    return { status: result.status, output: result.stdout + result.stderr }
  }
  const ok = (cwd, ...args) => {
    const { status, output } = run(cwd, ...args, '--global')
    expect(status, output).toBe(0)
    return output
  }
  const read = (file) => fs.readFileSync(path.join(home, file), 'utf8')
  /** What Claude Code's PreToolUse hooks answer to a command in `cwd`. */
  const hooksOn = (command, cwd) =>
    JSON.parse(read('.claude/settings.json'))
      .hooks.PreToolUse.flatMap(({ hooks }) => hooks)
      .map((hook) => {
        const payload = {
          hook_event_name: 'PreToolUse',
          tool_name: 'Bash',
          tool_input: { command },
        }
        const input = JSON.stringify(payload)
        const options = { cwd, input, shell: true, env: { ...env, CLAUDE_PROJECT_DIR: cwd } }
        const { stdout, stderr } = spawnSync(hook.command, options)
        return `${stdout}${stderr}`
      })
      .join('')
  return { top, home, run, ok, read, hooksOn }
}

/** Every file, folder and link, with its mode and bytes. */
function snapshot(root) {
  return fs.readdirSync(root, { withFileTypes: true }).map((entry) => {
    const file = path.join(root, entry.name)
    if (entry.isSymbolicLink()) return [entry.name, fs.readlinkSync(file)]
    const content = entry.isDirectory() ? snapshot(file) : fs.readFileSync(file, 'latin1')
    return [entry.name, fs.statSync(file).mode, content]
  })
}

function sources(name, more = {}) {
  return makeProject({
    'agentmill.config.json': { targets: TARGETS },
    [`skills/${name}/SKILL.md`]: markdown(`name: ${name}\ndescription: Use it to ${name}.`),
    [`agents/${name}-agent.md`]: markdown(`name: ${name}-agent\ndescription: Use it to check.`),
    [`commands/${name}-now.md`]: markdown('description: Does it now.'),
    [`rules/${name}.md`]: markdown('description: A rule.', `Always ${name}.`),
    [`rules/${name}-ts.md`]: markdown('description: A rule.\npaths: ["**/*.ts"]', 'Use types.'),
    [`mcp/${name}.json`]: { description: 'A server.', command: 'node', args: ['servers/main.mjs'] },
    'servers/main.mjs': '',
    [`hooks/${name}.json`]: {
      description: 'A guard.',
      event: 'pre-bash',
      command: 'node scripts/guard.mjs',
    },
    'scripts/guard.mjs': `console.error('${name} in ' + process.cwd()); process.exit(2)`,
    [`permissions/${name}.json`]: {
      deny: ['Bash(git push *)', 'Read(/keys/**)', 'WebFetch(domain:example.com)'],
      allow: ['Bash(ls *)'],
    },
    ...more,
  })
}

const LIVED_IN = {
  '.claude.json': '{\n  "numStartups": 4,\n  "mcpServers": {}\n}',
  '.claude/settings.json': '{\r\n\t"model": "opus"\r\n}\r\n',
  '.claude/skills/mine/SKILL.md': markdown('name: mine\ndescription: Mine.'),
  '.codex/config.toml': '# Mine\nmodel = "o3"\n\n[mcp_servers.own]\ncommand = "own"',
  '.codex/AGENTS.md': 'Be brief.',
  '.config/opencode/opencode.jsonc': '{\n  // Mine\n  "share": "disabled",\n}\n',
  '.cursor/hooks.json': '',
}

test('clean gives a lived-in home back byte for byte, and the project is never touched', () => {
  const { top, home, ok, run } = scratchHome(LIVED_IN)
  writeFiles(top, { 'dotfiles/gemini/settings.json': '\uFEFF{ "theme": "dark" }' })
  fs.symlinkSync(path.join(top, 'dotfiles/gemini'), path.join(home, '.gemini'), 'junction')
  fs.mkdirSync(path.join(home, '.factory/skills'), { recursive: true })
  fs.chmodSync(path.join(home, '.claude.json'), 0o600)
  const root = sources('tidy')
  const [before, project] = [snapshot(top), snapshot(root)]

  expect(run(root, 'build', '--global', '--check').status).toBe(1)
  expect(snapshot(top)).toEqual(before)
  ok(root, 'build')
  expect(readTree(top)).toHaveProperty(['dotfiles/gemini/agents/tidy-agent.md'])
  expect(Object.values(readTree(home, '.config')).join()).toContain('main.mjs')
  expect(ok(root, 'build')).toContain('up to date')
  ok(root, 'build', '--check')
  ok(root, 'clean')
  expect(snapshot(top)).toEqual(before)
  expect(snapshot(root)).toEqual(project)
})

test('follows the variables out of the home, and cleans up where they led', () => {
  const variables = {
    ...{ CLAUDE_CONFIG_DIR: 'a/claude', CODEX_HOME: 'b', GEMINI_CLI_HOME: 'c' },
    ...{ COPILOT_HOME: 'd', XDG_CONFIG_HOME: 'e', FACTORY_HOME_OVERRIDE: 'f' },
  }
  const { top, home, ok } = scratchHome({}, variables)
  const [root, before] = [sources('tidy'), snapshot(top)]
  ok(root, 'build', '--target', 'claude,codex,gemini,copilot,opencode,factory')
  const folders = ['a/claude', 'b', 'c/.gemini', 'd', 'e/opencode', 'f/.factory']
  expect(Object.keys(readTree(top))).toEqual(
    expect.arrayContaining([
      ...folders.map((each) => `${each}/skills/tidy/SKILL.md`),
      'a/claude/.claude.json',
    ]),
  )
  expect(fs.readdirSync(home)).toEqual(['.agentmill-global'])
  ok(root, 'clean')
  expect(snapshot(top)).toEqual(before)
})

test.for([
  ['first', 'second'],
  ['second', 'first'],
])('two projects share a home, and the %s can go before the %s', ([goes, stays]) => {
  const { top, ok, read, hooksOn } = scratchHome(LIVED_IN)
  const both = (name) => ({
    [`rules/${name}-same.md`]: markdown('description: A rule.', 'Be kind.'),
  })
  const roots = {
    first: sources('first', both('first')),
    second: sources('second', both('second')),
  }
  const [before, elsewhere] = [snapshot(top), makeProject()]
  for (const root of Object.values(roots)) ok(root, 'build')
  for (const root of Object.values(roots)) expect(ok(root, 'build')).toContain('up to date')
  expect(hooksOn('ls', elsewhere)).toMatch(/first in .*second in /)

  ok(roots[goes], 'clean')
  ok(roots[stays], 'build', '--check')
  expect(read('.codex/AGENTS.md')).not.toContain(goes)
  expect(hooksOn('ls', elsewhere)).toContain(`${stays} in ${elsewhere}`)
  fs.rmSync(roots[stays], { recursive: true })
  ok(elsewhere, 'clean', '--root', roots[stays])
  expect(snapshot(top)).toEqual(before)
})

test.for([
  { 'skills/tidy/SKILL.md': markdown('name: tidy\ndescription: Use it to tidy.') },
  { 'rules/tidy.md': markdown('description: A rule.', 'Other words.') },
  { 'mcp/tidy.json': { description: 'A server.', command: 'other' } },
])('refuses a name that another project has, also by force: %j', (files) => {
  const { top, ok, run } = scratchHome()
  const first = sources('tidy')
  ok(first, 'build', '--target', 'codex')
  const before = snapshot(top)
  const { status, output } = run(
    makeProject(files),
    'build',
    '--global',
    '--force',
    '--target',
    'codex',
  )
  expect(status).toBe(1)
  expect(output).toContain(`already installed from the project ${first}`)
  expect(snapshot(top)).toEqual(before)
})

test("keeps the user's own file, and what the client has saved since", () => {
  const { home, ok, run, read } = scratchHome(LIVED_IN)
  const { status, output } = run(sources('mine'), 'build', '--global')
  expect(status).toBe(1)
  expect(output).toContain(path.join(home, '.claude/skills/mine/SKILL.md'))

  const root = sources('tidy')
  ok(root, 'build')
  const saved = { userID: 'u', ...JSON.parse(read('.claude.json')), numStartups: 5 }
  writeFiles(home, { '.claude.json': saved })
  ok(root, 'build', '--check')
  ok(root, 'clean')
  expect(JSON.parse(read('.claude.json'))).toEqual({ userID: 'u', numStartups: 5, mcpServers: {} })
})

test('a guard blocks once its launcher is gone', () => {
  const { home, ok, hooksOn } = scratchHome()
  ok(sources('tidy'), 'build')
  fs.rmSync(path.join(home, '.agentmill-global'), { recursive: true })
  expect(hooksOn('ls', makeProject())).toMatch(/"deny".*build --global/)
})

test("a plugin's paths lead to its copy in the home", () => {
  const { home, ok, read, hooksOn } = scratchHome()
  const hook = { type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/bin/guard.mjs"' }
  const body =
    'Run `node ${CLAUDE_PLUGIN_ROOT}/bin/tool.mjs`, and read [this](../../docs/guide.md).'
  const root = makeProject({
    'plugins/kit/.claude-plugin/plugin.json': { name: 'kit' },
    'plugins/kit/skills/tidy/SKILL.md': markdown('name: tidy\ndescription: Use it to tidy.', body),
    'plugins/kit/hooks/hooks.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook] }] } },
    'plugins/kit/.mcp.json': {
      mcpServers: { kit: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/bin/tool.mjs'] } },
    },
    'plugins/kit/bin/guard.mjs': "console.error('Guarded.'); process.exit(2)",
    'plugins/kit/bin/tool.mjs': "console.log('Ran.')",
    'plugins/kit/docs/guide.md': 'The guide.',
  })
  const elsewhere = makeProject()
  for (const targets of ['claude', 'claude,cursor']) {
    expect(ok(root, 'build', '--target', targets)).not.toContain('dead-reference')
    expect(hooksOn('ls', elsewhere)).toContain('Guarded.')
  }
  fs.rmSync(root, { recursive: true })
  const [, command, link] = /`(.*)`.*\]\((.*)\)/.exec(read('.claude/skills/tidy/SKILL.md'))
  expect(spawnSync(command, { shell: true, cwd: elsewhere }).stdout.toString()).toBe('Ran.\n')
  expect(fs.readFileSync(decodeURIComponent(link), 'utf8')).toBe('The guide.')
  const [script] = JSON.parse(read('.claude.json')).mcpServers.kit.args
  expect(script.startsWith(home) && fs.existsSync(script)).toBe(true)
})

test('no option installs into the home', async () => {
  const { home, run } = scratchHome()
  const root = sources('tidy', { 'agentmill.config.json': { targets: ['claude'], global: true } })
  expect(run(root, 'build').output).toContain('"global" has no effect in a config file')
  const extending = makeProject({
    'agentmill.config.json': { extends: ['./team'] },
    'team/agentmill.config.json': { global: true },
    'team/rules/team.md': markdown('description: A rule.'),
  })
  expect(run(extending, 'build').output).toContain("no effect in an extended package's config")
  vi.stubEnv('HOME', home)
  const { failed, diagnostics } = await build({ root, global: true }).finally(vi.unstubAllEnvs)
  expect(failed).toBe(true)
  expect(diagnostics[0].message).toContain('cannot be used in a bundler')
  expect(fs.readdirSync(home)).toEqual([])
})

test('reports what has no user-level place', () => {
  const { ok, run } = scratchHome()
  const root = sources('tidy')
  const output = ok(root, 'build', '--verbose', '--target', 'openclaw,claude-plugin')
  expect(output).toContain('no user-level place for claude-plugin')
  expect(output).toContain("No MCP settings are written for OpenClaw's user-level install")
  expect(run(root, 'build', '--global', '--target', 'claude-plugin').status).toBe(2)
  expect(run(root, 'build', '--global', '--install').status).toBe(2)
})

test("a policy's paths still start at the project at hand", () => {
  const { ok, read, hooksOn } = scratchHome()
  const policy = {
    deny: ['Read(/keys/**)', 'Read(/top.txt)', 'Read(~/.ssh/**)'],
    allow: ['Edit(/src/**)'],
  }
  const output = ok(
    makeProject({ 'permissions/team.json': policy }),
    'build',
    '--verbose',
    '--target',
    'claude',
  )
  expect(JSON.parse(read('.claude/settings.json')).permissions).toEqual({
    deny: ['Read(./keys/**/*)', 'Read(~/.ssh/**)'],
  })
  expect(output).toContain('the allow of Edit(/src/**) is left out')
  const project = makeProject({ 'top.txt': '', 'sub/top.txt': '' })
  expect(hooksOn('cat top.txt', project)).toContain('"deny"')
  expect(hooksOn('cat sub/top.txt', project)).toBe('')
})

test("installs an extended package's guard and server, and says so once", () => {
  const { top, home, ok, read, hooksOn } = scratchHome()
  const root = makeProject({ 'agentmill.config.json': { extends: ['team'], targets: ['claude'] } })
  writeFiles(path.join(root, 'node_modules/team'), {
    ...readTree(sources('tidy')),
    'package.json': { name: 'team', version: '1.0.0' },
  })
  const [before, project] = [snapshot(top), snapshot(root)]
  expect(ok(root, 'build', '--verbose')).toContain('brings a new hook "tidy"')
  expect(ok(root, 'build', '--verbose')).not.toContain('brings a')
  expect(hooksOn('ls', makeProject())).toContain('tidy in ')
  const [script] = JSON.parse(read('.claude.json')).mcpServers.tidy.args
  expect(script.startsWith(home) && fs.existsSync(script)).toBe(true)
  ok(root, 'clean')
  expect([snapshot(top), snapshot(root)]).toEqual([before, project])
})

test("says when one file hides another, and never hides the user's hooks", () => {
  const { home, ok, run } = scratchHome({
    '.factory/settings.json': { hooks: { Stop: [] } },
    '.claude/CLAUDE.md': 'Be brief.',
    '.codex/AGENTS.override.md': 'Be brief.',
  })
  const root = sources('tidy')
  const { status, output } = run(root, 'build', '--global', '--target', 'factory')
  expect([status, fs.readdirSync(path.join(home, '.factory'))]).toEqual([1, ['settings.json']])
  expect(output).toContain('stops loading "hooks" in')
  const warned = ok(root, 'build', '--verbose', '--target', 'codex,opencode')
  expect(warned).toMatch(/stops loading .*CLAUDE\.md/)
  expect(warned).toMatch(/reads .*AGENTS\.override\.md in place of/)
})

test("takes a project's own client files as sources", () => {
  const { ok, read, hooksOn } = scratchHome()
  const hook = { type: 'command', command: 'node "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.mjs' }
  const root = makeProject({
    'agentmill.config.json': { include: ['.claude', 'CLAUDE.md'], targets: ['claude', 'codex'] },
    'CLAUDE.md': 'Be brief.',
    '.claude/settings.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook] }] } },
    '.claude/hooks/guard.mjs': "console.error('Guarded.'); process.exit(2)",
  })
  ok(root, 'build')
  for (const file of ['.codex/AGENTS.md', '.claude/rules/claude-md.md'])
    expect(read(file)).toContain('Be brief.')
  expect(hooksOn('ls', makeProject())).toContain('Guarded.')
})

test('two projects that list the same rules in another order both stay up to date', () => {
  const { top, ok, read } = scratchHome(LIVED_IN)
  const before = snapshot(top)
  const roots = [
    ['Bash(rm *)', 'Bash(one *)', 'Read(.env)'],
    ['Read(.env)', 'Bash(rm *)', 'Bash(two *)'],
  ].map((deny) => makeProject({ 'permissions/team.json': { deny } }))
  const run = (root, ...args) => ok(root, ...args, '--target', 'claude,cursor,factory')
  for (const root of roots) run(root, 'build')
  for (const root of roots) run(root, 'build', '--check')
  ok(roots[0], 'clean')
  run(roots[1], 'build', '--check')
  const { deny } = JSON.parse(read('.claude/settings.json')).permissions
  expect(deny.sort()).toEqual(['Bash(rm *)', 'Bash(two *)', 'Read(.env)'])
  ok(roots[1], 'clean')
  expect(snapshot(top)).toEqual(before)
})

test("Droid's hooks.json hides only the hooks of its settings, and not our rules", () => {
  const { ok, read } = scratchHome({ '.factory/hooks.json': { Stop: [] } })
  const output = ok(sources('tidy'), 'build', '--verbose', '--target', 'factory')
  expect(read('.factory/settings.json')).toContain('git push')
  expect(output).not.toContain('in place of')
})

test("Gemini CLI meets every project's ask before any project's allow", () => {
  const { home, ok, read } = scratchHome()
  for (const name of ['one', 'two']) {
    const policy = { allow: [`Bash(${name} *)`], ask: ['Bash(one push *)', 'Bash(two push *)'] }
    ok(makeProject({ 'permissions/team.json': policy }), 'build', '--target', 'gemini')
  }
  const files = fs.readdirSync(path.join(home, '.gemini/policies')).sort()
  const text = files.map((file) => read(`.gemini/policies/${file}`)).join('')
  expect(text.match(/(?<=decision = ")\w+/g)).toEqual([
    ...Array(4).fill('ask_user'),
    'allow',
    'allow',
  ])
})

test('clients that have one folder of skills share a text there', () => {
  const { ok, read } = scratchHome()
  const root = makeProject({
    'commands/fix.md': markdown('description: Fixes a bug.', 'Fix $ARGUMENTS.'),
    'skills/reply/SKILL.md': markdown(
      'name: reply\ndescription: Replies.\ndisable-model-invocation: true\nlicense: MIT',
    ),
    'rules/style.md': 'Be brief.\n',
  })
  ok(root, 'build', '--target', 'generic,warp,zed,goose,codex')
  expect(read('.agents/skills/fix/SKILL.md')).toContain('Fixes a bug.')
  expect(read('.agents/skills/reply/SKILL.md')).toContain('license: MIT')
  expect(read('.codex/AGENTS.md')).toContain('Be brief.')
  ok(root, 'build', '--check', '--target', 'generic,warp,zed,goose,codex')
})
