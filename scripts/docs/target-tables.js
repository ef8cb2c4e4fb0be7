// The overview tables of targets.
import { TARGET_IDS, TARGETS } from '../../packages/core/src/platforms/index.ts'
import { TARGET_ALIASES } from '../../packages/core/src/platforms/names.ts'
import { withThousands } from '../../packages/core/src/utils/text.ts'
import { code, link } from './markdown.js'
import {
  CODING_TARGETS,
  commentOf,
  EVIDENCE,
  nameOf,
  pageOf,
  runOf,
  supportOf,
} from './target-facts.js'

export const TARGET_NAMES = [...TARGET_IDS, ...Object.keys(TARGET_ALIASES)]

const inScope = (...scopes) => TARGETS.filter(({ scope }) => scopes.includes(scope))

/** `columns` maps each heading to a function of the target. */
export const targetTable = (targets, columns) => (page) => ({
  headings: ['Target', ...Object.keys(columns)],
  rows: targets.map((target) => [
    link(code(target.id), pageOf(target.id), page),
    ...Object.values(columns).map((cell) => cell(target) || ''),
  ]),
})

const SHORT_EVIDENCE = { run: 'run', schema: 'schema', documents: 'docs' }

function evidence(target) {
  const { version } = runOf(target)
  return SHORT_EVIDENCE[target.verified] + (version ? ` (${version})` : '')
}

function clients(page) {
  const names = (targets) =>
    targets.map((target) => link(nameOf(target), pageOf(target.id), page)).join(', ')
  // This target is a format that many clients read, not a client.
  const standard = TARGETS.find(({ id }) => id === 'generic')
  const products = inScope('project').filter((target) => target !== standard)
  const levels = Object.entries(EVIDENCE).flatMap(([level, text]) => {
    const targets = products.filter(({ verified }) => verified === level)
    return targets.length > 0 ? [`- **${text}:** ${names(targets)}.`] : []
  })
  const others = [
    `Other clients can use the ${link('open standard', pageOf(standard.id), page)}: \`AGENTS.md\` and Agent Skills.`,
    `There are also ${link('cloud targets', 'docs/reference/cloud.md', page)}: ${names(inScope('cloud'))}.`,
  ]
  return `${levels.join('\n')}\n\n${others.join(' ')}`
}

const MAIN_KINDS = {
  Agents: 'agent',
  Skills: 'skill',
  Commands: 'command',
  Rules: 'rule',
  Hooks: 'hook',
  MCP: 'mcp-server',
  Permissions: 'permissions',
}

const SUPPORT = Object.fromEntries(
  Object.entries(MAIN_KINDS).map(([name, kind]) => [name, (target) => supportOf(kind, target)]),
)

export const regions = {
  clients,
  'client-targets': targetTable(inScope('project'), { Client: nameOf, Evidence: evidence }),
  'publishing-targets': targetTable(inScope('plugin', 'archive'), {
    Format: nameOf,
    Family: ({ family }) => code(family),
    Evidence: evidence,
  }),
  'cloud-targets': targetTable(inScope('cloud'), {
    Output: (target) => commentOf(target).summary.split(/(?<=\.) /)[0],
    Evidence: evidence,
    'Prompt limit': ({ promptLimit }) =>
      promptLimit &&
      `${withThousands(promptLimit.max)} characters (${promptLimit.past === 'rejects' ? 'error' : 'warning'})`,
  }),
  kinds: targetTable(CODING_TARGETS, SUPPORT),
}
