import { defined, filled, isData } from '../model/data.ts'
import type { Document } from '../model/document.ts'
import type { Extension, Instructed } from '../model/extension.ts'
import { isKebabCase, toKebabCase } from '../model/names.ts'
import { firstLine, type Placement, type Source } from '../model/source.ts'
import { respellBlock, valueAt, type Spelling } from '../model/spelling.ts'
import type { COMMON } from './fields/common.ts'
import type { Fields, Values } from './fields/table.ts'
import { strings } from './fields/values.ts'
import { knowledgeFiles } from './knowledge.ts'
import { originOf } from './origin.ts'
import { opening, summarize } from './summary.ts'

/** The fields that a kind adds to the common ones, after a dialect has translated them. */
export type Own = Values<typeof COMMON> &
  { [E in Extension as E['kind']]: Pick<E, 'kind'> & Partial<Omit<E, Settled>> }[Extension['kind']]

type Settled = keyof typeof COMMON | 'origin' | 'native'

export function isMarkdown({ path }: Document): boolean {
  return /\.mdc?$/i.test(path)
}

/** A top-level value, under any spelling of its key. */
export function peek({ block }: Document, key: string): unknown {
  return valueAt(block?.data, key)
}

/** For a dialect that reads its keys without a table. */
export function inSpelling(document: Document, spelling: Spelling): Document {
  return { ...document, block: document.block && respellBlock(document.block, spelling) }
}

/** Completes a Markdown definition: settles what all kinds share and adds the kind's own fields. */
export function define(
  document: Document,
  placement: Placement,
  { rest, places, header }: Omit<Fields<typeof COMMON>, 'values'>,
  own: Own,
): Source {
  const { name, id: writtenId, author, metadata = {}, triggers = [], platforms, ...values } = own
  // Claude Code calls a command by its file name, whatever its `name` says.
  const nameIsId = own.kind !== 'rule' && (own.kind !== 'command' || own.platform === 'copilot')
  const id =
    [nameIsId ? name : undefined, writtenId].find((each) => each && isKebabCase(each)) ??
    (toKebabCase(placement.name) || toKebabCase(name ?? ''))
  if (!id) {
    const message =
      'No id can be made from this file\'s name. Add an "id" of lower-case letters a-z, digits and hyphens.'
    header.faults.push({ range: firstLine(document), message })
  }

  const displayName = name === id ? undefined : name
  const labels = Object.entries(metadata).filter(([, value]) => typeof value !== 'object')
  const phrases = triggers.filter((trigger) => typeof trigger === 'string')
  // Other tools keep other things under this key, such as programs and versions.
  const requires = strings(rest.requires)?.every(isKebabCase) ? strings(rest.requires) : undefined
  const native = defined({
    ...rest,
    ...(requires && { requires: undefined }),
    id: writtenId === id ? undefined : writtenId,
    name: own.title && own.title !== displayName ? displayName : undefined,
    author: isData(author) && Object.keys(author).length > 1 ? author : undefined,
    // Kept whole, since it replaces the labels on the source's own platform.
    metadata: labels.length < Object.keys(metadata).length ? metadata : undefined,
  })
  const common: Instructed = {
    id,
    title: own.title ?? displayName,
    description: own.description ?? describe(own.kind, document, id),
    body: document.body,
    platform: own.platform ?? 'claude',
    requires: own.requires ?? (requires && filled(requires)),
    native: filled(native),
    platforms: platforms && filled(platforms),
    namespace: toKebabCase(own.namespace ?? '') || undefined,
    author: isData(author) ? String(author.name) : author,
    metadata: filled(Object.fromEntries(labels.map(([key, value]) => [key, String(value)]))),
    triggerPhrases: filled([...(own.triggerPhrases ?? []), ...phrases]),
    triggers: filled(triggers.filter((trigger) => typeof trigger !== 'string')),
    origin: originOf(document, {
      id: places.name,
      requires: ['requires'],
      title: places.name,
      triggerPhrases: places.triggers,
      ...places,
    }),
  }
  const extension = defined({ ...values, ...common }) as Extension
  const standIn = own.description || !common.description ? undefined : standInOf(document)
  const attachments = filled(knowledgeFiles(document.path, own.knowledge))
  return { document, placement, extension, header, schema: own.kind, standIn, attachments }
}

function standInOf({ body }: Document): Source['standIn'] {
  const { paragraph, title } = opening(body)
  return paragraph ? 'paragraph' : title ? 'title' : 'id'
}

function describe(kind: Own['kind'], { body }: Document, id: string): string {
  if (kind === 'rule' || kind === 'soul') return ''
  return summarize(body) || (kind === 'command' ? id : '')
}
