// Skills, and everything that becomes one because a platform has nothing nearer.
import { defined, type Data } from '../../model/data.ts'
import type { Invocable, Skill } from '../../model/extension.ts'
import { offer, renderFile, settleFields, vetOverrides } from '../format.ts'
import { addAssets, addFile, take, type Job } from '../job.ts'
import { exceeds } from '../limits.ts'
import type { SkillFormat } from '../platform.ts'
import { renderBody } from '../prompt/body.ts'
import { composePrompt } from '../prompt/sections.ts'
import { codeList, oneLine, section } from '../syntax/markdown.ts'
import { invocationFields, stateRestrictions } from './invocation.ts'

export type SkillLike = Invocable & Partial<Omit<Skill, 'kind'>>

/** The standard's limit. What we add to a description stays within it on every platform. */
const ROOM = { max: 1024, past: 'cuts' } as const

/** Clients choose a skill by its description, so the hints on when to use it belong there. */
function describe(job: Job<SkillLike>, format: SkillFormat): string {
  const { kind, id, title, whenToUse, triggerPhrases, paths } = job.extension
  let description = oneLine(take(job, 'description')) || (title ?? id)
  if (kind !== 'skill' && exceeds(description, ROOM)) {
    job.notes.push(section('When to use', description)!)
    return `${Array.from(description)
      .slice(0, ROOM.max - 1)
      .join('')
      .replace(/\s\S{0,40}$/, '')}…`
  }
  const append = (field: keyof SkillLike, text: string) => {
    const longer = `${description}${/[.!?]$/.test(description) ? '' : '.'} ${oneLine(text)}`
    if (job.carried.has(field) || exceeds(longer, ROOM)) return
    description = longer
    take(job, field)
  }
  if (whenToUse && !('when_to_use' in format.keys)) append('whenToUse', whenToUse)
  if (triggerPhrases?.length) {
    append(
      'triggerPhrases',
      `Use when asked: ${triggerPhrases.map((text) => `"${text}"`).join(', ')}.`,
    )
  }
  if (paths?.length && !('paths' in format.keys)) {
    append('paths', `Use only for files matching ${codeList(paths)}.`)
  }
  return description
}

/** Extra top-level keys fail strict validators; the standard keeps them here, as strings. */
function labels(job: Job<SkillLike>, format: SkillFormat): Data | undefined {
  if (!('metadata' in format.keys)) return undefined
  const metadata = defined({
    title: take(job, 'title'),
    version: take(job, 'version'),
    author: take(job, 'author'),
    homepage: 'homepage' in format.keys ? undefined : take(job, 'homepage'),
    category: take(job, 'category'),
    emoji: job.carried.has('emoji') ? undefined : take(job, 'emoji'),
    keywords: take(job, 'keywords')?.join(', '),
    capabilities: take(job, 'capabilities')?.join(', '),
    ...take(job, 'metadata'),
  })
  return Object.keys(metadata).length > 0 ? metadata : undefined
}

function skillFields(job: Job<SkillLike>, format: SkillFormat, name: string): Data {
  const { metadata: ownMetadata, ...own } = format.fields?.(job) ?? {}
  const metadata = labels(job, format)
  return {
    name,
    description: describe(job, format),
    when_to_use: offer(job, format, 'when_to_use', 'whenToUse'),
    ...invocationFields(job, format),
    paths: offer(job, format, 'paths', 'paths'),
    homepage: offer(job, format, 'homepage', 'homepage'),
    license: offer(job, format, 'license', 'license'),
    compatibility: offer(job, format, 'compatibility', 'compatibility'),
    ...own,
    metadata: ownMetadata ? { ...metadata, ...ownMetadata } : metadata,
  }
}

function hideFromModel(job: Job<SkillLike>, { manualOnlyFile }: SkillFormat, folder: string) {
  const { modelInvocable, files } = job.extension
  if (!manualOnlyFile || modelInvocable !== false) return
  if (files?.some(({ path }) => path === manualOnlyFile.path)) return
  addFile(job, `${folder}/${manualOnlyFile.path}`, manualOnlyFile.content)
  take(job, 'modelInvocable')
}

export function emitSkill(job: Job<SkillLike>, format: SkillFormat, name: string) {
  const folder = `${format.folders[0]}/${name}`
  vetOverrides(job, format)
  const fields = settleFields(job, format, skillFields(job, format, name))
  hideFromModel(job, format, folder)
  stateRestrictions(job, 'skill')
  const prompt = composePrompt(job, renderBody(job, format.syntax), format.syntax.escape)
  addFile(job, `${folder}/SKILL.md`, renderFile(job, format, fields, prompt))
  addAssets(job, folder)
}
