// The entry point `agentmill/nuxt`.
import { NAME } from './hosts/host.ts'
import { setUpNuxt, type Nuxt } from './hosts/nuxt.ts'
import type { PluginOptions } from './options.ts'

/** Nuxt infers the type of the `agentmill` key in its config from the first parameter. */
function agentmill(options: PluginOptions, nuxt: object): void {
  setUpNuxt(options, nuxt as Nuxt)
}

agentmill.getMeta = (): Promise<{ name: string; configKey: string }> =>
  Promise.resolve({ name: NAME, configKey: NAME })

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
