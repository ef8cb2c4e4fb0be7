// The entry point `agentmill/astro`.
import { fileURLToPath } from 'node:url'
import { attachTo, CLIENT_TYPES } from './hosts/framework.ts'
import { NAME } from './hosts/host.ts'
import type { PluginOptions } from './options.ts'

/** The part of Astro's `AstroIntegration` that is used here. */
interface Integration {
  name: string
  hooks: {
    'astro:config:setup'(context: {
      config: { root: { href: string } }
      logger: Record<'info' | 'warn', (text: string) => void>
      updateConfig(config: object): unknown
    }): void
    'astro:config:done'(context: {
      injectTypes(types: { filename: string; content: string }): unknown
    }): void
    'astro:build:start'(): void
    'astro:build:done'(): Promise<void>
  }
}

function agentmill(options?: PluginOptions): Integration {
  let attached: ReturnType<typeof attachTo>
  return {
    name: NAME,
    hooks: {
      'astro:config:setup'(context) {
        attached = attachTo(
          {
            root: fileURLToPath(context.config.root.href),
            logger: context.logger,
            // Every command also starts a server in middleware mode, to load the content config.
            isDevServer: ({ server }) => !server.middlewareMode,
          },
          options,
        )
        context.updateConfig({ vite: { plugins: [attached.plugin] } })
      },
      'astro:config:done'(context) {
        context.injectTypes({
          filename: 'types.d.ts',
          content: `/// <reference types="${CLIENT_TYPES}" />\n`,
        })
      },
      'astro:build:start': () => attached.compile(),
      'astro:build:done': () => attached.write(),
    },
  }
}

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
