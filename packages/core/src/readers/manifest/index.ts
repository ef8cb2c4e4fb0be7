// The specification's full extension manifest, for all of its types.
import { posix } from 'node:path'
import {
  dataOf,
  defined,
  filled,
  groupBy,
  isData,
  type Data,
  type DataPath,
} from '../../model/data.ts'
import type { Document, Finding } from '../../model/document.ts'
import { KINDS, type Extension, type Kind, type Origin } from '../../model/extension.ts'
import { manifestClaim } from '../../model/manifest.ts'
import { parentOf } from '../../model/paths.ts'
import { firstLine, type Attachment, type Placement, type Source } from '../../model/source.ts'
import type { Spelling } from '../../model/spelling.ts'
import { inSpelling, isMarkdown, peek } from '../definition.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'
import { readCommon, SHARED_KEYS } from './common.ts'
import { startDraft, type Draft, type Extras } from './draft.ts'
import { TYPES } from './types.ts'

/** The targets add a section for each field, so these kinds only lack an opening. */
const PROMPTED: Kind[] = ['agent', 'skill', 'command', 'behavior', 'prompt']

function openingOf(kind: Kind, { name, description }: Data): string {
  return PROMPTED.includes(kind) ? `# ${String(name)}\n\n${String(description).trim()}\n` : ''
}

function typeMismatch(kind: Kind, draft: Draft): Finding[] {
  const at = ['metadata', 'type']
  const inner = draft.take(at)
  if (typeof inner !== 'string' || inner === kind) return []
  const message = `"metadata.type" is "${inner}", but "type" is "${kind}". Make them the same.`
  return [{ range: draft.rangeOf(at), message }]
}

/** A file is looked for beside the manifest, then in a folder named after the id. */
function attachmentsOf(folder: string, id: string, files: Extras['files'] = []): Attachment[] {
  return files.map(({ file, field }) => {
    const as = posix.join('.', file.replaceAll('\\', '/')).replace(/\/$/, '')
    return { paths: [posix.join(folder, as), posix.join(folder, id, as)], as, field }
  })
}

function joinOrigins(
  document: Document,
  places: Record<string, DataPath>,
  dialect: Origin,
): Origin {
  const own = originOf(document, places)
  return {
    path: document.path,
    locate(field) {
      const [name, key] = field.map(String)
      if (name === 'native' && Object.hasOwn(places, `native.${key}`)) {
        return own.locate([`native.${key}`])
      }
      if (name === 'overrides' && places.overrides)
        return own.locate(['native', ...places.overrides])
      return Object.hasOwn(places, name ?? '') || name === 'body'
        ? own.locate(name === 'body' ? ['description'] : field)
        : dialect.locate(field)
    },
  }
}

/** Lays what the dialect does not know over what it read. */
function complete(read: Extension, document: Document, draft: Draft, extras: Extras): Extension {
  const fields: Data = {}
  const native: Data = { ...read.native }
  const places: Record<string, DataPath> = { description: ['description'] }
  for (const [name, { value, at }] of Object.entries(extras.fields ?? {})) {
    fields[name] = value
    places[name] = at
  }
  for (const path of draft.untaken()) {
    native[path.join('.')] = draft.peek(path)
    places[`native.${path.join('.')}`] = path
  }
  const unbuilt = extras.lack && { platforms: { '*': 'none' }, deployment: undefined }
  const origin = joinOrigins(document, places, read.origin)
  return defined({ ...read, ...fields, ...unbuilt, native: filled(native), origin }) as Extension
}

function read(document: Document, placement: Placement): Source {
  const data = dataOf(document.block?.data)
  const faults: Finding[] = []
  const locate = (path: DataPath) => document.block?.locate(path)
  const header = { data, locate, understood: [], faults }
  const source: Source = { document, placement, header, schema: 'extension', isStrict: true }
  const kind = KINDS.find((each) => each === data.type)
  const type = kind && TYPES[kind]
  if (!type || !isData(data.metadata)) return source

  const draft = startDraft(document, data)
  faults.push(...typeMismatch(kind, draft))
  if (faults.length > 0) return source
  for (const key of ['$schema', 'type']) draft.take([key])
  if (kind === 'team') draft.take(['id'])
  else draft.put('id', ['id'])
  draft.put('description', ['description'])
  for (const key of type.keys.match(/\S+/g) ?? []) draft.put(key, ['metadata', key])
  const own = type.translate?.(draft) ?? {}
  const common = readCommon(draft)
  const extras = { lack: own.lack, fields: { ...common.fields, ...own.fields } }

  const folder = parentOf(document.path)
  const dialect = type.reader.read(draft.asDialect(openingOf(kind, data)), {
    ...placement,
    kind,
    folder,
  })
  // On the first line, a fault would hide the schema's reports of missing fields.
  const isUnplaced = ({ range }: Finding) => range.start === firstLine(document).start
  for (const fault of dialect.header?.faults ?? []) {
    faults.push(isUnplaced(fault) ? { ...fault, range: draft.rangeOf(['metadata']) } : fault)
  }
  if (own.lack) {
    faults.push({
      range: draft.rangeOf(['metadata', 'type']),
      message: own.lack,
      severity: 'warning',
    })
  }

  const files = attachmentsOf(folder, String(data.id), [...common.files, ...(own.files ?? [])])
  const byName = groupBy(files, ({ as }) => as)
  const finish = ({ extension, attachments = [] }: Source): Source => ({
    ...source,
    extension: extension && complete(extension, document, draft, extras),
    attachments: [
      ...[...byName.values()].map(([first]) => first!),
      ...attachments.filter(({ as }) => !byName.has(as)),
    ],
  })
  const { withFiles } = dialect
  return { ...finish(dialect), withFiles: withFiles && ((exists) => finish(withFiles(exists))) }
}

function keysOf(type: unknown): Spelling {
  const kind = KINDS.find((each) => each === type)
  const own = (kind && TYPES[kind]?.keys.match(/\S+/g)) ?? []
  return [...SHARED_KEYS, { metadata: ['type', ...own] }]
}

export const fullManifest: Reader = {
  kinds: [...KINDS],
  recognizes: (document) => !isMarkdown(document) && manifestClaim(document.text) !== undefined,
  withBlocks: (document) => inSpelling(document, keysOf(peek(document, 'type'))),
  read,
}
