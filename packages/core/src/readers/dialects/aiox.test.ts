import { expect, test } from 'vitest'
import { runCheck } from '../../../../../test/support/checks.ts'
import { compileFor } from '../../../../../test/support/compile.ts'

const fence = (yaml) => `\`\`\`yaml\n${yaml}\n\`\`\`\n\n`
const PROSE = fence('steps:\n  - [ ] a: b: c')
const WRONG = fence('task: sweep()\n**Entrada:**\n- campo: days')
const RIGHT = fence('task: sweep()\ninputs:\n- campo: days')
const check = (text, path = 'tasks/sweep.md') => runCheck('valid-yaml', { [path]: text })

test.each([
  ['among prose', (block) => `# Sweep\n\n${PROSE}${block}${PROSE}`],
  ['before a second one', (block) => block + WRONG],
  ['in a comment', (block) => `<!--\n${block}-->\n`],
  ['in an unclosed fence', (block) => `\`\`\`text\nopen\n\n${block}`],
  ['under frontmatter', (block) => `---\ntools: [git]\n---\n${block}`],
])('finds the definition %s', (_, page) => {
  expect(check(page(WRONG))).toMatchObject([{ fixed: page(RIGHT) }])
})

test('checks frontmatter and a separate autoClaude fence', () => {
  const text = `---\ntask: Sweep\nresponsavel: @ops\n---\n${fence('autoClaude:\n  note: a: b')}`
  expect(check(text).map(({ text }) => text)).toEqual(['@ops', 'a: b'])
})

test('takes a nested sample and a to-do for prose', () => {
  expect(check(`\`\`\`\`md\n${WRONG}\`\`\`\`\n`)).toEqual([])
  const todo = '---\ntask: call: Ann\n---\n'
  expect(check(todo)).toEqual([])
  expect(check(todo, '.aiox-core/development/tasks/call.md')).toHaveLength(1)
})

test('quotes commands with braces', () => {
  const agent = (key) => fence(`agent:\n  id: qa\ncommands:\n  - help: List\n  - ${key}: Rate it`)
  const fixed = agent("'rate {story}'")
  expect(check(agent('rate {story}'), 'agents/qa.md')).toMatchObject([{ fixed }])
  expect(check(fixed, 'agents/qa.md')).toEqual([])
})

test('gives a notice for what it does not build', async () => {
  const sample = fence('agent:\n  id: qa')
  const { withCode, sources } = await compileFor('claude', {
    'agents/qa.md': sample,
    'agents/tutor.md': `---\ndescription: Teaches.\n---\n${sample}`,
    'tasks/sweep.md': RIGHT,
    'tasks/todo.md': '# Later\n',
  })
  expect(withCode('not-built').map(({ path }) => path)).toEqual(['agents/qa.md', 'tasks/sweep.md'])
  expect(sources.map(({ id }) => id)).toEqual(['tutor'])
})
