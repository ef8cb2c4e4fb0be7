// Reports the files among the sources that look like definitions, and that the build passes over.
import { CONFIG_FILE } from '../config/file.ts'
import { STUB, STUB_ADVICE, stubTarget } from '../fs/link-stub.ts'
import { snapshot } from '../fs/snapshot.ts'
import { whyBroken, type Tree } from '../fs/tree.ts'
import { parseDocument } from '../parse/document.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { nameOf, PACKAGE_PARENT_FOLDERS, parentOf } from '../utils/paths.ts'
import { warning } from './assets.ts'
import { classify, KIND_FOLDERS, owningSkillFolder, type Layout } from './classify.ts'
import { clientFolderOf, placeAround } from './client-files.ts'
import { isAboutItsFolder, openDocument, readSource, unreadableFile } from './readers.ts'

const FOLDERS = new Set([...KIND_FOLDERS, ...PACKAGE_PARENT_FOLDERS])

/** Notepad adds `.txt`, and Windows hides it. */
function conventionalName(path: string): string {
  const usual = (folder: string) =>
    KIND_FOLDERS.includes(folder.toLowerCase()) ? folder.toLowerCase() : folder
  return path
    .replace(/[^/]+(?=\/)/g, usual)
    .replace(/(?<=\.(?:mdc?|json|ya?ml))\.txt$|(?<=\.json)c$/i, '')
    .replace(/\.markdown$/i, '.md')
}

function whySkipped(path: string, tree: Tree, layout: Layout): string | undefined {
  if (tree.inputs.has(path)) return undefined
  if (tree.isBroken(path)) {
    const isReported = owningSkillFolder(path, layout) !== undefined
    return isReported ? undefined : whyBroken(path)
  }
  const usual = conventionalName(path)
  const placement = usual !== path && classify(usual, layout)
  const text = placement && openDocument(tree, path).document?.text
  const source = placement && text && readSource(parseDocument(usual, text), placement)
  return source && !('skipReason' in source) ? renaming(usual) : undefined
}

/** Only where a kind's folder, a skill or a package would be. */
function isLinkToFolder(path: string, tree: Tree, layout: Layout): boolean {
  if (!FOLDERS.has(nameOf(path)) && !FOLDERS.has(nameOf(parentOf(path)))) return false
  if (owningSkillFolder(path, layout) !== undefined) return false
  const target = stubTarget(tree.absolute(path))
  return target !== undefined && snapshot().typeOf(target) !== 'file'
}

const renaming = (usual: string) => `it is not read under this name. Rename it to ${usual}.`

/** `unplaced` are the discovered files that no kind matches. */
export function misnamedFiles(unplaced: string[], tree: Tree, layout: Layout): Diagnostic[] {
  const diagnostics: Diagnostic[] = []
  const skip = (path: string, reason?: string) =>
    reason && diagnostics.push(warning('skipped-file', `Skipped: ${reason}`, path))
  for (const path of unplaced) {
    const around = placeAround(path)
    const place = around && owningSkillFolder(path, layout) === undefined ? around : undefined
    if (place && /\.mdc?$/i.test(path) && !isAboutItsFolder(path)) {
      const message = `Skipped: no client loads a file with this name from ${place.path}.`
      diagnostics.push({ severity: 'info', code: 'not-a-definition', message, path })
    } else if (!place && clientFolderOf(path) !== undefined && !tree.isBroken(path)) continue
    else if (isLinkToFolder(path, tree, layout)) {
      // An error, because the build would otherwise remove the output of all that it leads to.
      diagnostics.push(unreadableFile(path, `${STUB}. ${STUB_ADVICE}`))
    } else skip(path, whySkipped(path, tree, layout))
  }
  for (const { name, path } of tree.list('')) {
    if (conventionalName(name).toLowerCase() === CONFIG_FILE && !tree.exists(CONFIG_FILE))
      skip(path, renaming(CONFIG_FILE))
  }
  return diagnostics
}
