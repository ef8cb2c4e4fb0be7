// Only OpenClaw loads a SOUL.md. Elsewhere a soul has to be part of what the client does load.
import { sourcePaths, type Soul } from '../../model/extension.ts'
import { toKebabCase } from '../../model/names.ts'
import { childOf } from '../../model/paths.ts'
import { decodeText, withLf } from '../../model/text.ts'
import { addFile, addSection, isMeantFor, report, take, type Job } from '../job.ts'
import { addInstructions, sharedHome } from '../sharing/instructions.ts'
import { code, paragraphs, section } from '../syntax/markdown.ts'
import { viewFor } from '../view.ts'
import type { SkillRequest } from './skill.ts'

const INLINED = { style: 'Style', memory: 'Memory' }

function examplesFolder(job: Job, soul: Soul): string {
  return childOf(sharedHome(job), `souls/${soul.id}`)
}

function soulText(job: Job, soul: Soul): string {
  const files = soul.files ?? []
  const companions = Object.entries(INLINED).map(([role, heading]) => {
    const content = files.find(({ path }) => path === role)?.content
    return section(heading, content && withLf(decodeText(content)))
  })
  const hasExamples = files.some(({ path }) => !(path in INLINED))
  return paragraphs([
    soul.body || soul.description,
    ...companions,
    hasExamples && `Examples of this voice are in ${code(examplesFolder(job, soul))}.`,
  ])
}

/** The souls of an agent, or without one, of the project. */
export function soulsFor(job: Job, agent: string | undefined): Soul[] {
  return (job.catalog?.soulsOf(agent) ?? [])
    .filter((soul) => isMeantFor(soul, job.platform))
    .map((soul) => viewFor(soul, job.platform, job.audience))
}

/** Puts souls at the end of the prompt. */
export function noteSouls(job: Job, souls: Soul[]) {
  for (const soul of souls) {
    job.notes.push(soulText(job, soul))
    job.sources.push(...sourcePaths(soul))
  }
}

function reportOrphan(job: Job<Soul>, agent: string) {
  report(job, {
    code: 'dropped-field',
    field: ['targetAgent'],
    topic: 'soul without its agent',
    message: `No agent "${agent}" is built for ${job.platform.title}, so its soul reaches no model.`,
  })
}

function addProjectSoul(job: Job<Soul>, text: string): boolean {
  const { platform, prefix, extension } = job
  const place = platform.soul?.path ?? childOf(platform.home, 'SOUL.md')
  // In a project, a SOUL.md at the top is a source: it is neither written nor needed twice.
  const isSourcePlace = prefix === '' && place === 'SOUL.md'
  if (!isSourcePlace) addSection(job, place, text)
  const { path, isComposed } = extension.origin
  const isReadRaw = isSourcePlace && path === place
  if (isReadRaw && isComposed && platform.soul?.isLoaded) {
    report(job, {
      code: 'degraded',
      field: [],
      topic: 'source read instead of its output',
      message: `${platform.title} also reads this source as it is, with its directives and the passages for other targets. Keep it elsewhere, such as under plugins/<name>/.`,
    })
  }
  const isLoaded = !isSourcePlace || (isReadRaw && !extension.files && !isComposed)
  return (platform.soul?.isLoaded && isLoaded) || addInstructions(job, text)
}

export function adaptSoul(job: Job<Soul>): SkillRequest | undefined {
  const soul = job.extension
  for (const field of ['scope', 'body', 'companions'] as const) take(job, field)
  const words = toKebabCase(soul.body)
  const headings = new Set(soul.body.match(/^#.*/gm)?.map(toKebabCase))
  const isInBody = (name: string) => headings.has(name) || words.includes(name)
  if (soul.sections?.map(toKebabCase).every(isInBody)) take(job, 'sections')
  for (const { path, content } of take(job, 'files') ?? []) {
    if (!(path in INLINED)) addFile(job, `${examplesFolder(job, soul)}/${path}`, content)
  }
  const agentId = take(job, 'targetAgent')
  if (agentId !== undefined) {
    const agent = job.catalog?.agent(agentId)
    if (!agent || !isMeantFor(agent, job.platform)) reportOrphan(job, agentId)
    return undefined
  }
  const body = soulText(job, soul)
  if (addProjectSoul(job, body)) return undefined
  const description =
    soul.description || 'The voice and character to keep. Use at the start of every task.'
  const extension = { ...soul, description, body, files: undefined }
  return { job: { ...job, extension }, reason: 'loads no instructions unasked' }
}
