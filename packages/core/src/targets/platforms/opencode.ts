import type { Agent } from '../../model/extension.ts'
import { take, type Job } from '../job.ts'
import { modelFor } from '../models.ts'
import type { Platform } from '../platform.ts'
import { permissions } from './opencode-permissions.ts'
import { SHARED_SKILLS, SKILL_KEYS } from './standard.ts'

/** OpenCode refuses to start over a colour name that is not one of its theme's. */
const COLORS: Record<string, string> = {
  red: '#dc2626',
  blue: '#2563eb',
  green: '#16a34a',
  yellow: '#ca8a04',
  purple: '#9333ea',
  orange: '#ea580c',
  pink: '#db2777',
  cyan: '#0891b2',
}

function color(job: Job<Agent>): string | undefined {
  const { color: name = '' } = job.extension
  const hex = Object.hasOwn(COLORS, name) ? COLORS[name] : /^#[\da-f]{6}$/i.exec(name)?.[0]
  if (hex) take(job, 'color')
  return hex
}

export const opencode: Platform = {
  id: 'opencode',
  title: 'OpenCode',
  home: '.opencode',
  agent: {
    path: (name) => `.opencode/agents/${name}.md`,
    keys: {
      description: 'text',
      mode: ['primary', 'subagent', 'all'],
      model: 'text',
      variant: 'text',
      temperature: 'number',
      top_p: 'number',
      steps: 'number',
      permission: 'map',
      tools: 'map',
      hidden: 'flag',
      disable: 'flag',
      color: 'text',
    },
    fields: (job) => ({
      description: take(job, 'description'),
      mode: 'subagent',
      model: modelFor(job),
      temperature: take(job, 'temperature'),
      steps: take(job, 'maxTurns'),
      color: color(job),
      permission: permissions(job),
    }),
  },
  skill: {
    folders: ['.opencode/skills', SHARED_SKILLS, '.claude/skills'],
    keys: SKILL_KEYS,
    syntax: {},
  },
  command: {
    path: (name) => `.opencode/commands/${name}.md`,
    keys: { description: 'text', agent: 'text', model: 'text', subtask: 'flag' },
    syntax: {
      allArguments: '$ARGUMENTS',
      argument: (index) => `$${index + 1}`,
      shell: (command) => (command.includes('`') ? undefined : `!\`${command}\``),
      shellRunsUnasked: true,
      live: /\$\d+|\$ARGUMENTS|!`[^`]+`/,
    },
  },
  instructions: { path: 'AGENTS.md' },
}
