// The scope of a run: what earlier builds left, which part of it this run covers, and in which
// folders it writes. Output outside the scope stays as it is.
import path from 'node:path'
import {
  applySuppressions,
  NO_SOURCE,
  NO_TARGET,
  readSuppressions,
  type Suppression,
  type SuppressionEdits,
  type Suppressions,
} from '../config/suppressions.ts'
import { snapshot } from '../fs/snapshot.ts'
import { currentSlice } from '../fs/trace.ts'
import { isInstallable, TARGET_IDS } from '../platforms/index.ts'
import type { loadProject } from '../project/load.ts'
import type { Output, Owner } from '../types/artifact.ts'
import type { Cache } from '../types/cache.ts'
import type { Diagnostic, SourceSummary } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import { unique } from '../utils/data.ts'
import { byPosition, failingWarnings } from '../utils/diagnostics.ts'
import { memoized, memoizedWeakly, once } from '../utils/memo.ts'
import {
  childOf,
  matchTrees,
  nameOf,
  parentOf,
  relativePath,
  SUPPRESSIONS_FILE,
} from '../utils/paths.ts'
import { STATE, statOf } from './disk.ts'
import { homeFolder } from './home.ts'
import type { Keep } from './manifest.ts'
import { holdsUserText } from './our-part.ts'
import type { OutputFolder } from './plan.ts'
import { recordedOutput } from './recovery.ts'
import { protectedFiles, type ReadSources } from './sources.ts'

export interface PreviousOutput {
  /** Our own files, of either mode. They are never sources. */
  generated: Pick<ReadonlySet<string>, 'has'>
  /** The sources of the output that this run updates. */
  sources: string[]
  /** The run's targets, and those that it shares an installation with. */
  targets: string[]
  hasBundles: boolean
  /** All that `generated` is made from, as the input of a step. */
  records: unknown[]
}

const NO_OUTPUT = { files: new Set<string>(), sources: [], targets: [] }

export function readPreviousOutput(config: Config): PreviousOutput {
  const { root, outDir, install, narrowed, targets } = config
  const installed = recordedOutput(root, '')
  // The whole build has shown that the `outDir` hides no source, so a slice spares that manifest.
  const bundled = currentSlice() ? NO_OUTPUT : recordedOutput(root, outDir)
  const isBundling = !install || targets.some((id) => !isInstallable(id))
  const neighbours = TARGET_IDS.filter((id) => installed.targets.includes(id))
  // A file that we made is a source in place from the moment that the user adds to it.
  const created = installed.created.filter((file) => !config.include || !hasUserPart(root, file))
  const isInstalled = finderThroughLinks(root, [installed.files, new Set(created)])
  const updated = [...(install ? installed.sources : []), ...(isBundling ? bundled.sources : [])]
  const isRecord = (file: string) => file === STATE || file === SUPPRESSIONS_FILE
  return {
    generated: { has: (file) => isRecord(file) || bundled.files.has(file) || isInstalled(file) },
    records: [installed.files, bundled.files, created],
    sources: unique(updated),
    targets: install && narrowed.targets ? unique([...targets, ...neighbours]) : targets,
    hasBundles: bundled.targets.some((id) => !isInstallable(id)),
  }
}

function hasUserPart(root: string, file: string): boolean {
  const absolute = path.resolve(root, file)
  if (!statOf(absolute)?.isFile()) return false
  return holdsUserText(root, file, snapshot().read(absolute).toString())
}

const namesIn = memoizedWeakly((files: Set<string>) => new Set([...files].map(nameOf)))

/** Records hold real paths, while `skills` may well be a link to `.claude/skills`. */
function finderThroughLinks(root: string, sets: Set<string>[]): (file: string) => boolean {
  const known = sets
    .filter(({ size }) => size > 0)
    .map((files) => ({ files, names: namesIn(files) }))
  const disk = snapshot()
  const resolve = (folder: string) => {
    const absolute = path.resolve(root, folder)
    return disk.typeOf(absolute) ? disk.realPath(absolute) : absolute
  }
  const top = once(() => resolve(''))
  const real = memoized((folder: string) => {
    const whole = resolve(folder)
    return whole === `${top()}/${folder}` ? folder : relativePath(top(), whole)
  })
  return (file) => {
    const name = nameOf(file)
    return known.some(
      ({ files, names }) => names.has(name) && files.has(childOf(real(parentOf(file)), name)),
    )
  }
}

export interface RunSummary {
  sources: SourceSummary[]
  diagnostics: Diagnostic[]
  failed: boolean
}

/** What remains of a project after narrowing by paths, packages and targets, and `skipInvalid`. */
export interface RunScope extends RunSummary {
  /** The artifacts that this run writes, and of a shared file the parts: none if it failed. */
  outputs: Output[]
  /** What to write in which folder. */
  folders: () => OutputFolder[]
  /** With the run's edits. Absent when the options are invalid. */
  suppressions?: Suppressions
}

export function runScope(
  config: Config,
  previous: PreviousOutput,
  loaded: ReturnType<typeof loadProject>,
  rendered: Pick<RunScope, 'outputs' | 'diagnostics'>,
  { cache, edits }: { cache?: Cache; edits?: SuppressionEdits } = {},
): RunScope {
  const { narrowed } = config
  const targets = [...config.targets, ...config.customTargets.map(({ id }) => id)]
  const hasTarget = (target: string) => !narrowed.targets || targets.includes(target)
  const isReported = ({ path }: { path?: string | undefined }) =>
    !path || (!loaded.companions.has(path) && loaded.isChosen(path))
  const sources = loaded.sources.filter(isReported)
  const stored = readSuppressions(config.root)
  const found = loaded.diagnostics
    .concat(rendered.diagnostics.filter(({ target }) => !target || hasTarget(target)))
    .filter(isReported)
    .concat(stored.errors)
    .sort(byPosition)

  const read = new Set(sources.map(({ path }) => path))
  const errors = found.filter(({ severity }) => severity === 'error')
  const skipped = config.skipInvalid ? errors.filter(({ path = '' }) => read.has(path)) : []
  const isSkipped = skippedOwners(skipped)

  // The paths also cover sources that have been deleted, whose output has to go.
  const isInPaths = pathFilter(config)
  const hasSource = (path: string) =>
    (read.has(path) || isInPaths(path)) && (!narrowed.packages || loaded.isChosen(path))
  const isInScope = ({ sources, targets }: Owner) =>
    targets.some(hasTarget) && (sources.length === 0 || sources.some(hasSource))

  // A warning without a target or a source can depend on what a narrowed run does not see.
  const isWhole = !Object.values(narrowed).includes(true) && errors.length === 0
  const invalid = new Set(errors.map(({ path }) => path?.normalize()))
  const isComplete = ({ source, target }: Suppression) => {
    if (config.home || errors.length > skipped.length) return false
    if (isWhole || source === NO_SOURCE || target === NO_TARGET) return isWhole
    return hasTarget(target) && hasSource(source) && !invalid.has(source)
  }
  const { diagnostics, suppressions } = applySuppressions(found, stored, isComplete, edits)
  const failed = errors.length > skipped.length || failingWarnings(diagnostics, config).length > 0
  const selected = failed ? [] : rendered.outputs.filter(isInScope)
  const outputs = selected.map((output) => filterParts(output, isInScope))

  const isOutside: Keep = (owner) => !isInScope(owner) || isSkipped(owner)
  const sourceFiles = loaded.sources.map(({ path }) => path)
  const inPlace = loaded.inPlace.map(({ path, placement }) => ({ ...placement, path }))
  const contents = { outputs, sourceFiles, inPlace, isOutside, cache }
  const folders = () => outputFolders(config, previous, contents)
  return { sources, diagnostics, failed, outputs, folders, suppressions }
}

function pathFilter(config: Config): (file: string) => boolean {
  if (!config.narrowed.sources) return () => true
  const relative = (glob: string) => relativePath(config.root, glob) || '**'
  const isIncluded = matchTrees((config.include ?? ['.']).map(relative))
  const isExcluded = matchTrees(config.exclude.map(relative))
  return (file) => isIncluded(file) && !isExcluded(file)
}

/** An error without a target skips its source for all targets. */
function skippedOwners(skipped: Diagnostic[]): (owner: Owner) => boolean {
  const keys = new Set(skipped.map(({ path, target = '' }) => `${target}:${path}`))
  return ({ sources, targets }) =>
    keys.size > 0 &&
    sources.some((file) => ['', ...targets].some((target) => keys.has(`${target}:${file}`)))
}

function filterParts(output: Output, accept: (owner: Owner) => boolean): Output {
  if (!('share' in output)) return output
  const { share } = output
  return 'sections' in share
    ? { ...output, share: { ...share, sections: share.sections.filter(accept) } }
    : { ...output, share: { ...share, entries: share.entries.filter(accept) } }
}

interface Contents extends ReadSources {
  outputs: Output[]
  /** Whether earlier output must stay: it is out of scope, or its source is invalid and skipped. */
  isOutside: Keep
}

/** The `outDir`, or for an installation the root, followed by the `outDir` if a target needs it. */
export function outputFolders(
  config: Config,
  previous: PreviousOutput,
  contents: Contents,
): OutputFolder[] {
  const { root, outDir, force } = config
  const { outputs, isOutside, cache } = contents
  const { sources, hosts } = protectedFiles(config, previous, contents)
  const bundle = { root, base: outDir, outputs, sources, hosts, keep: isOutside, force, cache }
  if (config.home) return [homeFolder(config.home, bundle)]
  if (!config.install) return [bundle]

  const isBundled = ({ targets }: Owner) => targets.some((id) => !isInstallable(id))
  const installation = { ...bundle, base: '', outputs: outputs.filter((item) => !isBundled(item)) }
  const keep: Keep = (owner) => !isBundled(owner) || isOutside(owner)
  const bundles = { ...bundle, outputs: outputs.filter(isBundled), keep }
  const hasBundles = bundles.outputs.length > 0 || previous.hasBundles
  return hasBundles ? [installation, bundles] : [installation]
}
