import type { Plugin } from 'rollup'
import { createRollupPlugin } from 'unplugin'
import { factory } from './factory.ts'
import type { PluginOptions } from './session.ts'

const agentmill: (options?: PluginOptions) => Plugin = createRollupPlugin<
  PluginOptions | undefined,
  false
>(factory)

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
