import type { Plugin, PluginContext } from 'rollup'
import type { Reporter, Session } from '../session.ts'
import {
  isEmptyInput,
  PLACEHOLDER,
  placeholderHooks,
  removePlaceholder,
  withoutStack,
} from './rollup-like.ts'

export function rollupHooks(session: Session): Partial<Plugin> {
  return {
    ...placeholderHooks,
    options: {
      order: 'post',
      handler: (options) =>
        isEmptyInput(options.input) ? { ...options, input: PLACEHOLDER } : null,
    },
    buildStart() {
      session.reset()
      session.compile(process.cwd(), reporterFor(this), ({ watch }) => {
        for (const folder of watch) this.addWatchFile(folder)
      })
    },
    async generateBundle({ dir, file }, bundle) {
      // Given no output either, Rollup's CLI prints the bundle and never calls `writeBundle`.
      if (removePlaceholder(bundle) && !dir && !file) await session.write(reporterFor(this))
    },
    writeBundle: {
      order: 'post',
      sequential: true,
      handler() {
        return session.write(reporterFor(this))
      },
    },
  }
}

function reporterFor(context: PluginContext): Reporter {
  return {
    info: (text) => context.info(text),
    warn: (text) => context.warn(text),
    error: (text) => context.error(withoutStack(text)),
  }
}
