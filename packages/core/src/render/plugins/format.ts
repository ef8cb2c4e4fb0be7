// What the clients' plugin formats have in common.
import { PLUGIN_ROOT } from '../../kinds/mcp-server/connection.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { PluginSource } from '../../types/plugin.ts'
import { defined, isData, textsIn } from '../../utils/data.ts'

export const MANIFEST_KEYS: Format['keys'] = {
  version: 'text',
  description: 'text',
  author: 'map',
  homepage: 'text',
  repository: 'text',
  license: 'text',
  keywords: 'list',
}

export function claudeStyleSource(source: PluginSource): unknown {
  if (source.type === 'local') return source.path
  const { url, path, ref, sha } = source
  return defined({ source: path ? 'git-subdir' : 'url', url, path, ref, sha })
}

/** An author or owner with only these keys, for a closed schema. Undefined without a name. */
export function personOf(value: unknown, keys: string[]) {
  const person = isData(value) ? value : { name: value }
  const has = (key: string) => typeof person[key] === 'string' && person[key] !== ''
  return has('name')
    ? Object.fromEntries(keys.filter(has).map((key) => [key, person[key]]))
    : undefined
}

/** For a client that rejects a marketplace without an owner. */
export function withOwner(fields: Data): Data {
  return { name: fields.name, owner: { name: fields.name }, ...fields }
}

export function namesPluginRoot(server: unknown): boolean {
  return textsIn(server).some((text) => text.includes(PLUGIN_ROOT))
}
