// Each page's examples make a project, which must build, lint and run.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { makeBundlerProject } from '../support/bundlers.ts'
import { fencesOf } from '../support/fences.ts'
import { KIT, skill, under } from '../support/kits.ts'
import { markdown, readTree, REPOSITORY, runCli } from '../support/project.ts'

const PAGES = fs
  .readdirSync(path.join(REPOSITORY, 'docs'), { recursive: true })
  .flatMap((name) => (name.endsWith('.md') ? `docs/${name.replaceAll(path.sep, '/')}` : []))
/** The tests of the guides, of the rules, of the Git hooks and of the package run the others. */
const MANUAL = PAGES.filter((page) => !/\/guides\/|\/rules\/|recipes/.test(page))

const described = (body?, keys = '') => markdown(`description: Checks the work.\n${keys}`, body)

/** What the examples speak of without showing it. */
const SETTING = {
  ...under(KIT, { ...skill('deploy'), ...skill('review'), 'mcp/notes.yaml': 'command: notes\n' }),
  'package.json': { type: 'module' },
  'agents/code-reviewer.md': described(),
  'agents/test-writer.md': described(),
  'docs/releasing.md': '## Steps\n',
  'fragments/house-style.md': 'Write plainly.\n',
  'addons/citations/rules/cite.md': 'Name each source.\n',
  'plugins/review/agents/critic.md': described(),
  'frameworks/research/src/people/reader.md': described(),
  'mcp/tracker.mjs': '',
  'behaviors/link-check/scripts/check.sh': '#!/bin/sh\n',
}

/** Parts of a source are put into one. */
function fileOf({ name, content }, index) {
  if (name === 'body') return [`agents/part-${index}.md`, described(content)]
  return name === 'frontmatter'
    ? [`agents/part-${index}.md`, described('Work.', content)]
    : [name, content]
}

function node(root, args, input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: root,
    input,
    encoding: 'utf8',
  })
  return { status, output: stdout + stderr }
}
const succeeds = (result) => expect(result.status, result.output ?? result.stderr).toBe(0)
const tool = (file) => path.join(REPOSITORY, 'node_modules', file)

const RUNNERS = {
  'eslint.config.mjs': (root) =>
    succeeds(
      node(root, [
        tool('eslint/bin/eslint.js'),
        'agents',
        'plugins',
        '--no-error-on-unmatched-pattern',
        'skills',
      ]),
    ),
  'vite.config.js'(root) {
    succeeds(node(root, [tool('vite/bin/vite.js'), 'build', '--ssr', 'src/index.js']))
    succeeds(node(root, ['dist/index.js']))
  },
  'webpack.config.cjs'(root) {
    const script = `require('webpack')({ ...require('./webpack.config.cjs'), mode: 'none' }, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? stats.toString() })`
    succeeds(node(root, ['--input-type=commonjs', '-e', script]))
  },
  'compile.mjs': (root) => succeeds(node(root, ['compile.mjs'])),
  'build.mjs': (root) => succeeds(node(root, ['build.mjs'])),
  'scripts/no-force-push.mjs'(root) {
    const push = (command) =>
      node(root, ['scripts/no-force-push.mjs'], JSON.stringify({ command })).status
    expect([push('git push'), push('git push --force')]).toEqual([0, 2])
  },
}

describe.each(MANUAL.filter((page) => fencesOf(page).length > 0))('%s', (page) => {
  const fences = fencesOf(page)
  const files = fences.filter(
    ({ name, language }) => name && name !== 'output' && language !== 'sh',
  )
  const commands = fences
    .filter(({ language }) => language === 'sh')
    .flatMap(({ content }) => [...content.matchAll(/^(?:npx )?agentmill ([^#\n]*)/gm)])
    .map(([, line]) => line.trim().split(' '))
    .filter((args) => !args.includes('--watch'))

  test('names its examples, and they work', () => {
    expect(
      fences.filter(({ name, language }) => !name && !['sh', 'text'].includes(language)),
    ).toEqual([])
    if (files.length + commands.length === 0) return
    const root = makeBundlerProject({ ...SETTING, ...Object.fromEntries(files.map(fileOf)) })
    fs.symlinkSync(tool('eslint'), path.join(root, 'node_modules/eslint'), 'junction')
    fs.chmodSync(path.join(root, 'behaviors/link-check/scripts/check.sh'), 0o755)
    for (const args of commands) succeeds(runCli(root, ...args))
    for (const { name } of files) RUNNERS[name]?.(root)

    const built = runCli(root, 'build', '--json')
    expect(built.status, built.stdout).toBe(0)
    const sources = JSON.parse(built.stdout).sources.map((source) => source.path)
    const definitions = files
      .map(fileOf)
      .map(([name]) => name)
      .filter((name) => /\/.*\.(?:md|yaml|json)$/.test(name))
    expect(sources).toEqual(expect.arrayContaining(definitions))
    expect(readTree(root, 'dist-agents')).not.toEqual({})
  })
})

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.each(['README.md', ...PAGES])('the links of %s lead somewhere', (page) => {
  const file = path.join(REPOSITORY, page)
  const prose = fs.readFileSync(file, 'utf8').replace(/^(`{3,})[^]*?^\1$|`[^`\n]*`/gm, '')
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, to, anchor]) => {
      const target = to ? path.join(path.dirname(file), to) : file
      return (
        !fs.existsSync(target) ||
        (anchor && !anchorsOf(fs.readFileSync(target, 'utf8')).includes(anchor))
      )
    },
  )
  expect(broken.map(([link]) => link)).toEqual([])
})

test('links lead from the README to every page', () => {
  const reached = new Set(['README.md'])
  for (const page of reached) {
    const text = fs.readFileSync(path.join(REPOSITORY, page), 'utf8')
    for (const [, to] of text.matchAll(/\]\((?!https?:)([^)#]+\.md)/g)) {
      const next = path.posix.join(path.posix.dirname(page), to)
      if (PAGES.includes(next)) reached.add(next)
    }
  }
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([])
})
