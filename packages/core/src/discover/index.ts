import { compareText, unique } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Config } from '../model/options.ts'
import * as paths from '../model/paths.ts'
import type { Placement } from '../model/source.ts'
import { classify } from './classify.ts'
import { manifestsIn } from './entries.ts'
import { matchFiles } from './globs.ts'
import { layoutOf } from './layout.ts'
import { searchConventionalPlaces, searchPattern } from './search.ts'
import type { Tree } from './tree.ts'

export interface Candidate {
  path: string
  placement: Placement
}

/** The files that may be definitions, by their paths, in order. */
export function discover(config: Config, tree: Tree, others: string[] = []) {
  const layout = {
    ...layoutOf(tree, config.kinds),
    isProjectMemory: namedMemory(config, tree, others),
  }
  const declared = config.narrowed.sources ? [] : Object.values(config.kinds).flat()
  const included = config.include?.filter((pattern) => !pattern.startsWith('!')) ?? []
  const searches = [
    ...(included.length === 0 ? [searchConventionalPlaces(tree)] : []),
    ...[...included, ...declared].map((pattern) => searchPattern(pattern, tree, layout)),
  ]
  const files = unique(searches.flatMap((search) => search.files))
  // A manifest applies to its members even when only they were asked for.
  const withManifests = (members: string[]) => [
    ...members,
    ...unique(members.flatMap(paths.foldersAbove)).flatMap((folder) => manifestsIn(tree, folder)),
  ]
  const found = new Set(withManifests(files))
  const companions = new Set(
    withManifests(others.filter((path) => tree.has('', path))).filter((path) => !found.has(path)),
  )
  const candidates: Candidate[] = []
  const unplaced: string[] = []
  for (const path of [...found, ...companions].sort(compareText)) {
    const placement = classify(path, layout)
    if (placement) candidates.push({ path, placement })
    else unplaced.push(path)
  }
  return {
    candidates,
    unplaced,
    layout,
    companions,
    folders: outermost(searches.flatMap((search) => search.folders)),
    diagnostics: searches.flatMap((search) => search.diagnostics ?? []),
  }
}

/** A CLAUDE.md is an agent only where a pattern spells out its name, or it was built before. */
function namedMemory({ include = [], kinds }: Config, tree: Tree, builtBefore: string[]) {
  const named = [...include, ...(kinds.agent ?? [])]
    .filter((pattern) => !pattern.startsWith('!'))
    .map(tree.relative)
    .filter((pattern) => paths.nameOf(pattern) === 'CLAUDE.md')
  const matches = named.length > 0 ? matchFiles(named) : () => false
  return (path: string) =>
    paths.nameOf(path) === 'CLAUDE.md' &&
    (named.includes(path) || builtBefore.includes(path) || matches(path))
}

export function noSources({ include, exclude, root }: Config): Diagnostic {
  const parents = paths.PACKAGE_PARENT_FOLDERS.map((folder) => `${folder}/*`).join(', ')
  const places = include?.length
    ? include.join(', ')
    : `agents/, skills/, commands/ and rules/, there and in ${parents}`
  const excluded = exclude.length > 0 ? `, leaving out ${exclude.join(', ')}` : ''
  return {
    severity: 'error',
    code: 'no-sources',
    message: `No sources found in ${root}. Looked in ${places}${excluded}. Add a file such as agents/reviewer.md, or point "root", "include" or "kinds" at yours.`,
  }
}

function outermost(folders: string[]): string[] {
  const all = new Set(folders)
  return [...all]
    .filter((folder) => !paths.foldersAbove(folder).some((above) => all.has(above)))
    .sort(compareText)
}
