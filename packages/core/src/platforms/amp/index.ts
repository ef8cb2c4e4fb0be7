// Amp: skills, AGENTS.md, MCP servers, and hooks through a plugin.
import { addAdapter, claudeStylePayload, toolEvents } from '../../render/hooks/format.ts'
import { dollarBraces, plainEntry, SERVER_KEYS } from '../../render/mcp/format.ts'
import type { HookFormat } from '../../types/hooks.ts'
import type { Platform } from '../../types/platform.ts'
import type { ToolTable } from '../../types/tools.ts'
import { descriptionLimit, firstFound, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'

/** Which of these a thread has depends on its mode. */
const tools: ToolTable = {
  names: {
    Read: ['Read', 'read_file'],
    Write: ['create_file'],
    Edit: ['edit_file', 'apply_patch'],
    Bash: ['Bash', 'shell_command', 'async_shell_command'],
    Glob: ['glob'],
    Grep: ['Grep'],
    WebFetch: ['read_web_page'],
    WebSearch: ['web_search'],
    Agent: ['Task'],
  },
}

const hooks: HookFormat = {
  at: {
    project: { write: '.amp/plugins/agentmill-hooks.js' },
    user: { write: '.config/amp/plugins/agentmill-hooks-{project}.js' },
  },
  events: {
    ...toolEvents('tool.call', 'tool.result', tools.names),
    'pre-session': 'session.start',
    'pre-command': '~agent.start',
    'post-command': '~agent.end',
    'pre-prompt': 'agent.start',
    'post-prompt': 'agent.end',
    'pre-agent': 'tool.call Task',
    'post-agent': 'tool.result Task',
  },
  register: addAdapter,
  protocol: {
    payload: claudeStylePayload({
      session: ['thread.id'],
      prompt: ['message'],
      tool: ['tool'],
      input: ['args'],
      result: ['output'],
      shellCommand: ['input.cmd'],
      patch: ['input.patchText'],
      oldText: ['input.old_str'],
      newText: ['input.new_str'],
    }),
    replies: false,
  },
  // The answer to `agent.start` can only add to the prompt.
  cannotBlock: ['pre-command', 'pre-prompt'],
  resumes: ['post-prompt'],
  sessionSources: ['startup'],
}

/**
 * Amp is a coding agent without agent files or commands, so those become skills.
 *
 * @evidence The formats follow the code and plugin API of `@ampcode/cli` 0.0.1790142911.
 * @setup Run `amp mcp approve <name>` for each of the project's MCP servers.
 * @note A generated plugin runs the hooks, and enforces permission rules and servers' tool filters.
 *   Your own `amp.permissions` stay as they are.
 * @limit Amp cannot hide a skill from the model.
 * @limit In each folder, it loads only the first of `AGENTS.md`, `AGENT.md` and `CLAUDE.md`.
 * @limit It is not confirmed that a subagent's tool calls reach the plugin.
 */
export const amp: Platform<'amp'> = {
  id: 'amp',
  title: 'Amp',
  verified: 'documents',
  home: '.amp',
  tools,
  skills: {
    at: {
      project: { write: SHARED_SKILLS, alsoReads: ['.claude/skills'] },
      user: {
        write: SHARED_SKILLS,
        alsoReads: ['.config/agents/skills', '.config/amp/skills', '.claude/skills'],
      },
    },
    loading: { precedence: [SHARED_SKILLS, '.claude/skills'] },
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  instructions: {
    at: { project: { write: 'AGENTS.md' }, user: { write: '.config/amp/AGENTS.md' } },
  },
  instructionFiles: {
    files: firstFound(['AGENTS.md', 'AGENT.md', 'CLAUDE.md'], { hasImports: true }),
    nested: 'on-read',
    importsOnce: true,
  },
  mcp: {
    at: { project: { write: '.amp/settings.json' }, user: { write: '.config/amp/settings.json' } },
    under: ['amp.mcpServers'],
    otherFiles: [{ path: '.amp/settings.jsonc', isFallback: true }],
    // No `includeTools`: it filters only a server that a skill brings along.
    keys: SERVER_KEYS,
    entry: plainEntry,
    references: { format: dollarBraces },
    toolName: { prefix: 'mcp__', separator: '__' },
  },
  hooks,
  permissions: false,
  // It rejects a call that a session would ask about.
  headless: { command: ['amp', '-x'] },
}
