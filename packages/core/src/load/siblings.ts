import { isInside, type Tree } from '../discover/tree.ts'
import { decodeText, parseDocument } from '../document/index.ts'
import { parentOf } from '../model/paths.ts'
import type { Siblings } from '../model/source.ts'

/** Lets a reader see the other files of its definition. A link out of the project is not followed. */
export function siblingsIn(tree: Tree): Siblings {
  const listing = (wanted: 'file' | 'folder') => (folder: string) =>
    tree
      .list(folder)
      .filter(({ type, link }) => type === wanted && (!link || isInside(link, tree.realPath(''))))
      .map(({ path }) => path)
  const list = listing('file')
  return {
    list,
    folders: listing('folder'),
    read: (path) =>
      list(parentOf(path)).includes(path)
        ? parseDocument(path, decodeText(tree.read(path)))
        : undefined,
  }
}
