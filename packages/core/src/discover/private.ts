// What a source may not take into the output: secrets, and files from outside the project.
import path from 'node:path'
import { foldersAbove, nameOf, parentOf } from '../model/paths.ts'
import { isInside, type Tree } from './tree.ts'

/** With the copies that editors and file managers make, such as `.env~` and `.env (1)`. */
const ENVIRONMENT_FILE = /^#?\.env(?:rc)?(?![a-z])|\.env(?:\.(?:bak|old|orig|txt))?$/i
const SAMPLE = /(?:^|[._-])(?:example|sample|template|dist)(?:\.|$)/i
const PRIVATE_FOLDER = /(?:^|\/)\.(?:git|envs?)(?:\/|$)/i

/** For a path with `/`. Git's own files may hold a token. */
export function holdsSecrets(file: string): boolean {
  const name = nameOf(file)
  return PRIVATE_FOLDER.test(file) || (ENVIRONMENT_FILE.test(name) && !SAMPLE.test(name))
}

/**
 * Why `source` may not take the existing `file`, judged by where links lead. A source in a linked
 * folder, or in one outside the root, is at home there too.
 */
export function barrier(
  tree: Tree,
  file: string,
  source: string,
): 'secret' | 'outside' | undefined {
  if (holdsSecrets(file)) return 'secret'
  const real = tree.realPath(file)
  const homes = source.startsWith('../') ? ['', parentOf(source)] : foldersAbove(source).reverse()
  const home = homes.find((folder) => isInside(real, tree.realPath(folder)))
  if (home === undefined) return 'outside'
  const below = path.relative(tree.realPath(home), real).replaceAll(path.sep, '/')
  return holdsSecrets(below) ? 'secret' : undefined
}
