// What the docs say about a target beyond its data: its doc comment, the recorded client runs,
// and what a build makes of each kind.
import fs from 'node:fs'
import path from 'node:path'
import { compileProject, KINDS } from '../../packages/core/src/index.ts'
import { TARGETS } from '../../packages/core/src/platforms/index.ts'
import { CLIENTS } from '../../test/clients/recipes/index.js'
import { code, codes } from './markdown.js'

const REPOSITORY = path.resolve(import.meta.dirname, '../..')
const PLATFORMS_FOLDER = path.join(REPOSITORY, 'packages/core/src/platforms')

export const CODING_TARGETS = TARGETS.filter(({ cloud, archive }) => !cloud && !archive)

export const pageOf = (id) => `docs/reference/targets/${id}.md`

/** A title is written for messages, where it may need an article. */
export const nameOf = ({ title }) =>
  title.replace(/^(?:An?|The) (.)/, (_, first) => first.toUpperCase())

export const EVIDENCE = {
  run: 'Tested with the real client',
  schema: "Checked against the vendor's schema",
  documents: "Written from the vendor's docs or source, not run",
}

/** The tags of a target's doc comment. `Platform` in types/platform.ts explains them. */
const TAGS = ['evidence', 'setup', 'note', 'limit', 'sources', 'overrides', 'see']

/** A doc comment, then an export whose type names a target id first. */
const DOCUMENTED =
  /^\/\*\*\n((?: \*.*\n)+?) \*\/\nexport [^={]*?: (?:Platform|PluginFormat|ArchiveFormat)<'([\w-]+)'/gm

export function parseComments(source) {
  return [...source.matchAll(DOCUMENTED)].map(([, lines, id]) => {
    const [summary, ...tagged] = lines
      .replace(/^ \* ?/gm, '')
      .split(/^@/m)
      .map((text) => text.replace(/\s+/g, ' ').trim())
    const comment = { summary, ...Object.fromEntries(TAGS.map((tag) => [tag, []])) }
    for (const text of tagged) {
      const [tag] = text.split(' ')
      if (!TAGS.includes(tag)) throw new Error(`The comment on "${id}" has an unknown tag @${tag}.`)
      comment[tag].push(text.slice(tag.length + 1))
    }
    return [id, comment]
  })
}

const COMMENTS = new Map(
  fs
    .readdirSync(PLATFORMS_FOLDER, { recursive: true })
    .filter((name) => /(?<!\.test)\.ts$/.test(name))
    .map((name) => fs.readFileSync(path.join(PLATFORMS_FOLDER, name), 'utf8'))
    .flatMap((source) => parseComments(source.replaceAll('\r\n', '\n'))),
)

export const commentOf = ({ id }) =>
  COMMENTS.get(id) ?? { summary: '', ...Object.fromEntries(TAGS.map((tag) => [tag, []])) }

/** The version of the client that the tests run, and the outcomes that they recorded. */
export function runOf({ id, family, verified }) {
  const recipeFor = (wanted) => Object.entries(CLIENTS).find(([, { target }]) => target === wanted)
  const [name, recipe] = recipeFor(id) ?? []
  // Plugins are installed into the client of their family.
  if (!recipe) return verified === 'run' ? { version: recipeFor(family)?.[1].program.version } : {}
  const outcomesIn = (folder) => {
    const file = path.join(REPOSITORY, 'test/clients', folder, `${name}.json`)
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).outcomes : undefined
  }
  return {
    version: recipe.program.version,
    protections: outcomesIn('results'),
    attempts: outcomesIn('results/permissions'),
  }
}

let playground

function buildPlayground() {
  const root = path.join(REPOSITORY, 'playground')
  const build = compileProject({ root, targets: CODING_TARGETS.map(({ id }) => id) })
  const error = build.diagnostics.find(({ severity }) => severity === 'error')
  if (error) throw new Error(`The playground does not build: ${error.message}`)
  return build
}

/** How the playground's first source of a kind reaches a target: `native`, `adapted` or `absent`. */
export function supportOf(kind, target) {
  const { sources, outputs, diagnostics } = (playground ??= buildPlayground())
  const source = sources.find((each) => each.kind === kind).path
  const files = outputs
    .filter((output) => output.targets.includes(target.id) && output.sources.includes(source))
    .map(({ path }) => path)
  if (files.length === 0) return 'absent'
  const isSkill = (file) => file.endsWith('/SKILL.md')
  const isRule = (file) =>
    (target.instructions && file.endsWith(`/${target.instructions.path}`)) ||
    (target.rules && file.includes(`/${target.rules.folder}/`))
  const isConverted =
    (kind === 'rule' && !target.rules) ||
    (kind === 'permissions' && Boolean(target.permissions?.whyNoAllow)) ||
    (kind === 'permissions' && files.some((file) => file.endsWith('/run.mjs'))) ||
    (kind !== 'skill' && files.some(isSkill)) ||
    (kind !== 'rule' && files.some(isRule))
  const isDegraded = diagnostics.some(
    (each) =>
      each.path === source &&
      each.target === target.id &&
      each.code === 'degraded' &&
      each.severity === 'warning',
  )
  return isConverted || isDegraded || kind === 'task' ? 'adapted' : 'native'
}

export const kindsWith = (support, target) =>
  KINDS.filter((kind) => supportOf(kind, target) === support)

/** How a client's MCP settings refer to an environment variable. */
export function variablesIn({ references, entry }) {
  if (!references) {
    const named = { env: ['NAME'], bearer: 'NAME', headers: { Header: 'NAME' } }
    const keys = Object.entries(entry({ transport: 'stdio', named })).flatMap(([key, value]) =>
      Object.values(named).includes(value) ? key : [],
    )
    return keys.length > 0 ? `Passed by name, in ${codes(keys)}` : 'Not expanded'
  }
  const { places, names, hasDefaults } = references
  if (places?.length === 0) return 'Not expanded'
  return [
    `Written as ${code(references.format('NAME'))}`,
    places && `only in ${codes(places)}`,
    names?.test('name') === false && 'with upper-case names only',
    hasDefaults ? 'with default values' : 'without default values',
  ]
    .filter(Boolean)
    .join(', ')
}
