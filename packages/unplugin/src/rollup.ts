import type { Plugin } from 'rollup'
import { createRollupPlugin } from 'unplugin'
import { factory } from './factory.ts'
import type { PluginOptions } from './session.ts'

const agentmill: (options?: PluginOptions) => Plugin = createRollupPlugin(factory)

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
