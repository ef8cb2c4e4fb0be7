// What users depend on. Add to these lists, and take nothing away.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import ts from 'typescript'
import { describe, expect, test } from 'vitest'
import { COMMANDS, GLOBAL_FLAGS } from '../../packages/cli/src/table.ts'
import {
  build,
  compileProject,
  KINDS,
  TARGET_IDS,
  virtualModule,
} from '../../packages/core/src/index.ts'
import { TARGET_ALIASES } from '../../packages/core/src/platforms/names.ts'
import { compile, defineTarget } from '../../packages/core/src/public.ts'
import eslintPlugin from '../../packages/eslint-plugin/src/index.ts'
import { planTeamRun } from '../../packages/core/src/commands/team-run.ts'
import { behaviorFiles, RUN } from '../support/behaviors.ts'
import { makeProject, markdown, readTree, REPOSITORY, runCli } from '../support/project.ts'
import { teamFiles } from '../support/teams.ts'

const require = createRequire(import.meta.url)
const words = (text) => text.split(/\s+/).filter(Boolean)

/** In any order. */
function expectNames(names, pinned) {
  expect([...names].sort()).toEqual(words(pinned).sort())
}

const TEXT = expect.any(String)
const QA = { 'agents/qa.md': markdown('description: Tests a change.\nmodel: opus') }
const QA_SOURCE = { path: 'agents/qa.md', kind: 'agent', id: 'qa' }

describe('the package', () => {
  const manifest = require('agentmill/package.json')
  const source = (file) => path.join(REPOSITORY, 'packages', file)
  const ENTRIES = {
    '.': {
      file: 'core/src/public.ts',
      values: 'compile defineTarget',
      types: `Artifact CompileResult CustomTarget Diagnostic Kind Options Severity SourceSummary
        TargetContext TargetFile TargetId IrAuth IrConstraints IrDelivery IrDocument IrInstallStep
        IrKnowledge IrMetadata IrPersona IrPlatform IrTool IrTrigger`,
    },
    ...Object.fromEntries(
      words('vite rollup rolldown webpack rspack esbuild nuxt astro').map((host) => [
        `./${host}`,
        {
          file: `unplugin/src/${host}.ts`,
          values: 'default module.exports',
          types: 'PluginOptions',
        },
      ]),
    ),
    './eslint': {
      file: 'eslint-plugin/src/index.ts',
      values: 'default module.exports',
      types: 'Plugin',
    },
  }

  // Only names are wanted, so the compiler is spared all other files.
  const files = [
    ...Object.values(ENTRIES).map(({ file }) => source(file)),
    ...words('core/src/types/ir.ts core/src/types/options.ts unplugin/src/options.ts').map(source),
    path.join(REPOSITORY, 'client.d.ts'),
  ]
  const program = ts.createProgram(files, { noResolve: true, noLib: true, types: [] })
  const checker = program.getTypeChecker()
  const moduleAt = (file) => checker.getSymbolAtLocation(program.getSourceFile(source(file)))
  const namesIn = (symbols) => symbols.map(({ name }) => name)

  test('entry points and the command', () => {
    expectNames(
      Object.keys(manifest.exports),
      `. ./vite ./rollup ./webpack ./rspack ./esbuild ./eslint ./client ./schemas/* ./package.json
      ./rolldown ./nuxt ./astro`,
    )
    expectNames(Object.keys(manifest.bin), 'agentmill')
  })

  test.each(Object.keys(ENTRIES))('exports of "%s"', async (entry) => {
    const { file, values, types } = ENTRIES[entry]
    const built = path.join(REPOSITORY, manifest.exports[entry].default)
    expectNames(Object.keys(await import(built)), values)
    expectNames(namesIn(checker.getExportsOfModule(moduleAt(file))), `${values} ${types}`)
  })

  test('options', () => {
    const options = `root include exclude kinds extends packages targets outDir models define limits overflow
      marketplace aliases failOnWarning allowWarnings skipInvalid automations install global force check
      customKeys customTools srcDir`
    const schema = require('agentmill/schemas/config.schema.json')
    expectNames(Object.keys(schema.properties), `$schema ${options}`)
    expectNames(
      Object.keys(schema.properties.marketplace.properties),
      'name owner description version',
    )

    const type = checker
      .getExportsOfModule(moduleAt('unplugin/src/options.ts'))
      .find(({ name }) => name === 'PluginOptions')
    const properties = checker.getDeclaredTypeOfSymbol(type).getProperties()
    expectNames(namesIn(properties), `${options} verbose quiet`)
  })

  test('schemas', () => {
    expectNames(
      fs
        .readdirSync(path.join(REPOSITORY, 'schemas'))
        .map((file) => file.replace('.schema.json', '')),
      `addon agent agent-v3 auto-claude-agent auto-claude-task behavior command common config
      extension framework hook ir mcp-server permissions prompt rule skill soul suppressions task-v3 team template tool`,
    )
  })

  test('pre-commit hooks', () => {
    const text = fs.readFileSync(path.join(REPOSITORY, '.pre-commit-hooks.yaml'), 'utf8')
    expectNames(text.match(/(?<=^- id: ).+/gm), 'agentmill-lint agentmill-build')
  })

  test('virtual:agentmill', async () => {
    const lists = `agents skills commands rules tasks prompts templates souls teams behaviors hooks
      mcpServers permissions tools frameworks addons`
    const code = Buffer.from(virtualModule(compileProject({ root: makeProject(QA) }))).toString(
      'base64',
    )
    const module = await import(/* @vite-ignore */ `data:text/javascript;base64,${code}`)
    expectNames(Object.keys(module), `${lists} find default`)
    expectNames(Object.keys(module.default), lists)

    const [declared] = checker.getAmbientModules()
    const names = namesIn(checker.getExportsOfModule(declared))
    expectNames(names, `${lists} find default IrDocument Kind`)
  })
})

test('kinds and targets', () => {
  expectNames(
    KINDS,
    `agent skill command rule task prompt template soul team behavior hook mcp-server tool framework
    addon permissions`,
  )
  // The registry may grow, so only the released names are pinned.
  const released = words(`claude claude-plugin codex copilot cursor windsurf opencode factory warp
    gemini openclaw generic m365 bedrock agentcore vertex adk ir codex-plugin copilot-plugin cursor-plugin
    factory-plugin gemini-extension agent-plugin well-known skill-zip
    amp zed augment trae goose crush devin cline qwen kilo pi kimi
    antigravity kiro junie`)
  expect(TARGET_IDS).toEqual(expect.arrayContaining(released))
  expect(TARGET_ALIASES).toMatchObject({ 'claude-code': 'claude', 'vertex-ai': 'vertex' })
})

test('ESLint rules, presets and the language', () => {
  expectNames(
    Object.keys(eslintPlugin.rules),
    `consistent-tools description-length kebab-case-id name-matches-folder no-broken-reference
    no-duplicate-id no-literal-secret no-misread-value no-unknown-key package-members
    require-auto-claude require-description require-version target-limits team-size valid-auto-claude
    valid-composition valid-default-config valid-overrides valid-platforms valid-schema
    valid-tool-name valid-variables valid-version valid-yaml
    no-undeclared-key valid-client-value valid-glob no-contradiction no-empty-body
    require-frontmatter no-expanded-text
    missing-path no-ignored-hook-key no-missing-script valid-hook valid-plugin valid-server
    no-ignored-permission no-shadowed-permission valid-permission
    no-undeclared-memory valid-topology require-skill-name skill-limits skill-file-name`,
  )
  expectNames(Object.keys(eslintPlugin.configs), 'recommended strict stylistic')
  expectNames(Object.keys(eslintPlugin.languages), 'definition')
  expectNames(
    Object.keys(eslintPlugin.configs.stylistic[0].plugins['agentmill-yml'].rules),
    `block-mapping block-mapping-colon-indicator-newline block-mapping-question-indicator-newline
    block-sequence block-sequence-hyphen-indicator-newline flow-mapping-curly-newline
    flow-mapping-curly-spacing flow-sequence-bracket-newline flow-sequence-bracket-spacing indent
    key-spacing no-multiple-empty-lines no-trailing-spaces plain-scalar quotes sort-keys
    spaced-comment`,
  )
})

test('commands and flags', () => {
  // "=" marks a flag that takes a value, and "=…" one that may be repeated.
  const FLAGS = {
    build: `root= exclude=… target=… package=… out-dir= define=… overflow= fail-on-warning
      skip-invalid install global force check watch report= json verbose src-dir= stage
      format= quiet suppress-all prune-suppressions`,
    clean: 'root= out-dir= global force dry-run',
    validate: 'root= all type= strict diff json verbose format= quiet',
    list: 'root= json',
    why: 'root= json',
    init: 'root= target=… install src-dir=',
    add: 'root= description= package=',
    import: 'root= dry-run undo src-dir=',
    migrate: 'root= all type= dry-run',
    behavior: 'root= input=… script= json',
    team: 'root= target= dry-run json',
    hook: 'root= command= file=… tool= input= event= as= json',
  }
  const flagNames = (flags) =>
    Object.entries(flags).flatMap(([name, { value, multiple, short = [] }]) =>
      [`${name}${value ? '=' : ''}${multiple ? '…' : ''}`].concat(short),
    )
  expectNames(Object.keys(COMMANDS), Object.keys(FLAGS).join(' '))
  for (const [name, { flags }] of Object.entries(COMMANDS))
    expectNames(flagNames(flags), FLAGS[name])
  expectNames(flagNames(GLOBAL_FLAGS), 'help h version v')
})

describe('results', () => {
  function json(files, command) {
    const { status, stdout } = runCli(makeProject(files), ...words(command), '--json')
    return [status, JSON.parse(stdout)]
  }
  const artifact = {
    path: 'dist-agents/codex/.codex/agents/qa.toml',
    targets: ['codex'],
    sources: ['agents/qa.md'],
  }
  const loss = {
    severity: 'info',
    code: 'dropped-field',
    message: TEXT,
    topic: TEXT,
    path: 'agents/qa.md',
    line: 3,
    column: 1,
    target: 'codex',
  }

  test('build --json', () => {
    expect(json(QA, 'build --target codex')).toEqual([
      0,
      { sources: [QA_SOURCE], artifacts: [artifact], diagnostics: [loss] },
    ])
  })

  test('compile(), and what a custom target is given', async () => {
    const calls = []
    const file = { path: 'qa.sh', content: 'true', executable: true }
    const own = defineTarget({ id: 'own', render: (...given) => (calls.push(given), [file]) })
    expect(await compile({ root: makeProject(QA), targets: ['codex', own] })).toEqual({
      sources: [QA_SOURCE],
      artifacts: [
        { ...artifact, content: TEXT },
        { ...artifact, ...file, path: 'dist-agents/own/qa.sh', targets: ['own'] },
      ],
      diagnostics: [loss],
    })
    expect(calls).toEqual([
      [
        expect.objectContaining({ ir_version: '1.0', name: 'qa', description: 'Tests a change.' }),
        { kind: 'agent', id: 'qa', report: expect.any(Function) },
      ],
    ])
  })

  test('list --json', () => {
    const files = { 'addons/kit/manifest.json': { id: 'kit', type: 'addon' } }
    files['addons/kit/agents/qa.md'] = QA['agents/qa.md']
    const listed = {
      ...QA_SOURCE,
      path: 'addons/kit/agents/qa.md',
      description: 'Tests a change.',
      package: 'kit',
      valid: true,
    }
    const details = expect.objectContaining({ model: 'opus', body: 'Do the work.\n' })
    expect(json(files, 'list agents')).toEqual([0, { sources: [listed], diagnostics: [] }])
    expect(json(files, 'list agent qa')).toEqual([
      0,
      { sources: [{ ...listed, details }], diagnostics: [] },
    ])
    expect(json(files, 'list agent nobody')).toEqual([
      1,
      { sources: [], diagnostics: [{ severity: 'error', code: 'not-found', message: TEXT }] },
    ])
  })

  test('team and behavior', () => {
    const files = { ...teamFiles(), ...behaviorFiles({ hooks: { on_commit: [RUN] } }) }
    const keys = (command, list) => Object.keys(json(files, command)[1][list][0])
    expectNames(
      keys('team list', 'teams'),
      'slug name description path dispatch members handoffs targets',
    )
    expectNames(
      keys('behavior list', 'behaviors'),
      'id path description events state targets hookTargets unstoppable',
    )
    const root = makeProject(files)
    const stderr = (command) => runCli(root, ...words(command)).stderr
    expect(stderr('team run review go --dry-run')).toContain('[not-installed]')
    runCli(root, 'build', '--install', '--target', 'claude')
    expect(stderr('behavior stop watch')).toContain('[no-hooks]')
    const plan = planTeamRun({ root, slug: 'review', task: 'go', isOnPath: () => false })
    expect(plan.diagnostics).toMatchObject([{ code: 'no-client' }])
  })

  test('validate --json', () => {
    const file = '.aiox-core/development/tasks/sweep.md'
    const task = '# Sweep\n\n```yaml\ntask: sweep()\nresponsável: Kit\natomic_layer: Atom\n```\n'
    const sections = { present: expect.any(Array), absent: expect.any(Array) }
    const verdict = {
      file,
      type: 'task',
      valid: false,
      version: 'V2',
      errors: [expect.stringMatching(/^\d+:\d+ .+ \[require-auto-claude\]$/)],
      warnings: [],
      parsed: expect.objectContaining({ task: expect.anything() }),
      diff: { V2: sections, V3: sections },
    }
    expect(json({ [file]: task }, 'validate --all --strict --diff')).toEqual([1, [verdict]])
  })

  test.each(['build', 'list', 'validate'])('%s --json after an unknown flag', (command) => {
    const diagnostics = [{ severity: 'error', code: 'invalid-option', message: TEXT }]
    expect(json({}, `${command} --nope`)).toEqual([2, { sources: [], artifacts: [], diagnostics }])
  })
})

describe('diagnostic codes, other than the names of rules', () => {
  const OUTPUT = '.claude/agents/qa.md'
  const MCP = { 'mcp/docs.yaml': 'description: Has the docs.\nurl: https://example.com/mcp\n' }
  const skill = (name) => [
    `skills/${name}/SKILL.md`,
    markdown(`name: ${name}\ndescription: Helps.`),
  ]
  const addon = (id, needs) => ({
    [`addons/${id}/manifest.json`]: { id, type: 'addon', requires: [needs] },
  })
  const owning = (file) => ({
    '.agentmill/manifest.json': {
      version: 1,
      files: { [file]: ['0123456789abcdef', ['claude'], ['agents/qa.md']] },
      shared: {},
      userFolders: [],
    },
  })
  const writing = (file) =>
    defineTarget({ id: 'own', render: ({ name }) => [{ path: file, content: name }] })

  test.for([
    ['invalid-option', {}, { outdir: 'out' }],
    ['dropped-field', {}, { targets: ['codex'] }],
    ['degraded', {}, { targets: ['warp'] }],
    [
      'widened-access',
      { 'agents/qa.md': markdown('description: Reads.\ntools: Read') },
      { targets: ['codex'] },
    ],
    [
      'listing-budget',
      Object.fromEntries(Array.from({ length: 201 }, (_, index) => skill(`s${index}`))),
      { targets: ['openclaw'], check: true },
    ],
    ['missing-requirement', addon('a', 'gone')],
    ['circular-requirement', { ...addon('a', 'b'), ...addon('b', 'a') }],
    ['output-conflict', { [OUTPUT]: 'Mine.' }],
    ['edited-output', { [OUTPUT]: 'Mine.', ...owning(OUTPUT) }],
    [
      'output-is-source',
      {
        'agents/qa.md': markdown('name: aide\ndescription: Helps.'),
        '.claude/agents/aide.md': markdown('name: qa\ndescription: Tests.'),
      },
      { include: ['agents', '.claude/agents'] },
    ],
    [
      'output-collision',
      { 'agents/aide.md': markdown('description: Helps.') },
      { targets: [writing('all.txt')] },
    ],
    ['invalid-shared-file', { ...MCP, '.mcp.json': '{' }],
    ['unsafe-path', {}, { targets: [writing('../out.txt')] }],
    ['invalid-manifest', { '.agentmill/manifest.json': { version: 2 } }],
    ['out-of-date', {}, { check: true }],
    ['no-sources', {}, { exclude: ['agents/**'] }],
    ['missing-path', {}, { include: ['agents', 'gone'] }],
    ['unmatched-pattern', {}, { include: ['agents', 'gone/*.md'] }],
    ['unreadable-file', { 'agents/long.md': 'x'.repeat(2_000_001) }],
    ['not-a-definition', { 'agents/README.md': '# Our agents\n' }],
    ['skipped-file', { 'agents/aide.md.txt': QA['agents/qa.md'] }],
    ['secret-file', Object.fromEntries([skill('s'), ['skills/s/.env', 'A=1\n']])],
    ['crlf-script', Object.fromEntries([skill('s'), ['skills/s/run.sh', '#!/bin/sh\r\n']])],
    ['backup', { [OUTPUT]: 'Mine.' }, { force: true }],
  ])('%s', async ([code, files, options]) => {
    const root = makeProject({ ...QA, ...files })
    const { diagnostics } = await build({ root, install: true, targets: ['claude'], ...options })
    expect(diagnostics.map((diagnostic) => diagnostic.code)).toContain(code)
  })
})

describe('the manifest, version 1', () => {
  const install = (root) => build({ root, install: true, targets: ['claude', 'codex'] })
  const SOURCES = {
    'agents/qa.md': markdown('description: Tests a change.'),
    'rules/style.md': markdown('description: Keeps to the style.', 'Use tabs.'),
    'mcp/docs.yaml': 'description: Has the docs.\nurl: https://example.com/mcp\n',
  }
  const USERS_OWN = { 'AGENTS.md': '# Mine\n', '.mcp.json': '{ "mcpServers": {} }\n' }

  test('is what a build writes as its local record', async () => {
    const root = makeProject({ ...SOURCES, ...USERS_OWN })
    fs.mkdirSync(path.join(root, '.claude/agents'), { recursive: true })
    await install(root)
    const hash = expect.stringMatching(/^[\da-f]{16}$/)
    const rule = { hash, lines: 1, fingerprint: TEXT, sources: ['rules/style.md'] }
    const server = { mode: 'set', sources: ['mcp/docs.yaml'] }
    const url = 'https://example.com/mcp'
    expect(JSON.parse(readTree(root)['.agentmill/local/written.json'])).toEqual({
      version: 1,
      files: {
        '.claude/agents/qa.md': [hash, ['claude'], ['agents/qa.md'], hash],
        '.codex/agents/qa.toml': [hash, ['codex'], ['agents/qa.md'], hash],
      },
      shared: {
        '.claude/rules/agentmill.imports.md': {
          format: 'markdown',
          created: true,
          sections: [{ ...rule, targets: ['claude'] }],
        },
        'AGENTS.md': { format: 'markdown', sections: [{ ...rule, targets: ['claude', 'codex'] }] },
        '.codex/config.toml': {
          format: 'toml',
          created: true,
          entries: [{ ...server, at: ['mcp_servers', 'docs'], value: { url }, targets: ['codex'] }],
          containers: [],
        },
        '.mcp.json': {
          format: 'json',
          entries: [
            {
              ...server,
              at: ['mcpServers', 'docs'],
              value: { type: 'http', url },
              targets: ['claude'],
            },
          ],
          containers: [{ at: ['mcpServers'], inside: '' }],
        },
      },
      userFolders: ['.claude/agents'],
    })
  })

  // An installation as the first release left it. Never regenerate this.
  const STORED = `{
  "version": 1,
  "files": {
    ".claude/agents/old.md": ["7763c8ca8f464e6e",["claude"],["agents/old.md"]]
  },
  "shared": {
    ".claude/settings.json": {"format":"json","wasBlank":"\\n","entries":[{"at":["permissions","deny"],"mode":"item","value":"WebFetch","targets":["claude"],"sources":["agents/old.md"]}],"containers":[{"at":[],"inside":""},{"at":["permissions"]},{"at":["permissions","deny"]}]},
    ".codex/config.toml": {"format":"toml","created":true,"entries":[{"at":["mcp_servers","docs"],"mode":"set","value":{"url":"https://example.com/mcp"},"targets":["codex"],"sources":["mcp/docs.yaml"]}],"containers":[]},
    ".cursor/hooks.json": {"format":"json","entries":[{"at":["version"],"mode":"default","value":1,"adopted":true,"targets":["cursor"],"sources":["hooks/guard.yaml"]}],"containers":[]},
    ".mcp.json": {"format":"json","entries":[{"at":["mcpServers","docs"],"mode":"set","value":{"type":"http","url":"https://example.com/mcp"},"targets":["claude"],"sources":["mcp/docs.yaml"]}],"containers":[{"at":["mcpServers"],"inside":""}]},
    "AGENTS.md": {"format":"markdown","sections":[{"hash":"3daa6bb31940f085","lines":1,"targets":["claude","codex"],"sources":["rules/style.md"]}]}
  },
  "userFolders": [".claude/agents"]
}
`
  const INSTALLED = {
    '.agentmill/manifest.json': STORED,
    '.claude/agents/old.md': 'Old.\n',
    '.claude/settings.json':
      '{\n  "permissions": {\n    "deny": [\n      "WebFetch"\n    ]\n  }\n}\n',
    '.codex/config.toml': '[mcp_servers.docs]\nurl = "https://example.com/mcp"\n',
    '.cursor/hooks.json': '{ "version": 1 }\n',
    '.mcp.json':
      '{ "mcpServers": {\n  "docs": {\n    "type": "http",\n    "url": "https://example.com/mcp"\n  }\n} }\n',
    'AGENTS.md':
      '# Mine\n\n<!-- agentmill:begin (generated; edit the sources instead) -->\n\nUse tabs.\n\n<!-- agentmill:end -->\n',
  }

  test('opens whole: all that it records can be taken out again, and nothing else is', async () => {
    const own = {
      'agentmill.config.json': '{ "install": true, "targets": ["claude"] }',
      'skills/ship/SKILL.md': markdown('name: ship\ndescription: Ships the current branch.'),
    }
    const root = makeProject({ ...own, ...INSTALLED })
    expect((await build({ root })).diagnostics).toEqual([])
    expect(readTree(root)).toEqual({
      ...own,
      ...USERS_OWN,
      '.claude/settings.json': '\n',
      '.cursor/hooks.json': '{ "version": 1 }\n',
      '.claude/skills/ship/SKILL.md': TEXT,
      '.agentmill/manifest.json': '{\n  "version": 2,\n  "parts": "manifest/"\n}\n',
      '.agentmill/manifest/skills-ship-3b7c77a2.json': TEXT,
      '.agentmill/.gitignore': TEXT,
      '.agentmill/local/.gitignore': TEXT,
      '.agentmill/local/written.json': TEXT,
    })
    expect(fs.readdirSync(path.join(root, '.claude/agents'))).toEqual([])
  })
})
