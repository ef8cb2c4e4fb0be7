import matter from 'gray-matter'
import { expect, test } from 'vitest'
import { frontmatterValues } from './frontmatter.ts'

const VALUES = [
  ...['a b', 'a:b', 'a#b', 'yes', 'True', '~', '', '<<', '"a\\/b"', "'a''b'"],
  ...['1', '1.10', '1.0.0', '1_0', '1:30', '0b1', '010', '2020-01-01', '2020-01-01 10:00:00'],
  ...['[]', '[a:b, "c"]', '[1_0]', '\n  [a,\n  b]', '\n- a', '\n  - 1:30', '\n  True: 1'],
  ...['|\n  x\n\n   y', '>-\n  x\n  y\n', '>\n  x', 'a\n# comment', '\n  "*": deny\n  b: c'],
]

test.each(VALUES)('frontmatterValues reads %j as gray-matter does', (value) => {
  for (const text of [`---\na: ${value}\n---\n`, `---\na: ${value}\nb: c\n---\nBody\n---\n`])
    expect(frontmatterValues(text)).toEqual(matter(text, {}).data)
})
