import { createWebpackPlugin } from 'unplugin'
import type { WebpackPluginInstance } from 'webpack'
import { factory } from './factory.ts'
import type { PluginOptions } from './session.ts'

const agentmill: (options?: PluginOptions) => WebpackPluginInstance = createWebpackPlugin(factory)

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
