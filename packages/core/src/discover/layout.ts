import { KINDS } from '../model/extension.ts'
import { memoized } from '../model/lazy.ts'
import { manifestClaim } from '../model/manifest.ts'
import type { Config } from '../model/options.ts'
import { nameOf, parentOf, PLUGIN_MANIFEST } from '../model/paths.ts'
import { signedKind } from '../model/signatures.ts'
import { isInKindFolder, isSkillFile, type Layout } from './classify.ts'
import { entryFinder } from './entries.ts'
import { matchFiles } from './globs.ts'
import type { Tree } from './tree.ts'

/** Answers from the disk, looking only at the folders that it is asked about. */
export function layoutOf(tree: Tree, kinds: Config['kinds']): Layout {
  const matchers = KINDS.flatMap((kind) => {
    const globs = kinds[kind]
    return globs ? [{ kind, matches: matchFiles(globs.map(tree.relative).filter(Boolean)) }] : []
  })
  return {
    declaredKind: (path) => matchers.find(({ matches }) => matches(path))?.kind,
    isSkillFolder: memoized((folder: string) => skillFileIn(tree, folder) !== undefined),
    isPackageFolder: memoized((folder: string) => tree.has(folder, PLUGIN_MANIFEST)),
    entryAt: entryFinder(tree),
    exists: (path) => tree.has(parentOf(path), nameOf(path)),
    signedKind: memoized((path: string) => signedKind(textOf(tree, path))),
    manifestAt: memoized((path: string) => manifestClaim(textOf(tree, path))),
  }
}

/** A file that cannot be read is reported when it is loaded. */
function textOf(tree: Tree, path: string): string {
  try {
    return tree
      .read(path)
      .toString()
      .replace(/^\ufeff/, '')
  } catch {
    return ''
  }
}

export function skillFileIn(tree: Tree, folder: string): string | undefined {
  return tree
    .list(folder)
    .find(({ name, path, type }) => type !== 'folder' && isSkillFile(name) && !isInKindFolder(path))
    ?.path
}
