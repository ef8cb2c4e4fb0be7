// The commands and flags, from the table that `--help` reads.
import { COMMANDS } from '../../packages/cli/src/table.ts'
import { code, table } from './markdown.js'

function flagRow([name, { value, summary, excludes = [] }]) {
  const others = [excludes].flat().map((other) => code(`--${other}`))
  const meaning = others.length > 0 ? `${summary}. Not with ${others.join(', ')}` : summary
  return [code(value ? `--${name} <${value}>` : `--${name}`), meaning]
}

function section([name, { usage, summary, details, flags }]) {
  return [
    `### ${code(`agentmill ${name} ${usage}`.trim())}`,
    details ? `${summary}. ${details}` : `${summary}.`,
    table({ headings: ['Flag', 'Meaning'], rows: Object.entries(flags).map(flagRow) }),
  ].join('\n\n')
}

export const regions = { commands: () => Object.entries(COMMANDS).map(section).join('\n\n') }
