// Edits in a new process, which has the last build and the old texts from the saved snapshot.
import type { BuildReport } from '../build.ts'
import { configOf } from '../compiler.ts'
import { resolveConfig, type RunOptions } from '../config/index.ts'
import { attempt, createCache, entryOf, snapshot } from '../fs/snapshot.ts'
import { hashOfContent } from '../output/content.ts'
import type { Change } from '../output/plan.ts'
import { rewriteFiles } from '../output/rewrite.ts'
import { checkSavedBuild, saveEdited, type SavedBuild } from '../output/saved-snapshot.ts'
import { readSavedText, toSavedTrace } from '../output/saved-trace.ts'
import { sourcesOf } from '../output/store.ts'
import { followRewrite, realPathOf } from '../output/written.ts'
import type { FileOutput } from '../types/artifact.ts'
import type { Cache } from '../types/cache.ts'
import type { Options } from '../types/options.ts'
import { hasErrors } from '../utils/diagnostics.ts'
import { compileEdits, type Edit } from './index.ts'
import { outlineOf } from './slice.ts'

interface SavedEdit {
  /** What a whole build would report. */
  report: BuildReport
  /** `undefined` if nothing was written, and the whole project has to be built. */
  write: () => Promise<(BuildReport & { changes: Change[] }) | undefined>
}

/** Also restores the part of the trace that is about the file. */
function readEdit(file: string, saved: SavedBuild, cache: Cache): Edit | undefined {
  const { readers, text } = saved.edited!.trace.files[file]!
  const { stats, isLink } = entryOf(cache, file)
  // The mode has the type of file too.
  if (isLink || stats?.mode !== text![3]) return undefined
  const [before, after] = [
    readSavedText(saved.file, text!),
    attempt(() => snapshot(cache).read(file)),
  ]
  if (!before || !after) return undefined
  cache.trace.readers.set(file, [...readers])
  cache.trace.texts.set(file, after)
  return { file, before, after }
}

/** The saved build of the project that the options lead to. See `checkSavedBuild`. */
export function findSavedBuild(options: Options, run?: RunOptions) {
  const { root, config } = resolveConfig(options, run)
  return config && checkSavedBuild(options, run, root)
}

/** A build of only the edits since the saved one. `undefined` if there are none, or other changes. */
export function savedEdit(
  options: Options,
  run: RunOptions = {},
  saved = findSavedBuild(options, run),
): SavedEdit | undefined {
  if (!saved || !saved.edited) return undefined
  const { files, trace } = saved.edited
  const cache = { ...createCache({ isSingle: true }), file: saved.file }
  Object.assign(cache.trace, { viewers: new Map(trace.viewers), words: new Set(trace.words) })
  const config = configOf(options, run)
  const edits = files.flatMap((file) => readEdit(file, saved, cache) ?? [])
  if (!config || edits.length < files.length) return undefined

  const { sources, outputs, diagnostics } = saved.report
  const realOf = ({ path }: FileOutput) => realPathOf(config, cache, path)
  const known = new Map(saved.outputs)
  const compiled = compileEdits(config, cache, edits, {
    outline: outlineOf(sources, trace.keys, outputs),
    outputs,
    diagnostics,
    wrote: (output) => known.get(realOf(output))?.hash === hashOfContent(output),
  })
  if (!compiled) return undefined
  const report = { ...saved.report, diagnostics: compiled.diagnostics }

  async function write() {
    const { rewrites } = compiled!
    const written = await rewriteFiles(config!, rewrites, cache)
    if (!written) return undefined
    const owners = rewrites.flatMap(({ output }) => sourcesOf(output))
    const isKnown = followRewrite(config!, cache, written, owners)
    const next = isKnown && toSavedTrace(cache.file, cache, trace.keys, trace)
    const hashes = new Map(rewrites.map(({ output }) => [realOf(output), hashOfContent(output)]))
    if (next) saveEdited(saved as SavedBuild, cache, hashes, { report, trace: next })
    const all = report.diagnostics.concat(written.diagnostics)
    return { ...report, changes: written.changes, diagnostics: all, failed: hasErrors(all) }
  }
  return { report, write }
}
