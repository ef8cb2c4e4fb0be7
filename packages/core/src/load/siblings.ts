import { isInside, type Tree } from '../discover/tree.ts'
import { decodeText, parseDocument, tooLong } from '../document/index.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { parentOf } from '../model/paths.ts'
import { isTooLong } from '../model/source-size.ts'
import type { Siblings } from '../model/source.ts'

/** Lets a reader see the other files of its definition. A link out of the project is not followed. */
export function siblingsIn(tree: Tree, diagnostics: Diagnostic[]): Siblings {
  const listing = (wanted: 'file' | 'folder') => (folder: string) =>
    tree
      .list(folder)
      .filter(({ type, link }) => type === wanted && (!link || isInside(link, tree.realPath(''))))
      .map(({ path }) => path)
  const list = listing('file')
  return {
    list,
    folders: listing('folder'),
    read(path) {
      if (!list(parentOf(path)).includes(path)) return undefined
      const text = decodeText(tree.read(path))
      if (!isTooLong(text)) return parseDocument(path, text)
      const place = { path, line: 1, column: 1 }
      const { message } = tooLong()
      diagnostics.push({ severity: 'error', code: 'unreadable-file', message, ...place })
      return undefined
    },
  }
}
