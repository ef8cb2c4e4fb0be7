// The build loop of Vite's dev server, with hot updates and the error overlay.
import path from 'node:path'
import { inspect, stripVTControlCharacters } from 'node:util'
import type { ErrorPayload, ViteDevServer } from 'vite'
import * as core from '../../../core/src/index.ts'
import { serveInspector } from '../inspector.ts'
import type { PluginOptions } from '../options.ts'
import { configFolderOf, report, summaryOf, withRoot } from '../session.ts'
import { NAME, pollOf, resolved, VIRTUAL_ID, withoutStack } from './host.ts'
import { devServerWatcher } from './vite-watcher.ts'

export interface DevSession {
  /** The code of the virtual module: that of the last build that compiled. */
  moduleCode(): Promise<string>
  close(): Promise<void>
}

/** Compiles and writes now and after each change. Under Vitest, only serves the virtual module. */
export async function startDevSession(
  server: ViteDevServer,
  { verbose, quiet, ...options }: PluginOptions = {},
  { root, onUpdate }: { root: string; onUpdate?: () => void } = server.config,
): Promise<DevSession> {
  const { logger, logLevel = 'info', plugins } = server.config
  const detail = { verbose, quiet }
  const isTest = plugins.some(({ name }) => /^vitest(?::|$)/.test(name))
  const overlay = overlayOf(server)
  const showInInspector = serveInspector(server)
  let compiled: core.Compilation | undefined
  let isImported = false
  let servedCode: string | undefined
  let errorText = ''

  async function compileAndWrite(cache: core.Cache) {
    const compilation = core.compileProject(withRoot(root, options), { cache })
    return { compilation, result: isTest ? compilation : await core.writeCompilation(compilation) }
  }

  async function build(cache: core.Cache): Promise<core.Compilation> {
    const stop = isTest || quiet || logLevel !== 'info' ? undefined : core.showProgress()
    const { compilation, result } = await compileAndWrite(cache).finally(stop)
    showInInspector(result)
    errorText = ''
    const error = (text: string) => (errorText = text)
    const ignore = () => undefined
    const terminal = { info: logger.info.bind(logger), warn: logger.warn.bind(logger), error }
    const reporter = isTest ? { info: ignore, warn: ignore, error } : terminal
    report(result, result.diagnostics, reporter, detail)
    if (!isTest) {
      if (result.failed) logger.error(errorText, { timestamp: true })
      else if (!quiet) logger.info(summaryOf(result, detail), { timestamp: true })
      overlay(errorText, result)
    }
    // A page keeps what it has while a source is broken, but a test must not pass on that.
    if (!compilation.failed || isTest) updateModule(compilation)
    return result
  }

  function updateModule(compilation: core.Compilation): void {
    compiled = compilation.failed ? undefined : compilation
    if (!isImported) return
    const before = servedCode
    servedCode = compiled && core.virtualModule(compiled)
    if (servedCode !== undefined && servedCode === before) return
    reloadModule(server)
    onUpdate?.()
  }

  function onError(error: unknown): void {
    errorText = inspect(error)
    logger.error(errorText, { timestamp: true })
  }

  const { watch } = server.config.server
  const host = watch === null ? undefined : devServerWatcher(server)
  let builds: ReturnType<typeof core.watchBuilds> | undefined
  async function start(): Promise<void> {
    const settings = {
      root: configFolderOf(root, options),
      ignored: [
        path.resolve(server.config.root, server.config.build.outDir),
        server.config.cacheDir,
      ],
      poll: pollOf(watch),
      host,
    }
    builds ??= core.watchBuilds(settings, { build, onError })
    await builds.first
    // `server.watch: null` turns Vite's watching off, so there is only the first build.
    if (watch === null) await builds.close()
  }

  if (!isTest) await start()
  return {
    async moduleCode() {
      await start()
      isImported = true
      if (!compiled) throw withoutStack(errorText)
      return (servedCode ??= core.virtualModule(compiled))
    },
    close: async () => builds?.close(),
  }
}

/** Sends a hot update of the virtual module to each environment that has loaded it. */
export function reloadModule({ environments, config }: ViteDevServer): void {
  for (const environment of Object.values(environments)) {
    const module = environment.moduleGraph.getModuleById(resolved(VIRTUAL_ID))
    if (!module) continue
    environment.moduleGraph.invalidateModule(module)
    environment
      .reloadModule(module)
      .catch((error: unknown) => config.logger.error(inspect(error), { timestamp: true }))
  }
}

/** Returns the function that shows an error in every page, or clears it when the text is empty. */
function overlayOf({ ws }: ViteDevServer): (errorText: string, result: core.Compilation) => void {
  let shown: ErrorPayload | undefined
  ws.on('connection', (socket) => {
    if (shown) socket.send(JSON.stringify(shown))
  })
  return (errorText, { root, diagnostics }) => {
    const wasShown = shown !== undefined
    const firstError = diagnostics.find(({ severity }) => severity === 'error')
    const { path: file, line = 1, column = 1 } = firstError ?? {}
    const loc = file === undefined ? undefined : { file: path.resolve(root, file), line, column }
    const message = stripVTControlCharacters(errorText)
    const err = { message, stack: '', plugin: NAME, id: loc?.file, loc }
    shown = errorText ? { type: 'error', err } : undefined
    // With no page open, Vite would keep the error for the next one, even after it is fixed.
    if (ws.clients.size === 0) return
    if (shown) ws.send(shown)
    else if (wasShown) ws.send({ type: 'update', updates: [] })
  }
}
