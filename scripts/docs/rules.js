// The table of lint rules.
import { RULES } from '../../packages/core/src/index.ts'
import { code, link } from './markdown.js'

export const regions = {
  rules: (page) => ({
    headings: ['Rule', 'Purpose', '`recommended`', 'Offers'],
    rows: RULES.toSorted((a, b) => a.name.localeCompare(b.name, 'en')).map((rule) => [
      link(code(rule.name), `docs/rules/${rule.name}.md`, page),
      rule.description,
      rule.recommended,
      [rule.fixable && 'fix', rule.suggests && 'suggestions'].filter(Boolean).join(', '),
    ]),
  }),
}
