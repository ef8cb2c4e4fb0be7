import type { Plugin } from 'esbuild'
import { createEsbuildPlugin } from 'unplugin'
import { factory } from './factory.ts'
import type { PluginOptions } from './session.ts'

const agentmill: (options?: PluginOptions) => Plugin = createEsbuildPlugin(factory)

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
