import type { Data } from '../../model/data.ts'
import type { Agent } from '../../model/extension.ts'
import { WRITING_TOOLS } from '../../model/tools.ts'
import { accessOf, isReadOnly, reportUnenforced } from '../access/access.ts'
import { take, type Job } from '../job.ts'
import { commaSeparatedGlobs } from '../kinds/rule.ts'
import { modelFor } from '../models.ts'
import type { Platform } from '../platform.ts'
import { oneLine } from '../syntax/markdown.ts'
import { descriptionLimit, SHARED_SKILLS, SKILL_KEYS } from './standard.ts'

/** An agent has no tool list, only this switch. */
function readonly(job: Job<Agent>): true | undefined {
  const access = accessOf(job)
  if (!access) return undefined
  const isOn = isReadOnly(access)
  const saysItAll =
    isOn && !access.allowed && access.denied.every((tool) => WRITING_TOOLS.includes(tool))
  if (!saysItAll) {
    const gap = isOn ? 'makes the agent read-only, but has' : 'has'
    reportUnenforced(job, access, `${gap} no tool list for an agent`)
  }
  return isOn || undefined
}

/** Cursor reads each header line as raw text, not as YAML: quotes would become part of a glob. */
function mdc(fields: Data, body: string): string {
  const header = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${oneLine(String(value))}\n`)
  return `---\n${header.join('')}---\n\n${body}`
}

export const cursor: Platform = {
  id: 'cursor',
  title: 'Cursor',
  home: '.cursor',
  alsoReads: ['AGENTS.md'],
  agent: {
    path: (name) => `.cursor/agents/${name}.md`,
    keys: { description: 'text', model: 'text', readonly: 'flag', is_background: 'flag' },
    fields: (job) => ({
      name: job.extension.id,
      description: take(job, 'description'),
      model: modelFor(job),
      readonly: readonly(job),
    }),
  },
  skill: {
    folders: ['.cursor/skills', SHARED_SKILLS, '.claude/skills', '.codex/skills'],
    keys: {
      ...SKILL_KEYS,
      'disable-model-invocation': 'flag',
      paths: 'names',
      icon: 'text',
      color: 'text',
    },
    descriptionLimit: descriptionLimit('undocumented'),
    syntax: {},
  },
  command: { path: (name) => `.cursor/commands/${name}.md`, keys: {}, strict: true, syntax: {} },
  rule: {
    path: (name) => `.cursor/rules/${name}.mdc`,
    keys: { description: 'text', globs: 'names', alwaysApply: 'flag' },
    strict: true,
    activations: ['always', 'paths', 'model', 'manual'],
    fields: (job) => ({
      // A description alone would let the model pick a rule that only the user should.
      description: (job.extension.activation !== 'manual' && take(job, 'description')) || undefined,
      globs: commaSeparatedGlobs(job),
      alwaysApply: job.extension.activation === 'always',
    }),
    serialize: mdc,
  },
}
