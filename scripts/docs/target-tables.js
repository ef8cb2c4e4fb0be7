// The docs' tables about targets, derived from the registry. Each has one row a target.
import { compileProject, KINDS } from '../../packages/core/src/index.ts'
import { TARGET_IDS, TARGETS } from '../../packages/core/src/platforms/index.ts'
import { TARGET_ALIASES } from '../../packages/core/src/platforms/names.ts'
import { withThousands } from '../../packages/core/src/utils/text.ts'
import { code, link } from './markdown.js'

export const TARGET_NAMES = [...TARGET_IDS, ...Object.keys(TARGET_ALIASES)]

const CODING_TARGETS = TARGETS.filter(({ cloud, archive }) => !cloud && !archive)

/**
 * `columns` maps each heading to a function of the target.
 * A target with nothing in any column gets no row.
 */
function targetTable(columns, targets = CODING_TARGETS) {
  return () => ({
    headings: ['Target', ...Object.keys(columns)],
    rows: targets.flatMap((target) => {
      const name = code(target.id)
      const cells = Object.values(columns).map((cell) => cell(target) || '')
      return cells.some(Boolean) ? [[name, ...cells]] : []
    }),
  })
}

const inBundle = ({ plugin }, path) => code(plugin ? `${plugin.folder}/<id>/${path}` : path)

function folderOf(target, format) {
  if (!format || format.ownDialectOnly) return undefined
  const { folder, ending = '.md' } = format
  return inBundle(target, `${folder}/${ending === '.md' ? '' : `*${ending}`}`)
}

const paths = targetTable({
  Agents: (target) => folderOf(target, target.agents) ?? 'as skills',
  Skills: (target) => inBundle(target, `${target.skills.folders[0]}/`),
  Commands: (target) => folderOf(target, target.commands) ?? 'as skills',
  Rules: (target) =>
    folderOf(target, target.rules) ??
    (target.instructions ? inBundle(target, target.instructions.path) : 'as skills'),
})

const VERIFIED = {
  run: 'Tested with the real client',
  schema: "Checked against the vendor's schema",
  documents: "Written from the vendor's docs or source, not run",
}

const verified = () => ({
  headings: ['Evidence', 'Targets'],
  rows: Object.entries(VERIFIED).map(([level, text]) => [
    text,
    TARGETS.filter((target) => target.verified === level)
      .map(({ id }) => code(id))
      .join(', '),
  ]),
})

const clients = (page) =>
  Object.entries(VERIFIED)
    .map(([level, text]) => {
      const names = TARGETS.filter(
        ({ id, family, verified }) => id === family && verified === level,
      ).map(({ id, title }) => link(title, `docs/reference/targets/${id}.md`, page))
      return `- **${text}:** ${names.join(', ')}.`
    })
    .join('\n')

/** How the playground's first source of a kind reaches a target. */
function supportOf(kind, target, { sources, outputs, diagnostics }) {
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

function kinds() {
  const build = compileProject({ root: 'playground', targets: CODING_TARGETS.map(({ id }) => id) })
  const error = build.diagnostics.find(({ severity }) => severity === 'error')
  if (error) throw new Error(`The playground does not build: ${error.message}`)
  const having = (support) => (target) =>
    KINDS.filter((kind) => supportOf(kind, target, build) === support).join(', ') || 'none'
  return targetTable({ Native: having('native'), Absent: having('absent') })()
}

const toolNames = targetTable({
  'Built-in tools': ({ tools }) =>
    Object.entries(tools?.names ?? {})
      .map(([ours, theirs]) => `${ours}: ${theirs.map(code).join(', ')}`)
      .join('; '),
  'An MCP tool': ({ tools }) =>
    tools?.mcp &&
    (tools.wholeServersOnly ? 'whole servers only' : code(tools.mcp('server', 'tool'))),
})

/** `read` gives a placeholder's text in one syntax. Skills and commands may differ. */
function placeholder(read) {
  return ({ skills, commands }) => {
    const inSkills = read(skills.syntax)
    const inCommands = commands && !commands.ownDialectOnly ? read(commands.syntax) : inSkills
    if (inSkills === inCommands) return inSkills && code(inSkills)
    return [
      inSkills && `${code(inSkills)} in skills`,
      inCommands && `${code(inCommands)} in commands`,
    ]
      .filter(Boolean)
      .join(', ')
  }
}

const placeholders = targetTable({
  'All arguments': placeholder((syntax) => syntax.allArguments),
  'First argument': placeholder((syntax) => syntax.argument?.(0)),
  'Named argument': placeholder((syntax) => syntax.namedArguments && '$name'),
  'Shell output': placeholder((syntax) => syntax.shell?.('command')),
  'Skill folder': placeholder((syntax) => syntax.skillFolder),
})

function limitOf(limit) {
  if (!limit) return undefined
  const size = [withThousands(limit.max), limit.unit].filter(Boolean).join(' ')
  return limit.past === 'rejects' ? `${size} (error)` : size
}

const limits = targetTable({
  'Skill description': ({ skills }) => limitOf(skills.descriptionLimit),
  Skill: ({ skills }) => limitOf(skills.bodyLimit),
  'Skills listed': ({ skills }) => skills.listing && withThousands(skills.listing),
  'Agent description': ({ agents }) => limitOf(agents?.descriptionLimit),
  'Agent prompt': ({ agents }) => limitOf(agents?.bodyLimit),
  Command: ({ commands }) => commands?.maxLength && withThousands(commands.maxLength),
  Rule: ({ rules }) => limitOf(rules?.bodyLimit),
  Instructions: ({ instructions }) => limitOf(instructions?.limit),
})

function referenceOf({ references, entry }) {
  if (!references) {
    const named = { env: ['NAME'], bearer: 'NAME', headers: { Header: 'NAME' } }
    return Object.entries(entry({ transport: 'stdio', named }))
      .flatMap(([key, value]) => (Object.values(named).includes(value) ? code(key) : []))
      .join(', ')
  }
  const { places, names } = references
  if (places?.length === 0) return 'none'
  return [
    code(references.format('NAME')),
    places && ` in ${places.map(code).join(' and ')}`,
    names?.test('name') === false && ', upper case only',
  ]
    .filter(Boolean)
    .join('')
}

const mcp = targetTable(
  {
    File: (target) => inBundle(target, target.mcp.path),
    Reference: (target) => referenceOf(target.mcp),
    Defaults: (target) => (target.mcp.references?.hasDefaults ? 'yes' : 'no'),
    'Copy by hand': (target) => target.mcp.byHand && 'yes',
  },
  CODING_TARGETS.filter((target) => target.mcp),
)

export const regions = {
  clients,
  paths,
  verified,
  kinds,
  'tool-names': toolNames,
  placeholders,
  limits,
  mcp,
}
