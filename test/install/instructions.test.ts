import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { compileProject } from '../../packages/core/src/compiler.ts'
import { inspect } from '../../packages/core/src/inspect/index.ts'
import { IMPORT_NOTE } from '../../packages/core/src/utils/references.ts'
import { compileFor } from '../support/compile.ts'
import { adopt } from '../support/instructions.ts'
import { makeProject, markdown, readTree, writeFiles } from '../support/project.ts'

const SIX = 'claude codex copilot cursor gemini opencode'
const IMPORTS = '.claude/rules/agentmill.imports.md'
const RULE = { 'rules/a.md': 'Be brief.\n' }
const withRule = (targets, files) => adopt(targets, { ...RULE, ...files }, [], ['rules'])
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)))

describe('instruction files in place', () => {
  test.each([
    [SIX, { 'AGENTS.md': 'Root.\n' }, { 'GEMINI.md': '@AGENTS.md' }],
    [SIX, { 'AGENTS.md': 'Root.\n', 'CLAUDE.md': '@AGENTS.md\n', 'GEMINI.md': '-> AGENTS.md' }, {}],
    [SIX, { 'AGENTS.md': 'One.\n', 'CLAUDE.md': 'Two.\n', 'GEMINI.md': 'Three.\n' }, {}],
    ['claude codex opencode', { 'CLAUDE.md': 'Root.\n' }, { 'AGENTS.md': 'Root.' }],
    [
      'claude codex',
      { 'CLAUDE.md': '@docs/a.md\n', 'docs/a.md': 'See [b](b.md).\n', 'docs/b.md': 'B' },
      { 'AGENTS.md': 'See [b](docs/b.md).' },
    ],
    [
      'claude codex',
      { 'CLAUDE.md': 'See @docs/a.md, and ask @me.\n', 'docs/a.md': 'A' },
      { 'AGENTS.md': `See @docs/a.md${IMPORT_NOTE}, and ask @me.` },
    ],
    ['claude codex factory', { 'CLAUDE.md': 'Root.\n' }, { 'AGENTS.override.md': 'Root.' }],
    [
      'claude copilot gemini opencode',
      { 'GEMINI.md': 'Root.\n' },
      { [IMPORTS]: '@../../GEMINI.md', 'opencode.json': { instructions: ['GEMINI.md'] } },
    ],
    [
      'claude gemini',
      { 'AGENTS.md': 'Root.\n', 'CLAUDE.md': '-> AGENTS.md', 'web/AGENTS.md': 'Web.\n' },
      {
        '.gemini/settings.json': { context: { fileName: ['GEMINI.md', 'AGENTS.md'] } },
        [`web/${IMPORTS}`]: '@../../AGENTS.md',
      },
    ],
    [
      'gemini',
      {
        'AGENTS.md': 'One.\n',
        'GEMINI.md': 'Two.\n',
        'a/AGENTS.md': 'A.\n',
        'b/AGENTS.md': 'B.\n',
      },
      { 'a/GEMINI.md': '@AGENTS.md', 'b/GEMINI.md': '@AGENTS.md' },
    ],
    [
      'gemini',
      { 'AGENTS.md': 'Root.\n', '.gemini/settings.json': { context: { fileName: 'AGENTS.md' } } },
      {},
    ],
  ])('for %s, %j gains %j', async (targets, files, expected) => {
    const { added, problems, again } = await adopt(targets, files)
    expect(problems).toEqual([])
    expect(added).toEqual(expected)
    expect((await again()).changes).toEqual([])
  })

  test.each(['AGENTS.md', 'CLAUDE.md', 'web/AGENTS.md', 'web/CLAUDE.md'])(
    'a %s with only a heading is delivered as any other',
    async (file) => {
      const plain = await adopt(SIX, { [file]: 'Never edit it.\n' })
      const heading = await adopt(SIX, { [file]: '# Never edit it.\n' })
      expect(Object.keys(heading.added)).toEqual(Object.keys(plain.added))
      expect(heading.added).not.toEqual({})
    },
  )

  test('a title alone does not stand in for the file beside it', async () => {
    const { added } = await adopt('claude', { 'AGENTS.md': 'Root.\n', 'CLAUDE.md': '# Notes\n' })
    expect(added).toEqual({ [IMPORTS]: '@../../AGENTS.md' })
  })

  test('Codex is pointed at a subfolder’s file, and Cursor gets it as a rule', async () => {
    const { added } = await adopt('codex copilot cursor', { 'web/CLAUDE.md': 'Web.\n' })
    expect(added).toEqual({
      'AGENTS.md': expect.stringMatching(/^Before you work .*:\n\n- `web\/`: `web\/CLAUDE.md`$/),
      '.cursor/rules/web-claude-md.mdc': expect.stringMatching(/globs: .?web\/\*\*.*Web\.$/s),
    })
  })

  test('a file that one client loads along with AGENTS.md is said to reach no other', async () => {
    const files = { 'AGENTS.md': 'One.\n', '.github/copilot-instructions.md': 'Two.\n' }
    const { added, diagnostics } = await adopt('codex copilot', files, ['.github'])
    expect(added).toEqual({})
    const message = expect.stringContaining('This reaches only GitHub Copilot.')
    expect(diagnostics).toMatchObject([{ severity: 'info', code: 'different-versions', message }])
    expect((await adopt('copilot', files, ['.github'])).diagnostics).toEqual([])
  })

  test('the first in include serves, and a difference is noted once', async () => {
    const files = { 'AGENTS.md': 'One.\n', 'CLAUDE.md': 'Two.\n' }
    const { added, diagnostics } = await adopt(SIX, files, [], ['CLAUDE.md', 'AGENTS.md'])
    expect(added).toEqual({ 'GEMINI.md': '@CLAUDE.md' })
    expect(diagnostics).toMatchObject([{ code: 'different-versions', path: 'AGENTS.md' }])
  })

  test.each([[['CLAUDE.md']], [['AGENTS.md', 'CLAUDE.md']]])(
    'with %j, text that displaces a copy is a warning, and moving it brings the copy back',
    async (names) => {
      const include = [`**/{${names.join(',')},GEMINI.md}`]
      const { root, again } = await adopt('claude codex', { 'CLAUDE.md': 'One.\n' }, [], include)
      writeFiles(root, { 'AGENTS.md': `${readTree(root)['AGENTS.md']}Two.\n` })
      expect((await again()).diagnostics).toContainEqual({
        severity: 'warning',
        code: 'different-versions',
        path: 'AGENTS.md',
        message: expect.stringContaining('no longer gets a copy of CLAUDE.md'),
      })
      writeFiles(root, { 'AGENTS.md': '', 'CLAUDE.md': 'One.\nTwo.\n' })
      await again()
      expect(readTree(root)['AGENTS.md']).toContain('One.\nTwo.\n')
    },
  )

  test('a copy whose original has become an import goes without a warning', async () => {
    const { root, again } = await adopt('claude codex', { 'CLAUDE.md': 'One.\n' })
    const text = `${readTree(root)['AGENTS.md']}Two.\n`
    writeFiles(root, { 'AGENTS.md': text, 'CLAUDE.md': '@AGENTS.md\n' })
    expect((await again()).diagnostics).toEqual([])
    expect(readTree(root)['AGENTS.md']).toBe('Two.\n')
  })

  test('Copilot’s own file is no substitute for AGENTS.md', async () => {
    const files = { 'AGENTS.md': 'One.\n', '.github/copilot-instructions.md': 'Two.\n' }
    const { added } = await adopt(SIX, files, [], ['.github', 'AGENTS.md'])
    expect(added).toEqual({ 'GEMINI.md': '@AGENTS.md' })
  })

  test('a word that Gemini CLI would take for an import is reported', async () => {
    const { problems } = await adopt('gemini', { 'AGENTS.md': 'One.\nUse @types/node here.\n' })
    expect(problems).toMatchObject([{ path: 'AGENTS.md', line: 2, target: 'gemini' }])
  })

  test('a bundle has one version of each folder’s', async () => {
    const files = { 'AGENTS.md': 'Root.\n', 'CLAUDE.md': '@AGENTS.md\n', 'web/AGENTS.md': 'Web.\n' }
    const built = await compileFor('claude', files, { include: ['**/{AGENTS,CLAUDE}.md'] })
    expect(built.paths.map(built.body)).toEqual(['Root.\n', 'Web.\n'])
    expect(built.data(built.paths[1])).toEqual({ paths: ['web/**'] })
  })
})

describe('files that are no sources', () => {
  test('OpenCode keeps the CLAUDE.md that a new AGENTS.md would hide', async () => {
    const { added, again } = await withRule('claude opencode', { 'CLAUDE.md': 'Use pnpm.\n' })
    expect(added).toEqual({
      'AGENTS.md': 'Be brief.',
      [IMPORTS]: '@../../AGENTS.md',
      'opencode.json': { instructions: ['CLAUDE.md'] },
    })
    expect((await again()).changes).toEqual([])
  })

  test.each([
    { 'CLAUDE.md': '@AGENTS.md\n' },
    { 'CLAUDE.md': '-> AGENTS.md' },
    { 'AGENTS.md': 'Root.\n', '.claude/CLAUDE.md': '-> ../AGENTS.md' },
  ])('%j needs no import', async (files) => {
    const { added, again } = await withRule('claude codex', files)
    expect(added).toEqual({ 'AGENTS.md': 'Be brief.' })
    expect((await again()).changes).toEqual([])
  })

  test('an import starts from the real place of a linked folder', async () => {
    const { added } = await withRule('claude codex', {
      'kept/a.txt': '',
      '.claude/rules': '-> ../kept',
    })
    expect(added['kept/agentmill.imports.md']).toBe('@../AGENTS.md')
  })

  test('a client with its own version gets the rules without the other version', async () => {
    const { added } = await withRule('claude codex', {
      'AGENTS.md': 'One.\n',
      'CLAUDE.md': 'Two.\n',
    })
    expect(added).toEqual({
      'AGENTS.md': 'Be brief.',
      '.claude/agentmill.md': 'Be brief.',
      [IMPORTS]: '@../agentmill.md',
    })
  })

  test.each([
    ['codex', { 'AGENTS.override.md': 'Mine.\n' }, 'it loads AGENTS.override.md instead'],
    ['warp', { 'WARP.md': 'Mine.\n' }, 'it loads WARP.md instead'],
    [
      'gemini',
      { '.gemini/settings.json': { context: { fileName: 'X.md' } } },
      '"context.fileName"',
    ],
  ])('%s: %j hides our text', async (target, files, cause) => {
    const message = expect.stringContaining(cause)
    const { problems } = await withRule(target, files)
    expect(problems).toMatchObject([{ code: 'hidden-instructions', message }])
  })
})

describe('rules in place', () => {
  const always = { '.cursor/rules/a.mdc': markdown('alwaysApply: true', 'Be brief.') }

  test('are not copied to where a client that has them would read them again', async () => {
    const files = { ...always, 'AGENTS.md': 'Root.\n' }
    const { added } = await adopt(SIX, files, ['.cursor'])
    expect(added).toEqual({
      '.claude/rules/a.md': 'Be brief.',
      'AGENTS.md': expect.stringMatching(/^Before you start.*\n\n- `.cursor\/rules\/a.mdc`$/),
      'GEMINI.md': '@AGENTS.md\n\n@.cursor/rules/a.mdc',
      'opencode.json': { instructions: ['.cursor/rules/a.mdc'] },
    })
  })

  test('are listed with the clients that need not read the list', async () => {
    const { added } = await adopt('claude codex cursor', { ...always, 'AGENTS.md': 'Root.\n' }, [
      '.cursor',
    ])
    expect(added['AGENTS.md']).toContain('(not needed in Claude Code, Cursor):')
  })

  test('in a subfolder apply there only, also with one name in two', async () => {
    const files = {
      'web/.claude/rules/a.md': 'Web.\n',
      'api/.cursor/rules/a.mdc': markdown('globs: *.ts', 'Api.'),
    }
    const include = ['web/.claude', 'api/.cursor']
    const { added, problems } = await adopt('claude codex cursor', files, [], include)
    expect(problems).toEqual([])
    expect(added).toEqual({
      '.claude/rules/api-a.md': expect.stringContaining('"api/**/*.ts"'),
      '.cursor/rules/web-a.mdc': expect.stringContaining('globs: web/**\n'),
      'AGENTS.md': expect.stringContaining('- `web/**`: `web/.claude/rules/a.md`'),
    })
  })

  test('are copied to AGENTS.md where nobody gets them twice', async () => {
    const { added } = await adopt('codex opencode', always, [], ['.cursor'])
    expect(added).toEqual({ 'AGENTS.md': 'Be brief.' })
  })

  test('Copilot does not get its own rule again from Claude Code’s folder', async () => {
    const files = {
      '.github/instructions/a.instructions.md': markdown('applyTo: "**"', 'Be brief.'),
      '.github/instructions/b.instructions.md': markdown('applyTo: "src/**"', 'Use tabs.'),
    }
    const { added } = await adopt('claude copilot', files, [], ['.github'])
    expect(added).toEqual({
      [IMPORTS]: '@../../.github/instructions/a.instructions.md',
      '.claude/rules/b.md': expect.stringMatching(/src\/\*\*.*Read and follow `.github/s),
    })
  })

  test('many scoped rules cost one line', async () => {
    const rule = (n) => [`.cursor/rules/rule-${n}.mdc`, markdown(`globs: packages/part-${n}/**`)]
    const { added, root } = await adopt('codex', many(90, rule), [], ['.cursor'])
    expect(added['AGENTS.md']).toMatch(/^.*`.agentmill\/rule-index.md`.*$/)
    const index = fs.readFileSync(`${root}/.agentmill/rule-index.md`, 'utf8')
    expect(index.match(/^- `packages/gm)).toHaveLength(90)
  })

  test('lose nothing with a description, or with globs that do not apply', async () => {
    const rule = markdown('description: Style.\nglobs: src/**\nalwaysApply: true', 'Be brief.')
    const { diagnostics } = await adopt(SIX, { '.cursor/rules/a.mdc': rule }, [], ['.cursor'])
    expect(diagnostics).toEqual([])
  })

  test('that the model picks become a skill, which Copilot takes too', async () => {
    const files = { '.cursor/rules/a.mdc': markdown('description: Use for SQL.', 'Be brief.') }
    const shared = await adopt('codex copilot', files, [], ['.cursor'])
    expect(Object.keys(shared.added)).toEqual(['.agents/skills/a/SKILL.md'])
    expect(shared.problems).toEqual([])
    const alone = await adopt('copilot', files, [], ['.cursor'])
    expect(Object.keys(alone.added)).toEqual(['.github/instructions/a.instructions.md'])
  })

  test('with @words are copied for a client that would misread the original', async () => {
    const files = {
      'src/a.ts': '',
      '.cursor/rules/a.mdc': markdown('alwaysApply: true', 'Use @src/a.ts, or ask @bob now.'),
    }
    const { added, problems } = await adopt('cursor gemini', files, [], ['.cursor'])
    expect(problems).toEqual([])
    expect(added).toEqual({
      'GEMINI.md': '@.gemini/agentmill.md',
      '.gemini/agentmill.md': 'Use @../src/a.ts , or ask `@bob` now.',
    })
  })
})

test('a scoped rule in a bundle is a pointer and a file', async () => {
  const built = await compileFor('codex', {
    'rules/a.md': markdown('paths: [src/**]', 'Use tabs.'),
  })
  expect(built.text('AGENTS.md')).toContain('`src/**`, read and follow `.codex/instructions/a.md`')
  expect(built.text('AGENTS.md')).not.toContain('Use tabs.')
  expect(built.text('.codex/instructions/a.md')).toBe('Use tabs.\n')
})

describe('budgets', () => {
  const kilobytes = (count) => `${'x'.repeat(1023)}\n`.repeat(count)

  test('count the user’s text, in the warning and in the gauge', async () => {
    const { root, problems } = await withRule('codex', { 'AGENTS.md': kilobytes(32) })
    const size = fs.statSync(`${root}/AGENTS.md`).size
    expect(problems).toHaveLength(1)
    expect(problems[0].message).toContain(`AGENTS.md has ${size.toLocaleString('en')} bytes`)
    expect(problems[0].message).toContain('Past the limit: rules/a.md.')
    const options = { root, targets: ['codex'], install: true }
    const [gauge] = inspect(compileProject(options)).targets[0].context.limits
    expect(gauge).toMatchObject({ label: 'AGENTS.md', used: size })
  })

  test('cover the chain down to a subfolder', async () => {
    const files = {
      'AGENTS.md': kilobytes(16),
      'web/AGENTS.md': kilobytes(16),
      'web/a/AGENTS.md': 'A.\n',
    }
    const { problems } = await adopt('codex', files)
    const message = expect.stringMatching(
      /starts in web,.*Past the limit: the end of web\/AGENTS.md\./,
    )
    expect(problems).toMatchObject([{ code: 'target-limits', message }])
  })

  test('are not raised where the build adds nothing', async () => {
    expect((await adopt('codex', { 'AGENTS.md': kilobytes(40) })).diagnostics).toEqual([])
  })

  test('count the user’s own skills', () => {
    const skill = (folder) => (n) => [`${folder}${n}/SKILL.md`, markdown('description: Works.')]
    const root = makeProject({
      ...many(277, skill('.agents/skills/a')),
      ...many(1, skill('skills/b')),
    })
    const { diagnostics } = compileProject({ root, targets: ['codex'], install: true })
    const { message } = diagnostics.find(({ code }) => code === 'listing-budget')
    expect(message).toContain('gives it 1 besides the 277 that it has')
  })
})
