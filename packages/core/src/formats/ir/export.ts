// Exports definitions as IR documents, without loss.
import { isDeepStrictEqual } from 'node:util'
import { schemaProblems } from '../../parse/schema.ts'
import { IR_METADATA_TARGET, IR_PLATFORMS } from '../../platforms/names.ts'
import type { Definition, Project, Restored } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { IrDocument } from '../../types/ir.ts'
import { dataOf, defined, groupBy, isData, sortedByKey, valueBelow } from '../../utils/data.ts'
import { asciiIds, keyOf, sourcePaths, writtenAt } from '../../utils/definitions.ts'
import * as codec from './codec.ts'

export interface Exported {
  definition: Definition
  asciiId: string
  document: IrDocument
}

/** Substitutes for the two fields that the IR requires, where the real values do not fit it. */
function requiredFields({ kind, description }: Definition, id: string): IrDocument {
  const name = (id.length < 2 ? `${id}-${kind}` : id).slice(0, 64).replace(/-+$/, '')
  const text = Array.from(description).slice(0, 1000).join('')
  return { ir_version: '1.0', name, description: text || `The ${kind} ${id}.` }
}

function isIrDocument(data: unknown): data is IrDocument {
  return schemaProblems('ir', data).length === 0
}

/** Divides the stored fields into a document of those that the IR's schema accepts, and the rest. */
function splitFields(definition: Definition, stored: Data, asciiId: string) {
  const required = requiredFields(definition, asciiId)
  const documentOf = (places: [string, string[]][]) => {
    const document: Data = { ...required }
    for (const [field, [key = '', below]] of places)
      document[key] = below ? { ...dataOf(document[key]), [below]: stored[field] } : stored[field]
    return document
  }
  const given = Object.entries(codec.IR_PLACES).filter(([field]) => stored[field] !== undefined)
  const problems = schemaProblems('ir', documentOf(given))
  const accepted = given.filter(
    ([, place]) => !problems.some(({ path }) => place.every((key, index) => path[index] === key)),
  )
  const document = documentOf(accepted)
  const metadata = dataOf(document.metadata)
  // These are only for other tools, and must not be read back as fields.
  const derived = defined({
    source_platform: metadata.source_platform
      ? undefined
      : (IR_PLATFORMS[definition.dialect] ?? 'unknown'),
    source_file: metadata.source_file ? undefined : writtenAt(definition.origin),
  })
  document.metadata = { ...metadata, ...derived }
  if (!isIrDocument(document)) return { document: required, rest: stored, derived: [] }
  const rest = { ...stored }
  for (const [field] of accepted) rest[field] = undefined
  return { document, rest, derived: Object.keys(derived) }
}

/** A definition's document without our own extension, and what is left for that. */
function splitDefinition(definition: Definition, asciiId: string) {
  const { origin, ...fields } = definition
  const { platformExtensions, ...stored } = codec.writeDefinition(fields)
  const overrides = definition.overrides?.[IR_METADATA_TARGET]
  const labels = valueBelow(overrides, 'metadata', IR_METADATA_TARGET)
  const own = dataOf(platformExtensions)
  const extensions = { ...(isData(labels) && { [IR_METADATA_TARGET]: labels }), ...own }
  return { ...splitFields(definition, stored, asciiId), own, extensions }
}

/** Without our extension, which is there to rebuild the source from, and holds every bundled file. */
export function plainDocument(definition: Definition, asciiId: string): Data {
  const { document, extensions } = splitDefinition(definition, asciiId)
  const others = Object.entries(extensions).filter(([key]) => key !== codec.OUR_EXTENSION)
  const rest = others.length > 0 ? { platform_extensions: Object.fromEntries(others) } : {}
  return { ...document, metadata: { ...document.metadata, ...rest } }
}

function toDocument(definition: Definition, restored: Restored, asciiId: string): IrDocument {
  const { document, rest, derived, own, extensions } = splitDefinition(definition, asciiId)
  const part = codec.envelope.write({
    format: codec.FORMAT,
    kind: definition.kind,
    // Sorted, so that a document that is read and written again has the same bytes.
    model: sortedByKey(defined(rest)),
    restored: dataOf(codec.restoredCodec(definition.kind).write(restored)),
    derived,
    own: Object.keys(own),
  })
  // The digest must be that of the values as JSON gives them back.
  const ours = dataOf(JSON.parse(JSON.stringify(part)))
  const platform_extensions = {
    ...extensions,
    [codec.OUR_EXTENSION]: { ...ours, digest: codec.digestOf(ours) },
  }
  return { ...document, metadata: { ...document.metadata, platform_extensions } }
}

/** How a package's own view of a member differs from the project's. */
function differences(member: Definition, linked: Definition): Data {
  const other = new Map(Object.entries(linked))
  const changed = Object.entries(member).filter(
    ([key, value]) => key !== 'origin' && !isDeepStrictEqual(value, other.get(key)),
  )
  return Object.fromEntries(changed)
}

/** A manifest may hold several definitions, each of which locates its own fields. */
function isFrom({ kind, origin }: Definition, linked: Definition): boolean {
  const isCopy = origin.path !== linked.origin.path
  return kind === linked.kind && (isCopy || origin.locate === linked.origin.locate)
}

/** What gets a document: the definitions, and the package manifests that no source declares. */
export function exportedDefinitions({ definitions, packages }: Project) {
  const manifests = packages.flatMap(({ manifest }) => manifest ?? [])
  const declared = new Set(definitions.map(({ origin }) => origin.path))
  const implied = manifests.filter(({ origin }) => !declared.has(origin.path))
  const ascii = asciiIds(definitions)
  return [...definitions, ...implied].map((definition) => ({
    definition,
    asciiId: ascii.get(keyOf(definition)) ?? definition.id,
  }))
}

export function exportProject(project: Project): Exported[] {
  const { packages } = project
  const members = groupBy(
    packages.flatMap((group) => group.members.map((member) => ({ member, group }))),
    ({ member }) => member.origin.path,
  )
  return exportedDefinitions(project).map(({ definition, asciiId }) => {
    const memberships = sourcePaths(definition)
      .flatMap((path) => members.get(path) ?? [])
      .filter(({ member }) => isFrom(member, definition))
      .map(({ member, group }) => ({
        package: group.manifest?.id,
        path: writtenAt(member.origin),
        changes: differences(member, definition),
      }))
    const group = packages.find(
      ({ manifest }) =>
        manifest?.origin.path === definition.origin.path && isFrom(manifest, definition),
    )
    const { origin } = definition
    const folder = origin.restored ? origin.restored.folder : (group?.folder ?? origin.home)
    const restored = { path: writtenAt(origin), memberships, pluginFiles: group?.files, folder }
    return { definition, asciiId, document: toDocument(definition, restored, asciiId) }
  })
}
