// The open standards, AGENTS.md and Agent Skills, whose facts the other platforms build on.
import { MCP_JSON } from '../render/mcp/format.ts'
import type { Format, Limit } from '../types/format.ts'
import type { InstructionFile } from '../types/instructions.ts'
import type { Platform } from '../types/platform.ts'
import { SKILL_LIMITS } from '../utils/definitions.ts'
import { skillZip, wellKnown } from './skill-archives.ts'

export const SHARED_SKILLS = '.agents/skills'

export const SKILL_KEYS: Format['keys'] = {
  description: 'text',
  license: 'text',
  compatibility: 'text',
  metadata: 'map',
}

export const INVOCATION_KEYS: Format['keys'] = {
  'user-invocable': 'flag',
  'disable-model-invocation': 'flag',
}

export function descriptionLimit(past: Limit['past']): Limit {
  return { max: SKILL_LIMITS.description, past }
}

/** For a client that loads only the first of these files that a folder has. */
export function firstFound(names: string[], traits: Partial<InstructionFile>): InstructionFile[] {
  return names.map((name, index) => ({
    name,
    ...traits,
    hiddenBy: index > 0 ? names.slice(0, index) : undefined,
  }))
}

/**
 * Files for any client that reads `AGENTS.md` and Agent Skills. Agents and commands become skills.
 *
 * @note A skill gets only the standard's keys, because the reference validator and Anthropic's
 *   uploads reject others.
 * @see https://agentskills.io/specification
 */
export const generic: Platform<'generic' | 'agent-plugin' | 'well-known' | 'skill-zip'> = {
  id: 'generic',
  title: 'The open standard',
  verified: 'documents',
  home: '.agents',
  readOnly: [{ path: '.agents/rules', kind: 'rule', ending: /\.mdc$/i, isUnloaded: true }],
  skills: {
    at: {
      project: { write: SHARED_SKILLS },
      user: { write: '.agents/skills' },
      plugin: { write: 'skills' },
    },
    keys: { ...SKILL_KEYS, 'allowed-tools': 'text' },
    strict: true,
    descriptionLimit: descriptionLimit('rejects'),
    syntax: {},
  },
  soul: { path: 'SOUL.md', isLoaded: false },
  instructions: { at: { project: { write: 'AGENTS.md' } } },
  instructionFiles: { files: [{ name: 'AGENTS.md' }], nested: 'on-read' },
  mcp: {
    ...MCP_JSON,
    at: { project: { write: '.agents/mcp.json' } },
    byHand: "Copy it into your client's MCP settings.",
  },
  hooks: false,
  permissions: false,
  headless: false,
  archives: [wellKnown, skillZip],
}
