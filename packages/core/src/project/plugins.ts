// Tells which folders are plugins, and where their manifests and marketplace entries put the members.
import { sniff, walk, type Tree } from '../fs/tree.ts'
import {
  MEMBER_KEYS,
  PLUGIN_LAYOUTS,
  pluginFolderOf,
  type MemberKey,
  type PluginLayout,
} from '../platforms/plugin-layouts.ts'
import type { Data, DataPath } from '../types/document.ts'
import { dataOf, isData } from '../utils/data.ts'
import { memoized, memoizedWeakly } from '../utils/memo.ts'
import { valueOfKey } from '../utils/names.ts'
import {
  childOf,
  foldersAbove,
  globBase,
  isWithin,
  leavesFolder,
  matchTrees,
  nameOf,
  parentOf,
} from '../utils/paths.ts'
import { isSkillFile, KIND_FOLDERS } from './classify.ts'
import {
  dataIn,
  declaredPath,
  marketplacesOf,
  type Declaration,
  type MarketplaceEntry,
} from './marketplaces.ts'

/** A file or folder with members. */
interface Place {
  key: MemberKey
  path: string
  /** Named by a manifest, as against a default. */
  isListed: boolean
}

interface Members {
  places: Place[]
  /** The conventional folders that a manifest replaces with paths of its own. */
  replaced: { key: MemberKey; by: string }[]
}

export interface Plugin extends Members {
  folder: string
  /** In order of precedence. */
  manifests: Declaration[]
  /** The marketplace entries whose source it is. */
  entries: MarketplaceEntry[]
  /** The entries that are packages themselves, for lack of a manifest or because they share the folder. */
  ownEntries: (MarketplaceEntry & Members)[]
}

/** In a plugin these hold the files that its members use. */
const HELPER_FOLDERS = ['prompts', 'templates', 'tools', 'tasks']
const TELLING_KEYS = [...MEMBER_KEYS, 'hooks', 'mcpServers']
const TELLING_FILES = ['agents', 'commands', 'skills', 'hooks.json', '.mcp.json', 'SKILL.md']

/** The paths under a key: one, a list, or commands by name with a `source` each. */
export function pathsUnder(data: Data, key: MemberKey): { text: string; at: DataPath }[] {
  const value = valueOfKey(data, key)
  const items: [DataPath, unknown][] = Array.isArray(value)
    ? value.map((item: unknown, index) => [[key, index], item])
    : isData(value)
      ? Object.entries(value).map(([name, item]) => [[key, name, 'source'], dataOf(item).source])
      : [[[key], value]]
  return items.flatMap(([at, text]) => (typeof text === 'string' ? [{ text, at }] : []))
}

/** What exists of a path or glob that a plugin names. A skill's main file stands for its folder. */
export function resolvePlace(
  tree: Tree,
  folder: string,
  text: string,
  { hasGlobs }: PluginLayout,
): string[] {
  const path = declaredPath(text)
  if (leavesFolder(path)) return []
  const find = (below: string) => (below === '' ? folder : tree.find(folder, below)?.path)
  const found = find(path)
  if (found !== undefined) return [found]
  const base = hasGlobs ? globBase(path) : undefined
  const start = base === undefined ? undefined : find(base)
  if (start === undefined) return []
  const matches = matchTrees([path])
  return walk(tree, start)
    .map((entry) => entry.path)
    .filter((file) => matches(file.slice(childOf(folder, '').length)))
}

/** `described` have their vendor's default folders; `adding` only add paths. */
function membersOf(
  tree: Tree,
  folder: string,
  described: Declaration[],
  adding: Declaration[] = [],
): Members {
  const places: Place[] = []
  const replaced: Members['replaced'] = []
  for (const key of MEMBER_KEYS) {
    const has = ({ layout, data }: Declaration) =>
      layout.keys[key] !== undefined && valueOfKey(data, key) != null
    // Plugins that share the marketplace's own folder each list their skills.
    const replaces = (each: Declaration) =>
      has(each) &&
      (each.layout.keys[key] === 'replaces' ||
        (key === 'skills' && each.path === childOf(folder, each.layout.marketplace ?? '')))
    const listed = [...described, ...adding]
      .filter(has)
      .flatMap(({ data, layout }) =>
        pathsUnder(data, key).flatMap(({ text }) => resolvePlace(tree, folder, text, layout)),
      )
      .map((path) => (key === 'skills' && isSkillFile(nameOf(path)) ? parentOf(path) : path))
    const defaults = described.flatMap((each) =>
      replaces(each) ? [] : (each.layout.defaults[key] ?? []),
    )
    const by = defaults.includes(key) ? undefined : described.find(replaces)?.path
    if (by) replaced.push({ key, by })
    else defaults.push(key)
    places.push(
      ...listed.map((path) => ({ key, path, isListed: true })),
      ...defaults.map((name) => ({ key, path: childOf(folder, name), isListed: false })),
    )
  }
  const root = tree.list(folder).find(({ name }) => isSkillFile(name))
  if (root && !replaced.some(({ key }) => key === 'skills'))
    places.push({ key: 'skills', path: root.path, isListed: false })
  return { places, replaced }
}

/** Whether the file at `path` can be a member of the plugin at `folder`. */
export function isMemberPath(path: string, folder: string, { places }: Members): boolean {
  const steps = path.slice(childOf(folder, '').length).split('/')
  const isInPlace = (place: Place) => {
    if (place.path !== folder) return isWithin(path, place.path)
    return place.key === 'skills' ? steps.length <= 2 && isSkillFile(nameOf(path)) : !steps[1]
  }
  if (places.some(isInPlace)) return true
  const [first = ''] = steps
  if (steps.length === 1) return /^(?:SOUL\.md|[^/]+\.json)$/i.test(first)
  return KIND_FOLDERS.includes(first) && ![...MEMBER_KEYS, ...HELPER_FOLDERS].includes(first)
}

function manifestsAt(tree: Tree, folder: string, isNamed: boolean): Declaration[] {
  const manifests: Declaration[] = []
  for (const layout of PLUGIN_LAYOUTS) {
    const path = tree.find(folder, layout.manifest)?.path
    if (!path || pluginFolderOf(path) !== folder || manifests.some((each) => each.path === path))
      continue
    const parsed = dataIn(tree, path)
    const data = dataOf(parsed)
    // A file that does not parse is judged by its text, so that its error is reported. There,
    // "type" may belong to a server or a hook.
    const has = (key: string) =>
      parsed === undefined
        ? key !== 'type' && sniff(tree, path).includes(`"${key}"`)
        : valueOfKey(data, key) !== undefined
    const hasName = () =>
      parsed === undefined ? has('name') : typeof valueOfKey(data, 'name') === 'string'
    // Many other programs have a `plugin.json`.
    const isVendors = () =>
      isNamed ||
      manifests.length > 0 ||
      (hasName() &&
        !['id', 'main', 'type'].some(has) &&
        (TELLING_KEYS.some(has) || TELLING_FILES.some((name) => tree.has(folder, name))))
    const isOurs = layout.schema
      ? sniff(tree, path).includes(layout.schema)
      : layout.manifest !== 'plugin.json' || isVendors()
    if (isOurs) manifests.push({ path, layout, data })
  }
  return manifests
}

function readPlugin(tree: Tree, folder: string, entries: MarketplaceEntry[]): Plugin | undefined {
  const manifests = manifestsAt(tree, folder, entries.length > 0)
  if (manifests.length + entries.length === 0) return undefined
  const first = entries.filter(({ path, data }) => path === entries[0]!.path && data.name)
  const listing = first.filter(({ data }) => MEMBER_KEYS.some((key) => key in data))
  const own = manifests.length === 0 ? first : first.length > 1 ? listing : []
  return {
    ...{ folder, manifests, entries },
    ...membersOf(tree, folder, [...manifests, ...own], entries),
    ownEntries: own.map((entry) => ({ ...entry, ...membersOf(tree, folder, [entry]) })),
  }
}

/** The plugin at a folder, if that has a vendor's manifest or a marketplace above it names it. */
export const pluginsOf = memoizedWeakly((tree: Tree) => {
  const named = memoized((root: string) =>
    marketplacesOf(tree)(root).flatMap(({ entries }) =>
      entries.filter((each) => each.source != null),
    ),
  )
  return memoized((folder: string) => {
    const entries = [folder, ...foldersAbove(folder)].flatMap((root) => named(root))
    return readPlugin(
      tree,
      folder,
      entries.filter((each) => each.folder === folder),
    )
  })
})
