// The table of lint rules, and the parts of each rule's page that come from its metadata.
import path from 'node:path'
import { BUILD_RULES, RULES } from '../../packages/core/src/rules/index.ts'
import { ENABLED, OPTIONAL } from '../../packages/eslint-plugin/src/stylistic.ts'
import { code, link, table } from './markdown.js'

const YML_RULES = 'https://ota-meshi.github.io/eslint-plugin-yml/rules'

function ruleOf(page) {
  const rule = RULES.find(({ name }) => name === path.basename(page, '.md'))
  if (!rule) throw new Error(`${page} is not named after a rule.`)
  return rule
}

const remediesOf = ({ fixable, suggests }) =>
  [fixable && code('--fix'), suggests && 'suggestions'].filter(Boolean).join(', ')

function summary(page) {
  const rule = ruleOf(page)
  const facts = table({
    headings: [link(code('recommended'), 'docs/reference/eslint.md', page), '`strict`', 'Fixes'],
    rows: [[rule.recommended, 'error', remediesOf(rule) || 'none']],
  })
  return `# ${rule.name}\n\n${rule.description}.\n\n${facts}`
}

function options(page) {
  const rule = ruleOf(page)
  const { schema, defaults } = rule.options
  const rows = Object.entries(schema).map(([name, { description }]) => [
    code(name),
    code(JSON.stringify(defaults[name])),
    description,
  ])
  return [
    '## Options',
    table({ headings: ['Option', 'Default', 'Meaning'], rows }),
    ...(BUILD_RULES.includes(rule) ? ['Options apply in ESLint. A build uses the defaults.'] : []),
  ].join('\n\n')
}

export const regions = {
  rule: summary,
  'rule-options': options,
  rules: (page) => ({
    headings: ['Rule', 'Purpose', '`recommended`', 'Fixes'],
    rows: RULES.toSorted((a, b) => a.name.localeCompare(b.name, 'en')).map((rule) => [
      link(code(rule.name), `docs/rules/${rule.name}.md`, page),
      rule.description,
      rule.recommended,
      remediesOf(rule),
    ]),
  }),
  'stylistic-rules': () => ({
    headings: ['Rule', 'In `stylistic`'],
    rows: [...ENABLED, ...OPTIONAL].map((name) => [
      `[${code(name)}](${YML_RULES}/${name}.html)`,
      ENABLED.includes(name) ? 'on' : 'off',
    ]),
  }),
}
