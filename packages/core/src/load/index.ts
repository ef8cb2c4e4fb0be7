import { discover, noSources } from '../discover/index.ts'
import { openTree } from '../discover/tree.ts'
import { link } from '../link/index.ts'
import type { Manifest } from '../link/packages.ts'
import { keepSources, settleRequirements } from '../link/requirements.ts'
import { unlessUnaffected, type Cache } from '../model/cache.ts'
import { append, compareText, unique } from '../model/data.ts'
import { hasErrors, type Diagnostic, type SourceSummary } from '../model/diagnostic.ts'
import { isPackage, type Extension, type Project } from '../model/extension.ts'
import { toKebabCase } from '../model/names.ts'
import type { Config } from '../model/options.ts'
import { parentOf } from '../model/paths.ts'
import { checkContext } from './context.ts'
import { loadFile } from './file.ts'
import { misnamedFiles } from './misnamed.ts'
import { withPluginFiles } from './plugin-files.ts'

export interface LoadedProject {
  project: Project
  /** Every definition file under its final id, also copies and invalid ones. */
  sources: SourceSummary[]
  diagnostics: Diagnostic[]
  /** The sources that have errors, which `project` leaves out. */
  invalid: string[]
  /** The files that were read only because they are among `others`. */
  companions: Set<string>
  /** Whether the `packages` option takes in a file. */
  isChosen: (path: string) => boolean
  /** Absolute folders. */
  watch: string[]
  /** Absolute files. */
  inputs: () => string[]
  visited: () => string[]
}

/** Finds, reads, checks and links the sources. `generated` is our own output, never a source. */
export function loadProject(
  config: Config,
  generated: Pick<ReadonlySet<string>, 'has'>,
  others: string[] = [],
  cache?: Cache,
): LoadedProject {
  const tree = openTree(config, generated, cache)
  const { candidates, unplaced, layout, companions, folders, diagnostics } = discover(
    config,
    tree,
    others,
  )
  const context = checkContext(config, tree)
  const definitions: Extension[] = []
  const manifests: Manifest[] = []
  const broken: SourceSummary[] = []

  for (const candidate of candidates) {
    const { path, placement } = candidate
    const { extension, diagnostics: own } = unlessUnaffected(
      cache?.sources,
      path,
      placement,
      [tree, context.project],
      (files, project) =>
        loadFile(candidate, files, cache ? { ...checkContext(config, files), project } : context),
    )
    append(diagnostics, own)
    if (hasErrors(own)) {
      broken.push({ path, kind: placement.kind, id: extension?.id ?? toKebabCase(placement.name) })
    } else if (extension && isPackage(extension)) {
      // A package read back from the IR has no folder: its members name it.
      const folder = extension.origin.restored ? path : (placement.folder ?? parentOf(path))
      manifests.push({ folder, extension })
    } else if (extension) {
      definitions.push(extension)
    }
  }

  const linked = link(definitions, manifests)
  const required = settleRequirements(linked.project, config.packages, !config.narrowed.sources)
  const isChosen = (path: string) =>
    !config.packages || required.isChosen(path, linked.packageOf(path)?.id)
  const builtBefore = new Set(others)
  const chosen = keepSources(required.project, (path) => isChosen(path) || builtBefore.has(path))
  const paths = new Set([...linked.sources, ...broken].map(({ path }) => path))
  const project = withPluginFiles(chosen, paths, config, tree, diagnostics)
  append(diagnostics, misnamedFiles(unplaced, tree, layout))
  append(diagnostics, tree.diagnostics, linked.diagnostics, required.diagnostics)
  if (definitions.every(({ origin }) => companions.has(origin.path)) && !hasErrors(diagnostics))
    diagnostics.push(noSources(config))
  const unlinked = linked.diagnostics.filter(({ severity }) => severity === 'error')
  return {
    project,
    sources: [...linked.sources, ...broken].sort((a, b) => compareText(a.path, b.path)),
    diagnostics,
    invalid: unique([...broken, ...unlinked].flatMap(({ path }) => path ?? [])).sort(compareText),
    companions,
    isChosen,
    watch: folders.map(tree.absolute),
    visited: () => [...tree.visited],
    inputs: () => [...tree.inputs].map(tree.absolute),
  }
}
