// The Nuxt module. It uses Nuxt's hooks directly, since `@nuxt/kit` would be a dependency for all.
import type { Plugin, UserConfig } from 'vite'
import type { PluginOptions } from '../options.ts'
import { attachTo, CLIENT_TYPES } from './framework.ts'
import { NAME, VIRTUAL_ID, withoutStack } from './host.ts'

interface Nitro {
  hooks: { callHook(name: 'rollup:reload'): unknown }
}

interface Hooks {
  ready: undefined
  'build:before': undefined
  'build:done': undefined
  'prepare:types': { references: object[] }
  'vite:extend': { config: UserConfig }
  'nitro:config': { virtual?: Record<string, () => Promise<string>> }
  'nitro:init': Nitro
  'nitro:prepare:types': { references: object[] }
}

/** The part of Nuxt's own type that is used here. */
export interface Nuxt {
  options: {
    rootDir: string
    dev: boolean
    builder: unknown
    logLevel: string
    experimental: { buildCache?: boolean }
    /** Set by `nuxt prepare` and `nuxt typecheck`. */
    _prepare?: boolean
    agentmill?: PluginOptions | false
  }
  hook<Name extends keyof Hooks>(name: Name, handler: (value: Hooks[Name]) => unknown): unknown
}

/** Nuxt's cache is keyed by the app's files, so it would keep the text of an edited source. */
const refuseCachedModule: Plugin = {
  name: `${NAME}:build-cache`,
  apply: 'build',
  resolveId(id) {
    if (id !== VIRTUAL_ID) return null
    throw withoutStack(
      `With "experimental.buildCache", Nuxt would not rebuild the app when a source changes. Turn it off, or import "${VIRTUAL_ID}" only in server routes.`,
    )
  },
}

export function setUpNuxt(inlineOptions: PluginOptions | undefined, nuxt: Nuxt): void {
  const { rootDir, dev, builder, logLevel, experimental, agentmill, _prepare } = nuxt.options
  if (agentmill === false) return
  if (typeof builder === 'string' && !builder.includes('vite')) {
    throw withoutStack(
      `agentmill/nuxt needs Nuxt's Vite builder, not "${builder}". Remove the module, and run "agentmill build" before Nuxt.`,
    )
  }
  const isSilent = logLevel === 'silent'
  let nitro: Nitro | undefined
  const { plugin, compile, moduleCode, write } = attachTo(
    {
      root: rootDir,
      // Nuxt sends the console's output through its own logger.
      logger: {
        isSilent,
        info: (text) => isSilent || console.info(text),
        warn: (text) => console.warn(text),
      },
      // Without Vite's environment API, Nuxt starts a second server for server-side rendering.
      isDevServer: ({ build }) => !build.ssr,
      // For server routes, and for Nuxt 3's renderer, which otherwise drops only changed files.
      onUpdate: () => nitro?.hooks.callHook('rollup:reload'),
    },
    { ...agentmill, ...inlineOptions },
  )

  for (const hook of ['prepare:types', 'nitro:prepare:types'] as const) {
    nuxt.hook(hook, ({ references }) => void references.push({ types: CLIENT_TYPES }))
  }
  nuxt.hook('vite:extend', ({ config }) => {
    config.plugins ??= []
    config.plugins.push(experimental.buildCache && refuseCachedModule, plugin)
  })
  // Nitro bundles the server routes, without Vite.
  nuxt.hook('nitro:config', (config) => {
    config.virtual ??= {}
    config.virtual[VIRTUAL_ID] = moduleCode
  })
  nuxt.hook('nitro:init', (started) => void (nitro = started))

  if (dev || _prepare) return
  nuxt.hook('build:before', compile)
  // Nuxt leaves out `build:before` when it restores its cache.
  nuxt.hook('build:done', compile)
  // Nitro builds in `build:done` too, and has added its hook by the time Nuxt is ready.
  nuxt.hook('ready', () => void nuxt.hook('build:done', write))
}
