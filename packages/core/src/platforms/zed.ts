// Zed's agent: skills, one instruction file and MCP servers.
import { NO_REFERENCES, inSeconds, plainEntry, SERVER_KEYS } from '../render/mcp/format.ts'
import { stepsInProject } from '../render/permissions/patterns.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { ListedRule, NativeRule } from '../types/permissions.ts'
import type { Platform } from '../types/platform.ts'
import { descriptionLimit, firstFound, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

const SETTINGS = '.zed/settings.json'

/** `RULES_FILE_NAMES` in Zed's source. It loads the first that exists, and no other. */
const INSTRUCTION_FILES = [
  ...['.rules', '.cursorrules', '.windsurfrules', '.clinerules', '.github/copilot-instructions.md'],
  ...['AGENT.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
]

// `ContextServerSettingsContent` in Zed's source.
const mcp: McpFormat = {
  at: { project: { write: SETTINGS }, user: { write: '.config/zed/settings.json' } },
  under: ['context_servers'],
  keys: { ...SERVER_KEYS, enabled: 'flag', remote: 'flag', timeout: 'number', oauth: 'map' },
  // Older versions reject a command without `args`.
  entry: (server) => ({ ...plainEntry(server), args: server.command && (server.args ?? []) }),
  read: inSeconds('toolTimeout'),
  references: NO_REFERENCES,
  inheritsVariables: true,
  lacksSse: true,
  off: ['enabled', false],
  timeouts: { tool: 'timeout', unit: 1000 },
  oauth: { fields: { clientId: 'oauth.client_id', clientSecret: 'oauth.client_secret' } },
}

/** Its file tools refuse a private file, and its terminal does not. The list adds to the user's. */
function privateFile(listed: ListedRule): NativeRule | undefined {
  if (listed.list !== 'deny' || listed.rule.type !== 'read') return undefined
  const value = stepsInProject(listed)?.join('/')
  if (!value) return undefined
  // A `*` may cross folders there.
  return { entries: [{ at: ['private_files'], value, mode: 'item' }], isWider: value.includes('*') }
}

/**
 * Files for the Zed editor's own agent. It has no agent files, commands or hooks, so agents and
 * commands become skills. An external agent that runs in Zed needs its own target.
 *
 * @setup Trust the worktree, so that skills and project settings load.
 * @limit Zed loads only the first instruction file that it finds in the root. Text for Zed goes
 *   into your `.rules` if you have one, and the build warns when another file hides it.
 * @limit The names and descriptions of all skills share 50 KB.
 * @limit A denied `Read(path)` goes into `private_files`, which Zed's file tools refuse. Its
 *   terminal does not.
 * @limit A remote MCP server that needs a variable is left out.
 * @limit On Windows, Zed does not read `~/.config/zed`, where `--global` writes.
 * @see https://zed.dev/docs/ai/instructions
 * @see https://zed.dev/docs/ai/skills
 */
export const zed: Platform<'zed'> = {
  id: 'zed',
  title: 'Zed',
  verified: 'documents',
  home: '.zed',
  readOnly: [{ path: '.rules' }],
  skills: {
    at: { project: { write: SHARED_SKILLS }, user: { write: SHARED_SKILLS } },
    loading: { isFlat: true, needs: ['name', 'description'] },
    keys: { ...SKILL_KEYS, 'disable-model-invocation': 'flag' },
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  // Not .rules, which would hide the user's AGENTS.md.
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.config/zed/AGENTS.md' } },
  },
  instructionFiles: {
    // Other clients read the rest too, and would get our text twice.
    files: firstFound(INSTRUCTION_FILES, { isRootOnly: true }).map((file) =>
      file.name === '.rules' ? { ...file, takesSections: true } : file,
    ),
  },
  mcp,
  hooks: false,
  permissions: {
    at: { project: { write: SETTINGS } },
    translator: () => privateFile,
    whyNoAllow: 'gets only a list of private files from a build',
  },
  headless: false,
}
