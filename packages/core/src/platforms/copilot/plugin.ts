// Copilot's plugin manifest and marketplace.
import { PLUGIN_ROOT } from '../../kinds/mcp-server/connection.ts'
import { MANIFEST_KEYS, withOwner } from '../../render/plugins/format.ts'
import type { PluginFormat, PluginSource } from '../../types/plugin.ts'
import { defined } from '../../utils/data.ts'
import { hooks } from './hooks.ts'

function source(typed: PluginSource): unknown {
  if (typed.type === 'local') return typed.path
  const { url, path, ref, sha } = typed
  const repo = /^https:\/\/github\.com\/([^/]+\/[^/]+?)(?:\.git)?$/.exec(url)?.[1]
  return defined({
    ...(repo ? { source: 'github', repo } : { source: 'url', url }),
    path,
    ref,
    sha,
  })
}

/**
 * Plugins for GitHub Copilot, with a marketplace that lists them.
 *
 * @evidence They were installed in Copilot CLI.
 * @setup Users run `copilot plugin marketplace add <repository>`, then
 *   `copilot plugin install <id>@<marketplace>`.
 * @see https://docs.github.com/copilot/reference/copilot-cli-reference/cli-plugin-reference
 */
export const plugin: PluginFormat<'copilot-plugin'> = {
  id: 'copilot-plugin',
  title: 'A Copilot plugin',
  verified: 'run',
  folder: 'plugins',
  manifest: {
    path: '.github/plugin/plugin.json',
    keys: { ...MANIFEST_KEYS, category: 'text', tags: 'list' },
  },
  marketplace: {
    path: '.github/plugin/marketplace.json',
    keys: ['owner', 'metadata'],
    entryKeys: [...Object.keys(MANIFEST_KEYS), 'category', 'tags'],
    source,
    fields: withOwner,
  },
  root: { variable: 'COPILOT_PLUGIN_ROOT', inServers: PLUGIN_ROOT },
  projectVariable: 'COPILOT_PROJECT_DIR',
  qualifies: ['agent'],
  // Copilot CLI 1.0.102 runs an installed plugin's hooks in a folder that is not trusted too.
  formats: { hooks: { ...hooks, approval: undefined } },
  hasDataFolder: true,
  alsoLoads: [
    ...['commands/**/*.md', 'hooks.json', '{.github,.vscode}/mcp.json'],
    '.devcontainer/devcontainer.json',
  ],
}
