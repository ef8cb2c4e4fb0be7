import { barrier } from '../discover/private.ts'
import type { Tree } from '../discover/tree.ts'
import { entryLike } from '../discover/typed-paths.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Siblings } from '../model/source.ts'
import { withLf } from '../model/text.ts'
import { openDocument, refusal } from './text.ts'

const REASONS = {
  secret: 'may hold secrets. Name another file.',
  outside: 'leads outside the project. Put a copy here.',
}

/** Lets a reader see the other files of the definition at `source`. Adds faults to `diagnostics`. */
export function siblingsOf(source: string, tree: Tree, diagnostics: Diagnostic[]): Siblings {
  // What a listing leaves out is reported when the files are copied.
  const listing = (wanted: 'file' | 'folder') => (folder: string) =>
    tree
      .list(folder)
      .filter(({ type, path }) => type === wanted && !barrier(tree, path, source))
      .map(({ path }) => path)
  return {
    list: listing('file'),
    folders: listing('folder'),
    read(wanted) {
      const entry = entryLike(tree, wanted)
      if (!entry || entry.type === 'folder') return undefined
      const barred = entry.type === 'file' && barrier(tree, entry.path, source)
      const { document, fault } = barred
        ? { fault: refusal(entry.path, `${source} needs this, but it ${REASONS[barred]}`) }
        : openDocument(tree, entry.path)
      if (fault) diagnostics.push(fault)
      return fault ? undefined : document && { ...document, text: withLf(document.text) }
    },
  }
}
