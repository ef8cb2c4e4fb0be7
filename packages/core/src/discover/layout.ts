import { KINDS } from '../model/extension.ts'
import { memoized } from '../model/lazy.ts'
import { manifestClaim } from '../model/manifest.ts'
import type { Config } from '../model/options.ts'
import { nameOf, parentOf, PLUGIN_MANIFEST } from '../model/paths.ts'
import { isSignedAgent } from '../model/signatures.ts'
import { isInKindFolder, isSkillFile, type Layout } from './classify.ts'
import { entryFinder } from './entries.ts'
import { matchFiles } from './globs.ts'
import { glanceAt, type Tree } from './tree.ts'

/** Answers from the disk, looking only at the folders that it is asked about. */
export function layoutOf(tree: Tree, kinds: Config['kinds']): Layout {
  const matchers = KINDS.flatMap((kind) => {
    const globs = kinds[kind]
    return globs ? [{ kind, matches: matchFiles(globs.map(tree.relative).filter(Boolean)) }] : []
  })
  return {
    declaredKind: (path) => matchers.find(({ matches }) => matches(path))?.kind,
    isSkillFolder: memoized((folder: string) => skillFileIn(tree, folder) !== undefined),
    isPackageFolder: memoized((folder: string) => tree.find(folder, PLUGIN_MANIFEST) !== undefined),
    entryAt: entryFinder(tree),
    find: (path) => tree.find(parentOf(path), nameOf(path))?.path,
    isSignedAgent: memoized((path: string) => isSignedAgent(glanceAt(tree, path))),
    manifestAt: memoized((path: string) => manifestClaim(glanceAt(tree, path))),
  }
}

export function skillFileIn(tree: Tree, folder: string): string | undefined {
  return tree
    .list(folder)
    .find(({ name, path, type }) => type !== 'folder' && isSkillFile(name) && !isInKindFolder(path))
    ?.path
}
