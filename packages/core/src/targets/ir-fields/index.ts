// The IR's tools, knowledge and triggers, on a coding client.
import type { Agent, Instructed } from '../../model/extension.ts'
import { take, type Job } from '../job.ts'
import { addMcpServer } from '../mcp/entry.ts'
import type { Destination } from './destination.ts'
import { carryKnowledge } from './knowledge.ts'
import { carryTools } from './tools.ts'
import { carryTriggers } from './triggers.ts'

/** Adds to the job's notes, so call it before the prompt is composed. */
export function carryIrFields(job: Job<Instructed & Pick<Agent, 'servers'>>, to: Destination) {
  carryTools(job, to)
  for (const [name, server] of Object.entries(take(job, 'servers') ?? {})) {
    addMcpServer(job, name, server, ['servers', name])
  }
  carryKnowledge(job, to)
  carryTriggers(job, to)
}
