import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { migrateAiox, openForLint, RULES, TARGET_IDS } from '../../packages/core/src/index.ts'
import { parseDocument } from '../../packages/core/src/parse/document.ts'
import { applyEdits } from '../../packages/core/src/parse/edits.ts'
import { compile } from '../../packages/core/src/public.ts'
import { compileFor } from '../support/compile.ts'
import { mutantOf, ORIGINALS, runs } from '../support/mutants.ts'
import { makeProject, markdown, writeFiles } from '../support/project.ts'
import { fixAll, fixOnce } from '../support/rules.ts'

const mutant = mutantOf(ORIGINALS)
const editsOf = ({ fix, suggestions = [] }) =>
  [fix, ...suggestions.map(({ edits }) => edits)].filter(Boolean)

const notesIn = (text) => text.split('# note').length
const bodyOf = (path, text) => parseDocument(path, text).body

/** In order, apart, and inside the text. */
function expectInside(text, ranges) {
  const offsets = [0, ...ranges.flatMap(({ start, end }) => [start, end]), text.length]
  expect(offsets.every(Number.isInteger)).toBe(true)
  expect(offsets).toEqual(offsets.toSorted((a, b) => a - b))
}

function expectLocated(text, block, data, at = []) {
  const { key, value } = block.locate(at) ?? {}
  for (const range of [key, value]) if (range) expectInside(text, [range])
  if (typeof data !== 'object' || data === null) return
  for (const name of Object.keys(data)) expectLocated(text, block, data[name], [...at, name])
}

test('the reader gives data or an error, and each repair keeps the data and the body', () => {
  fc.assert(
    fc.property(mutant, ({ path, text }) => {
      const { block, body } = parseDocument(path, text)
      if (!block) return
      const { data, problems, misreadings } = block
      expect(data === undefined).toBe(problems.some(({ severity }) => severity === 'error'))
      expectLocated(text, block, data)
      // Beside a repeated key, lint offers only the fixes of the syntax.
      const offered = problems.some(({ isRepeat }) => isRepeat)
        ? problems
        : [...problems, ...misreadings]
      for (const { range, fix } of offered) {
        expectInside(text, [range])
        if (!fix || data === undefined) continue
        const fixed = parseDocument(path, applyEdits(text, fix))
        expect([fixed.block?.data, fixed.body]).toEqual([data, body])
      }
    }),
    runs(1500),
  )
})

test('edits leave a source readable, and fixing settles with the comments and the body kept', () => {
  const root = makeProject({
    '.aiox-core/development/.keep': '',
    'rules/link-check.md': 'Check.\n',
    'addons/notes/manifest.json': { type: 'addon' },
    'plugins/kit/.claude-plugin/plugin.json': { name: 'kit' },
    'plugins/kit/scripts/check.sh': 'true\n',
  })
  const fixers = new Set()
  fc.assert(
    fc.property(mutant, ({ path, text }) => {
      const isReadable = (content) => {
        const block = openForLint(path, content, root)?.source.document.block
        return !block || block.data !== undefined
      }
      const linted = openForLint(path, text, root)
      const wasReadable = isReadable(text)
      for (const check of RULES) {
        for (const finding of linted?.run(check) ?? []) {
          expectInside(text, [finding.range])
          // ESLint throws at a rule that does not declare what it offers.
          if (finding.fix) expect(check.fixable, check.name).toBe(true)
          if (finding.suggestions?.length) expect(check.suggests, check.name).toBe(true)
          for (const edits of editsOf(finding)) {
            fixers.add(check.name)
            expectInside(text, edits)
            const edited = applyEdits(text, edits)
            expect(edited, check.name).not.toBe(text)
            if (wasReadable) expect(isReadable(edited), edited).toBe(true)
          }
        }
      }
      const fixed = fixAll(path, text, root)
      expect(fixOnce(path, fixed, root)).toBe(fixed)
      if (wasReadable) expect(isReadable(fixed), fixed).toBe(true)
      expect(notesIn(fixed) >= notesIn(text), fixed).toBe(true)
      // AIOX keeps its definition in the body.
      if (!linted?.source.document.otherBlocks) expect(bodyOf(path, fixed)).toBe(bodyOf(path, text))
      if (!text.includes('\r')) expect(fixed).not.toContain('\r')
      else if (!/(?<!\r)\n/.test(text)) expect(fixed).not.toMatch(/(?<!\r)\n/)
    }),
    // Each original runs as it is, so that no rule's edits depend on being drawn.
    { ...runs(1000), examples: ORIGINALS.map((original) => [original]) },
  )
  const offering = RULES.filter(({ fixable, suggests }) => fixable || suggests)
  expect([...fixers].sort()).toEqual(offering.map(({ name }) => name).sort())
})

/** Runs `work` on a project that has only this source. */
async function withSource(root, { path: file, text }, work) {
  writeFiles(root, { [file]: text })
  try {
    await work(() => fs.readFileSync(path.join(root, file), 'utf8'))
  } finally {
    const top = fs.readdirSync(root).find((name) => name === file.split('/')[0])
    fs.rmSync(path.join(root, top), { recursive: true })
  }
}

test('migrate only inserts, and only once', async () => {
  const root = makeProject()
  let migrated = 0
  await fc.assert(
    fc.asyncProperty(
      mutantOf(ORIGINALS.filter(({ text }) => /^(?:agent|task):/m.test(text))),
      (source) =>
        withSource(root, source, (read) => {
          if (!migrateAiox({ root, paths: [] }).summary?.migrated.length)
            return expect(read()).toBe(source.text)
          migrated++
          const [before, after] = [source.text, read()]
          let same = 0
          while (same < before.length && before[same] === after[same]) same++
          expect(after.slice(after.length - (before.length - same))).toBe(before.slice(same))
          expect(migrateAiox({ root, paths: [] }).summary, after).toMatchObject({
            migrated: [],
            current: 1,
          })
        }),
    ),
    runs(200),
  )
  expect(migrated).toBeGreaterThan(40)
})

test('a build for every target ends with artifacts or diagnostics, placed inside the source', async () => {
  const root = makeProject()
  await fc.assert(
    fc.asyncProperty(mutant, (source) =>
      withSource(root, source, async () => {
        const { artifacts, diagnostics } = await compile({
          root,
          targets: [...TARGET_IDS],
          skipInvalid: true,
        })
        expect(artifacts.length + diagnostics.length).toBeGreaterThan(0)
        const lines = source.text.split(/\r\n?|\n/)
        for (const { path, line = 1, column = 1, message } of diagnostics) {
          expect(message).not.toMatch(/\bundefined\b|\[object |\bNaN\b/)
          if (path !== source.path) continue
          expectInside(lines[line - 1], [{ start: column - 1, end: column - 1 }])
        }
      }),
    ),
    runs(300),
  )
})

test.each([
  [
    'agents/a.yaml',
    'ir_version: "1.0"\nname: aa\ndescription: Digs.\nconstraints:\ntriggers: [dig]',
  ],
  [
    'agents/a.yaml',
    'ir_version: "1.0"\nname: aa\ndescription: Digs.\nconstraints: { guardrails: }',
  ],
  ['agents/a.md', markdown('description: Digs.\nconstraints:\n  topic_restrictions:')],
  [
    'agents/a.md',
    markdown('description: Digs.\ninstall: [{ id: a, kind: constructor, package: b }]'),
  ],
])('an odd value that the schema lets pass is built (%#)', async (file, text) => {
  const { paths } = await compileFor('claude', { [file]: text })
  expect(paths).toHaveLength(1)
})

test('an input whose type is no text gets a diagnostic', async () => {
  const text = markdown('description: Digs.\ntriggers: [dig]\ninputs: [{ name: bed, type: 7 }]')
  const { withCode } = await compileFor('claude', { 'behaviors/a/BEHAVIOR.md': text })
  expect(withCode('valid-schema')).toMatchObject([{ severity: 'error', line: 4 }])
})
