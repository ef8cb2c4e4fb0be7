// Loads a project: discovers, reads and links its sources.
import { CONFIG_FILE } from '../config/file.ts'
import { step, track } from '../fs/steps.ts'
import { currentSlice, readingAs } from '../fs/trace.ts'
import { openTree, type Generated, type Tree } from '../fs/tree.ts'
import { ruleContext } from '../rules/context.ts'
import type { Cache } from '../types/cache.ts'
import type { Definition, Project } from '../types/definition.ts'
import type { Diagnostic, SourceSummary } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import type { Placement } from '../types/source.ts'
import { append, compareText, groupBy, unique } from '../utils/data.ts'
import { isPackage } from '../utils/definitions.ts'
import { hasErrors } from '../utils/diagnostics.ts'
import { toId } from '../utils/names.ts'
import { isCalled, parentOf } from '../utils/paths.ts'
import { reportProgress } from '../utils/progress.ts'
import { missingPlaces } from './check-declared.ts'
import { discover, noSources } from './discover.ts'
import { withoutReplaced } from './extends-replace.ts'
import { discoverExtended, extendedPackages, unreachableImports } from './extends.ts'
import { sourceFinder, type Candidate } from './finder.ts'
import { manifestsIn } from './layout.ts'
import { leftOutOf } from './left-out.ts'
import { link } from './link.ts'
import { checkMarketplace, loadFile } from './load-file.ts'
import { withMarketplaces } from './marketplaces.ts'
import { misnamedFiles } from './misnamed.ts'
import { sourcesInOutDir } from './out-dir.ts'
import { withPackageFiles } from './package-files.ts'
import { keepSources, resolveRequirements, type IndexedPackage } from './packages.ts'
import { nestedSkills, passedOver } from './passed-over.ts'
import { includeFilter } from './patterns.ts'
import { ownFeatures, partsLeftInPlace, withVendorVersions } from './plugin-versions.ts'
import { isMemberPath, pluginsOf } from './plugins.ts'
import { foldSettings } from './settings/fold.ts'
import { foldersWithoutSkill } from './skill-folders.ts'
import { tolerated } from './tolerate.ts'
import { tracedIndex, tracedTree } from './traced.ts'

interface LoadedProject {
  project: Project
  /** Every definition file under its final id, also copies and invalid ones. */
  sources: SourceSummary[]
  diagnostics: Diagnostic[]
  /** The sources that have errors, which `project` leaves out. */
  invalid: string[]
  /** The files that were read only because they are among `others`. */
  companions: Set<string>
  /** The files in clients' own places, also those that define nothing. */
  inPlace: Candidate[]
  /** Whether the `packages` option takes in a file. */
  isChosen: (path: string) => boolean
  /** The sources of extended packages that are replaced or left out. */
  replaced: string[]
  /** Absolute files. */
  inputs: () => string[]
}

/** For an entry of a marketplace that shares its folder: which sources are its members. */
function memberTest({ entry, folder = '' }: Placement, tree: Tree) {
  const plugin = entry === undefined ? undefined : pluginsOf(tree)(folder)
  if (!plugin || plugin.ownEntries.length + plugin.manifests.length === 1) return undefined
  const own = plugin.ownEntries.find((each) => each.entry === entry)!
  return (path: string) => isMemberPath(path, folder, own)
}

/** Whether a candidate is a marketplace entry that adds to a package, and is none itself. */
function onlyAdds({ entry, folder = '' }: Placement, path: string, tree: Tree): boolean {
  const own = entry === undefined ? undefined : pluginsOf(tree)(folder)?.ownEntries
  return own?.every((each) => each.path !== path || each.entry !== entry) ?? false
}

/** Runs again when a listing or a manifest changes, and not for an edit of a source's text. */
function discoverOnce(
  config: Config,
  tree: Tree,
  generated: Generated,
  others: string[],
  cache?: Cache,
) {
  if (!cache || cache.isSingle) return { found: discover(config, tree, others), unreadable: [] }
  const ours = track(cache, 'generated', { has: (file: string) => generated.has(file) })
  const { found, own } = step(cache, 'discover', others, () => {
    const own = openTree(config, ours(), cache)
    return { found: discover(config, own, others), own }
  })
  for (const file of own.inputs) tree.inputs.add(file)
  // The step's own layout would go on reading, unrecorded.
  const { layout } = sourceFinder(config, tree, others)
  return { found: { ...found, layout }, unreadable: own.diagnostics }
}

/** A slice needs the files of its own sources' packages only. */
const withFiles: typeof withPackageFiles = (project, ...rest) => {
  const slice = currentSlice()
  if (!slice) return withPackageFiles(project, ...rest)
  const own = project.packages.filter(({ manifest, members }) =>
    members.concat(manifest ?? []).some(({ origin }) => slice.sources.has(origin.path)),
  )
  const read = withPackageFiles({ ...project, packages: own }, ...rest)
  return { ...read, packages: project.packages.map((it) => read.packages[own.indexOf(it)] ?? it) }
}

/** Finds, reads, checks and links the sources. */
export function loadProject(
  config: Config,
  generated: Generated,
  others: string[] = [],
  cache?: Cache,
): LoadedProject {
  const slice = currentSlice()
  const disk = openTree(config, generated, cache)
  // A slice hides sources from searches only. Those in it still see all files.
  const has = (file: string) => slice!.hides(file) || generated.has(file)
  const tree = slice ? openTree(config, { has, narrow: slice.narrow }) : disk
  const { found, unreadable } = discoverOnce(config, tree, generated, others, cache)
  const companions = new Set(found.companions)
  const diagnostics = [...found.diagnostics]
  const context = ruleContext(config, tree)
  // The context's own functions use this object too.
  const index = Object.assign(context.project, tracedIndex(context.project))
  const definitions: Definition[] = []
  const manifests: IndexedPackage[] = []
  const additions: IndexedPackage[] = []
  const broken: SourceSummary[] = []

  const extended = discoverExtended(config, tree)
  append(diagnostics, extended.diagnostics)
  const candidates = [
    ...extended.candidates,
    ...found.candidates.filter(({ path }) => tree.packageOf(path) === undefined),
  ]
  // Paths on the command line pick among the packages' sources too.
  const isPicked = includeFilter(config, tree)
  for (const { path } of extended.candidates) {
    if (config.projectInclude && !isPicked(path)) companions.add(path)
    else companions.delete(path)
  }

  const trackedTree = track(cache, 'tree', disk)
  const trackedIndex = track(cache, 'index', index)
  const files = candidates.map((candidate, at) => {
    reportProgress('reading sources', at + 1, candidates.length)
    const { path, placement } = candidate
    const key = `load:${placement.kind}${placement.entry ?? ''}:${path}`
    const load = () => {
      const tracked = trackedTree()
      if (tracked === tree) return loadFile(candidate, tree, context)
      const own = tracked === disk ? disk : tracedTree(tracked)
      const project = tracedIndex(trackedIndex())
      return loadFile(candidate, own, { ...ruleContext(config, own), project })
    }
    return { ...candidate, ...readingAs(path, () => step(cache, key, placement, load)) }
  })
  if (slice) {
    const own = candidates.filter(({ path }) => slice.sources.has(path))
    slice.facts.push(
      unique(own.map(({ placement }) => placement.kind)).map((kind) => index.names(kind)),
    )
  }

  const { kept, removed, omitted } = withoutReplaced(files, config, diagnostics)
  for (const file of kept) {
    const { path, placement, definition, parts = [], diagnostics: own } = file
    const reported = (hasErrors(own) ? tolerated(own, placement, config) : own).map((each) =>
      each.path === path ? each : { ...each, affects: [{ path }] },
    )
    append(diagnostics, reported)
    if (hasErrors(own)) {
      broken.push({ path, kind: placement.kind, id: definition?.id ?? toId(placement.name) })
    } else if (definition && isPackage(definition)) {
      // A package read back from the IR has no folder: its members name it.
      const folder = definition.origin.restored ? path : (placement.folder ?? parentOf(path))
      const inEntry = <T extends Definition>(each: T): T =>
        placement.entry === undefined
          ? each
          : { ...each, origin: { ...each.origin, entryName: placement.name } }
      if (onlyAdds(placement, path, tree)) {
        additions.push({ folder, definition })
        append(definitions, parts)
        continue
      }
      manifests.push({
        folder,
        definition: inEntry(definition),
        holds: memberTest(placement, tree),
      })
      append(definitions, parts.map(inEntry))
    } else if (definition) {
      definitions.push(definition)
    }
  }

  const members = withVendorVersions(definitions, tree, diagnostics)
  const rank = ({ folder, definition }: IndexedPackage) =>
    manifestsIn(tree, folder).indexOf(definition.origin.path)
  // Paths order the packages, and precedence the manifests of one.
  const ranked = [...groupBy(manifests, ({ folder }) => folder).values()].flatMap((same) =>
    same.length > 1 ? same.sort((a, b) => rank(a) - rank(b)) : same,
  )
  const marketplaces = found.marketplaces.filter((marketplace) => {
    const { path, data } = marketplace
    const own = checkMarketplace(marketplace, tree, context)
    append(diagnostics, own)
    if (hasErrors(own)) broken.push({ path, kind: 'addon', id: 'marketplace' })
    return typeof data.name === 'string' && Array.isArray(data.plugins)
  })
  for (const plugin of found.plugins) append(diagnostics, missingPlaces(plugin, tree))

  const linked = link(
    foldSettings(members, config, tree, diagnostics),
    ranked,
    extendedPackages(config),
  )
  const required = resolveRequirements(linked.project, config.packages, !config.narrowed.sources)
  const isChosen = (path: string) =>
    !config.packages ||
    isCalled(path, CONFIG_FILE) ||
    marketplaces.some((each) => each.path === path) ||
    required.isChosen(path) ||
    linked.packagesOf(path).some(({ id }) => required.isChosen(path, id))
  const builtBefore = new Set(others)
  const isKept = (path: string, home?: string) =>
    builtBefore.has(path) || (home ? required.isChosen(path, home) : isChosen(path))
  const chosen = withMarketplaces(keepSources(required.project, isKept), marketplaces)
  const paths = new Set([...linked.sources, ...broken].map(({ path }) => path).concat(removed))
  const folders = new Set(linked.project.packages.map(({ folder }) => folder))
  const project = withFiles(chosen, { tree: disk, sources: paths, folders }, config, diagnostics)
  append(diagnostics, foldersWithoutSkill(found, tree, config.srcDir))
  append(diagnostics, misnamedFiles(found.unplaced, tree, found.layout))
  append(diagnostics, passedOver(found, tree, config), nestedSkills(project.definitions, config))
  const isNew = ({ path }: Diagnostic) => !unreadable.some((each: Diagnostic) => each.path === path)
  append(diagnostics, unreadable, tree.diagnostics.filter(isNew))
  append(diagnostics, linked.diagnostics, required.diagnostics)
  const built = [...manifests, ...additions].filter(({ definition }) =>
    isChosen(definition.origin.path),
  )
  append(diagnostics, ownFeatures(built, tree, config), partsLeftInPlace(tree, config, paths))
  if (!slice) append(diagnostics, sourcesInOutDir(config, generated))
  append(diagnostics, unreachableImports(project, config, tree))
  const inPlace = found.candidates.filter(({ placement }) => placement.inPlace)
  const isEmpty = [...definitions.map(({ origin }) => origin), ...broken].every(({ path }) =>
    companions.has(path),
  )
  if (isEmpty && !hasErrors(diagnostics)) diagnostics.push(noSources(config))
  const unlinked = linked.diagnostics.filter(({ severity }) => severity === 'error')
  const skipped = broken.filter(
    ({ path }) => config.skipInvalid && !inPlace.some((each) => each.path === path),
  )
  const leftOut = leftOutOf(required.project, chosen, skipped, linked.packagesOf).concat(omitted)
  return {
    project: leftOut.length > 0 ? { ...project, leftOut } : project,
    sources: [...linked.sources, ...broken].sort((a, b) => compareText(a.path, b.path)),
    diagnostics,
    invalid: unique([...broken, ...unlinked].flatMap(({ path }) => path ?? [])).sort(compareText),
    replaced: removed,
    companions,
    inPlace,
    isChosen,
    inputs: () => [...disk.inputs].map(disk.absolute),
  }
}
