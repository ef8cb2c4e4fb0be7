// One plugin's state across a bundler's builds: compiles once, reports, and writes once.
import path from 'node:path'
import * as core from '../../core/src/index.ts'
import type { PluginOptions } from './options.ts'

/** The plugin's `root` starts at the bundler's. Without one, the project may begin above that. */
export function configFolderOf(
  hostRoot: string,
  { verbose, quiet, ...options }: PluginOptions = {},
): string {
  const { root } = options
  return typeof root === 'string' ? path.resolve(hostRoot, root) : core.findRoot(hostRoot, options)
}

export function withRoot(hostRoot: string, options: core.Options): core.Options {
  // A value of another type goes on to the core, which reports it.
  const isValid = options.root === undefined || typeof options.root === 'string'
  return isValid ? { ...options, root: configFolderOf(hostRoot, options) } : options
}

/** How a bundler shows text. `error` fails its build, and may throw. */
export interface Reporter {
  info(text: string): void
  warn(text: string): void
  error(text: string): void
  /** The host's log level leaves out information, and so progress. */
  isSilent?: boolean
}

type Detail = Pick<PluginOptions, 'verbose' | 'quiet'>

export function summaryOf(result: core.BuildReport, detail: Detail): string {
  return core.formatSummary(result, { ...detail, verboseOption: '"verbose: true"' })
}

export function report(
  result: core.BuildReport,
  diagnostics: core.Diagnostic[],
  reporter: Reporter,
  detail: Detail,
): void {
  const text = core.formatDiagnostics({ ...result, diagnostics }, detail)
  const isProblem = ({ severity, suppressed }: core.Diagnostic) =>
    severity !== 'info' && !suppressed
  if (result.failed) reporter.error(`${text}\n\n${summaryOf(result, detail)}\n`)
  else if (text) reporter[diagnostics.some(isProblem) ? 'warn' : 'info'](text)
}

function newIn(diagnostics: core.Diagnostic[], reported: core.Diagnostic[]): core.Diagnostic[] {
  const same = new Set(reported)
  const others = diagnostics.filter((each) => !same.has(each))
  if (others.length === 0) return others
  // By value, because those of a cached build are copies.
  const known = new Set(reported.map((each) => JSON.stringify(each)))
  return others.filter((each) => !known.has(JSON.stringify(each)))
}

/** A build that the saved snapshot can answer: nothing has changed, or only the text of sources. */
function savedBuild(options: core.Options) {
  const saved = core.findSavedBuild(options)
  if (!saved) return undefined
  if (saved.edited) return core.savedEdit(options, {}, saved)
  return { report: saved.report, write: () => Promise.resolve(saved.report) }
}

/** Hosts may call `compile` and `write` repeatedly; each runs once until `reset`. */
export interface Session {
  /** Compiles and reports, unless that was done since `reset`. Writes nothing. */
  compile(hostRoot: string, reporter: Reporter): [core.Compilation, core.Cache]
  /** Like `compile`, for a host that needs no result: a single build may have little to do. */
  start(hostRoot: string, reporter: Reporter): void
  /** Writes what `compile` made. For when the host's own build has succeeded. */
  write(reporter: Reporter): Promise<void>
  reset(): void
  /** The code of the virtual module, for what `compile` made. */
  moduleCode(): string
  /** From the next `compile` on, calls `onChange` when its result is out of date. */
  watch(hostRoot: string, settings: HostWatchOptions, onChange: () => void): void
  unwatch(): void
}

export type HostWatchOptions = Omit<core.WatchOptions, 'root'>

export function createSession({ verbose, quiet, ...options }: PluginOptions = {}): Session {
  const detail = { verbose, quiet }
  let compilation: core.Compilation | undefined
  /** Outlasts `reset`, which one environment may call while another is still loading modules. */
  let latest: core.Compilation | undefined
  let isPending = false
  let watcher: core.Watcher | undefined
  let cache: core.Cache | undefined

  /** The options of a build that the saved snapshot could answer, and that so was not compiled. */
  let skipped: core.Options | undefined
  /** What this build has reported so far. */
  let reported: core.Diagnostic[] = []
  /** How long compiling took. The host's own work, between that and writing, does not count. */
  let spentMs = 0

  function showProgress({ isSilent }: Reporter, since: number): () => void {
    return quiet || isSilent ? () => undefined : core.showProgress(since)
  }

  /** Reports what writing has added, and sums up. */
  function conclude(result: core.BuildReport, reporter: Reporter): void {
    const added = newIn(result.diagnostics, reported)
    if (added.length > 0 || result.failed) report(result, added, reporter, detail)
    if (!result.failed && !quiet) reporter.info(summaryOf(result, detail))
  }

  function compile(hostRoot: string, reporter: Reporter): core.Compilation {
    const isFresh = !compilation
    if (!compilation) {
      // Steps slow a single build down, and esbuild does not say whether more will follow.
      if (latest && cache?.isSingle !== false) cache = core.createCache()
      const startedAt = Date.now()
      const work = () => core.compileProject(withRoot(hostRoot, options), { cache })
      const stop = showProgress(reporter, startedAt)
      try {
        compilation = watcher ? watcher.compile(work) : work()
      } finally {
        stop()
        // Before the report, which may throw: a watcher has to see the error being fixed.
        watcher?.follow(compilation)
      }
      spentMs = Date.now() - startedAt
      reported = compilation.diagnostics
      latest = compilation
      isPending = !compilation.failed
    }
    if (isFresh || compilation.failed) {
      report(compilation, compilation.diagnostics, reporter, detail)
    }
    return compilation
  }

  return {
    compile(hostRoot, reporter) {
      cache ??= core.createCache({ isSingle: true })
      const compiled = compile(hostRoot, reporter)
      // The core saves only a snapshot that it has made itself, unless it is given the file.
      if (cache.isSingle && compiled.config && core.hasSavedSnapshot(compiled.config))
        cache.file = core.snapshotFile(withRoot(hostRoot, options), {}, compiled.root)
      return [compiled, cache]
    },

    start(hostRoot, reporter) {
      if (skipped) return
      const given = withRoot(hostRoot, options)
      const cached = !compilation && !watcher && savedBuild(given)?.report
      if (!cached) {
        compile(hostRoot, reporter)
        return
      }
      skipped = given
      latest = undefined
      isPending = true
      spentMs = 0
      reported = cached.diagnostics
      report(cached, reported, reporter, detail)
    },

    async write(reporter) {
      if (!isPending) return
      isPending = false
      // Checked again, because the host may have emptied a folder since.
      const saved = skipped && (await savedBuild(skipped)?.write())
      if (saved) {
        conclude(saved, reporter)
        return
      }
      const stop = showProgress(reporter, Date.now() - spentMs)
      const write = async () => core.writeCompilation(compilation ?? core.compileProject(skipped))
      const result = await write().finally(stop)
      watcher?.follow(result)
      conclude(result, reporter)
    },

    reset() {
      compilation = skipped = undefined
      isPending = false
    },

    moduleCode: () => core.virtualModule((latest ??= core.compileProject(skipped))),

    watch(hostRoot, settings, onChange) {
      if (watcher) return
      const root = configFolderOf(hostRoot, options)
      cache = core.createCache()
      watcher = core.createWatcher(cache, { ...settings, root }, onChange)
    },

    unwatch() {
      watcher?.close()
      watcher = undefined
    },
  }
}
