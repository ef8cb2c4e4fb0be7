// Rollup's quirks: it requires an input, and its watcher an output.
import path from 'node:path'
import type { OutputOptions, Plugin, PluginContext, RollupOptions } from 'rollup'
import type { HostWatchOptions, Reporter, Session } from '../session.ts'
import {
  isEmptyInput,
  PLACEHOLDER_ID,
  pollOf,
  removePlaceholder,
  resolved,
  VIRTUAL_ID,
  withoutStack,
  type Host,
} from './host.ts'
import { createSignal } from './signal.ts'

export function rollupHost(session: Session): Host {
  const signal = createSignal(session)
  let settings: HostWatchOptions = {}
  let hasNoApp = false

  const rollup: Partial<Plugin> = {
    // Runs last, because another plugin may supply the input.
    options: {
      order: 'post',
      handler(options) {
        const { watch } = options
        settings = {
          ignored: outputsOf((options as RollupOptions).output),
          poll: watch && pollOf(watch.chokidar),
        }
        hasNoApp = isEmptyInput(options.input)
        return hasNoApp ? { ...options, input: PLACEHOLDER_ID } : null
      },
    },
    outputOptions(output) {
      // Watch mode requires an output. The bundle is empty, so the folder is never created.
      const needsOutput = this.meta.watchMode && hasNoApp && !output.dir && !output.file
      return needsOutput ? { ...output, dir: 'dist' } : null
    },
    async generateBundle({ dir, file }, bundle) {
      // Given no output either, Rollup's CLI prints the bundle and never calls `writeBundle`.
      if (removePlaceholder(bundle) && !dir && !file) await session.write(reporterFor(this))
    },
    // Rollup runs this hook in parallel by default, and another plugin may still fail the build.
    writeBundle: {
      order: 'post',
      sequential: true,
      handler() {
        return session.write(reporterFor(this))
      },
    },
    closeWatcher: signal.close,
  }
  return {
    moduleId: resolved(VIRTUAL_ID),
    currentBuild: (context: PluginContext) => ({
      root: process.cwd(),
      reporter: reporterFor(context),
      signalFile: context.meta.watchMode ? signal.arm(process.cwd(), settings) : undefined,
    }),
    hooks: { rollup },
  }
}

type Output = Pick<OutputOptions, 'dir' | 'file'>

export function outputsOf(output: Output | Output[] = [], root = '.'): string[] {
  const places = [output]
    .flat()
    .flatMap(({ dir, file }) => dir ?? (file ? [file, `${file}.map`] : []))
  return places.map((place) => path.resolve(root, place))
}

export function reporterFor(context: Pick<PluginContext, 'info' | 'warn' | 'error'>): Reporter {
  return {
    info: (text) => context.info(text),
    warn: (text) => context.warn(text),
    error: (text) => context.error(withoutStack(text)),
  }
}
