// OpenClaw's conventions for what lies beside a SKILL.md. The files themselves travel unchanged.
import { defined, filled, type Data } from '../model/data.ts'
import type { IrKnowledge } from '../model/ir.ts'
import { filesOfKnowledge } from '../model/knowledge.ts'
import { beyondTrigger, idOfJob, JOBS_FILE, jobsIn, triggerOfJob } from '../model/openclaw-jobs.ts'
import { childOf, nameOf } from '../model/paths.ts'
import { firstLine, type Siblings, type Source } from '../model/source.ts'

const FORMATS: [RegExp, IrKnowledge['format']][] = [
  [/\.(?:md|markdown)$/i, 'markdown'],
  [/\.json$/i, 'json'],
  [/\.ya?ml$/i, 'yaml'],
  [/\.(?:txt|csv)$/i, 'text'],
  [/\.pdf$/i, 'pdf'],
  [/\.html?$/i, 'html'],
]

function knowledgeIn(folder: string, files: Siblings, declared: IrKnowledge[]): IrKnowledge[] {
  return files
    .list(childOf(folder, 'knowledge'))
    .map((file) => `knowledge/${nameOf(file)}`)
    .filter((path) => !nameOf(path).startsWith('.'))
    .filter((path) => declared.every((entry) => filesOfKnowledge(entry, [{ path }]).length === 0))
    .map((path) => {
      const format = FORMATS.find(([ending]) => ending.test(path))?.[1] ?? 'unknown'
      return { name: path, kind: 'file', path, format }
    })
}

function lossesOf(job: Data): string[] {
  const which = `The job "${idOfJob(job) ?? ''}" in ${JOBS_FILE}`
  if (!triggerOfJob(job))
    return [`${which} is no recurring message, so it stays in that file and is not scheduled.`]
  const keys = beyondTrigger(job)
  return keys.length > 0 ? [`${which} has ${keys.join(', ')}, which only OpenClaw follows.`] : []
}

/** Gives a skill the knowledge in its `knowledge/` folder, and the triggers in its `jobs.json`. */
export function withSkillFolder(source: Source): Source {
  const { extension, placement, document } = source
  const { folder } = placement
  if (extension?.kind !== 'skill' || folder === undefined) return source
  const withSiblings = (files: Siblings): Source => {
    const { knowledge = [], triggers = [] } = extension
    const file = files.read(childOf(folder, JOBS_FILE))
    const jobs = jobsIn(file?.block?.data)
    const isBroken = file?.block?.data === undefined && file?.text.includes('"schedule"')
    const messages = isBroken
      ? [`${JOBS_FILE} is not valid JSON, so its jobs are not scheduled. Correct it.`]
      : jobs.flatMap(lossesOf)
    const found = defined({
      knowledge: filled([...knowledge, ...knowledgeIn(folder, files, knowledge)]),
      triggers: filled([...triggers, ...jobs.flatMap((job) => triggerOfJob(job) ?? [])]),
    })
    const losses = messages.map((message) => ({ range: firstLine(document), message }))
    return { ...source, extension: { ...extension, ...found }, losses }
  }
  return { ...source, withSiblings }
}
