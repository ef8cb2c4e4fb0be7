// The page of fields, from the schemas that validate sources and that editors show.
import fs from 'node:fs'
import path from 'node:path'
import { KINDS } from '../../packages/core/src/types/kind.ts'
import { code, table } from './markdown.js'

const FOLDER = path.join(import.meta.dirname, '../../schemas')
const fileOf = (name) => `${name}.schema.json`
const read = (file) => JSON.parse(fs.readFileSync(path.join(FOLDER, file), 'utf8'))

/** A task is written in AIOX's format, and has no schema of ours. */
export const hasFields = (kind) => fs.existsSync(path.join(FOLDER, fileOf(kind)))

/** The parts that several schemas take in whole. */
const SHARED = {
  'common.schema.json#/definitions/frontmatter': 'Common keys',
  'common.schema.json#/definitions/invocable': 'Keys of skills and commands',
}
const TYPE_NAMES = { array: 'list', object: 'mapping' }

/** Follows `$ref`. `ref` is the last one followed, and `file` is where the result is written. */
function resolve(schema, file) {
  if (!schema.$ref) return { ...schema, file }
  const { $ref, ...own } = schema
  const [name, pointer = ''] = $ref.split('#')
  const home = name || file
  const keys = pointer.split('/').slice(1)
  const found = keys.reduce((part, key) => part[key], read(home))
  return { ref: `${home}#${pointer}`, ...resolve(found, home), ...own }
}

/** A description is plain text, in which `<id>` and `*` mean themselves. */
const escaped = (text = '') => text.replace(/[<*_[`$\\]/g, '\\$&')

function valuesOf(schema) {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const])
  if (values) return values.flatMap((value) => (value === null ? [] : code(`${value}`))).join(', ')
  const types = [schema.type ?? 'any'].flat().filter((type) => type !== 'null')
  const text = types.map((type) => TYPE_NAMES[type] ?? type).join(' or ')
  const items = schema.items && resolve(schema.items, schema.file)
  return items?.enum ? `${text} of ${valuesOf(items)}` : text
}

/** A row for each key at any depth. `listed` says where each shared part was first spelt out. */
function rowsOf(schema, section, listed, prefix = '') {
  return Object.entries(schema.properties ?? {}).flatMap(([key, property]) => {
    const field = resolve(property, schema.file)
    const inner = field.items ? resolve(field.items, field.file) : field
    const name = prefix + key
    const first = inner.properties && listed.get(inner.ref)
    if (inner.ref && !first) listed.set(inner.ref, { name, section })
    const notes = [
      schema.required?.includes(key) && 'Required.',
      escaped(field.description),
      field.default !== undefined && `Default: ${code(`${field.default}`)}.`,
      first && `Its keys are those of ${code(first.name)} in ${linkTo(first.section)}.`,
    ]
    const nested = first ? [] : rowsOf(inner, section, listed, `${name}${field.items ? '[]' : ''}.`)
    return [[code(name), valuesOf(field), notes.filter(Boolean).join(' ')], ...nested]
  })
}

const linkTo = (heading) => `[${heading}](#${heading.toLowerCase().replaceAll(' ', '-')})`

function sectionOf(heading, ref, listed, level = '##') {
  const schema = resolve({ $ref: ref })
  const bases = (schema.allOf ?? []).flatMap(({ $ref }) =>
    $ref ? linkTo(SHARED[$ref] ?? path.basename($ref, '.schema.json')) : [],
  )
  const rows = rowsOf(schema, heading, listed)
  return [
    `${level} ${heading}`,
    escaped(schema.description),
    bases.length > 0 && `See also: ${bases.join(', ')}.`,
    rows.length > 0 && table({ headings: ['Key', 'Value', 'Meaning'], rows }),
  ].filter(Boolean)
}

function fieldsPage() {
  const listed = new Map()
  const extension = fileOf('extension')
  return [
    '# Fields',
    'The keys of each kind of [source](sources.md), of the [IR](ir.md) and of an [AIWG extension manifest](aiwg.md). ' +
      'Editors can complete and check them with the JSON Schemas in `agentmill/schemas/`. `[]` marks the items of a list.',
    ...Object.entries(SHARED).flatMap(([ref, heading]) => sectionOf(heading, ref, listed)),
    ...KINDS.filter(hasFields).flatMap((kind) => sectionOf(kind, fileOf(kind), listed)),
    ...sectionOf('IR document', fileOf('ir'), listed),
    ...sectionOf('Extension manifest', extension, listed),
    ...read(extension).properties.type.enum.flatMap((type) =>
      sectionOf(`Metadata of type ${type}`, `${extension}#/definitions/${type}`, listed, '###'),
    ),
  ].join('\n\n')
}

export const pages = { 'docs/reference/fields.md': fieldsPage }
