// The tables by client on the pages about hooks, MCP servers, permissions and built-in names.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { compileProject } from '../../packages/core/src/index.ts'
import { PLATFORMS, targetIn, TARGETS } from '../../packages/core/src/platforms/index.ts'
import { SETTINGS_FILES } from '../../packages/core/src/project/settings/files.ts'
import { canAsk, takesContext } from '../../packages/core/src/render/hooks/abilities.ts'
import { LAUNCHER } from '../../packages/core/src/render/hooks/launcher.ts'
import { CLAUDE_EVENTS } from '../../packages/core/src/utils/claude-events.ts'
import { groupBy } from '../../packages/core/src/utils/data.ts'
import { code, codes } from './markdown.js'
import { CODING_TARGETS as CLIENTS, variablesIn } from './target-facts.js'

const SERVING = CLIENTS.filter(({ mcp }) => mcp)
/** A client that takes no hooks from a project is shown with its user-level ones. */
const HOOKED = CLIENTS.flatMap((target) => {
  if (target.hooks) return target
  const platform = PLATFORMS.find(({ id }) => id === target.id)
  return target.hasUserHooks ? targetIn('user', platform) : []
})
const HOOK_SCHEMA = path.join(import.meta.dirname, '../../schemas/hook.schema.json')
const EVENTS = JSON.parse(fs.readFileSync(HOOK_SCHEMA, 'utf8')).properties.event.enum

const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1)

/** `columns` maps each heading to a function of the target. */
const byTarget = (targets, columns) => ({
  headings: ['Target', ...Object.keys(columns)],
  rows: targets.map((target) => [
    code(target.id),
    ...Object.values(columns).map((cell) => cell(target) || ''),
  ]),
})

function located({ plugin, scope }, file) {
  if (scope === 'user') return `${code(`~/${file}`)}, only with \`--global\``
  return code(plugin ? `${plugin.folder}/<id>/${file}` : file)
}

function hookLimits({ hooks }) {
  const { events, cannotBlock = [], cannotModify = [], limits = {}, unseen = {} } = hooks
  const present = EVENTS.filter((event) => events[event])
  const named = (label, list) => list.length > 0 && `${label} ${codes(list)}`
  const among = (list) => present.filter((event) => list.includes(event))
  const missing = EVENTS.filter((event) => !events[event])
  const approximate = present.filter((event) => events[event].startsWith('~'))
  return [
    named('no', missing),
    named('approximates', approximate),
    named('cannot block', among(cannotBlock)),
    named('cannot modify', among(cannotModify)),
    events['pre-session'] && !takesContext(hooks, 'pre-session') && 'adds no context',
    named('hooks do not see', Object.keys(unseen)),
    hooks.unseenInSubagents && 'runs no hooks in subagents',
    ...[...groupBy(among(Object.keys(limits)), (event) => limits[event])].map(([seconds, list]) =>
      list.length === present.length
        ? `allows ${seconds} s an event`
        : named(`allows ${seconds} s for`, list),
    ),
  ]
    .filter(Boolean)
    .map((limit) => `${capitalized(limit)}.`)
    .join(' ')
}

const hookClients = () =>
  byTarget(HOOKED, {
    'Registered in': (target) => located(target, target.hooks.path),
    'Off until you': ({ hooks }) => hooks.approval,
    Limits: hookLimits,
  })

function hookEvents() {
  const clients = HOOKED.filter(({ plugin, hooks }) => !plugin && !hooks.protocol.isScriptFormat)
  const titles = (targets) => targets.map(({ title }) => title).join(', ')
  const events = { 'pre-tool': 'PreToolUse', 'post-tool': 'PostToolUse', ...CLAUDE_EVENTS }
  const rows = Object.entries(events).map(([event, name]) => {
    const narrower = ['bash', 'write'].map((topic) => event.replace('tool', topic))
    const having = clients.filter(({ hooks }) => hooks.events[event])
    const partly = clients.filter(
      ({ hooks }) => !hooks.events[event] && narrower.every((each) => hooks.events[each]),
    )
    const lacking = clients.filter((each) => !having.includes(each) && !partly.includes(each))
    const all = lacking.length > 0 ? `All but ${titles(lacking)}` : 'All'
    const note = partly.length > 0 ? `; only for the shell and writes in ${titles(partly)}` : ''
    return [code(name), (lacking.length < having.length ? all : titles(having)) + note]
  })
  return { headings: ["Claude Code's event", 'Other clients with hooks that run it'], rows }
}

const settingsSources = (kind) => () => {
  const files = SETTINGS_FILES.filter((file) => file.kind === kind)
  return {
    headings: ['Client', 'Files'],
    rows: [...groupBy(files, ({ home }) => home.title)].map(([title, own]) => [
      title,
      codes(own.map((file) => file.path)),
    ]),
  }
}

const mcpClients = () =>
  byTarget(SERVING, {
    File: (target) => located(target, target.mcp.path),
    Variables: ({ mcp }) => variablesIn(mcp),
    'Copy by hand': ({ mcp }) => mcp.byHand && 'yes',
  })

/** Builds a project of these files for every client. */
function sampleBuild(files) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-docs-'))
  try {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true })
      fs.writeFileSync(path.join(root, file), text)
    }
    const build = compileProject({ root, targets: CLIENTS.map(({ id }) => id) })
    const error = build.diagnostics.find(({ severity }) => severity === 'error')
    if (error) throw new Error(`The sample project does not build: ${error.message}`)
    return build
  } finally {
    fs.rmSync(root, { recursive: true })
  }
}

const gapsIn = ({ diagnostics }, { id }) =>
  diagnostics.filter((each) => each.target === id && each.code === 'widened-access')

/** A column that says what enforces this list of a server's tools. */
function filterColumn(list) {
  const build = sampleBuild({ 'mcp/web.yaml': `command: web\n${list}: [get]\n` })
  const launchers = build.outputs.filter((output) => output.path.endsWith(LAUNCHER))
  return (target) => {
    if (gapsIn(build, target).length > 0) return 'not enforced'
    return launchers.some(({ targets }) => targets.includes(target.id)) ? 'hook' : 'client'
  }
}

const mcpFilters = () =>
  byTarget(SERVING, {
    '`enabled: false`': ({ mcp }) => (mcp.off ? 'client' : 'server left out'),
    '`enabledTools`': filterColumn('enabledTools'),
    '`disabledTools`': filterColumn('disabledTools'),
  })

const SAMPLE_DENIES = {
  commands: 'Bash(git push *)',
  reads: 'Read(.env)',
  edits: 'Edit(/vendor/**)',
  domains: 'WebFetch(domain:example.com)',
  'MCP tools': 'mcp__web__drop',
}

function permissionClients() {
  const samples = Object.entries(SAMPLE_DENIES)
  const build = sampleBuild(
    Object.fromEntries(
      samples.map(([, rule], index) => [`permissions/p${index}.yaml`, `deny: ['${rule}']\n`]),
    ),
  )
  const isUnenforced = (target, rule) =>
    gapsIn(build, target).some(({ message }) => message.includes(`nothing enforces ${rule}`))
  return byTarget(CLIENTS, {
    'Own rules': (target) => {
      const { translator, path: file, ignoreFile, needsTrust } = target.permissions ?? {}
      const rules = translator && located(target, file) + (needsTrust ? ' (once trusted)' : '')
      return [rules, ignoreFile && code(ignoreFile)].filter(Boolean).join(', ')
    },
    'The launcher can': ({ hooks }) => hooks && (canAsk(hooks, TARGETS) ? 'deny, ask' : 'deny'),
    'Denies that nothing enforces': (target) =>
      samples.flatMap(([form, rule]) => (isUnenforced(target, rule) ? form : [])).join(', '),
  })
}

/** An effect is written for a message at the user's agent, which it calls "this one". */
const aboutYourAgent = (effect) =>
  capitalized(effect.replaceAll('this one', 'your agent').replace('that one', 'the built-in one'))

const builtInAgents = () => ({
  headings: ['Client', 'Built-in agents', 'If your agent has that name'],
  rows: CLIENTS.flatMap(({ title, agents }) =>
    (agents?.reservedNames ?? []).map(({ names, effect }) => [
      title,
      codes(names),
      aboutYourAgent(effect),
    ]),
  ),
})

export const regions = {
  'hook-clients': hookClients,
  'hook-events': hookEvents,
  'hook-sources': settingsSources('hook'),
  'mcp-clients': mcpClients,
  'mcp-filters': mcpFilters,
  'mcp-sources': settingsSources('mcp-server'),
  'permission-clients': permissionClients,
  'built-in-agents': builtInAgents,
}
