import type { Agent } from '../../model/extension.ts'
import { accessOf, isReadOnly, mayUse, reportUnenforced } from '../access/access.ts'
import { offer } from '../format.ts'
import { take, type Job } from '../job.ts'
import { modelFor } from '../models.ts'
import type { AgentFormat, Platform } from '../platform.ts'
import { tomlWithPrompt } from '../syntax/toml.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './standard.ts'

/** An agent has no tool list: the sandbox and the search switch are all there is. */
function sandbox(job: Job<Agent>) {
  const access = accessOf(job)
  if (!access) return {}
  const readOnly = isReadOnly(access)
  const gap = readOnly
    ? 'gives the agent a read-only sandbox, but leaves it the shell'
    : 'has no tool list for an agent'
  reportUnenforced(job, access, gap)
  return {
    sandbox_mode: readOnly ? 'read-only' : undefined,
    web_search: mayUse(access, 'WebSearch') ? undefined : 'disabled',
  }
}

const agent: AgentFormat = {
  path: (name) => `.codex/agents/${name}.toml`,
  keys: {
    description: 'text',
    model: 'text',
    model_reasoning_effort: ['minimal', 'low', 'medium', 'high', 'xhigh'],
    model_reasoning_summary: 'text',
    model_verbosity: ['low', 'medium', 'high'],
    sandbox_mode: ['read-only', 'workspace-write', 'danger-full-access'],
    approval_policy: 'any',
    web_search: 'text',
    nickname_candidates: 'list',
    mcp_servers: 'map',
    skills: 'map',
  },
  strict: true,
  fields: (job) => ({
    name: job.extension.id,
    description: take(job, 'description'),
    model: modelFor(job),
    model_reasoning_effort: offer(job, agent, 'model_reasoning_effort', 'effort'),
    ...sandbox(job),
  }),
  isToml: true,
  serialize: (fields, prompt) => tomlWithPrompt(fields, 'developer_instructions', prompt),
}

export const codex: Platform = {
  id: 'codex',
  title: 'Codex',
  home: '.codex',
  agent,
  skill: {
    folders: [SHARED_SKILLS, '.codex/skills'],
    keys: SKILL_KEYS,
    descriptionLimit: descriptionLimit('cuts'),
    syntax: {},
    // The most that Codex 0.177 was seen to list in full.
    listing: 277,
    manualOnlyFile: {
      path: 'agents/openai.yaml',
      content: 'policy:\n  allow_implicit_invocation: false\n',
    },
  },
  instructions: { path: 'AGENTS.md', limit: { max: 32 * 1024, unit: 'bytes', past: 'cuts' } },
}
