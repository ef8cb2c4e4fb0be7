// Where sources and existing plugins are looked for, and how large a source may be.
import { KIND_MODULES } from '../../packages/core/src/kinds/index.ts'
import {
  MAX_ALIAS_EXPANSION,
  MAX_NESTING_DEPTH,
  MAX_SOURCE_LENGTH,
} from '../../packages/core/src/parse/nodes.ts'
import { PLUGIN_DIALECTS } from '../../packages/core/src/platforms/plugin-dialects.ts'
import { PLUGIN_LAYOUTS } from '../../packages/core/src/platforms/plugin-layouts.ts'
import { MAX_NAMES } from '../../packages/core/src/project/directives.ts'
import { MAX_DEPTH } from '../../packages/core/src/project/expand.ts'
import { hasFields } from './fields.js'
import { code } from './markdown.js'

const codes = (texts) => texts.map(code).join(', ')

/** Where `agentmill add` puts a new source. A soul's place depends on whether an agent has its id. */
function placesOf({ scaffold }) {
  const paths = [[], ['<id>']].map((agents) => scaffold({ id: '<id>', base: '', agents })[0].path)
  return [...new Set(paths)]
}

function layoutRow({ platform, manifest, schema, marketplace, defaults, keys }) {
  const { parts } = PLUGIN_DIALECTS.find(({ dialect }) => dialect === platform)
  const folders = Object.values(defaults).flatMap((names) => names.map((name) => `${name}/`))
  return [
    code(manifest) + (schema ? ` with a ${code('$schema')} at ${schema}` : ''),
    marketplace ? code(marketplace) : '',
    codes([...folders, ...parts.flatMap((part) => part.defaults ?? [])]),
    codes(Object.keys(keys).filter((key) => keys[key] === 'replaces')),
  ]
}

export const regions = {
  'source-kinds': () => ({
    headings: ['Kind', 'Place'],
    rows: Object.entries(KIND_MODULES).map(([kind, module]) => [
      hasFields(kind) ? `[${kind}](fields.md#${kind})` : `[${kind}](aiox.md)`,
      codes(placesOf(module)),
    ]),
  }),
  'plugin-layouts': () => ({
    headings: ['Manifest', 'Marketplace', 'Usual places', 'Keys that replace their folder'],
    rows: PLUGIN_LAYOUTS.map(layoutRow),
  }),
  'source-limits': () => ({
    headings: ['What', 'Limit'],
    rows: [
      ['Characters in a source, a config file, or a body with its includes', MAX_SOURCE_LENGTH],
      ['Depth of lists and mappings', MAX_NESTING_DEPTH],
      ['Characters that the YAML aliases of one block expand to', MAX_ALIAS_EXPANSION],
      ['Depth of includes, and of `only` and `except` blocks', MAX_DEPTH],
      ['Targets in one directive', MAX_NAMES],
    ].map(([what, limit]) => [what, limit.toLocaleString('en')]),
  }),
}
