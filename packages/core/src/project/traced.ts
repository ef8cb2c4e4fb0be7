// The tree and the index as a source is loaded with them. Their memos would hide who reads what.
import { addOnce, noteReader } from '../fs/readers.ts'
import { currentCache } from '../fs/snapshot.ts'
import { ALL_SOURCES, OPTIONAL_KINDS, readingAs } from '../fs/trace.ts'
import type { Tree } from '../fs/tree.ts'
import type { ProjectIndex } from '../types/lint.ts'

function noting<T>(read: (file: string) => T, { absolute }: Tree) {
  return (file: string) => {
    noteReader(currentCache(), absolute(file))
    return read(file)
  }
}

export function tracedTree(tree: Tree): Tree {
  return { ...tree, read: noting(tree.read, tree), readSource: noting(tree.readSource, tree) }
}

/** A search reads many sources for their names or for one word, and an edit is checked for those. */
export function tracedIndex(index: ProjectIndex): ProjectIndex {
  const cache = currentCache()
  if (!cache) return index
  // The result may replace the functions of `index`.
  const plain = { ...index }
  const ask = (name: string) => cache.slice?.ask(name, cache.trace.reader ?? '')
  return {
    ...index,
    read(path) {
      const { reader, viewers } = cache.trace
      if (reader) addOnce(viewers, path, reader)
      return readingAs(undefined, () => plain.read(path))
    },
    find(kind, name) {
      ask(name)
      return readingAs(undefined, () => plain.find(kind, name))
    },
    names(kind) {
      if (OPTIONAL_KINDS.includes(kind)) ask(ALL_SOURCES)
      return readingAs(undefined, () => plain.names(kind))
    },
    mentions(word, except) {
      ask(ALL_SOURCES)
      cache.trace.words.add(word)
      return readingAs(undefined, () => plain.mentions(word, except))
    },
  }
}
