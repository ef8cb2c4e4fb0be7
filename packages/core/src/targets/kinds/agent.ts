import type { Agent } from '../../model/extension.ts'
import { reportPermissionMode } from '../access/access.ts'
import { renderFile, settleFields, vetOverrides } from '../format.ts'
import { carryIrFields } from '../ir-fields/index.ts'
import { addFile, report, take, type Job } from '../job.ts'
import { reportPluginPaths } from '../prompt/body.ts'
import { composePrompt } from '../prompt/sections.ts'
import { codeList } from '../syntax/markdown.ts'
import type { SkillRequest } from './skill.ts'
import { noteSouls, soulsFor } from './soul.ts'

/** Where skills cannot be preloaded, the agent can still load them itself. */
function notePreloadedSkills(job: Job<Agent>) {
  if (job.carried.has('skills')) return
  const skills = take(job, 'skills')
  if (!skills?.length) return
  job.notes.push(`Before you start, load these skills: ${codeList(skills)}.`)
  const { tools } = job.extension
  if (!job.platform.agent || !tools || tools.includes('Skill')) return
  report(job, {
    code: 'degraded',
    field: ['skills'],
    topic: 'skills not preloaded',
    message: `${job.platform.title} cannot preload skills, and this agent may lack the tool to load them. Add Skill to its tools.`,
  })
}

export function adaptAgent(job: Job<Agent>): SkillRequest | undefined {
  const format = job.platform.agent
  noteSouls(job, soulsFor(job, job.extension.id))
  if (!format) {
    notePreloadedSkills(job)
    return { job, reason: 'has no subagent files' }
  }
  vetOverrides(job, format)
  const fields = settleFields(job, format, format.fields(job))
  reportPermissionMode(job)
  notePreloadedSkills(job)
  reportPluginPaths(job)
  const name = job.extension.id
  const path = format.path(name)
  carryIrFields(job, { form: 'agent', name, path, readers: [job.platform] })
  // Some clients reject an agent with no instructions at all.
  const prompt = composePrompt(job, take(job, 'body')) || `${job.extension.description}\n`
  addFile(job, path, renderFile(job, format, fields, prompt))
  return undefined
}
