// The one way from a file of a definition to its document.
import { holdsSecrets } from '../discover/private.ts'
import { unreadable, type Tree } from '../discover/tree.ts'
import { encodingProblem, parseDocument } from '../document/index.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Document } from '../model/document.ts'
import { nameOf, parentOf } from '../model/paths.ts'
import { decodeText } from '../model/text.ts'

/** A wrongly encoded file has both: its document can still show that it is no definition. */
type Opened = { document: Document; fault?: Diagnostic } | { document?: never; fault: Diagnostic }

export function refusal(path: string, message: string): Diagnostic {
  return { severity: 'error', code: 'unreadable-file', message, path }
}

export function openDocument(tree: Tree, path: string): Opened {
  const link = tree.find(parentOf(path), nameOf(path))?.link
  if (link && holdsSecrets(nameOf(link.replaceAll('\\', '/')))) {
    return { fault: refusal(path, 'This link leads to a file that may hold secrets. Remove it.') }
  }
  let bytes: Uint8Array
  try {
    bytes = tree.read(path)
  } catch (error) {
    return { fault: unreadable(path, error) }
  }
  const document = parseDocument(path, decodeText(bytes))
  const garbled = encodingProblem(bytes)
  if (!garbled) return { document }
  const position = document.positionAt(garbled.range.start)
  return { document, fault: { ...refusal(path, garbled.message), ...position } }
}
