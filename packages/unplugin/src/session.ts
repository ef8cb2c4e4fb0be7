import {
  createCache,
  createWatcher,
  formatSummary,
  prepare,
  recallUnchanged,
  virtualModule,
  write,
} from '../../core/src/index.ts'
import type { Cache, Compilation, Options, Watcher, WatchOptions } from '../../core/src/index.ts'
import type { PluginOptions } from './options.ts'
import { report, type Reporter } from './reporter.ts'
import { configFolderOf, withRoot } from './root.ts'

/** One plugin's builds. Hosts call both steps as often as they like; each happens once. */
export interface Session {
  /** Compiles and reports, unless that was done since `reset`. Writes nothing. */
  compile(hostRoot: string, reporter: Reporter): Compilation
  /** Like `compile`, for a host that needs no result: a single build may have nothing to do. */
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

type HostWatchOptions = Omit<WatchOptions, 'configFolder'>

export function createSession({ verbose, ...options }: PluginOptions = {}): Session {
  let compilation: Compilation | undefined
  /** Outlasts `reset`, which one environment may call while another is still loading modules. */
  let latest: Compilation | undefined
  let isPending = false
  let startedAt = 0
  let watcher: Watcher | undefined
  let cache: Cache | undefined

  /** The options of a build that was found to have nothing to do, and so was not compiled. */
  let skipped: Options | undefined

  function compile(hostRoot: string, reporter: Reporter): Compilation {
    const isFresh = !compilation
    if (!compilation) {
      // A cache only costs a single build, and esbuild does not tell whether more will follow.
      if (watcher || startedAt > 0) cache ??= createCache()
      startedAt = Date.now()
      compilation = prepare(withRoot(hostRoot, options), { cache })
      latest = compilation
      isPending = !compilation.failed
      // Before the report, which may throw: a watcher has to see the mistake being corrected.
      watcher?.follow(compilation, startedAt)
    }
    if (isFresh || compilation.failed) {
      report(compilation, compilation.diagnostics, reporter, verbose)
    }
    return compilation
  }

  return {
    compile,

    start(hostRoot, reporter) {
      if (skipped) return
      const given = withRoot(hostRoot, options)
      const known = !compilation && !watcher && recallUnchanged(given)
      if (!known) {
        compile(hostRoot, reporter)
        return
      }
      skipped = given
      latest = undefined
      isPending = true
      report(known, known.diagnostics, reporter, verbose)
    },

    async write(reporter) {
      if (!isPending) return
      isPending = false
      // Asked again, because the host may have emptied a folder since.
      const known = skipped && recallUnchanged(skipped)
      if (known) {
        reporter.info(formatSummary(known))
        return
      }
      const reported = new Set(compilation?.diagnostics)
      const result = await write(compilation ?? prepare(skipped))
      const added = result.diagnostics.filter((diagnostic) => !reported.has(diagnostic))
      if (result.failed) watcher?.follow(result, startedAt)
      report(result, added, reporter, verbose)
      if (!result.failed) reporter.info(formatSummary(result))
    },

    reset() {
      compilation = skipped = undefined
      isPending = false
    },

    moduleCode: () => virtualModule((latest ??= prepare(skipped))),

    watch(hostRoot, settings, onChange) {
      const configFolder = configFolderOf(hostRoot, options)
      watcher ??= createWatcher({ ...settings, configFolder }, onChange)
    },

    unwatch() {
      watcher?.close()
      watcher = undefined
    },
  }
}
