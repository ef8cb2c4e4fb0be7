// No client reads a prompts folder unasked, so each prompt is also a skill.
import type { Prompt } from '../../model/extension.ts'
import { addFile, take, type Job } from '../job.ts'
import { parameterLine } from '../prompt/sections.ts'
import { bullets, paragraphs, section } from '../syntax/markdown.ts'
import type { SkillRequest } from './skill.ts'

export function adaptPrompt(job: Job<Prompt>): SkillRequest {
  const { id, description } = job.extension
  const purpose = take(job, 'purpose')
  const variables = take(job, 'variables') ?? []
  const useWhen = take(job, 'useWhen')
  const body = paragraphs([
    take(job, 'body'),
    section('Purpose', purpose === description ? undefined : purpose),
    section('Values to fill in above', bullets(variables.map(parameterLine))),
    section('Context to gather first', bullets(take(job, 'requiredContext') ?? [])),
  ])
  const { home } = job.platform
  if (home) addFile(job, `${home}/prompts/${id}.md`, body)
  const whenToUse = useWhen?.length ? `Use for: ${useWhen.join('; ')}.` : undefined
  const extension = { ...job.extension, body, whenToUse }
  return { job: { ...job, extension }, reason: 'reads no prompts folder' }
}
