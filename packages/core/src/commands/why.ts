// `agentmill why`: the sources of a file, or the files that a source gives.
import fs from 'node:fs'
import path from 'node:path'
import { compileProject, type Compilation } from '../compiler.ts'
import { resolveConfig } from '../config/index.ts'
import { extendedAt, inExtended } from '../fs/extended.ts'
import { attempt } from '../fs/tree.ts'
import { recordedOutput } from '../output/recovery.ts'
import { isInstallable, TARGET_IDS } from '../platforms/index.ts'
import type { Output, Owner } from '../types/artifact.ts'
import type { Diagnostic, SourceSummary } from '../types/diagnostic.ts'
import type { Options } from '../types/options.ts'
import { groupBy, unique } from '../utils/data.ts'
import { joinOwners } from '../utils/definitions.ts'
import { memoized } from '../utils/memo.ts'
import { childOf, isWithin, nameOf, parentOf, relativePath } from '../utils/paths.ts'

export interface TracedFile extends Owner {
  path: string
  /** Only a block or some entries of the file are generated. */
  isShared: boolean
}

export interface Trace {
  root: string
  /** Relative to the root. */
  path: string
  /** The generated files at or below the path. */
  generated: TracedFile[]
  /** The sources at or below it, or the one that it belongs to. */
  sources: (SourceSummary & { isInPlace: boolean; files: TracedFile[] })[]
  diagnostics: Diagnostic[]
}

/** Gives a root-relative path without its links, also if the file does not exist yet. */
export function linkResolver(root: string): (file: string) => string {
  const real: (file: string) => string = memoized((file: string) => {
    const whole = attempt(() => fs.realpathSync.native(path.resolve(root, file)))
    return whole === undefined
      ? childOf(real(parentOf(file)), nameOf(file))
      : relativePath(fs.realpathSync.native(root), whole)
  })
  return real
}

/** Asked about the root, the answer includes the sources and output that lie outside it. */
const isAskedFor = (file: string, asked: string) => asked === '' || isWithin(file, asked)

function partsOf(output: Output): Owner[] {
  if (!('share' in output)) return [output]
  return 'sections' in output.share ? output.share.sections : output.share.entries
}

function traced(output: Output, owners: Owner[]): TracedFile {
  return { path: output.path, ...joinOwners(owners), isShared: 'share' in output }
}

/** The sources that `file` is, holds, or is one of the files of. */
function sourcesAt(file: string, { sources, project }: Compilation): SourceSummary[] {
  const holders = (project?.definitions ?? []).flatMap(({ origin, files, projectFiles }) => {
    const paths = [
      ...(files ?? []).map((asset) => childOf(parentOf(origin.path), asset.path)),
      ...(projectFiles ?? []).map((asset) => asset.path),
      ...(origin.fragments ?? []),
    ]
    return paths.some((each) => isAskedFor(each, file)) ? [origin.path] : []
  })
  return sources.filter((source) => isAskedFor(source.path, file) || holders.includes(source.path))
}

/** How many files tell that `rendered` was made for other targets than the recorded output. */
function mismatches({ rendered }: Compilation, recorded: ReturnType<typeof recordedOutput>) {
  const paths = new Set(rendered.map((output) => output.path))
  const missing = [...recorded.files, ...recorded.created].filter((file) => !paths.has(file))
  const extra = rendered.filter(({ targets }) =>
    targets.some((id) => !recorded.targets.includes(id)),
  )
  return missing.length + extra.length
}

/** The project as it was last built: the mode and the targets may have come from flags. */
export function compileAsBuilt(file: string, options: { root?: string }): Compilation {
  const { root, config } = resolveConfig(options)
  if (!config) return compileProject(options)
  const isBundled = isWithin(relativePath(root, file), config.outDir)
  const installed = recordedOutput(root, '')
  const install = !isBundled && installed.targets.length > 0
  const recorded = install ? installed : recordedOutput(root, config.outDir)
  const built = TARGET_IDS.filter((id) => recorded.targets.includes(id))
  if (built.length === 0) return compileProject(options)
  const compileFor = (targets: string[]) =>
    compileProject({ ...options, install, targets: targets as Options['targets'] })

  // A client that needs no file is in no record, but decides where the text for the others goes.
  const configured = config.targets.filter(
    (id) => built.includes(id) || (install && isInstallable(id)),
  )
  const withConfigured = compileFor(unique([...configured, ...built]))
  const count = mismatches(withConfigured, recorded)
  if (count === 0 || configured.every((id) => built.includes(id))) return withConfigured
  const asRecorded = compileFor(built)
  return mismatches(asRecorded, recorded) < count ? asRecorded : withConfigured
}

/** `file` is absolute. */
export function tracePath(file: string, options: { root?: string }): Trace {
  const compilation = compileAsBuilt(file, options)
  const { root, config, rendered, project, diagnostics } = compilation
  const typed = relativePath(root, file)
  if (!config) return { root, path: typed, generated: [], sources: [], diagnostics }

  const real = linkResolver(root)
  const inPackage = extendedAt(config, typed)
    ? typed
    : inExtended(config, path.resolve(fs.realpathSync.native(root), real(typed)))
  const wanted = inPackage ?? real(typed)
  const bySource = groupBy(
    rendered.flatMap((output) =>
      partsOf(output).flatMap((part) => part.sources.map((source) => ({ source, output, part }))),
    ),
    ({ source }) => source,
  )
  const inPlace = new Set(
    project?.definitions.flatMap(({ origin }) => (origin.inPlace ? origin.path : [])),
  )
  const sources = sourcesAt(wanted, compilation).map((source) => {
    const byOutput = groupBy(bySource.get(source.path) ?? [], ({ output }) => output)
    const files = [...byOutput].map(([output, own]) =>
      traced(
        output,
        own.map(({ part }) => part),
      ),
    )
    return { ...source, isInPlace: inPlace.has(source.path), files }
  })
  const generated = rendered
    .filter((output) => isAskedFor(real(output.path), wanted))
    .map((output) => traced(output, [output]))
  const paths = new Set([wanted, ...sources.map((source) => source.path)])
  const own = diagnostics.filter((each) => paths.has(each.path ?? ''))
  return { root, path: typed, generated, sources, diagnostics: own }
}
