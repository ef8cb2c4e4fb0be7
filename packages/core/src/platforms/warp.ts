// Warp: skills, AGENTS.md and MCP servers.
import { dollarBraces, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import type { Platform } from '../types/platform.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

/** Warp also loads the skills in these clients' folders. */
const OTHER_HOMES = ['claude', 'codex', 'cursor', 'gemini', 'factory', 'github', 'opencode']

/**
 * Files for the agent in the Warp terminal. It has no agent files, commands or hooks, so agents and
 * commands become skills.
 *
 * @note Rules go to `AGENTS.md`. No `WARP.md` is written, because it would hide your `AGENTS.md`.
 */
export const warp: Platform<'warp'> = {
  id: 'warp',
  title: 'Warp',
  verified: 'documents',
  home: '.warp',
  readOnly: [{ path: 'WARP.md' }],
  skills: {
    at: {
      project: {
        write: SHARED_SKILLS,
        alsoReads: ['.warp/skills', ...OTHER_HOMES.map((name) => `.${name}/skills`)],
      },
      user: { write: SHARED_SKILLS },
    },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {
      allArguments: '$ARGUMENTS',
      argument: (index) => `$ARGUMENTS[${index}]`,
      // A number past the last argument is left alone, so only the small ones matter.
      live: /\$\d(?!\w|[.,]\d)|\$ARGUMENTS/,
    },
  },
  instructions: { at: { project: { write: 'AGENTS.md' } } },
  instructionFiles: {
    files: [{ name: 'WARP.md' }, { name: 'AGENTS.md', hiddenBy: ['WARP.md'] }],
    nested: 'on-read',
  },
  mcp: {
    at: { project: { write: '.warp/.mcp.json' }, user: { write: '.warp/.mcp.json' } },
    under: ['mcpServers'],
    keys: { ...SERVER_KEYS, working_directory: 'text' },
    entry: ({ cwd, ...server }) => ({
      ...plainEntry(server),
      args: server.command && (server.args ?? []),
      working_directory: cwd,
    }),
    references: { format: dollarBraces, places: ['env', 'headers'] },
    hasCwd: true,
  },
  hooks: false,
  permissions: false,
  headless: false,
}
