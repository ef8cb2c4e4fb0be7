// Crush: skills, AGENTS.md, and one settings file for MCP servers, tools and its only hook event.
import { dialectReader } from '../read/dialect.ts'
import { COMMON } from '../read/fields.ts'
import * as hook from '../render/hooks/format.ts'
import { dollarBraces, inSeconds, SERVER_KEYS, typedEntry } from '../render/mcp/format.ts'
import { mapLiteralText } from '../render/mcp/variables.ts'
import type { Data } from '../types/document.ts'
import type { Token } from '../types/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { ListedRule, NativeRule } from '../types/permissions.ts'
import type { Platform } from '../types/platform.ts'
import type { ToolTable } from '../types/tools.ts'
import { mapTexts, textsIn } from '../utils/data.ts'
import { descriptionLimit, INVOCATION_KEYS, SHARED_SKILLS, SKILL_KEYS } from './generic.ts'

const SETTINGS = { project: { write: 'crush.json' }, user: { write: '.config/crush/crush.json' } }

const tools: ToolTable = {
  names: {
    Read: ['view'],
    Write: ['write', 'download'],
    Edit: ['edit', 'multiedit', 'lsp_replace_symbol', 'lsp_rename'],
    Bash: ['bash'],
    Glob: ['glob'],
    Grep: ['grep'],
    LS: ['ls'],
    WebFetch: ['fetch', 'agentic_fetch', 'download'],
    Agent: ['agent'],
    TodoWrite: ['todos'],
  },
}

/** A shell expands each value as it would a here-document. */
function readServer(entry: Data): Data | string {
  const isRun = textsIn(entry).some((text) => /\$\(|`/.test(text.replace(/\\./g, '')))
  if (isRun) return 'only Crush runs the command in one of its values. Use a variable.'
  const plain = mapTexts(entry, (text) =>
    text.replace(/\\([$`\\])|\$([A-Za-z_]\w*)/g, (_, char: string | undefined, name: string) => {
      return char ?? dollarBraces(name)
    }),
  )
  return inSeconds('startupTimeout')(plain)
}

const mcp: McpFormat = {
  at: SETTINGS,
  under: ['mcp'],
  otherFiles: [{ path: '.crush.json' }],
  keys: {
    ...SERVER_KEYS,
    ...{ disabled: 'flag', enabled_tools: 'list', disabled_tools: 'list', timeout: 'number' },
    ...{ oauth: 'flag', oauth_client_id: 'text', oauth_client_secret: 'text' },
    oauth_callback_port: 'number',
  },
  finish: (_, server) =>
    mapTexts(server, (text) => mapLiteralText(text, (part) => part.replace(/[$`\\]/g, '\\$&'))),
  entry: typedEntry,
  read: readServer,
  references: { format: dollarBraces, hasDefaults: true },
  toolName: { prefix: 'mcp_', separator: '_' },
  off: ['disabled', true],
  timeouts: { startup: 'timeout', unit: 1000 },
  filter: { allow: 'enabled_tools', deny: 'disabled_tools', lacksEmptyList: true },
  oauth: {
    fields: {
      clientId: 'oauth_client_id',
      clientSecret: 'oauth_client_secret',
      callbackPort: 'oauth_callback_port',
    },
    on: ['oauth', true],
    off: ['oauth', false],
  },
}

const { 'pre-bash': beforeShell, 'pre-write': beforeWrite } = hook.toolEvents(
  'PreToolUse',
  '',
  tools.names,
)

const hooks: HookFormat = {
  at: SETTINGS,
  events: {
    'pre-bash': beforeShell,
    'pre-write': beforeWrite,
    'pre-agent': 'PreToolUse agent',
    'pre-tool': 'PreToolUse',
  },
  register: hook.inSettings({
    projectVariable: 'CRUSH_PROJECT_DIR',
    entry: (command, timeout) => ({ command, timeout }),
  }),
  protocol: {
    payload: hook.claudeStylePayload({
      event: ['event'],
      oldText: ['input.edits.old_string'],
      newText: ['input.edits.new_string', 'input.replacement'],
    }),
    replies: {
      block: { json: { decision: 'deny', reason: '$reason' } },
      rewrite: { json: { updated_input: '$input' } },
      context: { json: { context: '$context' } },
      notices: { stderr: '$notices' },
    },
  },
  source: {
    files: [{ path: 'crush.json' }, { path: '.crush.json' }],
    script: (event) => ({
      payload: { event },
      answers: {
        decision: ['decision', 'hookSpecificOutput.permissionDecision'],
        reason: ['reason', 'hookSpecificOutput.permissionDecisionReason'],
        context: ['context', 'hookSpecificOutput.additionalContext'],
        input: ['updated_input', 'hookSpecificOutput.updatedInput'],
      },
      projectVariable: 'CRUSH_PROJECT_DIR',
      env: {
        CRUSH_EVENT: 'hook_event_name',
        CRUSH_TOOL_NAME: 'tool_name',
        CRUSH_SESSION_ID: 'session_id',
        CRUSH_CWD: 'cwd',
        CRUSH_TOOL_INPUT_COMMAND: 'tool_input.command',
        CRUSH_TOOL_INPUT_FILE_PATH: 'tool_input.file_path',
      },
    }),
  },
  // Its subagents have no tools that write.
  unseenInSubagents: ['Read', 'Grep', 'Glob'],
}

/** A tool on this list is taken from subagents too. */
function disabledTool({ list, rule }: ListedRule): NativeRule | undefined {
  if (list !== 'deny' || rule.type !== 'tool' || !Object.hasOwn(tools.names, rule.tool)) {
    return undefined
  }
  // A denial of Edit covers every way to change a file.
  const names = [rule.tool, ...(rule.tool === 'Edit' ? ['Write'] : [])]
  const entries = names
    .flatMap((name) => tools.names[name]!)
    .map((value) => ({ at: ['options', 'disabled_tools'], value, mode: 'item' as const }))
  return { entries, isWhole: true }
}

/** Crush asks the user for each `$NAME`. */
const readPlaceholders = (body: string) =>
  [...body.matchAll(/\$([A-Z][A-Z\d_]*)/g)].map(
    ({ 0: text, 1: name = '', index: offset }): Token =>
      name === 'ARGUMENTS'
        ? { type: 'all-arguments', text, offset }
        : { type: 'input', name, text, offset },
  )

const INSTRUCTION_FILES = [
  ...['AGENTS.md', 'CRUSH.md', 'CLAUDE.md', 'GEMINI.md'],
  ...['.cursorrules', '.github/copilot-instructions.md'],
]

/**
 * Crush is Charm's coding agent for the terminal.
 *
 * @evidence The formats follow its `docs/hooks/README.md` and `internal/config` of August 2026.
 * @setup Crush has Git ignore `.crush/`, except its skills. To commit what a build puts there, use
 *   `git add --force`.
 * @note Settings go into `crush.json`, which Crush has deprecated but still merges with a
 *   `crushrc`.
 * @note Agents become skills. So do commands, which Crush then offers in its palette.
 * @note The denial of a whole tool goes into `options.disabled_tools`.
 * @limit The launcher cannot tell which files `lsp_rename` changes.
 * @limit Crush always loads `CLAUDE.md`, `GEMINI.md` and all of `.cursor/rules/`, whatever a rule's
 *   globs.
 * @sources A `crushrc` is not read.
 * @see https://github.com/charmbracelet/crush
 */
export const crush: Platform<'crush'> = {
  id: 'crush',
  title: 'Crush',
  verified: 'documents',
  home: '.crush',
  user: { projectVariable: 'CRUSH_PROJECT_DIR' },
  readOnly: [{ path: 'CRUSH.md' }],
  tools,
  skills: {
    at: {
      project: {
        write: SHARED_SKILLS,
        alsoReads: ['.crush/skills', '.claude/skills', '.cursor/skills'],
      },
      user: {
        write: SHARED_SKILLS,
        alsoReads: ['.config/crush/skills', '.config/agents/skills', '.claude/skills'],
      },
    },
    loading: {
      needs: ['name', 'description'],
      needsValidYaml: true,
      precedence: ['.cursor/skills', '.claude/skills', '.crush/skills', SHARED_SKILLS],
    },
    keys: { ...SKILL_KEYS, ...INVOCATION_KEYS },
    descriptionLimit: descriptionLimit('rejects'),
    syntax: {},
    // Its palette offers only the skills that say this.
    fields: ({ definition: { kind, modelInvocable, userInvocable } }) =>
      userInvocable === undefined && (kind === 'command' || modelInvocable === false)
        ? { 'user-invocable': true }
        : {},
  },
  // Crush also has Git ignore this folder.
  commands: {
    at: { project: { write: '.crush/commands' }, user: { write: '.config/crush/commands' } },
    ownDialectOnly: 'takes every $NAME in a command file for an argument',
    keys: {},
    strict: true,
    names: { separator: ':' },
    syntax: { allArguments: '$ARGUMENTS', inputs: true, read: readPlaceholders },
  },
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.config/crush/CRUSH.md' } },
  },
  instructionFiles: {
    files: INSTRUCTION_FILES.map((name) => ({ name, isRootOnly: true })),
    filesSetting: { path: 'crush.json', at: ['options', 'context_paths'] },
  },
  mcp,
  hooks,
  permissions: {
    at: SETTINGS,
    translator: () => disabledTool,
    hidesServerTools: true,
    whyNoAllow: 'gets only a list of disabled tools from a build',
  },
  headless: false,
  autoApprovingCommand: 'crush run',
  dialect: { readers: [dialectReader({ dialect: 'crush', kind: 'command', table: COMMON })] },
}
