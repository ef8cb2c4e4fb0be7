// Codex's plugins: skills, hooks and MCP servers.
import { posix } from 'node:path'
import { PLUGIN_ROOT } from '../kinds/mcp-server/connection.ts'
import { warnerFor } from '../render/mcp/variables.ts'
import { claudeStyleSource, MANIFEST_KEYS, namesPluginRoot } from '../render/plugins/format.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { PluginFormat } from '../types/plugin.ts'
import { mapTexts } from '../utils/data.ts'

/** Codex 0.177.3 fills in no variable here, but takes a relative `cwd` from the plugin's folder. */
const fromPluginFolder: McpFormat['finish'] = (translation, entry) => {
  const { cwd, ...server } = entry
  if (!namesPluginRoot(entry)) return entry
  const warn = warnerFor(translation)
  const problem = "finds a server's files only by starting it in the plugin's folder"
  if (cwd === undefined) {
    const advice = `If it need not start in the project, say so with "cwd": "${PLUGIN_ROOT}".`
    warn([], 'server starts in the plugin', `${problem}. ${advice}`)
  } else if (!cwd.startsWith(PLUGIN_ROOT)) {
    warn(['cwd'], 'server omitted', `${problem}, so one with another "cwd" is left out.`)
    return undefined
  }
  const below = cwd?.replace(PLUGIN_ROOT, '.') ?? '.'
  const root = posix.relative(posix.join('/', below), '/') || '.'
  return { ...mapTexts(server, (text) => text.replaceAll(PLUGIN_ROOT, root)), cwd: below }
}

/**
 * Plugins for Codex, with a marketplace that lists them.
 *
 * @setup Users run `codex plugin marketplace add <repository>`, then
 *   `codex plugin add <id>@<marketplace>`.
 * @limit Agents become skills, so their tool limits are only stated in the prompt.
 * @limit A server that ships with the plugin starts in the plugin's folder, not in the project.
 *   Give its tools absolute paths, and set `"cwd": "${CLAUDE_PLUGIN_ROOT}"` to accept this.
 * @see https://developers.openai.com/codex/plugins/build
 */
export function codexPlugin(mcp: McpFormat): PluginFormat<'codex-plugin'> {
  return {
    id: 'codex-plugin',
    title: 'A Codex plugin',
    verified: 'run',
    folder: 'plugins',
    manifest: { path: '.codex-plugin/plugin.json', keys: { ...MANIFEST_KEYS, interface: 'map' } },
    marketplace: {
      path: '.agents/plugins/marketplace.json',
      keys: [],
      entryKeys: ['description', 'category'],
      source: (source) =>
        source.type === 'local'
          ? { source: 'local', path: source.path }
          : claudeStyleSource(source),
    },
    root: { variable: 'PLUGIN_ROOT' },
    qualifies: ['skill'],
    hasDataFolder: true,
    alsoLoads: ['commands/**/*.md'],
    formats: {
      mcp: {
        ...mcp,
        at: { plugin: { write: '.mcp.json' } },
        under: ['mcpServers'],
        isToml: false,
        finish: fromPluginFolder,
      },
    },
  }
}
