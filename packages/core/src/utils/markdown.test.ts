import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import { makeProject, markdown } from '../../../../test/support/project.ts'
import { compile } from '../public.ts'
import { codeFinder, findFences } from './markdown.ts'

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)]
const lineAt = (text, offset) => text.slice(0, offset).split(/\r\n?|\n/).length

/** Compares where each fence starts, and what kind of code each `x` is in. */
function expectSameAsMdast(text) {
  const nodes = nodesOf(fromMarkdown(text)).map(({ type, lang, position: { start, end } }) => {
    const isFence = type === 'code' && /[`~]/.test(text[start.offset])
    const kind = isFence ? 'fence' : { code: 'indented', inlineCode: 'span' }[type]
    return { kind, lang, line: start.line, start: start.offset, end: end.offset }
  })
  expect(
    findFences(text).map(({ info, outer }) => [lineAt(text, outer.start), info.split(/\s/)[0]]),
  ).toEqual(
    nodes.filter(({ kind }) => kind === 'fence').map(({ line, lang }) => [line, lang ?? '']),
  )
  const codeAt = codeFinder(text)
  for (const { index } of text.matchAll(/x/g)) {
    const kind = nodes.find(({ kind, start, end }) => kind && start <= index && index < end)?.kind
    if (kind !== 'indented') expect(codeAt(index), `offset ${index}`).toBe(kind)
  }
}

test.each([
  '```\n    ```\nx\n```\nx',
  '   ```\nx\n      ```\nx\n```\nx',
  '````md\n```\nx\n```\n`````\nx',
  '~~~ a`b\nx\n```\nx\n~~~ a\nx\n~~~\nx',
  '```x``` x\nx',
  '```\n> ```\nx',
  '> ```\n> x\nx',
  '> ```\n> x\n\n> x',
  '- ```sh\n  x\n\n  x\n  ```\n  x',
  '1. x\n\n    ```\n    x\n    ```\n    x',
  '10. x\n    - x\n      ~~~\n      x\n    x',
  '-\tx\n\t```\n\tx\n\t```\nx',
  '-\n\n  ```\nx',
  'x\n2. ```\nx',
  '* * *\n  ```\nx',
  'x `x\nx` x ``x ` x`` x',
  '`x\n\nx`',
  '- `x\n- x`',
  '> `x\nx`',
  '# `x\nx`',
  '`x\n===\nx`',
  '`x\n<!-- x -->\nx`',
  '\\`x` x`x\\` x \\\\`x`',
  '```\r\nx\r\n```\r\nx\r```\rx',
])('%j has the code that mdast finds', expectSameAsMdast)

test('generated Markdown has the code that mdast finds', () => {
  const pick = fc.constantFrom
  const prefix = pick('', '', ' ', '  ', '   ', '    ', '\t', '> ', '>', '- ', '1. ', '*   ')
  const content = pick(
    ...['```', '```', '````', '~~~', '``` x', '~~~x', '```x```', '', '', '---', '===', '# `x'],
    ...['x', 'x', '`x', 'x` x', '``x ` x', '\\`x', '\\``x`'],
  )
  const line = fc
    .tuple(prefix, prefix, content)
    .map((parts) => parts.join(''))
    // After indented code, mdast takes an empty list item for text, unlike the specification.
    .filter((text) => !/(?:-|\*|1\.) [\s>]*$/.test(text))
  const text = fc.array(line, { maxLength: 8 }).map((lines) => lines.join('\n'))
  fc.assert(fc.property(text, expectSameAsMdast), { seed: 1, numRuns: 2000 })
})

test.each([
  ['<example>\n```\nx\n```\n</example>', 'fence'],
  ['Sample:\n\n    ```\n    x\n    ```', 'fence'],
  ['Sample:\n\n    `x`', 'span'],
  ['Steps:\n\n    x', undefined],
])('in the HTML or indented block of %j, only marked code counts', (text, kind) => {
  expect(codeFinder(text)(text.search(/\bx\b/))).toBe(kind)
})

test('a fence gives its info and content, and an unclosed one runs to the end', () => {
  const text = '````md\r\n```yaml\r\n```\r\n````\r\n```x``` y\r\n~~~ json\r\n1'
  expect(
    findFences(text).map(({ info, content }) => [info, text.slice(content.start, content.end)]),
  ).toEqual([
    ['md', '```yaml\r\n```\r\n'],
    ['json', '1'],
  ])
})

test.each([
  ['nested lists', `${'- '.repeat(200_000)}a${'\n'.repeat(20_000)}`],
  ['backslashes', '\\'.repeat(1_000_000)],
  ['backticks', `${'`'.repeat(500_000)} \`\n`],
  ['dashes', `${'- '.repeat(500_000)}a`],
])('a long run of %s is scanned to its end', (_, run) => {
  const text = `${run}\n\n\`x\``
  expect(codeFinder(text)(text.length - 2)).toBe('span')
})

test('a directive stays quoted after an indented marker inside its fence', async () => {
  const body = '```\n    ```\n<!-- agentmill:value nope -->\n```\n'
  const root = makeProject({ 'agents/a.md': markdown('description: Shows samples.', body) })
  const { artifacts, diagnostics } = await compile({ root, targets: ['claude'] })
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  expect(String(artifacts.find(({ path }) => path.endsWith('/a.md')).content)).toContain(body)
})

test('codeFinder gives the same answer whether or not it passes over earlier lines', () => {
  const text =
    '- a `b\n\n  c` `d\ne`\n\nf\n\n> ```\n> g\n\nh `i`\n\n~~~\n\nj\n~~~\n\n1. k\n\n   `l`\n'
  const inOrder = codeFinder(text)
  const kinds = Array.from(text, (_, offset) => inOrder(offset))
  expect(Array.from(text, (_, offset) => codeFinder(text)(offset))).toEqual(kinds)
  const kindOf = (letter: string) => kinds[text.indexOf(letter)] ?? '-'
  expect(Array.from('bcfghijkl', kindOf).join(' ')).toBe('- - - fence - span fence - span')
})
