// Reports what is wrong with a marketplace, and with the paths that a plugin names for its members.
import { sniff, type Tree } from '../fs/tree.ts'
import { parseDocument } from '../parse/document.ts'
import { rangeAt } from '../parse/key-edits.ts'
import { MEMBER_KEYS, PLUGIN_LAYOUTS } from '../platforms/plugin-layouts.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { DataPath, Document, Finding, ReaderProblem } from '../types/document.ts'
import type { Placement, Source } from '../types/source.ts'
import { dataOf, isData, trimmedText } from '../utils/data.ts'
import { errorsOnly } from '../utils/diagnostics.ts'
import { childOf, leavesFolder } from '../utils/paths.ts'
import { hasOwnManifest } from './layout.ts'
import {
  declaredPath,
  entryOf,
  entryPlacement,
  readMarketplace,
  type Declaration,
  type MarketplaceFile,
} from './marketplaces.ts'
import { addingEntries } from './plugin-parts.ts'
import { pathsUnder, pluginsOf, resolvePlace, type Plugin } from './plugins.ts'
import { readSource } from './readers.ts'

/** The layout and root of the marketplace that a file is, by its path. */
function marketplaceAt(path: string) {
  const layout = PLUGIN_LAYOUTS.find(
    (each) => each.marketplace && `/${path}`.endsWith(`/${each.marketplace}`),
  )
  return layout && { layout, root: path.slice(0, -layout.marketplace!.length).replace(/\/$/, '') }
}

export function marketplacePlacement(path: string): Placement | undefined {
  const found = marketplaceAt(path)
  return found && { kind: 'addon', name: 'marketplace', folder: found.root, isMarketplace: true }
}

/** From the document's text, which an editor may not have saved yet. */
function marketplaceIn({ path, block }: Document, tree: Tree): MarketplaceFile | undefined {
  const found = marketplaceAt(path)
  return found && readMarketplace(tree, found.root, path, found.layout, dataOf(block?.data))
}

/** A marketplace as the rules see it. It defines nothing itself. */
export function marketplaceSource(
  document: Document,
  { data, entries, root }: MarketplaceFile,
): Source {
  const placement: Placement = {
    kind: 'addon',
    name: 'marketplace',
    folder: root,
    isMarketplace: true,
  }
  if (document.block?.data === undefined) return { document, placement }
  const findings: ReaderProblem[] = []
  const report = (at: DataPath, message: string) =>
    findings.push({ range: rangeAt(document, at), message })

  if (!trimmedText(data.name)) report(['name'], 'A marketplace needs a "name", as text.')
  if (!Array.isArray(data.plugins)) report(['plugins'], 'A marketplace needs a list "plugins".')
  for (const { data: own, entry, source } of entries) {
    const at = (key: string) => ['plugins', entry, key]
    if (!trimmedText(own.name)) report(at('name'), 'A plugin\'s entry needs a "name", as text.')
    else if (entries.find((each) => each.data.name === own.name)!.entry !== entry)
      report(at('name'), `Duplicate plugin "${String(own.name)}". Rename or remove one entry.`)
    const hasSource = isData(own.source) ? own.source.source !== 'local' : trimmedText(own.source)
    if (source === undefined && !hasSource)
      report(at('source'), 'A plugin\'s entry needs a "source", such as its path.')
  }
  return { document, placement, header: errorsOnly(findings) }
}

/** For ESLint: with the definitions that a build reads from its entries. */
export function readMarketplaceSource(document: Document, tree: Tree): Source {
  const marketplace = marketplaceIn(document, tree)!
  const parts = marketplace.entries.flatMap((listed) => {
    const { entry, folder } = listed
    const plugin =
      folder === undefined || hasOwnManifest(tree, folder) ? undefined : pluginsOf(tree)(folder)
    const read = plugin ? [...plugin.ownEntries, ...addingEntries(plugin)] : []
    if (!read.some((each) => each.path === document.path && each.entry === entry)) return []
    const source = readSource(entryOf(document, entry), entryPlacement(listed))
    return source && 'document' in source ? [source, ...(source.parts ?? [])] : []
  })
  return { ...marketplaceSource(document, marketplace), parts }
}

interface MissingPath {
  at: DataPath
  message: string
}

function missingSources({ root, entries }: MarketplaceFile, tree: Tree): MissingPath[] {
  return entries.flatMap(({ entry, source, folder }) => {
    if (source === undefined || folder !== undefined || tree.isLeftOut(childOf(root, source)))
      return []
    const why = leavesFolder(source) ? "lies outside the marketplace's folder" : 'is no folder'
    const message = `This plugin is not built: "${source}" ${why}. Correct the source, or remove the entry.`
    return [{ at: ['plugins', entry, 'source'], message }]
  })
}

function missingMembers(
  { layout, data, entry }: Declaration,
  folder: string,
  tree: Tree,
): MissingPath[] {
  return MEMBER_KEYS.filter((key) => layout.keys[key])
    .flatMap((key) => pathsUnder(data, key))
    .filter(({ text }) => !tree.isLeftOut(childOf(folder, declaredPath(text))))
    .filter(({ text }) => resolvePlace(tree, folder, text, layout).length === 0)
    .map(({ text, at }) => {
      const why = leavesFolder(declaredPath(text)) ? 'lies outside' : 'names nothing in'
      const message = `"${text}" ${why} the plugin's folder. Correct the path, or remove it.`
      return { at: entry === undefined ? at : ['plugins', entry, ...at], message }
    })
}

/** For ESLint: the paths in one manifest or marketplace that lead nowhere. */
export function missingPathsIn({ document, placement }: Source, tree: Tree): Finding[] {
  const { kind, folder, entry, isMarketplace } = placement
  if ((kind !== 'addon' && kind !== 'framework') || folder === undefined || entry !== undefined)
    return []
  const marketplace = isMarketplace && marketplaceIn(document, tree)
  const data = dataOf(document.block?.data)
  const missing = marketplace
    ? [
        ...missingSources(marketplace, tree),
        ...marketplace.entries.flatMap((each) =>
          each.folder === undefined ? [] : missingMembers(each, each.folder, tree),
        ),
      ]
    : (pluginsOf(tree)(folder)?.manifests ?? [])
        .filter(({ path }) => path === document.path)
        .flatMap((each) => missingMembers({ ...each, data }, folder, tree))
  return missing.map(({ at, message }) => ({ range: rangeAt(document, at), message }))
}

function toDiagnostics(path: string, missing: MissingPath[], tree: Tree): Diagnostic[] {
  if (missing.length === 0) return []
  const document = parseDocument(path, sniff(tree, path))
  return missing.map(({ at, message }) => ({
    ...{ severity: 'warning', code: 'missing-path', message, path },
    ...document.positionAt(rangeAt(document, at).start),
  }))
}

/** For a build: the entries whose plugin is not there. */
export function missingPlugins(marketplace: MarketplaceFile, tree: Tree): Diagnostic[] {
  return toDiagnostics(marketplace.path, missingSources(marketplace, tree), tree)
}

/** For a build: the paths that a plugin names for its members, and that lead nowhere. */
export function missingPlaces({ folder, manifests, entries }: Plugin, tree: Tree): Diagnostic[] {
  return [...manifests, ...entries].flatMap((each) =>
    toDiagnostics(each.path, missingMembers(each, folder, tree), tree),
  )
}
