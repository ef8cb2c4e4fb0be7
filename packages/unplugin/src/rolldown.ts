// The entry point `agentmill/rolldown`.
import type { Plugin } from 'rolldown'
import { createUnplugin } from 'unplugin'
import { factory } from './factory.ts'
import type { PluginOptions } from './options.ts'

const agentmill: (options?: PluginOptions) => Plugin = createUnplugin(factory).rolldown

export type { PluginOptions }
export { agentmill as default, agentmill as 'module.exports' }
