import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { generateSources } from '../../bench/generate.js'
import { inspectOutput } from '../../bench/output.js'
import { formatResults } from '../../bench/report.js'
import { multiply } from '../../bench/sources.js'
import { makeProject, markdown, REPOSITORY } from '../support/project.ts'

test('generated sources are the same each time, and their copies all differ', () => {
  const sources = generateSources()
  expect(generateSources().map(({ text }) => text)).toEqual(sources.map(({ text }) => text))
  const copies = multiply([...sources, sources[0]], 3)
  const bodies = copies.map(({ text }) => text.split('\n---\n')[1])
  expect(new Set(copies.map(({ name }) => name)).size).toBe(copies.length)
  expect(new Set(bodies).size).toBe(copies.length)
})

test('a run that leaves a source out does not count', () => {
  const sources = multiply([{ folder: 'agents', name: 'qa', text: 'Test.', assets: [] }], 2)
  const root = makeProject({ 'in/a.md': sources[1].text, 'out/a.md': sources[0].text })
  expect(() => inspectOutput({ root, inputs: ['in'], copies: 1 }, sources)).toThrow(
    'agents/qa-2.md',
  )
})

test('goals are judged on medians', () => {
  const cpu = (...values) => values.map((value) => ({ cpu: value, memory: 100 }))
  const small = { cold: cpu(9, 1, 0.5), 'rulesync cold': cpu(7), watch: [{ wall: 0.05 }] }
  const large = { cold: cpu(10), edit: cpu(1, 3), watch: [{ wall: 0.1 }] }
  const table = formatResults({ 1: small, 10: large }, [1, 10])
  expect(table).toContain('| 1.00 s | rulesync: 7.00 s | 7.00× less | 7× less | met |')
  expect(table).toContain('| 2.00 s | cold build: 10.00 s | 5.00× less | 6× less | **missed** |')
  expect(table).toContain('| 100 ms | at 1×: 50 ms | 2.00× | at most 2× | met |')
  expect(table).toContain('| 20× less | not measured |')
})

test('every scenario runs on a small folder', () => {
  const root = makeProject({
    'kit/agents/qa.md': markdown('name: qa\ndescription: Tests things.'),
    'kit/skills/pdf/SKILL.md': markdown('name: pdf\ndescription: Reads PDF files.'),
    'kit/skills/pdf/scripts/read.js': '',
  })
  const args = [
    path.join(REPOSITORY, 'bench/run.js'),
    root,
    '--no-rulesync',
    '--runs=1',
    '--scale=1',
  ]
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  expect(status, stderr).toBe(0)
  expect(stdout).toMatch(/^\| One edit, watching, 1× \| \d+ ms \|/m)
  expect(stdout).not.toMatch(/^\| [^|]+ \| {2}\|/m)
  expect(stdout).toContain('| watch, 1× | 6 files |')
  expect([stdout, stderr].map((text) => text.includes('| Goal |'))).toEqual([false, true])
})
