// Gemini CLI's extensions. There is no marketplace: one is installed from its folder or repository.
// https://github.com/google-gemini/gemini-cli/blob/main/docs/extensions/reference.md
import { PLUGIN_ROOT } from '../kinds/mcp-server/connection.ts'
import { addEntry } from '../render/job.ts'
import { neededVariables } from '../render/mcp/variables.ts'
import type { AgentFormat, LiveForm } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { PluginFormat } from '../types/plugin.ts'
import { toKebabCase } from '../utils/names.ts'
import { escapeRegExp } from '../utils/text.ts'
import { extensionPermissions } from './gemini-permissions.ts'

export const MANIFEST = 'gemini-extension.json'
export const CONTEXT_FILE = 'GEMINI.md'
const ROOT = '${extensionPath}'

const SOURCE_ROOT: LiveForm = {
  pattern: new RegExp(escapeRegExp(PLUGIN_ROOT), 'g'),
  effect: (text) => `has its own name for ${text}`,
  escape: { write: () => ROOT },
}

/** A value that is not marked is kept in a plain file, so only these names go unmarked. */
const NOT_SECRET = /(?:^|_)(?:HOST|PORT|DIR|PATH|FILE|REGION|LEVEL|MODE|NAME|ENV)$/i

/** A server gets only the variables that the manifest declares. */
const declareSettings: McpFormat['finish'] = ({ job }, server, written) => {
  for (const { name } of neededVariables(written)) {
    const description = "A variable that this extension's MCP servers need."
    const value = { name, description, envVar: name, sensitive: !NOT_SECRET.test(name) }
    addEntry(job, MANIFEST, { at: ['settings'], value, mode: 'item' })
  }
  return server
}

/**
 * Extensions for Gemini CLI, which has no marketplace.
 *
 * @setup Users run `gemini extensions install <folder>`. To be installed from a Git URL, an
 *   extension must be the root of its repository.
 * @note Each variable that a server needs becomes a setting that Gemini CLI asks for. It is
 *   `sensitive` unless its name ends in a word such as `HOST` or `DIR`.
 * @note A rule for some paths becomes a skill. So does a command that names the package's folder,
 *   because only skills and agents get `${extensionPath}`.
 * @note A package without a version gets `0.0.0`.
 * @limit Gemini CLI puts a setting's value in place of `${NAME}` in the extension's skills, so
 *   write a secret's name without braces there.
 */
export function extension(
  agents: AgentFormat,
  mcp: McpFormat,
  hooks: HookFormat,
): PluginFormat<'gemini-extension'> {
  const keys = Object.fromEntries(Object.entries(mcp.keys).filter(([key]) => key !== 'trust'))
  const variables = { plugin: { workspaceFolder: 'workspacePath' } }
  // Version 0.72.0 fills in the root when it loads a skill or an agent, but not in a command.
  const liveForms = [
    SOURCE_ROOT,
    ...(agents.liveForms ?? []).map((form) => ({
      ...form,
      pattern: new RegExp(`(?!${escapeRegExp(ROOT)})${form.pattern.source}`, form.pattern.flags),
    })),
  ]
  return {
    id: 'gemini-extension',
    title: 'A Gemini CLI extension',
    verified: 'run',
    folder: 'extensions',
    manifest: {
      path: MANIFEST,
      keys: {
        ...{ version: 'text', description: 'text', migratedTo: 'text', plan: 'map' },
        ...{ excludeTools: 'list', settings: 'any', themes: 'any' },
      },
      memberKeys: ['contextFileName'],
      fields: ({ name, version = '0.0.0', ...rest }, { paths }) => ({
        name: /^[A-Za-z\d-]+$/.test(String(name)) ? name : toKebabCase(String(name)),
        version,
        ...rest,
        ...(paths.includes(CONTEXT_FILE) && { contextFileName: CONTEXT_FILE }),
      }),
    },
    root: { inHooks: ROOT, inServers: ROOT, inBodies: ROOT, notInCommands: true },
    projectVariable: 'GEMINI_PROJECT_DIR',
    alsoLoads: ['policies/*.toml'],
    formats: {
      agents: { ...agents, liveForms },
      // Its `HookRegistry` takes an extension's hooks in an untrusted folder too.
      hooks: { ...hooks, approval: undefined },
      permissions: extensionPermissions,
      mcp: { ...mcp, keys, variables, finish: declareSettings },
    },
  }
}
