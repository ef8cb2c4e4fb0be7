// Finds source files, in the conventional places and by pattern.
import { STUB, STUB_ADVICE } from '../fs/link-stub.ts'
import { walk, type DirEntry, type Tree } from '../fs/tree.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Kind } from '../types/kind.ts'
import type { Config } from '../types/options.ts'
import { compareText, groupBy, unique } from '../utils/data.ts'
import { childOf, foldersAbove, nameOf, PACKAGE_PARENT_FOLDERS, parentOf } from '../utils/paths.ts'
import { warning } from './assets.ts'
import { classify, manifestWithBody, owningSkillFolder } from './classify.ts'
import { CLIENT_FILES, CLIENT_FOLDERS, clientPlacements } from './client-files.ts'
import { sourceFinder, type Candidate, type SourceFinder } from './finder.ts'
import { kindFilter } from './kind-filter.ts'
import { hasOwnManifest, manifestsIn, skillFileIn } from './layout.ts'
import { entryPlacement, marketplacesOf, type MarketplaceFile } from './marketplaces.ts'
import type { Pattern } from './patterns.ts'
import { addingEntries } from './plugin-parts.ts'
import { sampleTest } from './samples.ts'

interface Search {
  files: string[]
  diagnostics?: Diagnostic[]
}

const IGNORED = 'Skipped: Git ignores it. To build it all the same, name it in "include".'

/** Clients keep whole checkouts of the project there. */
export function isWorktrees(path: string): boolean {
  return nameOf(path) === 'worktrees' && CLIENT_FOLDERS.includes(nameOf(parentOf(path)))
}

type Filter = (entry: DirEntry) => boolean

function filesBelow(tree: Tree, folder: string, filter?: Filter): string[] {
  const accept = (entry: DirEntry) =>
    !(entry.type === 'folder' && isWorktrees(entry.path)) && (!filter || filter(entry))
  return walk(tree, folder, accept).map((entry) => entry.path)
}

function searchConventionalPlaces(tree: Tree, finder: SourceFinder, filter?: Filter): Search {
  const { folders = [], files = [] } = finder.conventional() ?? {}
  return {
    files: [...folders.flatMap((folder) => filesBelow(tree, folder, filter)), ...files],
  }
}

function searchPattern(pattern: Pattern, tree: Tree, finder: SourceFinder): Search {
  const { text, path, base, isForClients } = pattern
  const { layout, links } = finder
  const nothing = (...diagnostics: Diagnostic[]) => ({ files: [], diagnostics })
  // A skill is built whole, whichever of its files is named.
  const withSkill = (file: string) => {
    const folder = classify(file, layout) ? undefined : owningSkillFolder(file, layout)
    const main = folder === undefined ? file : skillFileIn(tree, folder)!
    return manifestWithBody(main, layout) ?? main
  }
  const isEntered: Filter = ({ path, type }) => type !== 'folder' || !pattern.skips(path, true)
  const below = () =>
    filesBelow(tree, base, pattern.isGlob ? isEntered : undefined).flatMap((file) =>
      links.filesAt(file),
    )

  if (pattern.isGlob) {
    const files = below().filter((file) => pattern.matches(file))
    if (isForClients) return { files }
    if (files.length > 0) return { files: files.map(withSkill) }
    const message = `"${text}" matches no file. Correct the pattern, or remove it.`
    return nothing({ severity: 'warning', code: 'unmatched-pattern', message })
  }
  const found = tree.resolve(links.realOf(path))
  if (!found) {
    // A client's folder may hold nothing but our output, which a fresh clone may lack.
    const isOptional =
      CLIENT_FOLDERS.includes(nameOf(path)) ||
      (CLIENT_FILES.includes(nameOf(path)) && !layout.isProjectMemory(path))
    if (isOptional && tree.exists(parentOf(path))) return nothing()
    const message = `"${text}" does not exist. Correct the path; it is relative to the root.`
    return nothing({ severity: 'error', code: 'missing-path', message })
  }
  if (path !== '' && tree.isLeftOut(path)) return nothing()
  if (!found.isFile) {
    const all = tree.resolve(path)?.isFile === false ? below() : links.filesAt(path)
    const files = all.filter((file) => !pattern.skips(file))
    const diagnostics = all
      .filter((file) => pattern.skips(file) && finder.loaded(file).length > 0)
      .map((file): Diagnostic => ({
        severity: 'info',
        code: 'skipped-file',
        message: IGNORED,
        path: file,
      }))
    return { files: files.map(withSkill), diagnostics }
  }
  const file = withSkill(path)
  if (isForClients && clientPlacements(file).length > 0) return { files: [file] }
  if (finder.place(links.realOf(file), [file]).length > 0) return { files: [file] }
  const message =
    'Skipped: its place does not tell what it is. If it is a definition, list it under "kinds".'
  return nothing({ severity: 'info', code: 'not-a-definition', message, path })
}

/** A fixture or template that is added after `init` matches the pattern for instruction files too. */
function sampleNotices(candidates: Candidate[], patterns: Pattern[], tree: Tree): Diagnostic[] {
  const isSample = sampleTest(tree)
  return candidates.flatMap(({ path, placement: { inPlace } }): Diagnostic[] => {
    if (!inPlace?.scope || !isSample(inPlace.scope)) return []
    const reaching = patterns.filter((pattern) => pattern.matches(path))
    const isBroad = ({ text, base }: Pattern) => text.includes('**') && !isSample(`${base}/`)
    if (reaching.length === 0 || !reaching.every(isBroad)) return []
    const message = `This lies among examples, templates or test data, and is a source only through "${reaching[0]!.text}". Add "!${path}" to "include" to leave it out, or its path to keep it.`
    return [{ severity: 'info', code: 'sample-source', message, path }]
  })
}

/** The plugins and marketplaces around the `found` files, and around those of `earlier` builds. */
function declaredIn(
  { srcDir }: Config,
  tree: Tree,
  { layout, patterns, conventional }: SourceFinder,
  found: string[],
  earlier: string[],
) {
  const holding = (files: string[]) =>
    files.filter((path) => classify(path, layout)).flatMap(foldersAbove)
  const searched = new Set([...(conventional()?.bases ?? []), ...holding(found)])
  const folders = new Set([...searched, ...holding(earlier)])
  const isMatched = (path: string) => patterns.searched.some((pattern) => pattern.matches(path))
  const isWhole = ({ path, root }: MarketplaceFile) =>
    (root === srcDir && conventional() !== undefined) || isMatched(path) || earlier.includes(path)
  const marketplaces = unique([srcDir, '', ...patterns.searched.map(({ base }) => base)])
    .flatMap((root) => marketplacesOf(tree)(root))
    .filter((each) => isWhole(each) || each.entries.some(({ folder }) => folders.has(folder!)))
  const listed = marketplaces.filter(isWhole).flatMap(({ entries }) => entries)
  const plugins = unique([...folders, ...listed.flatMap(({ folder }) => folder ?? [])]).flatMap(
    (folder) => layout.pluginAt(folder) ?? [],
  )
  const entries = plugins
    .filter(({ folder }) => !hasOwnManifest(tree, folder))
    .flatMap((plugin) => [...plugin.ownEntries, ...addingEntries(plugin)])
    .map((entry): Candidate => ({ path: entry.path, placement: entryPlacement(entry) }))
  const isSearched = (path: string) =>
    isMatched(path) ||
    entries.some((each) => each.path === path && searched.has(each.placement.folder!))
  return { plugins, marketplaces, entries, isSearched }
}

function searchAll(tree: Tree, finder: SourceFinder, others: string[], filter?: Filter) {
  const { layout, patterns } = finder
  const search = (pattern: Pattern) => searchPattern(pattern, tree, finder)
  const searches = [
    searchConventionalPlaces(tree, finder, filter),
    ...patterns.searched.map(search),
  ]
  // A manifest applies to its members even when only they were asked for.
  const withManifests = (members: string[]) => {
    const inPackages = members.filter(
      (path) => !CLIENT_FILES.includes(nameOf(path)) || classify(path, layout),
    )
    const folders = unique(inPackages.flatMap(foldersAbove))
    return [...members, ...folders.flatMap((folder) => manifestsIn(tree, folder))]
  }
  const found = new Set(withManifests(unique(searches.flatMap(({ files }) => files))))
  const searched = searches.flatMap(({ files }) => files)
  for (const path of finder.parts.namedBy(searched, finder.conventional()?.bases)) found.add(path)
  // What clients have of their own decides what they get, also in a run that is about other files.
  const inPlace = patterns.whole
    .filter(({ isForClients }) => isForClients)
    .flatMap((each) => search(each).files)
  const earlier = withManifests([...others.filter((path) => tree.has('', path)), ...inPlace])
  const byRealPath = groupBy(unique([...found, ...earlier]), finder.links.realOf)
  return { searches, found, earlier, byRealPath }
}

/** Gives the candidates of `discover` that may have a kind, and few others. Not for packages. */
export function kindSearch(config: Config, tree: Tree): (kind: Kind) => Candidate[] {
  const finder = sourceFinder(config, tree)
  const filterFor = kindFilter(config, finder)
  return (kind) =>
    [...searchAll(tree, finder, [], filterFor(kind)).byRealPath]
      .flatMap(([real, reached]) => finder.place(real, reached))
      .sort((a, b) => compareText(a.path, b.path))
}

/** The files that may be definitions, by their paths, in order. */
export function discover(config: Config, tree: Tree, others: string[] = []) {
  const finder = sourceFinder(config, tree, others)
  const { layout, links, patterns } = finder
  const { searches, found, earlier, byRealPath } = searchAll(tree, finder, others)
  const candidates: Candidate[] = []
  const companions = new Set<string>()
  const unplaced: string[] = []
  for (const [real, reached] of byRealPath) {
    const placed = finder.place(real, reached)
    for (const candidate of placed) {
      candidates.push(candidate)
      const paths = candidate.placement.inPlace ? reached : [candidate.path]
      if (!paths.some((path) => found.has(path))) companions.add(candidate.path)
    }
    const isLeft = (path: string) =>
      found.has(path) &&
      clientPlacements(path).length === 0 &&
      !placed.some((each) => each.placement.inPlace ?? each.path === path)
    unplaced.push(...reached.filter(isLeft))
  }
  const declared = declaredIn(config, tree, finder, [...found], earlier)
  candidates.push(...declared.entries)
  for (const { path } of declared.entries) if (!declared.isSearched(path)) companions.add(path)
  const stubs = [...links.stubs].map((path) =>
    warning('link-as-text', `${STUB}, so clients cannot follow it. ${STUB_ADVICE}`, path),
  )
  return {
    candidates: candidates.sort((a, b) => compareText(a.path, b.path)),
    unplaced: unplaced.sort(compareText),
    layout,
    isConventional: finder.conventional() !== undefined,
    plugins: declared.plugins,
    marketplaces: declared.marketplaces,
    companions,
    diagnostics: [
      ...searches.flatMap(({ diagnostics = [] }) => diagnostics),
      ...stubs,
      ...sampleNotices(candidates, [...patterns.whole, ...patterns.searched], tree),
    ],
  }
}

/** An error, so that a wrong path cannot empty an installation. */
export function noSources({ include = [], exclude, root, srcDir, hasSrcDir }: Config): Diagnostic {
  const parents = PACKAGE_PARENT_FOLDERS.map((folder) => childOf(srcDir, `${folder}/*`)).join(', ')
  const usual = `agents/, skills/, commands/ and rules/, ${srcDir ? `in ${srcDir}` : 'there'} and in ${parents}`
  const places = [...include, ...(include.length === 0 || hasSrcDir ? [usual] : [])].join(', ')
  const excluded = exclude.length > 0 ? `, leaving out ${exclude.join(', ')}` : ''
  const adopt =
    include.length === 0
      ? ' To build from clients\' own files, run "agentmill init --install".'
      : ''
  const message = `No sources found in ${root}. Looked in ${places}${excluded}. Add a file such as ${childOf(srcDir, 'agents/reviewer.md')}, or point "root", "include" or "kinds" at yours.${adopt}`
  return { severity: 'error', code: 'no-sources', message }
}
