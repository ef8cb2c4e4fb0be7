// Reports the folders under `skills/` that were meant for a skill, and lack its SKILL.md.
import { sniff, type Tree } from '../fs/tree.ts'
import { parseDocument } from '../parse/document.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { unique } from '../utils/data.ts'
import { valueOfKey } from '../utils/names.ts'
import { childOf, foldersAbove, nameOf, parentOf } from '../utils/paths.ts'
import { warning } from './assets.ts'
import type { discover } from './discover.ts'

const SKILL_PARTS = ['scripts', 'references', 'assets']
const HELPERS = /^[_.]|^(?:shared|common|lib)$/

/** Other folders there may hold what several skills share. */
function looksLikeSkill(folder: string, tree: Tree): boolean {
  // The listing lacks a SKILL.md that we wrote.
  if (tree.isLeftOut(childOf(folder, 'SKILL.md'))) return false
  const entries = tree.list(folder).filter(({ name }) => !name.startsWith('.'))
  // A file such as SKILL.md.txt is reported with its right name.
  if (entries.some(({ name }) => /^skill\.(?:md|markdown)/i.test(name))) return false
  const isDescribed = (path: string) =>
    /\.md$/i.test(path) &&
    valueOfKey(parseDocument(path, sniff(tree, path)).block?.data, 'description') !== undefined
  return (
    entries.length === 0 ||
    entries.some(({ name, path, type }) =>
      type === 'folder'
        ? SKILL_PARTS.includes(name)
        : /^skills?\./i.test(name) || isDescribed(path),
    )
  )
}

export function foldersWithoutSkill(
  { candidates, isConventional }: ReturnType<typeof discover>,
  tree: Tree,
  srcDir: string,
): Diagnostic[] {
  const skills = candidates.flatMap(({ placement }) =>
    placement.kind === 'skill' && placement.folder ? [parentOf(placement.folder)] : [],
  )
  const parents = unique([...(isConventional ? [childOf(srcDir, 'skills')] : []), ...skills])
  const withSources = new Set(candidates.flatMap(({ path }) => foldersAbove(path)))
  return parents
    .filter((parent) => nameOf(parent) === 'skills' && tree.exists(parent))
    .flatMap((parent) => tree.list(parent))
    .filter(
      ({ name, path, type }) => type === 'folder' && !HELPERS.test(name) && !withSources.has(path),
    )
    .filter(({ path }) => !tree.isIgnored(path, true) && looksLikeSkill(path, tree))
    .map(({ path }) =>
      warning(
        'skipped-file',
        'Skipped: this folder has no SKILL.md. Add one, or remove the folder.',
        path,
      ),
    )
}
