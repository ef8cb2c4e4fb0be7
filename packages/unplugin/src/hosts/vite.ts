// Vite's quirks: several environments, a required input, and a dev server that never bundles.
import fs from 'node:fs'
import path from 'node:path'
import type { Environment, EnvironmentOptions, Logger, Plugin, UserConfig, ViteBuilder } from 'vite'
import type { PluginOptions } from '../options.ts'
import type { Reporter, Session } from '../session.ts'
import {
  isEmptyInput,
  NAME,
  PLACEHOLDER_ID,
  placeholderCleanup,
  pollOf,
  resolved,
  VIRTUAL_ID,
  withoutStack,
  type Host,
  type Polling,
} from './host.ts'
import { createSignal } from './signal.ts'
import { startDevSession, type DevSession } from './vite-dev.ts'

export function viteHost(session: Session, options?: PluginOptions): Host {
  /** By environment, because a server that restarts overlaps with its successor. */
  const devSessions = new WeakMap<object, DevSession>()
  const signal = createSignal(session)
  const placeholder = placeholderCleanup()
  /** Whether `buildApp` will write, after the last environment. */
  let isWriteDeferred = false
  /** Whether we have set Vite's log level to `warn`, which is not to hide our own summary. */
  let hasLoweredLog = false

  const vite: Partial<Plugin> = {
    // The dev server calls `buildStart` once and `writeBundle` never, so it has its own build loop.
    async configureServer(server) {
      const dev = await startDevSession(server, options)
      for (const environment of Object.values(server.environments))
        devSessions.set(environment, dev)
    },
    async closeBundle() {
      await devSessions.get(this.environment)?.close()
    },
    closeWatcher: signal.close,
    // One instance for all environments, so that they share one compilation.
    sharedDuringBuild: true,
    // Runs last, because another plugin may supply the input.
    config: {
      order: 'post',
      handler(config, { command }) {
        hasLoweredLog = false
        if (command !== 'build' || hasEntry(config)) return
        // All that Vite would say is about the placeholder.
        hasLoweredLog = !config.logLevel && !config.customLogger && !config.build?.watch
        // With no app to build, what is in `dist` is someone else's.
        const rollupOptions = { input: PLACEHOLDER_ID }
        // Vite 6 and 7 know only this name for the options.
        const build = { rollupOptions, emptyOutDir: false, copyPublicDir: false }
        return hasLoweredLog ? { build, logLevel: 'warn' } : { build }
      },
    },
    // One plugin object may be given to several builds.
    configResolved() {
      isWriteDeferred = false
      session.reset()
    },
    // Compiles before the first environment and writes after the last. In the bundler's hooks, our
    // errors would get a stack trace, and we would write before a later environment can fail.
    buildApp: {
      order: 'post',
      handler(builder) {
        if (!isLeftToVite(builder)) return Promise.resolve()
        const { config } = builder
        const reporter = reporterFor(
          { logger: config.logger, config },
          { isOutsideBundler: true, hasLoweredLog },
        )
        session.start(config.root, reporter)
        isWriteDeferred = true
        afterLastEnvironment(builder, () => session.write(reporter))
        return Promise.resolve()
      },
    },
    generateBundle: ({ dir }, bundle) => placeholder.removeChunk(bundle, dir),
    writeBundle: {
      order: 'post',
      async handler() {
        placeholder.removeFolder()
        if (!isWriteDeferred) await session.write(reporterFor(this.environment, { hasLoweredLog }))
      },
    },
  }
  return {
    moduleId: resolved(VIRTUAL_ID),
    currentBuild({ environment }: { environment: Environment }) {
      const { config } = environment
      if (config.command !== 'build') return undefined
      const { root, environments } = config
      const outDirs = Object.values(environments).map(({ build }) =>
        path.resolve(root, build.outDir),
      )
      const watch = config.build.watch as Record<string, Polling | undefined> | null
      const poll = pollOf(watch?.chokidar) ?? pollOf(watch?.watcher)
      const signalFile = watch ? signal.arm(root, { ignored: outDirs, poll }) : undefined
      return {
        root,
        reporter: reporterFor(environment, { hasLoweredLog }),
        isShared: true,
        signalFile,
      }
    },
    loadModule: ({ environment }: { environment: Environment }) =>
      devSessions.get(environment)?.moduleCode() ?? session.moduleCode(),
    hooks: { watchChange: () => session.reset(), vite },
  }
}

/** Whether this is a single build that no framework has run, or may yet run, in its own way. */
function isLeftToVite({ config, environments }: ViteBuilder): boolean {
  return (
    config.getSortedPlugins('buildApp').at(-1)?.name === NAME &&
    Object.values(environments).every((item) => !item.isBuilt && !item.config.build.watch)
  )
}

/** Vite has no hook for this. Building them in ours would put our name on the app's errors. */
function afterLastEnvironment(builder: ViteBuilder, write: () => Promise<void>): void {
  const environments = Object.values(builder.environments)
  const writes = environments.some(({ config }) => config.build.write)
  const build = builder.build.bind(builder)
  builder.build = async (environment) => {
    const output = await build(environment)
    if (writes && environments.every(({ isBuilt }) => isBuilt)) await write()
    return output
  }
}

function hasEntry(config: UserConfig): boolean {
  const namesEntry = ({ input, build }: EnvironmentOptions) =>
    Boolean(build?.lib || typeof build?.ssr === 'string') ||
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    ![input, build?.rolldownOptions?.input, build?.rollupOptions?.input].every(isEmptyInput)
  return (
    [config, ...Object.values(config.environments ?? {})].some(namesEntry) ||
    fs.existsSync(path.resolve(config.root ?? '.', 'index.html'))
  )
}

function reporterFor(
  { logger, config }: { logger: Logger; config: Pick<UserConfig, 'logLevel'> },
  { isOutsideBundler = false, hasLoweredLog = false },
): Reporter {
  return {
    isSilent: !hasLoweredLog && (config.logLevel ?? 'info') !== 'info',
    info: (text) => (hasLoweredLog ? process.stdout.write(`${text}\n`) : logger.info(text)),
    warn: (text) => logger.warn(text),
    error(text) {
      // Of an error that has not come through the bundler, Vite 7 prints only the stack.
      throw withoutStack(text, isOutsideBundler ? text : '')
    },
  }
}
