// Gives each kind the nearest form that a platform loads.
import type { Extension, Kind } from '../../model/extension.ts'
import type { Job } from '../job.ts'
import { adaptAgent } from './agent.ts'
import { adaptBehavior } from './behavior/index.ts'
import { adaptCommand } from './command.ts'
import { adaptHook } from './hook.ts'
import { adaptMcpServer } from './mcp-server.ts'
import { adaptPrompt } from './prompt.ts'
import { adaptPackage } from './package.ts'
import { adaptRule } from './rule.ts'
import type { SkillRequest } from './skill.ts'
import { adaptSoul } from './soul.ts'
import { adaptTeam } from './team.ts'
import { adaptTemplate } from './template.ts'
import { adaptTool } from './tool.ts'

/**
 * Writes what it can into the job. It returns a request when the definition needs a skill, which
 * is written later, together with those of the platforms that share a folder.
 */
type Adapter<E extends Extension> = (job: Job<E>, name: string) => SkillRequest | undefined

const ADAPTERS: { [K in Kind]: Adapter<Extension & { kind: K }> } = {
  agent: adaptAgent,
  skill: (job) => ({ job }),
  command: adaptCommand,
  task: adaptCommand,
  rule: adaptRule,
  hook: adaptHook,
  'mcp-server': adaptMcpServer,
  tool: adaptTool,
  behavior: adaptBehavior,
  team: adaptTeam,
  soul: adaptSoul,
  prompt: adaptPrompt,
  template: adaptTemplate,
  framework: adaptPackage,
  addon: adaptPackage,
}

export function adapt(job: Job<Extension>, name: string): SkillRequest | undefined {
  if (job.platform.adapt) {
    job.platform.adapt(job, name)
    return undefined
  }
  return (ADAPTERS[job.extension.kind] as Adapter<Extension>)(job, name)
}
