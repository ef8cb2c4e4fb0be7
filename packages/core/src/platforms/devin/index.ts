// Devin's agents, skills, rules and MCP servers.
import { AGENT, type Agent } from '../../kinds/agent.ts'
import { allowedTools, dialectReader, toolsCalled } from '../../read/dialect.ts'
import * as value from '../../read/values.ts'
import { modelFor } from '../../render/format.ts'
import { drop, isOwnDialect, settingFor, take } from '../../render/job.ts'
import { oneLine } from '../../render/markdown.ts'
import { toolList } from '../../render/tool-list.ts'
import type { Invocable } from '../../types/definition.ts'
import type { AgentFormat } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Platform } from '../../types/platform.ts'
import type { Reader, Source } from '../../types/source.ts'
import { filled } from '../../utils/data.ts'
import { nameOf, parentOf } from '../../utils/paths.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { mcp, ruleFormat, triggerRuleReader } from '../windsurf.ts'
import { hooks, tools } from './hooks.ts'
import { permissions } from './permissions.ts'

function allowedIn(job: Job<Agent>): string[] | undefined {
  if (job.overrides['allowed-tools'] !== undefined) {
    return toolList({ ...job, overrides: { tools: job.overrides['allowed-tools'] } }, tools)
  }
  const list = toolList(job, tools)
  // What an empty list means is not documented, and the to-do list gives no access.
  return list && (filled(list) ?? tools.names.TodoWrite)
}

/** The tiers that its docs name as models. */
const TIERS = ['sonnet', 'opus']

/** Without a model, a subagent has the default one for subagents, and not the session's. */
function agentModel(job: Job<Agent>): string | undefined {
  const model = take(job, 'model')
  const isMapped = Object.hasOwn(settingFor(job.target, job.config.models) ?? {}, model ?? '')
  if (!model || isMapped || isOwnDialect(job) || job.overrides.model !== undefined)
    return modelFor(job)
  if (TIERS.includes(model)) return model
  const message = `${job.target.title} is not known to take the model "${model}", so its default model for subagents is used. To choose one, set models.devin.${model}.`
  drop(job, ['model'], 'model omitted', message, 'info')
  return undefined
}

// https://docs.devin.ai/cli/subagents
const agents: AgentFormat = {
  at: {
    project: { write: '.devin/agents', alsoReads: ['.agents/agents', '.claude/agents'] },
    user: { write: '.config/devin/agents' },
  },
  reservedNames: [{ names: ['subagent_explore', 'subagent_general'], effect: 'skips this one' }],
  keys: {
    ...{ description: 'text', model: 'text', 'max-nesting': 'number' },
    ...{ 'allowed-tools': 'list', tools: 'names' },
  },
  fields: (job) => ({
    name: job.definition.id,
    description: oneLine(take(job, 'description')),
    model: agentModel(job),
    'allowed-tools': allowedIn(job),
  }),
}

const ourTools = (name: string) =>
  name.startsWith('mcp__') ? [name.replace(/__\*$/, '')] : toolsCalled(name.toLowerCase(), tools)

const flatAgentReader = dialectReader({
  dialect: 'devin',
  kind: 'agent',
  table: { ...AGENT, tools: { type: value.toolNames, key: 'allowed-tools', aliases: ['tools'] } },
  translate({ values }, translation) {
    translation.keep('allowed-tools', 'tools')
    // It takes Claude Code's names too.
    const either = (name: string) => (Object.hasOwn(tools.names, name) ? [name] : ourTools(name))
    return { tools: values.tools && allowedTools(values.tools, either, translation) }
  },
})

/** In `<name>/AGENT.md`, the folder names the agent. */
const agentReader: Reader = {
  ...flatAgentReader,
  read(document, placement) {
    const isInFolder = /\/agents\/[^/]+\/agents?\.md$/i.test(document.path)
    const name = isInFolder ? nameOf(parentOf(document.path)) : placement.name
    return flatAgentReader.read(document, { ...placement, name })
  },
}

const INVOKERS = { user: 'userInvocable', model: 'modelInvocable' } as const

/** https://docs.devin.ai/cli/extensibility/skills/creating-skills */
function triggerFields(job: Job<Invocable>) {
  const invokers = Object.entries(INVOKERS).filter(([, field]) => take(job, field) !== false)
  return { triggers: invokers.length < 2 ? invokers.map(([name]) => name) : undefined }
}

/** In Devin's skills, `triggers` says who may start one, and holds no phrases. */
function withInvokers(source: Source): Source {
  const { definition, placement } = source
  if (definition?.kind !== 'skill' || placement.platform !== 'devin') return source
  const { triggerPhrases: written = [], ...rest } = definition
  if (written.length === 0 || !written.every((it) => Object.hasOwn(INVOKERS, it))) return source
  const barred = Object.entries(INVOKERS).filter(([name]) => !written.includes(name))
  const fields = Object.fromEntries(barred.map(([, field]) => [field, false]))
  return { ...source, definition: { ...rest, ...fields, dialect: 'devin' } }
}

/**
 * Files for Devin CLI and for the local agent of Devin Desktop, formerly [Windsurf](windsurf.md).
 *
 * @setup Trust the folder before you run `devin -p` in it.
 * @note An agent without a `model` has Devin's default for subagents, not the session's model.
 * @note Devin also loads Cursor's and Windsurf's rules, so beside those targets it shares their
 *   files.
 * @note It loads Claude Code's hooks, but a matcher such as `Bash` never matches there, so such a
 *   hook gets a copy.
 * @limit An allow for an exact command is left out.
 * @limit `pre-bash` misses input to a shell that is already running.
 * @limit These are not confirmed: the payload keys of a write and of input to a running shell,
 *   placeholders in skills, and which of two agents with one name wins.
 * @see https://docs.devin.ai/cli/extensibility
 * @see https://docs.devin.ai/cli/reference/configuration/read-config-from
 */
export const devin: Platform<'devin'> = {
  id: 'devin',
  title: 'Devin',
  verified: 'documents',
  home: '.devin',
  predecessor: 'windsurf',
  user: { projectVariable: 'DEVIN_PROJECT_DIR' },
  tools,
  agents,
  skills: {
    at: {
      project: {
        write: '.devin/skills',
        alsoReads: ['.windsurf/skills', SHARED_SKILLS, '.claude/skills', '.github/skills'],
      },
      user: {
        write: '.config/devin/skills',
        alsoReads: ['.codeium/windsurf/skills', '.copilot/skills'],
      },
    },
    keys: {
      ...SKILL_KEYS,
      ...{ 'argument-hint': 'text', model: 'text', subagent: 'flag', agent: 'text' },
      ...{ 'allowed-tools': 'list', permissions: 'map', triggers: 'list' },
    },
    descriptionLimit: descriptionLimit('undocumented'),
    fields: triggerFields,
    syntax: {},
  },
  // https://docs.devin.ai/cli/extensibility/rules
  rules: {
    ...ruleFormat,
    at: {
      project: {
        write: '.devin/rules',
        alsoReads: ['AGENTS.md', '.windsurf/rules', '.cursor/rules'],
      },
      user: { write: '.devin/rules' },
    },
    loading: { otherEndings: ['.mdc'] },
  },
  instructionFiles: {
    files: ['AGENTS.md', 'AGENT.md', 'CLAUDE.md', '.windsurfrules'].map((name) => ({ name })),
    nested: 'on-read',
  },
  mcp: { ...mcp, at: { ...mcp.at, user: { write: '.config/devin/mcp_config.json' } } },
  hooks,
  permissions,
  headless: { command: ['devin', '-p', '--'] },
  dialect: { readers: [agentReader, triggerRuleReader('devin')], complete: withInvokers },
}
