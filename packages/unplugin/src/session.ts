import path from 'node:path'
import { formatDiagnostics, formatSummary, prepare, write } from '../../core/src/index.ts'
import type { Compilation, Diagnostic, Options } from '../../core/src/index.ts'

export interface PluginOptions extends Options {
  /** List every warning and notice instead of grouping repeats. Default: `false`. */
  verbose?: boolean
}

/** How a bundler shows text. `error` fails its build, and may throw. */
export interface Reporter {
  info(text: string): void
  warn(text: string): void
  error(text: string): void
}

/** One plugin's builds. Hosts call both steps as often as they like; each happens once. */
export interface Session {
  /** Compiles and reports, unless that was done since `reset`. Writes nothing. */
  compile(hostRoot: string, reporter: Reporter, watch?: (result: Compilation) => void): void
  /** Writes what `compile` made. For when the host's own build has succeeded. */
  write(reporter: Reporter): Promise<void>
  reset(): void
}

export function createSession({ verbose, ...options }: PluginOptions = {}): Session {
  let compilation: Compilation | undefined
  let isPending = false

  function report(result: Compilation, diagnostics: Diagnostic[], reporter: Reporter): void {
    const text = formatDiagnostics({ ...result, diagnostics }, { verbose })
    if (result.failed) reporter.error(`${formatSummary(result)}\n\n${text}\n`)
    else if (diagnostics.some(({ severity }) => severity !== 'info')) reporter.warn(text)
    else if (text) reporter.info(text)
  }

  return {
    compile(hostRoot, reporter, watch) {
      const isFresh = !compilation
      compilation ??= prepare({ ...options, root: resolveRoot(hostRoot, options.root) })
      if (isFresh) isPending = !compilation.failed
      // Before the report, which may throw: a watcher has to see the mistake being corrected.
      watch?.(compilation)
      if (isFresh || compilation.failed) report(compilation, compilation.diagnostics, reporter)
    },

    async write(reporter) {
      if (!compilation || !isPending) return
      isPending = false
      const reported = new Set(compilation.diagnostics)
      const result = await write(compilation)
      const added = result.diagnostics.filter((diagnostic) => !reported.has(diagnostic))
      report(result, added, reporter)
      if (!result.failed) reporter.info(formatSummary(result))
    },

    reset() {
      compilation = undefined
      isPending = false
    },
  }
}

function resolveRoot(hostRoot: string, root = '.'): string {
  // A value of another type goes on to the core, which reports it.
  return typeof root === 'string' ? path.resolve(hostRoot, root) : root
}
