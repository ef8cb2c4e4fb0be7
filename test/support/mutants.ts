// Sources for fuzzing: the manual's examples and the samples of each schema, with slips made in them.
import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { stringify } from 'yaml'
import { fencesOf } from './fences.ts'
import { SOURCES } from './field-samples.ts'
import { FULL_AGENT } from './full-agent.ts'
import { markdown, REPOSITORY } from './project.ts'
import { awkwardText } from './text.ts'

function written(file, data) {
  if (file.endsWith('.json')) return `${JSON.stringify(data, null, 2)}\n`
  if (file.startsWith('.aiox-core/'))
    return `# Garden\n\n\`\`\`yaml\n${stringify(data)}\`\`\`\n\nDig.\n`
  return file.endsWith('.md') ? markdown(stringify(data).trimEnd()) : stringify(data)
}

const examples = fs
  .readdirSync(path.join(REPOSITORY, 'docs'), { recursive: true })
  .filter((page) => page.endsWith('.md'))
  .sort()
  .flatMap((page) => fencesOf(`docs/${page}`))
  .filter(({ name = '' }) => /\/.*\.(?:md|yaml|json)$/.test(name))
  // A guide may show a file beside the project, and tests write these paths to disk.
  .map(({ name, content }) => ({ path: name.replace(/^(?:\.*\/)+/, ''), text: content }))

const samples = [...Object.values(SOURCES).flat(), ['agents/harbor-guide.yaml', FULL_AGENT]].map(
  ([file, data]) => ({ path: file, text: written(file, data) }),
)

export const ORIGINALS = [
  ...examples,
  ...samples,
  { path: 'rules/style.mdc', text: markdown('description: Style: ours\nglobs: *.ts,*.js') },
  { path: 'agents/qa.agent.md', text: markdown('tools: [read]\nhandoffs:\n  - agent: fixer') },
  {
    path: 'teams/pair.yaml',
    text: 'agents:\n- agent: digger\n- agent: digger\nhandoffs:\n- { from: diger, to: digger }\n',
  },
  { path: 'agents/solo.md', text: markdown('description: Works alone.\nplatforms: [claud]') },
  { path: 'agents/planner.md', text: markdown('description: Plans.\npermissionMode: Plan') },
  { path: 'hooks/guard.yaml', text: 'description: Has no event.\ncommand: guard\n' },
  {
    path: 'addons/notes/manifest.json',
    text: '{ "type": "addon", "memory": { "topology": { "lintRules": ["link-chek"] } } }\n',
  },
  { path: 'skills/pdf/SKILL.md', text: '# PDF\n\nReads PDF files for $ARGUMENTS.\n' },
  { path: '.claude/agents/nameless.md', text: markdown('description: Has no name.') },
  ...[
    ['.mcp.json', { mcpServers: { docs: { url: 'https://example.com/mcp' } } }],
    [
      'plugins/kit/hooks/hooks.json',
      { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh scripts/check.sh' }] }] } },
    ],
  ].map(([file, data]) => ({ path: file, text: written(file, data) })),
]

const VALUES = [
  ...['', 'null', '0', '-1', '1.10', 'true', 'yes', '""', '[]', '{}', '[null]', '[[a]]', '[{}]'],
  ...[
    '{"a": null}',
    '{"__proto__": 1}',
    '"constructor"',
    '"../a"',
    '"("',
    'A_b',
    'a: b',
    '|',
    '>-',
  ],
  ...['&a b', '&a [b]', '*a', '!!str b', '? a', '"a" b', 'a #b', '[a] [b]', '{{a}}', '*.ts'],
]

/** Each changes one line, given a piece of text and another line of the same file. */
const SLIPS = [
  () => [],
  (line) => [line, line],
  (line, _, other) => [other, line],
  (line) => [` ${line}`],
  (line) => [line.replace(/^ {1,2}/, '')],
  (line) => [line.replace(/^(?: {2})+/, (indent) => '\t'.repeat(indent.length / 2))],
  (line) => [line.replace(/[a-z]/, (letter) => letter.toUpperCase())],
  (line) => [line.replace(/([a-z])([a-z])/, '$2$1')],
  (line) => [`${line} # note`],
  (line) => [line.replace(/^(\s*(?:- )?)(\w+):/, '$1"$2":')],
  (line, piece) => [line + piece],
  (line, piece) => [piece + line],
  (line, piece, _, at) => [line.slice(0, at) + piece + line.slice(at)],
  (line, _, __, at) => [line.slice(0, at) + line.slice(at + 1)],
  (line, piece) => [line.replace(/(: |- ).*?(,?)$/, (_, lead, comma) => lead + piece + comma)],
  (line, piece) => [line.replace(/(: |- ).*?(,?)$/, (_, lead, comma) => lead + piece + comma)],
]

const index = fc.noBias(fc.nat(999))
const piece = fc.oneof(fc.constantFrom(...VALUES), awkwardText)
const slip = fc.tuple(fc.noBias(fc.constantFrom(...SLIPS)), index, piece, index)

function mutate(text, [change, where, piece, other]) {
  const lines = text.split('\n')
  const at = where % lines.length
  const changed = change(lines[at], piece, lines[other % lines.length], other % 40)
  return lines.toSpliced(at, 1, ...changed).join('\n')
}

/** One of the originals with a few slips, or now and then random text in its place. */
export function mutantOf(originals) {
  const original = fc.noBias(fc.constantFrom(...originals))
  const slipped = fc
    .tuple(original, fc.array(slip, { maxLength: 3 }), fc.constantFrom('\n', '\r\n'))
    .map(([{ path, text }, slips, lineEnd]) => ({
      path,
      text: slips.reduce(mutate, text).replaceAll(/\r?\n/g, lineEnd),
    }))
  const random = fc
    .tuple(original, fc.array(fc.oneof(awkwardText, fc.string({ unit: 'binary' }))))
    .map(([{ path }, pieces]) => ({ path, text: pieces.join('\n') }))
  // As it is once saved and read again.
  return fc.oneof({ arbitrary: slipped, weight: 15 }, random).map(({ path, text }) => ({
    path,
    text: Buffer.from(text)
      .toString()
      .replace(/^\ufeff+/, ''),
  }))
}

/** `FUZZ=20` runs twenty times as many cases, from another seed. */
export function runs(count) {
  const factor = Number(process.env.FUZZ ?? 1)
  return { seed: factor, numRuns: count * factor }
}
