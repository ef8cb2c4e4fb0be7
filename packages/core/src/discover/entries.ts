// Manifests may keep a kind's members somewhere else than in the folder of its name.
import { posix } from 'node:path'
import { memoized } from '../model/lazy.ts'
import { isCalled, MANIFESTS, nameOf, parentOf, PLUGIN_MANIFEST } from '../model/paths.ts'
import { valueAt } from '../model/spelling.ts'
import { glanceAtJson } from '../model/text.ts'
import { KIND_FOLDERS } from './classify.ts'
import { glanceAt, type Tree } from './tree.ts'

const PLUGIN_ENTRIES = ['agents', 'commands', 'skills']

/** The manifests of the package at `folder`, in order of precedence. */
export function manifestsIn(tree: Tree, folder: string): string[] {
  return MANIFESTS.flatMap((name) => tree.find(folder, name)?.path ?? [])
}

/** From a folder or file that the package at `folder` names, to the kind folder that it stands for. */
function readEntries(tree: Tree, folder: string): Map<string, string> {
  const entries = new Map<string, string>()
  const [manifest] = manifestsIn(tree, folder)
  if (!manifest) return entries
  const data = glanceAtJson(glanceAt(tree, manifest))
  const isPlugin = isCalled(manifest, PLUGIN_MANIFEST)
  const places = isPlugin ? data : valueAt(data, 'entry')
  for (const kindFolder of isPlugin ? PLUGIN_ENTRIES : KIND_FOLDERS) {
    for (const place of [valueAt(places, kindFolder)].flat()) {
      if (typeof place !== 'string') continue
      const below = posix.normalize(place.replaceAll('\\', '/')).replace(/\/$/, '')
      const isConventional = below === kindFolder || below.startsWith(`${kindFolder}/`)
      const found = !isConventional && tree.find(folder, below)
      if (found) entries.set(found.path, kindFolder)
    }
  }
  return entries
}

const readers = new WeakMap<Tree, (folder: string) => Map<string, string>>()

/** Reads each manifest once. */
export function entriesOf(tree: Tree, folder: string): Map<string, string> {
  if (!readers.has(tree))
    readers.set(
      tree,
      memoized((each: string) => readEntries(tree, each)),
    )
  return readers.get(tree)!(folder)
}

/** Tells which kind folder a manifest above `path` says that it stands for. */
export function entryFinder(tree: Tree): (path: string) => string | undefined {
  const own = (folder: string) => entriesOf(tree, folder)
  const inherited = memoized((folder: string): Map<string, string> => {
    if (folder === '' || nameOf(folder) === '..') return own(folder)
    const above = inherited(parentOf(folder))
    return own(folder).size > 0 ? new Map([...above, ...own(folder)]) : above
  })
  return (path) => inherited(parentOf(path)).get(path)
}
