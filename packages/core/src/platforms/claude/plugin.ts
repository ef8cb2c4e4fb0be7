// Claude Code's plugins and marketplaces, whose shapes most other clients follow.
import { PLUGIN_ROOT_VARIABLE, PROJECT_DIR_VARIABLE } from '../../read/script-imports.ts'
import { claudeStyleSource, MANIFEST_KEYS, withOwner } from '../../render/plugins/format.ts'
import type { PluginFormat } from '../../types/plugin.ts'
import { PLUGIN_MANIFEST } from '../../utils/paths.ts'

const ROOT = `\${${PLUGIN_ROOT_VARIABLE}}`

/**
 * Plugins for Claude Code, with a marketplace that lists them.
 *
 * @setup Users run `claude plugin marketplace add <repository>`, then
 *   `claude plugin install <id>@<marketplace>`.
 * @limit Rules become skills, because Claude Code does not load a plugin's `CLAUDE.md`.
 * @limit Claude Code ignores `permissionMode`, `mcpServers` and `hooks` in a plugin's agents.
 * @limit A hook's `priority` orders the hooks of one plugin only.
 * @see https://code.claude.com/docs/en/plugins-reference
 */
export const plugin: PluginFormat<'claude-plugin'> = {
  id: 'claude-plugin',
  title: 'A Claude Code plugin',
  verified: 'run',
  folder: 'plugins',
  qualifies: ['agent', 'skill', 'command'],
  manifest: {
    path: PLUGIN_MANIFEST,
    keys: {
      ...MANIFEST_KEYS,
      displayName: 'text',
      metadata: 'map',
      defaultEnabled: 'flag',
      dependencies: 'list',
      userConfig: 'map',
    },
    addsTo: ['skills'],
  },
  marketplace: {
    path: '.claude-plugin/marketplace.json',
    keys: ['owner', 'description', 'metadata'],
    entryKeys: [...Object.keys(MANIFEST_KEYS), 'category', 'tags'],
    source: claudeStyleSource,
    fields: withOwner,
  },
  root: { variable: PLUGIN_ROOT_VARIABLE, inServers: ROOT, inBodies: ROOT },
  hasDataFolder: true,
  serverName: (id, name) => `plugin_${id}_${name}`,
  projectVariable: PROJECT_DIR_VARIABLE,
  ignoredAgentKeys: ['permissionMode', 'mcpServers', 'hooks'],
}
