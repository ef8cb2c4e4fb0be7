// Claude's `plugin.json`, AIWG's flat manifest, and the file index that stands in for one.
import { defined, filled, isData, unique } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Package } from '../../model/extension.ts'
import { toKebabCase } from '../../model/names.ts'
import { isCalled, nameOf, packageKindAt, parentOf, PLUGIN_MANIFEST } from '../../model/paths.ts'
import { firstLine } from '../../model/source.ts'
import { inSpelling, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { memory, requiredAmong } from '../fields/package.ts'
import { keepFor } from '../fields/platforms.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'

const { name, id, description, version, author, homepage, license, category, keywords } = COMMON

const MANIFEST = {
  ...{ name, id, description, version, author, homepage, license, category, keywords },
  title: { type: value.text, key: 'displayName' },
  kind: { type: value.text, key: 'type' },
  overrides: COMMON.overrides,
  domain: { type: value.text },
  core: { type: value.flag },
  autoInstall: { type: value.flag },
  requires: { type: value.list },
  memory: { type: memory },
  configSchema: { type: value.mapping },
  defaultConfig: { type: value.mapping },
} satisfies Table

/** Where the members are, and what they need. These pass through the table untaken. */
const MEMBER_KEYS = ['agents', 'commands', 'skills', 'hooks', 'mcpServers', 'entry', 'dependencies']

const isPlugin = ({ path }: Document) => isCalled(path, PLUGIN_MANIFEST)
const isFileIndex = (document: Document) =>
  typeof peek(document, 'path') === 'string' && Array.isArray(peek(document, 'files'))

export const packageManifest: Reader = {
  kinds: ['framework', 'addon'],
  // Web apps and browser extensions have a `manifest.json` too.
  recognizes(document, { folder = '', declared }) {
    const type = peek(document, 'type')
    if (declared || isPlugin(document) || type === 'addon' || type === 'framework') return true
    if (!packageKindAt(folder) || peek(document, 'manifest_version') !== undefined) return false
    return nameOf(parentOf(folder)) !== 'plugins' || isFileIndex(document)
  },
  withBlocks: (document) => inSpelling(document, MEMBER_KEYS),
  read(document, placement) {
    const { values, rest, places, header } = readFields(document, MANIFEST)
    const { name, id: writtenId, kind, author, core, autoInstall, ...others } = values
    const named = isPlugin(document) ? [name, placement.name] : [writtenId, placement.name, name]
    const id = named.map((each) => toKebabCase(each ?? '')).find(Boolean) ?? ''
    if (!id) {
      const message = 'Add a "name" of lower-case letters a-z, digits and hyphens.'
      header.faults.push({ range: firstLine(document), message })
    }
    const contact = isData(author) && Object.keys(author).length > 1 ? { author } : {}
    const fallbackKind = placement.kind === 'framework' ? 'framework' : 'addon'
    const required = requiredAmong(rest.dependencies)
    // A plugin's own list goes back as it was written, with its versions.
    if (!isPlugin(document) && Array.isArray(rest.dependencies)) delete rest.dependencies
    places.requires ??= required.at
    const extension = defined<Package>({
      ...others,
      requires: filled(unique([...(values.requires ?? []), ...required.names])),
      kind: kind === 'framework' || kind === 'addon' ? kind : fallbackKind,
      id,
      title: values.title ?? (name === id ? undefined : name),
      description: values.description ?? '',
      body: '',
      // AIWG's keys must not reach Claude Code, which rejects a plugin over one of another type.
      platform: isPlugin(document) ? 'claude' : 'generic',
      author: isData(author) ? String(author.name) : author,
      deployment: filled(defined({ core, autoInstall })),
      native: isFileIndex(document) ? undefined : filled(rest),
      overrides: keepFor('claude-plugin', contact, values.overrides),
      origin: originOf(document, {
        id: places.name,
        title: places.name,
        deployment: places.autoInstall,
        ...places,
      }),
    })
    const schema = isPlugin(document) || isFileIndex(document) ? undefined : extension.kind
    return { document, placement, extension, header, schema }
  },
}
