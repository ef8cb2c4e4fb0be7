// Manifests may keep a kind's members somewhere else than in the folder of its name.
import { posix } from 'node:path'
import { isData, type Data } from '../model/data.ts'
import { memoized } from '../model/lazy.ts'
import { childOf, MANIFESTS, nameOf, parentOf, PLUGIN_MANIFEST } from '../model/paths.ts'
import { KIND_FOLDERS } from './classify.ts'
import type { Tree } from './tree.ts'

/** A manifest that cannot be parsed is reported when it is read as a source. */
function parseManifest(tree: Tree, file: string): Data {
  try {
    const data: unknown = JSON.parse(
      tree
        .read(file)
        .toString()
        .replace(/^\ufeff/, ''),
    )
    return isData(data) ? data : {}
  } catch {
    return {}
  }
}

/** From a folder or file that the package at `folder` names, to the kind folder that it stands for. */
function readEntries(tree: Tree, folder: string): Map<string, string> {
  const entries = new Map<string, string>()
  const manifest = MANIFESTS.find((name) => tree.has(folder, name))
  if (!manifest) return entries
  const data = parseManifest(tree, childOf(folder, manifest))
  const { agents, commands, skills, entry } = data
  const places = manifest === PLUGIN_MANIFEST ? { agents, commands, skills } : entry
  for (const [kindFolder, written] of Object.entries(isData(places) ? places : {})) {
    if (!KIND_FOLDERS.includes(kindFolder)) continue
    for (const place of [written].flat()) {
      if (typeof place !== 'string') continue
      const below = posix.normalize(place).replace(/\/$/, '')
      const isConventional = below === kindFolder || below.startsWith(`${kindFolder}/`)
      if (!isConventional && tree.has(folder, below))
        entries.set(childOf(folder, below), kindFolder)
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
