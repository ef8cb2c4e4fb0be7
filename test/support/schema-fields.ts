// Lists the fields of a schema, and makes values for them.
import fs from 'node:fs'
import path from 'node:path'
import { REPOSITORY } from './project.ts'

const FOLDER = path.join(REPOSITORY, 'schemas')

export const SCHEMAS = Object.fromEntries(
  fs
    .readdirSync(FOLDER)
    .filter((file) => file.endsWith('.schema.json'))
    .map((file) => [
      file.replace('.schema.json', ''),
      JSON.parse(fs.readFileSync(path.join(FOLDER, file), 'utf8')),
    ]),
)

const holds = (condition, data) =>
  Object.entries(condition.properties ?? {}).every(([key, rule]) => data?.[key] === rule.const)

/** One plain schema, with references followed and the branches that apply to `data` merged in. */
function flatten(node, file, data) {
  const { $ref, allOf = [], if: condition, then, properties = {}, items, ...own } = node
  const parts = [...allOf, ...(condition && then && holds(condition, data) ? [then] : [])].map(
    (part) => flatten(part, file, data),
  )
  if ($ref) {
    const [name, pointer = ''] = $ref.split('#')
    const home = name.replace('.schema.json', '') || file
    const target = pointer
      .split('/')
      .slice(1)
      .reduce((at, key) => at[key], SCHEMAS[home])
    parts.push(flatten(target, home, data))
  }
  const children = Object.entries(properties).map(([key, child]) => [
    key,
    flatten(child, file, data?.[key]),
  ])
  return Object.assign({}, ...parts, own, items && { items: flatten(items, file, data?.[0]) }, {
    properties: Object.assign(
      {},
      ...parts.map((part) => part.properties),
      Object.fromEntries(children),
    ),
    required: [...parts, own].flatMap((part) => part.required ?? []),
  })
}

/** `which` is 0 or 1, and the two values differ. */
function sample(node, name, which) {
  if (node.enum) return node.enum.filter((value) => value !== null)[which]
  const [type = 'string'] = [node.type].flat()
  if (type === 'boolean') return which === 0
  if (type === 'integer' || type === 'number') return (node.minimum ?? 2) + which + 1
  if (type === 'array') return [sample(node.items ?? {}, name, which)]
  const word = `${['quince', 'medlar'][which]}-${name.toLowerCase().replace(/[^a-z]/g, '')}-jam`
  return type === 'object' ? { [word]: word } : word
}

/**
 * Every leaf field, with `set(which)` giving `base` with one of two values there. `samples(name)`
 * may give both values, or for a mapping `{ start }`: what it holds besides the field.
 */
export function fieldsOf(schema, base, samples) {
  const isBranch = (node) => Object.keys((node.items ?? node).properties).length > 0
  const valueOf = (node, at, which) => {
    const given = samples(at.filter((key) => key !== 0).join('.'))
    if (Array.isArray(given)) return given[which]
    if (!isBranch(node)) return sample(node, at.join(''), which)
    const { properties, required } = node.items ?? node
    const least = required.map((key) => [key, valueOf(properties[key], [...at, key], 0)])
    const mapping = { ...Object.fromEntries(least), ...given?.start }
    return node.items ? [mapping] : mapping
  }
  const walk = (node, at, current, wrap) => {
    const name = at.filter((key) => key !== 0).join('.')
    if (!isBranch(node) || Array.isArray(samples(name))) {
      return [{ name, at, set: (which) => wrap(valueOf(node, at, which)) }]
    }
    const value = current ?? valueOf(node, at, 0)
    const [mapping, ...others] = node.items ? value : [value]
    return Object.entries((node.items ?? node).properties).flatMap(([key, child]) =>
      walk(child, [...at, ...(node.items ? [0] : []), key], mapping[key], (leaf) => {
        const changed = { ...mapping, [key]: leaf }
        return wrap(node.items ? [changed, ...others] : changed)
      }),
    )
  }
  return walk(flatten(SCHEMAS[schema], schema, base), [], base, (data) => data)
}
