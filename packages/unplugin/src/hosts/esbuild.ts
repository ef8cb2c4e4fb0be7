import path from 'node:path'
import type { BuildOptions, OnResolveResult, PartialMessage, Plugin } from 'esbuild'
import type { Compilation } from '../../../core/src/index.ts'
import type { Reporter, Session } from '../session.ts'

export function esbuildHooks(session: Session): Pick<Plugin, 'setup'> {
  return {
    setup(build) {
      const options = build.initialOptions
      let watched: OnResolveResult | undefined

      build.onStart(() => {
        const { reporter, messages } = collect(options)
        session.reset()
        session.compile(options.absWorkingDir ?? process.cwd(), reporter, (compilation) => {
          watched = watchList(compilation)
        })
        return messages
      })

      // esbuild takes paths to watch only from a resolver or a loader. This one resolves nothing.
      build.onResolve({ filter: /^/ }, ({ kind }) => (kind === 'entry-point' ? watched : undefined))

      build.onEnd(async ({ errors }) => {
        const { reporter, messages } = collect(options)
        if (errors.length === 0 && options.write !== false) await session.write(reporter)
        return messages
      })
    },
  }
}

/** esbuild watches a folder's list of names only, so each file is named as well. */
function watchList({ root, watch, sources, diagnostics }: Compilation): OnResolveResult {
  const paths = [...sources, ...diagnostics].flatMap((item) => item.path ?? [])
  const watchFiles = [...new Set(paths)].map((file) => path.resolve(root, file))
  return { watchFiles, watchDirs: watch }
}

function collect({ logLevel }: BuildOptions) {
  const messages = { errors: [] as PartialMessage[], warnings: [] as PartialMessage[] }
  const isQuiet = logLevel === 'silent' || logLevel === 'error' || logLevel === 'warning'
  const reporter: Reporter = {
    info: (text) => isQuiet || process.stderr.write(`${text}\n`),
    warn: (text) => messages.warnings.push({ text }),
    error: (text) => messages.errors.push({ text }),
  }
  return { reporter, messages }
}
