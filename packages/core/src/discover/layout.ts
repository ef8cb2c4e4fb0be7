import { KINDS } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
import { PLUGIN_MANIFEST } from '../model/paths.ts'
import { isInKindFolder, isSkillFile, type Layout } from './classify.ts'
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
    isSkillFolder: (folder) => skillFileIn(tree, folder) !== undefined,
    isPackageFolder: (folder) => tree.has(folder, PLUGIN_MANIFEST),
  }
}

export function skillFileIn(tree: Tree, folder: string): string | undefined {
  return tree
    .list(folder)
    .find(({ name, path, type }) => type !== 'folder' && isSkillFile(name) && !isInKindFolder(path))
    ?.path
}
