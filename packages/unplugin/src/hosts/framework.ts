// What Nuxt and Astro share. One command of theirs runs several Vite builds or servers, in an order
// of its own, so the framework's hooks compile and write, and Vite only serves the virtual module.
import type { Plugin, ResolvedConfig, ViteDevServer } from 'vite'
import type { PluginOptions } from '../options.ts'
import { createSession, type Reporter } from '../session.ts'
import { NAME, resolved, VIRTUAL_ID, withoutStack } from './host.ts'
import { reloadModule, startDevSession, type DevSession } from './vite-dev.ts'

export const CLIENT_TYPES = 'agentmill/client'

export interface Framework {
  /** The framework's root, which need not be Vite's. */
  root: string
  logger: Omit<Reporter, 'error'>
  /** Whether this is the server that the user started. Only that one watches and writes. */
  isDevServer(config: ResolvedConfig): boolean
  /** Called in development, when the virtual module has changed. */
  onUpdate?(): void
}

export function attachTo(framework: Framework, options?: PluginOptions) {
  const { root, logger } = framework
  const session = createSession(options)
  const reporter: Reporter = {
    isSilent: logger.isSilent,
    info: (text) => logger.info(text),
    warn: (text) => logger.warn(text),
    error(text) {
      throw withoutStack(text)
    },
  }
  /** By client environment, because a server that restarts overlaps with its successor. */
  const servers = new Map<object, { server: ViteDevServer; dev?: DevSession }>()
  let dev: DevSession | undefined

  const compile = () => session.start(root, reporter)

  async function moduleCode(): Promise<string> {
    if (dev) return dev.moduleCode()
    // Astro loads modules before its build starts, and in commands that build nothing.
    compile()
    return session.moduleCode()
  }

  function onUpdate(): void {
    for (const each of servers.values()) if (!each.dev) reloadModule(each.server)
    framework.onUpdate?.()
  }

  const plugin: Plugin = {
    name: NAME,
    async configureServer(server) {
      const own = framework.isDevServer(server.config)
        ? await startDevSession(server, options, { root, onUpdate })
        : undefined
      dev = own ?? dev
      servers.set(server.environments.client, { server, dev: own })
    },
    async closeBundle() {
      const closing = servers.get(this.environment)
      servers.delete(this.environment)
      await closing?.dev?.close()
    },
    resolveId: (id) =>
      id === VIRTUAL_ID || id === resolved(VIRTUAL_ID) ? resolved(VIRTUAL_ID) : null,
    load: (id) => (id === resolved(VIRTUAL_ID) ? moduleCode() : null),
  }
  return { plugin, compile, moduleCode, write: () => session.write(reporter) }
}
