// Gives each kind the nearest form that a platform loads.
import type { Extension, Kind, Package } from '../../model/extension.ts'
import { report, type Job } from '../job.ts'
import { waiveFields } from '../leftovers.ts'
import { adaptAgent } from './agent.ts'
import { adaptBehavior } from './behavior/index.ts'
import { adaptCommand } from './command.ts'
import { adaptPrompt } from './prompt.ts'
import { adaptRule } from './rule.ts'
import type { SkillRequest } from './skill.ts'
import { adaptSoul } from './soul.ts'
import { adaptTeam } from './team.ts'
import { adaptTemplate } from './template.ts'

/**
 * Writes what it can into the job. It returns a request when the definition needs a skill, which
 * is written later, together with those of the platforms that share a folder.
 */
type Adapter<E extends Extension> = (job: Job<E>, name: string) => SkillRequest | undefined

function omit(job: Job<Package>): undefined {
  report(job, {
    code: 'dropped-field',
    field: [],
    topic: 'package manifest omitted',
    message: `${job.platform.title} has no packages: the members are written, the manifest is not.`,
    severity: 'info',
  })
  waiveFields(job)
}

const ADAPTERS: { [K in Kind]?: Adapter<Extension & { kind: K }> } = {
  agent: adaptAgent,
  skill: (job) => ({ job }),
  command: adaptCommand,
  rule: adaptRule,
  behavior: adaptBehavior,
  team: adaptTeam,
  soul: adaptSoul,
  prompt: adaptPrompt,
  template: adaptTemplate,
  framework: omit,
  addon: omit,
}

export function adapt(job: Job<Extension>, name: string): SkillRequest | undefined {
  return (ADAPTERS[job.extension.kind] as Adapter<Extension>)(job, name)
}
