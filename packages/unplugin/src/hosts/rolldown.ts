// Rolldown's quirks: it requires an input, and runs a whole build for each output.
import path from 'node:path'
import type { Plugin, PluginContext, RolldownOptions } from 'rolldown'
import type { HostWatchOptions, Session } from '../session.ts'
import {
  isEmptyInput,
  PLACEHOLDER_ID,
  placeholderCleanup,
  pollOf,
  resolved,
  VIRTUAL_ID,
  type Host,
} from './host.ts'
import { outputsOf, reporterFor } from './rollup.ts'
import { createSignal } from './signal.ts'

const DEFAULT_DIR = 'dist'

export function rolldownHost(session: Session): Host {
  const signal = createSignal(session)
  const placeholder = placeholderCleanup()
  let root = process.cwd()
  let settings: HostWatchOptions = {}
  let hasNoApp = false

  const rolldown: Partial<Plugin> = {
    // Runs once for all outputs, and last, because another plugin may supply the input.
    options: {
      order: 'post',
      handler(options: RolldownOptions) {
        const { cwd = '.', input, output = {}, watch } = options
        session.reset()
        root = path.resolve(cwd)
        const outputs = [output]
          .flat()
          .map(({ file, dir = DEFAULT_DIR }) => (file ? { file } : { dir }))
        settings = { ignored: outputsOf(outputs, root), poll: watch && pollOf(watch.watcher) }
        hasNoApp = isEmptyInput(input)
        return hasNoApp ? { ...options, input: PLACEHOLDER_ID } : null
      },
    },
    // With no app to build, what is in the output folder is someone else's.
    outputOptions: (output) => (hasNoApp ? { ...output, cleanDir: false } : null),
    generateBundle({ dir = DEFAULT_DIR, file }, bundle) {
      placeholder.removeChunk(bundle, path.resolve(root, file ? path.dirname(file) : dir))
    },
    writeBundle: {
      order: 'post',
      handler() {
        placeholder.removeFolder()
        return session.write(reporterFor(this))
      },
    },
    closeWatcher: signal.close,
  }
  return {
    moduleId: resolved(VIRTUAL_ID),
    currentBuild: (context: PluginContext) => ({
      root,
      reporter: reporterFor(context),
      isShared: true,
      signalFile: context.meta.watchMode ? signal.arm(root, settings) : undefined,
    }),
    hooks: { watchChange: () => session.reset(), rolldown },
  }
}
