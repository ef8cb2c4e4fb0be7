import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readGeneral } from './read.ts'
import { readSimple } from './simple.ts'

const same = (offset: number) => offset
const pick = fc.constantFrom
const word = pick(
  'Read',
  'two words',
  'é😀',
  '1.10',
  '7',
  'true',
  'null',
  '"a b"',
  "'it''s'",
  '--x',
)
const oddity = pick(
  ...' :#-?,[]{}&*!|>\'"%@`\\~.+\t\u00a0\u2003\u2028',
  ...['a', '0', '1', 'e3', '0x1F', '0o7', '.inf', 'NULL', '\\n', '\\/', '---', '...', ': ', ' #'],
)
const scalar = fc.oneof(
  { weight: 3, arbitrary: word },
  fc.array(fc.oneof(word, oddity), { maxLength: 3 }).map((parts) => parts.join('')),
)
const scalars = fc.array(scalar, { maxLength: 3 })
const indent = pick('  ', '  ', '  ', '  ', '', ' ', '    ')
const under = (item: fc.Arbitrary<string>) =>
  fc
    .array(fc.tuple(pick('\n', '\n', '\n', '\n\n', '\n# note\n'), indent, item), { maxLength: 3 })
    .map((lines) => lines.flat().join(''))
const key = pick(
  'name',
  'a',
  'b',
  'c-d',
  'e_f',
  'tools',
  'null',
  'True',
  '__proto__',
  '"*_*"',
  '"a"',
  '"1"',
  '""',
)
const value = fc.oneof(
  scalar.map((text) => ` ${text}`),
  scalars.map((items) => ` [${items.join(', ')}]`),
  under(scalar.map((text) => `${text},`)).map((items) => `\n  [${items}\n  ]`),
  under(scalar.map((text) => `- ${text}`)),
  under(fc.tuple(key, scalar).map((pair) => pair.join(': '))),
  fc.tuple(pick(' |', ' |-', ' >', ' >-'), under(scalar)).map((parts) => parts.join('')),
)
const source = fc
  .tuple(
    fc.array(fc.tuple(key, value), { minLength: 1, maxLength: 3 }),
    pick('\n', '', '\n\n', ' \n'),
    pick('\n', '\r\n'),
  )
  .map(([fields, end, lineBreak]) =>
    (fields.map((field) => field.join(':')).join('\n') + end).replaceAll('\n', lineBreak),
  )

test('what the fast path accepts, it reads and locates as the library does', () => {
  let accepted = 0
  fc.assert(
    fc.property(source, (text) => {
      const root = readSimple(text, same)
      if (!root) return
      accepted++
      expect(readGeneral(text, same, text)).toEqual({ root, problems: [] })
    }),
    { seed: 1, numRuns: 5000 },
  )
  expect(accepted).toBeGreaterThan(500)
})

test('the fast path takes everyday frontmatter', () => {
  const text =
    'name: qa\nabout: >-\n  One\n  two\ntools:\n  [\n    Read,\n  ]\nmeta:\n  os:\n    - linux\n'
  expect(readSimple(text, same)?.data).toEqual({
    name: 'qa',
    about: 'One two',
    tools: ['Read'],
    meta: { os: ['linux'] },
  })
})
