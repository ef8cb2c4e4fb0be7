// A cloud service runs agents and nothing else, so whatever a model can follow becomes an agent.
import type { Extension, Invocable, Team } from '../../model/extension.ts'
import type { TargetId } from '../../model/target-ids.ts'
import type { Restricted } from '../access/access.ts'
import { report, take, type Job } from '../job.ts'
import { noteSouls, soulsFor } from '../kinds/soul.ts'
import { waiveFields } from '../leftovers.ts'
import type { Platform } from '../platform.ts'

/** An agent, skill, command or task. Only some have the fields of an agent's limits. */
export type CloudAgent = Invocable & Restricted & { temperature?: number }

export interface CloudService {
  id: TargetId
  title: string
  /** Writes one agent's files into the folder `name`. */
  emitAgent: (job: Job<CloudAgent>, name: string) => void
  emitTeam?: (job: Job<Team>, name: string) => void
}

function leaveOut(job: Job<Extension>) {
  const { kind } = job.extension
  const isPackage = kind === 'framework' || kind === 'addon'
  report(job, {
    code: kind === 'hook' ? 'widened-access' : 'dropped-field',
    field: [],
    topic: 'kinds that a cloud agent cannot use',
    message: `${job.platform.title} has nothing like a ${kind}, so this one is left out.`,
    severity: isPackage ? 'info' : 'warning',
  })
  waiveFields(job)
}

function adapt(service: CloudService, job: Job<Extension>, name: string) {
  const { extension } = job
  switch (extension.kind) {
    case 'agent':
    case 'skill':
    case 'command':
    case 'task':
      noteSouls(job, [
        ...soulsFor(job, undefined),
        ...(extension.kind === 'agent' ? soulsFor(job, extension.id) : []),
      ])
      service.emitAgent(job, name)
      return
    case 'soul':
      if (extension.files?.some(({ path }) => path.includes('/')) !== true) take(job, 'files')
      for (const field of ['scope', 'body', 'companions', 'targetAgent', 'sections'])
        job.carried.add(field)
      return
    case 'team':
      if (service.emitTeam) service.emitTeam(job as Job<Team>, name)
      else leaveOut(job)
      return
    default:
      leaveOut(job)
  }
}

export function cloudPlatform(service: CloudService): Platform {
  return {
    id: service.id,
    title: service.title,
    home: '',
    bundleOnly: true,
    skill: { folders: [''], keys: {}, syntax: {} },
    adapt: (job, name) => adapt(service, job, name),
  }
}
