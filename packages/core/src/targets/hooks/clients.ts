// How each client is told about the launcher, and what it lets a hook do.
import { defined, type Data } from '../../model/data.ts'
import { jsonFile } from '../../model/literals.ts'
import type { TargetId } from '../../model/target-ids.ts'
import { addEntry, addFile, type Job } from '../job.ts'
import { EVENTS, type Events, type NativeEvent } from './events.ts'
import { addLauncher, FROM_ROOT, HOOKS, searching } from './launcher.ts'
import type { LauncherEvent } from './spec.ts'

interface Registration extends NativeEvent {
  event: LauncherEvent
  /** The client's limit for all hooks of the event together. */
  seconds: number
}

export interface HookClient {
  events: Events
  register(job: Job, registration: Registration): void
  cannotBlock?: LauncherEvent[]
  cannotModify?: LauncherEvent[]
  /** What to expect of a rewritten call, where that is a surprise. */
  modifyCaveat?: string
  /** It has no way to tell the model what a hook printed. */
  takesNoContext?: boolean
  /** Blocking the end of a turn makes the model go on, as in Claude Code. */
  resumes?: boolean
  /** In seconds, where it allows an event less than we ask for. */
  limits?: Partial<Record<LauncherEvent, number>>
  /** What the user has to do before any hook runs. */
  approval?: string
}

interface Settings {
  path: string
  /** The keys above the events. Default: `hooks`. */
  at?: string[]
  version?: number
  start: string
  item(command: string, seconds: number): Data
}

/** One entry serves all hooks of an event, since no client would run several in order. */
function inSettings(settings: Settings): HookClient['register'] {
  const { path, at = ['hooks'], version, start } = settings
  return (job, { name, matcher, event, seconds }) => {
    addLauncher(job, ['run', 'answers'])
    if (version) addEntry(job, path, { at: ['version'], value: version, mode: 'default' })
    const command = `${start} ${job.platform.id} ${event}`
    const value = defined({ matcher, ...settings.item(command, seconds) })
    addEntry(job, path, { at: [...at, name], value, mode: 'item' })
  }
}

function group(command: string, timeout: number): Data {
  return { hooks: [{ type: 'command', command, timeout }] }
}

function claudeIn(path: string, variable: string): HookClient {
  const register = inSettings({ path, start: searching(variable), item: group })
  return { events: EVENTS.claude, register, resumes: true, limits: { 'post-session': 60 } }
}

function addOpenClawPlugin(job: Job) {
  const id = 'agentmill-hooks'
  const folder = `.openclaw/extensions/${id}`
  const addJson = (name: string, value: Data) => addFile(job, `${folder}/${name}`, jsonFile(value))
  addLauncher(job, ['openclaw'])
  addJson('package.json', { name: id, type: 'module', openclaw: { extensions: ['./index.js'] } })
  addJson('openclaw.plugin.json', {
    id,
    activation: { onStartup: true },
    configSchema: { type: 'object', additionalProperties: false },
  })
  const imports = `import { register } from '../../../${HOOKS}/openclaw.mjs'`
  addFile(job, `${folder}/index.js`, `${imports}\n\nexport default { id: '${id}', register }\n`)
}

const TOOL_CALLS: LauncherEvent[] = ['pre-bash', 'pre-write', 'pre-agent', 'pre-tool']

export const HOOK_CLIENTS: Partial<Record<TargetId, HookClient>> = {
  claude: claudeIn('.claude/settings.json', 'CLAUDE_PROJECT_DIR'),
  'claude-plugin': claudeIn('hooks/hooks.json', 'CLAUDE_PLUGIN_ROOT'),
  codex: {
    events: EVENTS.codex,
    register: inSettings({ path: '.codex/hooks.json', start: searching(), item: group }),
    cannotBlock: ['pre-agent'],
    cannotModify: ['pre-agent'],
    resumes: true,
    limits: { 'post-session': 3 },
    approval: 'trust the project and approve them in /hooks',
  },
  copilot: {
    events: EVENTS.copilot,
    register: inSettings({
      path: '.github/hooks/agentmill.json',
      version: 1,
      start: searching(),
      item: (command, timeoutSec) => ({
        type: 'command',
        bash: command,
        powershell: command,
        cwd: '.',
        timeoutSec,
      }),
    }),
    cannotBlock: ['pre-command'],
    approval: 'trust the folder',
  },
  cursor: {
    events: EVENTS.cursor,
    register: inSettings({
      path: '.cursor/hooks.json',
      version: 1,
      start: FROM_ROOT,
      item: (command, timeout) => ({ command, timeout }),
    }),
    cannotModify: ['pre-bash', 'pre-agent'],
    approval: 'trust the workspace',
  },
  windsurf: {
    events: EVENTS.windsurf,
    register: inSettings({
      path: '.windsurf/hooks.json',
      start: searching(),
      item: (command) => ({ command, show_output: true }),
    }),
    cannotModify: TOOL_CALLS,
    takesNoContext: true,
  },
  factory: {
    events: EVENTS.factory,
    register: inSettings({
      path: '.factory/hooks.json',
      at: [],
      start: searching('FACTORY_PROJECT_DIR'),
      item: group,
    }),
    modifyCaveat: 'may stop at a rewritten call when it runs unattended',
    resumes: true,
  },
  gemini: {
    events: EVENTS.gemini,
    register: inSettings({
      path: '.gemini/settings.json',
      start: searching('GEMINI_PROJECT_DIR'),
      item: (command, seconds) => group(command, seconds * 1000),
    }),
    resumes: true,
    approval: 'trust the folder',
  },
  opencode: {
    events: EVENTS.opencode,
    register(job) {
      addLauncher(job, ['opencode'])
      const plugin = `export { AgentmillHooks } from '../../${HOOKS}/opencode.mjs'\n`
      addFile(job, '.opencode/plugins/agentmill-hooks.js', plugin)
    },
  },
  openclaw: {
    events: EVENTS.openclaw,
    register: addOpenClawPlugin,
    takesNoContext: true,
    limits: Object.fromEntries([...TOOL_CALLS, 'pre-command'].map((event) => [event, 15])),
    approval:
      'run "openclaw plugins enable agentmill-hooks" and, for command events, set its hooks.allowConversationAccess',
  },
}
