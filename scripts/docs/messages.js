// The list of all message codes.
import { CODE_GROUPS, helpFor } from '../../packages/core/src/report/codes.ts'
import { RULES } from '../../packages/core/src/rules/index.ts'
import { code, link, table } from './markdown.js'

const INTRODUCTION = `# Messages

Every diagnostic has a code, shown in brackets in the terminal and as \`code\` in
[JSON](cli.md#json). Match on the code in scripts, because the wording may change.

| Severity | In JSON | Effect |
| --- | --- | --- |
| error | \`error\` | The build fails and writes nothing. |
| warning | \`warning\` | The build fails under \`failOnWarning\`, unless \`allowWarnings\` lists the code or the warning is [suppressed](cli.md#suppressions). |
| notice | \`info\` | None. Most notices are shown only with \`--verbose\`. |`

function messagesPage(page) {
  const ruleLink = (name) => link(code(name), `docs/rules/${name}.md`, page)
  const term = (name) => (RULES.some((rule) => rule.name === name) ? ruleLink(name) : code(name))
  const groups = Object.entries(CODE_GROUPS).flatMap(([title, codes]) => [
    `## ${title}`,
    table({
      headings: ['Code', 'Meaning', 'Fix'],
      rows: Object.entries(codes).map(([name, { meaning, fix }]) => [term(name), meaning, fix]),
    }),
  ])
  const rules = RULES.filter(({ name }) => !helpFor(name))
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en'))
    .map(({ name, description }) => [ruleLink(name), `${description}.`])
  return [
    INTRODUCTION,
    ...groups,
    '## Mistakes in a source',
    'These codes are the names of [lint rules](eslint.md#rules), most of which a build runs too. Each page shows a correction.',
    table({ headings: ['Code', 'Rule'], rows: rules }),
  ].join('\n\n')
}

export const pages = { 'docs/reference/messages.md': messagesPage }
