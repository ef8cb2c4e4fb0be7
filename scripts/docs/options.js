// The table of options, from the config file's schema.
import { BUILD_FLAGS } from '../../packages/cli/src/table.ts'
import schema from '../../schemas/config.schema.json' with { type: 'json' }
import { code } from './markdown.js'

/** A flag is its option's name in kebab case, and singular where it may be repeated. */
function flagOf(option) {
  const name = option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  const flag = [name, name.replace(/s$/, '')].find((each) => Object.hasOwn(BUILD_FLAGS, each))
  return flag ? code(`--${flag}`) : ''
}

const json = (value) => code(JSON.stringify(value, null, 1).replace(/\n */g, ' '))

function row([name, { description, examples = [], default: fallback }]) {
  // Editors show a description as plain text, so it has no code spans to keep these visible.
  const text = description.replace(/<!--.*?-->|\S*<\w+>[^\s.]*/g, code)
  return [
    code(name),
    flagOf(name),
    fallback === undefined ? '' : json(fallback),
    [text, ...examples.map((example) => `Example: ${json(example)}`)].join(' '),
  ]
}

export const regions = {
  options: () => ({
    headings: ['Option', 'Flag', 'Default', 'Meaning'],
    rows: Object.entries(schema.properties)
      .filter(([name]) => name !== '$schema')
      .map(row),
  }),
}
