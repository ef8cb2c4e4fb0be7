import type { Data } from '../data.ts'
import type { Common } from './common.ts'

export interface Memory {
  creates?: { path: string; description: string }[]
  normalizedFiles?: { path: string; description: string }[]
  topology?: Data
}

/** A folder of sources with a manifest. A Claude plugin is read as an addon. */
export interface Package extends Common {
  kind: 'framework' | 'addon'
  domain?: string
  memory?: Memory
  configSchema?: Data
  defaultConfig?: Data
}
