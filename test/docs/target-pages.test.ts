import { expect, test } from 'vitest'
import { parseComments } from '../../scripts/docs/target-facts.js'

const documented = (lines, declaration) =>
  `/**\n${lines.map((line) => ` * ${line}\n`).join('')} */\n${declaration}\n`

test('a doc comment belongs to the first id in the type of the export below it', () => {
  const source =
    documented(['No target.'], 'const helper = {}') +
    documented(
      ['A client.', '@limit One, with', '  `@scope/name`.', '@limit Two.'],
      "export const a: Platform<'a' | 'a-plugin'> = {}",
    ) +
    documented(
      ['Plugins.'],
      "export function b(\n  mcp: McpFormat,\n): PluginFormat<'a-plugin'> {}",
    )
  expect(parseComments(source)).toMatchObject([
    ['a', { summary: 'A client.', limit: ['One, with `@scope/name`.', 'Two.'], setup: [] }],
    ['a-plugin', { summary: 'Plugins.', limit: [] }],
  ])
})

test('a misspelled tag is an error, so that its text is not lost', () => {
  const source = documented(['A client.', '@limits One.'], "export const a: Platform<'a'> = {}")
  expect(() => parseComments(source)).toThrow('The comment on "a" has an unknown tag @limits.')
})
