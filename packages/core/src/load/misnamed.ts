// Files that a build would pass over in silence, though they were plainly meant for it.
import { CONFIG_FILE } from '../config/index.ts'
import { classify, KIND_FOLDERS, owningSkillFolder, type Layout } from '../discover/classify.ts'
import type { Tree } from '../discover/tree.ts'
import { parseDocument } from '../document/index.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { nameOf, parentOf } from '../model/paths.ts'
import { readSource } from '../readers/index.ts'
import { openDocument } from './text.ts'

/** Notepad adds `.txt`, and Windows hides it. */
function usualName(path: string): string {
  const usual = (folder: string) =>
    KIND_FOLDERS.includes(folder.toLowerCase()) ? folder.toLowerCase() : folder
  return path
    .replace(/[^/]+(?=\/)/g, usual)
    .replace(/(?<=\.(?:mdc?|json|ya?ml))\.txt$|(?<=\.json)c$/i, '')
    .replace(/\.markdown$/i, '.md')
}

function reasonToMention(path: string, tree: Tree, layout: Layout): string | undefined {
  if (tree.inputs.has(path)) return undefined
  if (tree.find(parentOf(path), nameOf(path))?.type === 'broken-link') {
    const isReported = owningSkillFolder(path, layout) !== undefined
    return isReported ? undefined : 'this link leads nowhere. Repair or remove it.'
  }
  const usual = usualName(path)
  const placement = usual !== path && classify(usual, layout)
  const text = placement && openDocument(tree, path).document?.text
  const source = placement && text && readSource(parseDocument(usual, text), placement)
  return source && !('impostor' in source) ? renaming(usual) : undefined
}

const renaming = (usual: string) => `it is not read under this name. Rename it to ${usual}.`

/** `unplaced` are the files that were found among the sources and are none. */
export function misnamedFiles(unplaced: string[], tree: Tree, layout: Layout): Diagnostic[] {
  const configs = tree.list('').filter(({ name }) => usualName(name).toLowerCase() === CONFIG_FILE)
  const reasons = [
    ...unplaced.map((path) => ({ path, reason: reasonToMention(path, tree, layout) })),
    ...configs
      .filter(() => !tree.exists(CONFIG_FILE))
      .map(({ path }) => ({ path, reason: renaming(CONFIG_FILE) })),
  ]
  return reasons.flatMap(({ path, reason }) =>
    reason
      ? [{ severity: 'warning', code: 'skipped-file', message: `Skipped: ${reason}`, path }]
      : [],
  )
}
