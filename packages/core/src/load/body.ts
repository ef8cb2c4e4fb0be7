// A full manifest's body is a file of its own.
import type { Tree } from '../discover/tree.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import { nameOf } from '../model/paths.ts'
import { withLf } from '../model/text.ts'
import { openDocument } from './text.ts'

export function withBodyFile(
  extension: Extension,
  path: string,
  tree: Tree,
  diagnostics: Diagnostic[],
): Extension {
  const { document, fault } = openDocument(tree, path)
  if (fault) diagnostics.push(fault)
  if (fault || !document) return extension
  // A template's frontmatter belongs to the document that is made from it.
  const isWhole = extension.kind === 'template'
  if (document.block && !isWhole) {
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
    body: isWhole ? withLf(document.text) : document.body,
    files: files?.length ? files : undefined,
  }
}
