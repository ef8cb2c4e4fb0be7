// The quirks of webpack and Rspack. Rspack copies all of webpack's API that is used here.
import fs from 'node:fs'
import path from 'node:path'
import type { UnpluginBuildContext } from 'unplugin'
import type { Compilation, Compiler, LoaderContext } from 'webpack'
import type { Reporter, Session } from '../session.ts'
import { NAME, VIRTUAL_ID, type Host } from './host.ts'

/** Has no URL scheme. The ending keeps a catch-all rule from treating the module as an asset. */
const MODULE_ID = '~virtual-agentmill.js'

interface NativeContext {
  compiler: Compiler
  compilation: Compilation
  loaderContext?: LoaderContext<unknown>
}

const nativeOf = (context: UnpluginBuildContext) =>
  context.getNativeBuildContext?.() as NativeContext

export function webpackHost(session: Session): Host {
  const tap = (compiler: object) => tapCompiler(compiler as Compiler, session)
  return {
    moduleId: MODULE_ID,
    currentBuild(context: UnpluginBuildContext) {
      const { compiler, compilation } = nativeOf(context)
      return { root: compiler.context, reporter: reporterFor(compiler, compilation) }
    },
    loadModule(context: UnpluginBuildContext) {
      // The session knows when the sources change; webpack's cache does not.
      nativeOf(context).loaderContext?.cacheable(false)
      return session.moduleCode()
    },
    hooks: { webpack: tap, rspack: tap },
  }
}

function tapCompiler(compiler: Compiler, session: Session): void {
  if (hasNoEntry(compiler)) {
    compiler.options.entry = {}
    // Emitting nothing would still create the output folder, or clean it.
    compiler.hooks.shouldEmit.tap(NAME, (compilation) =>
      compilation.getAssets().length === 0 ? false : undefined,
    )
  }
  // webpack takes `virtual:` for a URL scheme, and would never call `resolveId`.
  compiler.hooks.normalModuleFactory.tap(NAME, (factory) =>
    factory.hooks.beforeResolve.tap(NAME, (data) => {
      if (data.request === VIRTUAL_ID) data.request = MODULE_ID
    }),
  )
  // Not `writeBundle`: development mode emits in spite of errors, and an empty build does not emit.
  compiler.hooks.done.tapPromise({ name: NAME, stage: -1 }, async (stats) => {
    if (!stats.hasErrors()) await session.write(reporterFor(compiler, stats.compilation))
  })
  tapWatching(compiler, session)
}

/**
 * A context dependency covers all that is below a folder, and the root is one that we list. It does
 * not say which path has changed, and a file dependency misses a new mode. So the session's watcher
 * asks for the rebuild.
 */
function tapWatching(compiler: Compiler, session: Session): void {
  compiler.hooks.watchRun.tap(NAME, () => {
    const { poll } = compiler.watching?.watchOptions ?? compiler.options.watchOptions
    // Persistent, because a project with no entry gives webpack nothing to stay alive for.
    const settings = {
      ignored: [compiler.options.output.path ?? []].flat(),
      poll,
      persistent: true,
    }
    session.watch(compiler.context, settings, () => compiler.watching?.invalidate())
  })
  compiler.hooks.watchClose.tap(NAME, () => session.unwatch())
}

/** Whether the entry is left at its default, `./src`, and there is nothing for that to find. */
function hasNoEntry({ options: { entry }, context }: Compiler): boolean {
  if (typeof entry === 'function' || Object.values(entry).some((item) => item.import)) return false
  const has = (folder: string, pattern: RegExp) =>
    fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() &&
    fs.readdirSync(folder).some((name) => pattern.test(name))
  return (
    !has(context, /^src\.\w+$/) && !has(path.join(context, 'src'), /^(?:index\.\w+|package\.json)$/)
  )
}

function reporterFor(compiler: Compiler, compilation: Compilation): Reporter {
  const toError = (text: string) =>
    Object.assign(new compiler.webpack.WebpackError(text), { name: NAME, file: NAME, stack: '' })
  const { level = 'info' } = compiler.options.infrastructureLogging
  return {
    isSilent: ['none', 'error', 'warn'].includes(level),
    info: (text) => compiler.getInfrastructureLogger(NAME).info(text),
    warn: (text) => compilation.warnings.push(toError(text)),
    error: (text) => compilation.errors.push(toError(text)),
  }
}
