// Writes what is derived from the code: the docs' generated regions, and the config schema's
// target names. With --check, only reports stale files.
import fs from 'node:fs'
import { parseArgs } from 'node:util'
import prettier from 'prettier'
import { CLIENTS } from '../test/clients/recipes/index.js'
import { writeValidators } from './validators.js'

const CONFIG_SCHEMA = 'schemas/config.schema.json'
const REGION = /<!-- generated:([\w-]+) -->[^]*?<!-- \/generated:\1 -->/g
const MARKER = /<!-- \/?generated:[\w-]+ -->/

const { values: flags } = parseArgs({ options: { check: { type: 'boolean' } } })

let loaded

/** Node 20 cannot import TypeScript by itself. */
async function load() {
  const { runnerImport } = await import('vite')
  loaded ??= await runnerImport(`${import.meta.dirname}/tables.js`)
  return loaded.module
}

function formatTable({ headings, rows }) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n')
}

/** What the real clients did, with a column for each one that has a file in `folder`. */
function recordedTable(heading, folder) {
  const clients = Object.keys(CLIENTS)
    .filter((name) => fs.existsSync(`${folder}/${name}.json`))
    .map((name) => ({ name, ...JSON.parse(fs.readFileSync(`${folder}/${name}.json`, 'utf8')) }))
  return {
    headings: [
      heading,
      ...clients.map(({ name, version }) => `\`${CLIENTS[name].target}\` ${version}`),
    ],
    rows: Object.keys(clients[0].outcomes).map((name) => [
      name,
      ...clients.map(({ outcomes }) => outcomes[name]),
    ]),
  }
}

/** Each gives the table between `<!-- generated:name -->` and `<!-- /generated:name -->`. */
const GENERATORS = {
  async survival() {
    const { PLATFORMS, survivalRows } = await load()
    return {
      headings: ['From, to', ...PLATFORMS.map((id) => `\`${id}\``)],
      rows: await survivalRows(),
    }
  },
  enforcement: () => recordedTable('Protection', 'test/clients/results'),
  policy: () => recordedTable('Attempt', 'test/clients/results/permissions'),
  async rules() {
    const { RULES } = await load()
    return {
      headings: ['Rule', 'Purpose', '`recommended`', 'Offers'],
      rows: RULES.toSorted((a, b) => a.name.localeCompare(b.name, 'en')).map((rule) => [
        `[\`${rule.name}\`](rules/${rule.name}.md)`,
        rule.description,
        rule.recommended,
        [rule.fixable && 'fix', rule.suggests && 'suggestions'].filter(Boolean).join(', '),
      ]),
    }
  },
}

function fail(file, message) {
  console.error(`${file}: ${message}`)
  process.exitCode = 1
}

async function update(file, content) {
  const options = { ...(await prettier.resolveConfig(file)), filepath: file }
  const formatted = await prettier.format(content, options)
  if (formatted === fs.readFileSync(file, 'utf8')) return
  if (flags.check) fail(file, 'Out of date. Run `npm run docs`.')
  else fs.writeFileSync(file, formatted)
}

async function updateSchema() {
  const schema = JSON.parse(fs.readFileSync(CONFIG_SCHEMA, 'utf8'))
  schema.definitions.target.enum = (await load()).TARGET_NAMES
  await update(CONFIG_SCHEMA, JSON.stringify(schema, null, 2))
  // The kinds table comes from a build, whose validator must accept a new target.
  if (!flags.check) writeValidators('schemas', 'dist/validators')
}

async function updatePage(file) {
  const text = fs.readFileSync(file, 'utf8')
  const [unpaired] = MARKER.exec(text.replace(REGION, '')) ?? []
  if (unpaired) return fail(file, `${unpaired} needs both an opening and a closing marker.`)
  const regions = [...text.matchAll(REGION)]
  if (regions.length === 0) return

  let filled = text
  for (const [region, name] of regions) {
    const generators = Object.hasOwn(GENERATORS, name) ? GENERATORS : (await load()).TARGET_TABLES
    if (!Object.hasOwn(generators, name)) return fail(file, `No generator is named "${name}".`)
    const content = formatTable(await generators[name]())
    const fresh = `<!-- generated:${name} -->\n\n${content}\n\n<!-- /generated:${name} -->`
    filled = filled.replace(region, () => fresh)
  }
  await update(file, filled)
}

if (fs.existsSync(CONFIG_SCHEMA)) await updateSchema()
// With a stale schema, the tables cannot be built.
const folders = process.exitCode
  ? []
  : ['.', 'docs', 'docs/reference', 'docs/reference/targets'].filter(fs.existsSync)
const files = folders.flatMap((folder) => fs.readdirSync(folder).map((name) => `${folder}/${name}`))
for (const file of files) if (file.endsWith('.md')) await updatePage(file)
