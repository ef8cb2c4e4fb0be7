// A full manifest's body is a file of its own.
import { unreadable, type Tree } from '../discover/tree.ts'
import { decodeText, encodingProblem, parseDocument } from '../document/index.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import { nameOf } from '../model/paths.ts'

export function withBodyFile(
  extension: Extension,
  path: string,
  tree: Tree,
  diagnostics: Diagnostic[],
): Extension {
  let bytes: Uint8Array
  try {
    bytes = tree.read(path)
  } catch (error) {
    diagnostics.push(unreadable(path, error))
    return extension
  }
  const document = parseDocument(path, decodeText(bytes))
  const garbled = encodingProblem(bytes)
  if (garbled) {
    const place = { path, ...document.positionAt(garbled.range.start) }
    diagnostics.push({
      severity: 'error',
      code: 'unreadable-file',
      message: garbled.message,
      ...place,
    })
  }
  // A template's frontmatter belongs to the document that is made from it.
  const isWhole = extension.kind === 'template'
  if (document.block && !isWhole && !garbled) {
    const message = `This file is the body of ${extension.origin.path}, so its frontmatter is ignored. Move the keys to the manifest.`
    diagnostics.push({
      severity: 'warning',
      code: 'dropped-field',
      message,
      path,
      line: 1,
      column: 1,
    })
  }
  const files = extension.files?.filter((file) => file.path !== nameOf(path))
  return {
    ...extension,
    body: isWhole ? document.text.replace(/\r\n?/g, '\n') : document.body,
    files: files?.length ? files : undefined,
  }
}
