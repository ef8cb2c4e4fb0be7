// Reads each vendor's `marketplace.json`: which plugins it names, and where those of this project lie.
import { posix } from 'node:path'
import { sniff, type Tree } from '../fs/tree.ts'
import { parseDocument } from '../parse/document.ts'
import { PLUGIN_LAYOUTS, type PluginLayout } from '../platforms/plugin-layouts.ts'
import { blockAt } from '../read/definition.ts'
import type { Project } from '../types/definition.ts'
import type { Data, Document } from '../types/document.ts'
import type { Placement } from '../types/source.ts'
import { dataOf, defined } from '../utils/data.ts'
import { memoized, memoizedWeakly } from '../utils/memo.ts'
import { childOf, leavesFolder } from '../utils/paths.ts'

/** What describes a plugin: its manifest, or its entry in a marketplace. */
export interface Declaration {
  path: string
  layout: PluginLayout
  data: Data
  /** Its index among a marketplace's `plugins`. */
  entry?: number
}

export interface MarketplaceEntry extends Declaration {
  entry: number
  /** For a plugin that lies beside the marketplace: its source, as a path from there. */
  source?: string
  /** Where that is, if it exists. */
  folder?: string
}

export interface MarketplaceFile extends Declaration {
  /** The folder that its sources start from. */
  root: string
  entries: MarketplaceEntry[]
}

const ENTRY_KEYS = ['source', 'strict', 'tags', 'policy']
const REMOTE = /^(?:[a-z][a-z+.-]+:|[^/]+@)/i

/** A path that a manifest gives, without `./` or a last slash. Empty for the folder itself. */
export function declaredPath(text: string): string {
  return posix.normalize(text.replaceAll('\\', '/')).replace(/^\.\/?$|(?<=.)\/$/, '')
}

export const dataIn = (tree: Tree, path: string): unknown =>
  parseDocument(path, sniff(tree, path)).block?.data

/** An entry as the manifest of its plugin, without the keys that only a marketplace has. */
export function entryOf(marketplace: Document, index: number): Document {
  const { block, ...entry } = blockAt(marketplace, ['plugins', index])
  const keys = Object.entries(dataOf(block!.data)).filter(([key]) => !ENTRY_KEYS.includes(key))
  return { ...entry, block: { ...block!, data: Object.fromEntries(keys) } }
}

/** The entry as a source: the manifest of its plugin. */
export function entryPlacement({ entry, folder, data, layout }: MarketplaceEntry): Placement {
  return { kind: 'addon', name: String(data.name), folder, platform: layout.platform, entry }
}

function localSource({ source }: Data): string | undefined {
  if (typeof source === 'string') return REMOTE.test(source) ? undefined : source
  const { source: type, path, url } = dataOf(source)
  if (type === 'local') return typeof path === 'string' ? path : undefined
  // Codex takes a relative URL for the marketplace's own repository.
  return type === 'url' && typeof url === 'string' && /^\.(?:\/|$)/.test(url) ? url : undefined
}

export function readMarketplace(
  tree: Tree,
  root: string,
  path: string,
  layout: PluginLayout,
  data = dataOf(dataIn(tree, path)),
): MarketplaceFile {
  const { pluginRoot } = dataOf(data.metadata)
  const folderAt = (source: string) => {
    const found = leavesFolder(source) ? undefined : tree.find(root, source)
    return source === '' ? root : found?.type === 'folder' ? found.path : undefined
  }
  const listed: unknown[] = Array.isArray(data.plugins) ? data.plugins : []
  const entries = listed.map((item, entry): MarketplaceEntry => {
    const declaration = { path, layout, data: dataOf(item), entry }
    const typed = localSource(declaration.data)
    if (typed === undefined) return declaration
    const plain = declaredPath(typed)
    const below = typeof pluginRoot === 'string' ? declaredPath(childOf(pluginRoot, typed)) : plain
    // People write a source both with and without `pluginRoot` in it.
    const sources = typed.startsWith('.') ? [plain, below] : [below, plain]
    const source = sources.find((each) => folderAt(each) !== undefined) ?? sources[0]!
    return defined({ ...declaration, source, folder: folderAt(source) })
  })
  return { path, layout, data, root, entries }
}

/** The marketplaces of a folder, in order of precedence. Reads each once. */
export const marketplacesOf = memoizedWeakly((tree: Tree) =>
  memoized((root: string): MarketplaceFile[] =>
    PLUGIN_LAYOUTS.flatMap((layout) => {
      const found = layout.marketplace && tree.find(root, layout.marketplace)
      return found ? [readMarketplace(tree, root, found.path, layout)] : []
    }),
  ),
)

/** The project with its marketplaces, each local entry with the package that is built from it. */
export function withMarketplaces(project: Project, files: MarketplaceFile[]): Project {
  if (files.length === 0) return project
  function packageOf({ folder, data }: MarketplaceEntry): string | undefined {
    const here = project.packages.flatMap((group) =>
      group.manifest && folder !== undefined && group.folder === folder ? [group] : [],
    )
    const named = here.find(({ manifest }) => manifest!.origin.entryName === data.name)
    // Another marketplace may have another name for a folder's only plugin.
    const only = here.length === 1 && !here[0]!.sharesFolder ? here[0] : undefined
    return (named ?? here.find(({ manifest }) => !manifest!.origin.entryName) ?? only)?.manifest!.id
  }
  const marketplaces = files.map(({ path, layout, data: { plugins: _, ...fields }, entries }) => ({
    ...{ path, dialect: layout.platform, fields },
    entries: entries
      .filter(({ data }) => data.name && data.source)
      .map((entry) =>
        defined({ data: entry.data, folder: entry.folder, package: packageOf(entry) }),
      ),
  }))
  return { ...project, marketplaces }
}
