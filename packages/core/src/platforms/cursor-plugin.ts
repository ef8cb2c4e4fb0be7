// Cursor's plugins and marketplaces. Both schemas are closed, down to a person's keys.
// https://cursor.com/docs/reference/plugins, https://github.com/cursor/plugins/tree/main/schemas
import { addEntry, drop } from '../render/job.ts'
import { dollarBraces, envPrefix } from '../render/mcp/format.ts'
import { ALWAYS_SET, neededVariables } from '../render/mcp/variables.ts'
import { MANIFEST_KEYS, personOf } from '../render/plugins/format.ts'
import type { Data } from '../types/document.ts'
import type { CommandFormat } from '../types/format.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { PluginContents, PluginFormat } from '../types/plugin.ts'
import { dataOf, defined, unlessEmpty } from '../utils/data.ts'
import { toKebabCase } from '../utils/names.ts'

const MANIFEST = '.cursor-plugin/plugin.json'
const ROOT = '${CURSOR_PLUGIN_ROOT}'

const validName = (name: unknown) =>
  /^[a-z\d](?:[a-z\d.-]*[a-z\d])?$/.test(String(name)) ? name : toKebabCase(String(name))

/** Cursor asks the user for the variables that the manifest declares. */
const declareVariables: McpFormat['finish'] = ({ job }, server, written) => {
  const add = (at: string[], value: unknown, mode: 'default' | 'item') =>
    addEntry(job, MANIFEST, { at: ['variables', ...at], value, mode })
  for (const { name, fallback } of neededVariables(written)) {
    add(['type'], 'object', 'default')
    add(['properties', name], { type: 'string', title: name }, 'default')
    if (fallback === undefined) add(['required'], name, 'item')
  }
  return server
}

function manifestFields(fields: Data, { job }: PluginContents): Data {
  const address = (key: string) => {
    const value = fields[key]
    if (typeof value !== 'string') return undefined
    if (URL.canParse(value)) return /[^!-~]/.test(value) ? new URL(value).href : value
    const message = `Cursor takes only a whole URL as "${key}", so it is left out.`
    if (job)
      drop(job, key === 'homepage' ? [key] : ['native', key], `${key} omitted`, message, 'info')
    return undefined
  }
  if (job && dataOf(fields.author).url !== undefined) {
    const message = 'Cursor has no place for the URL of an author, so it is left out.'
    drop(job, ['author'], "author's URL omitted", message, 'info')
  }
  return defined({
    ...fields,
    name: validName(fields.name),
    author: personOf(fields.author, ['name', 'email']),
    homepage: address('homepage'),
    repository: address('repository'),
  })
}

/** Unlike a project's, a plugin's commands have frontmatter. */
const commands: CommandFormat = {
  at: { plugin: { write: 'commands' } },
  keys: { description: 'text' },
  statesName: true,
  syntax: {},
}

/**
 * Plugins for Cursor, with a marketplace that lists them.
 *
 * @evidence Cursor was not run.
 * @note The variables that MCP servers need are listed in the manifest's `variables`.
 * @limit Cursor's schemas allow no further keys. A marketplace entry keeps only its name, source,
 *   description and `minClientVersions`, and an author only a name and an email address.
 * @limit A plugin in another repository is listed only if a URL alone names it.
 */
export function plugin(mcp: McpFormat): PluginFormat<'cursor-plugin'> {
  const format = (name: string) =>
    ALWAYS_SET.includes(name) ? envPrefix(name) : dollarBraces(name)
  return {
    id: 'cursor-plugin',
    title: 'A Cursor plugin',
    verified: 'schema',
    folder: 'plugins',
    manifest: {
      path: MANIFEST,
      keys: {
        ...MANIFEST_KEYS,
        ...{ displayName: 'text', publisher: 'text', logo: 'text', category: 'text', tags: 'list' },
        ...{ minClientVersions: 'map', variables: 'map' },
      },
      fields: manifestFields,
    },
    marketplace: {
      path: '.cursor-plugin/marketplace.json',
      keys: ['owner', 'description', 'metadata'],
      entryKeys: ['description', 'minClientVersions'],
      isClosed: true,
      // A URL alone cannot name a folder or a commit.
      source: (source) =>
        source.type === 'local'
          ? source.path
          : (source.path ?? source.ref ?? source.sha) === undefined
            ? source.url
            : undefined,
      fields: ({ name, owner, description, metadata, plugins }) =>
        defined({
          name,
          owner: personOf(owner, ['name', 'email']),
          metadata: unlessEmpty({ description, ...dataOf(metadata) }),
          plugins,
        }),
      entry: (entry) => ({ ...entry, name: validName(entry.name) }),
    },
    root: { inHooks: ROOT, inServers: ROOT },
    projectVariable: 'CURSOR_PROJECT_DIR',
    alsoLoads: [
      'rules/**/*.{md,markdown}',
      '{agents,commands}/**/*.{mdc,markdown}',
      'commands/**/*.txt',
    ],
    formats: {
      commands,
      mcp: { ...mcp, references: { format }, hasCwd: true, finish: declareVariables },
    },
  }
}
