// A marketplace: the source's own with its entries led to the built plugins, or another vendor's translated.
import { posix } from 'node:path'
import type { Marketplace } from '../../types/definition.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Data } from '../../types/document.ts'
import type { RenderContext } from '../../types/job.ts'
import type { PluginSource } from '../../types/plugin.ts'
import { dataOf, defined, isData, pickKeys, textOf, unique } from '../../utils/data.ts'
import { toKebabCase } from '../../utils/names.ts'
import { someOf } from '../../utils/text.ts'
import { code } from '../markdown.ts'
import { MEMBER_KEYS } from './manifest.ts'
import type { BuiltPlugin } from './plugin.ts'

export interface Listing {
  context: RenderContext
  plugins: BuiltPlugin[]
  source?: Marketplace
}

const formatOf = ({ context }: Listing) => context.target.plugin!.marketplace!
/** Whether the source's marketplace can stay as typed. An entry that is a plugin's only manifest must. */
function isOwn(listing: Listing): boolean {
  const { context, source, plugins } = listing
  const isManifest = plugins.some(({ manifest }) => manifest?.origin.path === source?.path)
  return source?.dialect === context.target.family && (isManifest || !formatOf(listing).isClosed)
}

function gitSource(typed: unknown): PluginSource | undefined {
  const { source: type, repo, url, path, ref, sha } = dataOf(typed)
  const isGit = ['github', 'url', 'git-subdir'].includes(textOf(type) ?? '')
  const address = textOf(typed) ?? (isGit ? (textOf(repo) ?? textOf(url)) : undefined)
  if (!address) return undefined
  const whole = /^[\w.-]+\/[\w.-]+$/.test(address) ? `https://github.com/${address}.git` : address
  return defined({
    type: 'git' as const,
    url: whole,
    path: textOf(path),
    ref: textOf(ref),
    sha: textOf(sha),
  })
}

function translated(listing: Listing, data: Data, source: unknown): Data {
  const format = formatOf(listing)
  const entry = {
    name: data.name,
    source,
    ...pickKeys(data, (key) => format.entryKeys.includes(key)),
  }
  return format.entry?.(defined(entry)) ?? defined(entry)
}

function localEntry(listing: Listing, plugin: BuiltPlugin, base: string, typed?: Data): Data {
  const path = `./${posix.join(base, listing.context.target.plugin!.folder, plugin.id)}`
  const source = formatOf(listing).source({ type: 'local', path })
  if (typed && isOwn(listing)) {
    if (plugin.isOwn) return { ...typed, source }
    const own = pickKeys(typed, (key) => ![...MEMBER_KEYS, 'strict'].includes(key))
    return { ...own, name: plugin.id, source }
  }
  const { description, category } = plugin
  return translated(listing, { description, category, ...typed, name: plugin.id }, source)
}

/** Undefined for one that this marketplace cannot name. */
function outsideEntry(listing: Listing, data: Data): Data | undefined {
  if (isOwn(listing)) return data
  const git = gitSource(data.source)
  const source = git && formatOf(listing).source(git)
  return source ? translated(listing, data, source) : undefined
}

function topFields(listing: Listing): Data {
  const { source, context } = listing
  const { keys } = formatOf(listing)
  const { name, owner, description } = context.config.marketplace
  const takes = (key: string) => isOwn(listing) || keys.includes(key)
  const fields = pickKeys(source?.fields ?? {}, takes)
  // Every source is written out in full.
  if (isData(fields.metadata))
    fields.metadata = pickKeys(fields.metadata, (key) => key !== 'pluginRoot')
  const title = name ?? textOf(source?.fields.name) ?? 'agents'
  const author = owner ?? (source ? undefined : title)
  const options = {
    owner: author && { ...dataOf(fields.owner), name: author },
    description: description ?? (source ? undefined : `Plugins from ${author}.`),
  }
  const id = source && !name ? title : toKebabCase(title)
  return { ...fields, name: id, ...defined(pickKeys(options, (key) => keys.includes(key))) }
}

function unlistedIn({ source, plugins }: Listing): BuiltPlugin[] {
  return plugins.filter(
    ({ id, manifest }) => !manifest || !source?.entries.some((it) => it.package === id),
  )
}

/** `base` is the bundle's folder as seen from the marketplace's root. */
export function marketplaceOf(listing: Listing, base: string): Data {
  const { source, plugins } = listing
  const listed = (source?.entries ?? []).flatMap(({ data, folder, package: id }) => {
    if (folder === undefined) return outsideEntry(listing, data) ?? []
    const plugin = plugins.find(({ manifest }) => id !== undefined && manifest?.id === id)
    return plugin ? localEntry(listing, plugin, base, data) : []
  })
  const added = unlistedIn(listing)
    .filter(({ manifest }) => !source || !manifest)
    .map((plugin) => localEntry(listing, plugin, base))
  const fields = { ...topFields(listing), plugins: [...listed, ...added] }
  return isOwn(listing) ? fields : (formatOf(listing).fields?.(fields) ?? fields)
}

/** What the source's marketplace says that this one does not, and the reverse. */
export function checkMarketplace(listing: Listing): Diagnostic[] {
  const { source, context } = listing
  if (!source) return []
  const { id: target, plugin } = context.target
  const found: Diagnostic[] = []
  const add = (
    names: string[],
    topic: string,
    severity: Diagnostic['severity'],
    say: (list: string) => string,
  ) => {
    if (names.length === 0) return
    const place = { path: source.path, line: 1, column: 1, target, topic }
    found.push({ severity, code: 'dropped-field', message: say(someOf(names.map(code))), ...place })
  }
  const unlisted = unlistedIn(listing).flatMap(({ manifest }) => manifest?.id ?? [])
  add(
    unlisted,
    'plugins not listed',
    'warning',
    (list) =>
      `No entry leads to ${list}, so no client can install what is built from there. Add an entry, or exclude the folder.`,
  )
  if (isOwn(listing)) return found

  const outside = source.entries
    .filter(({ folder }) => folder === undefined)
    .map(({ data }) => data)
  const namesWhere = (isListed: boolean) =>
    outside
      .filter((data) => !!outsideEntry(listing, data) === isListed)
      .map(({ name }) => String(name))
  add(
    namesWhere(false),
    'outside entries omitted',
    'warning',
    (list) =>
      `agentmill cannot write the source of ${list} in ${plugin!.marketplace!.path}, so it is left out there.`,
  )
  add(
    namesWhere(true),
    'outside plugins not translated',
    'info',
    (list) => `Plugins of other repositories are listed, but not translated: ${list}.`,
  )
  const { keys, entryKeys } = formatOf(listing)
  const used = ['$schema', 'name', 'source', 'strict', ...MEMBER_KEYS]
  const others = (data: Data, known: string[]) =>
    Object.keys(data).filter((key) => ![...used, ...known].includes(key))
  const ownerKeys = Object.keys(dataOf(marketplaceOf(listing, '.').owner ?? source.fields.owner))
  const omitted = [
    ...others(source.fields, keys),
    ...others(dataOf(source.fields.owner), ownerKeys).map((key) => `owner.${key}`),
    ...source.entries.flatMap(({ data }) => others(data, entryKeys)),
  ]
  add(
    unique(omitted),
    'marketplace keys omitted',
    'info',
    (list) => `${plugin!.marketplace!.path} has no place for ${list}.`,
  )
  return found
}
