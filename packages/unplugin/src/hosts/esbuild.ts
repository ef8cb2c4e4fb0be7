import path from 'node:path'
import type { BuildOptions, OnLoadResult, PartialMessage, Plugin } from 'esbuild'
import { scanWatched, watchRules, type Compilation } from '../../../core/src/index.ts'
import { configFolderOf, type PluginOptions, type Reporter, type Session } from '../session.ts'
import { VIRTUAL_ID } from '../virtual.ts'

const NAMESPACE = 'agentmill'
/** esbuild watches only on behalf of a module, so this empty one is added to every build. */
const WATCH_ID = `${VIRTUAL_ID}-watch`

export function esbuildHooks(
  session: Session,
  pluginOptions?: PluginOptions,
): Pick<Plugin, 'setup'> {
  return {
    setup(build) {
      const options = build.initialOptions
      const root = options.absWorkingDir ?? process.cwd()
      let compilation: Compilation
      options.inject = [...(options.inject ?? []), WATCH_ID]

      build.onResolve({ filter: new RegExp(`^(?:${VIRTUAL_ID}|${WATCH_ID})$`) }, ({ path }) => ({
        path,
        namespace: NAMESPACE,
        sideEffects: false,
      }))

      build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path: id }): OnLoadResult => {
        if (id === VIRTUAL_ID) return { contents: session.moduleCode() }
        const outputs = [options.outdir, options.outfile].flatMap((place) => place ?? [])
        const ignored = outputs.map((place) => path.resolve(root, place))
        const configFolder = configFolderOf(root, pluginOptions)
        const rules = watchRules(compilation, { configFolder, ignored })
        const { files, folders } = scanWatched(rules)
        const watchFiles = [...files].filter((file) => rules.reads(file))
        return { contents: '', watchFiles, watchDirs: [...folders] }
      })

      build.onStart(() => {
        const { reporter, messages } = collect(options)
        session.reset()
        compilation = session.compile(root, reporter)
        return messages
      })

      build.onEnd(async ({ errors }) => {
        if (errors.length > 0 || options.write === false) return
        const { reporter, messages } = collect(options)
        await session.write(reporter)
        // esbuild adds these to its result, but has closed its log by now.
        if (options.logLevel !== 'silent') messages.errors.forEach(({ text }) => print(text))
        if (!isQuiet(options)) messages.warnings.forEach(({ text }) => print(text))
        return messages
      })
    },
  }
}

function collect(options: BuildOptions) {
  const messages = { errors: [] as PartialMessage[], warnings: [] as PartialMessage[] }
  const reporter: Reporter = {
    info: (text) => isQuiet(options) || options.logLevel === 'warning' || print(text),
    warn: (text) => messages.warnings.push({ text }),
    error: (text) => messages.errors.push({ text }),
  }
  return { reporter, messages }
}

function isQuiet({ logLevel }: BuildOptions): boolean {
  return logLevel === 'silent' || logLevel === 'error'
}

function print(text = ''): void {
  process.stderr.write(`${text}\n`)
}
