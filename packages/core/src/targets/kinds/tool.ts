// No client installs or declares programs, so a tool becomes a requirement that the model is told.
import type { Tool } from '../../model/extension.ts'
import { vetOverrides } from '../format.ts'
import { take, type Job } from '../job.ts'
import { addInstructions } from '../sharing/instructions.ts'
import {
  bullets,
  code,
  codeList,
  fenced,
  oneLine,
  paragraphs,
  section,
} from '../syntax/markdown.ts'
import type { SkillRequest } from './skill.ts'

function requirement(job: Job<Tool>): string {
  const program = code(take(job, 'executable'))
  const [title, description] = [take(job, 'title'), oneLine(take(job, 'description'))]
  const [hint, aliases, related] = [
    take(job, 'installHint'),
    take(job, 'aliases'),
    take(job, 'relatedTools'),
  ]
  const [status, date] = [take(job, 'verificationStatus'), take(job, 'lastVerified')]
  const facts = [
    hint && `If it is missing, tell the user how to install it: ${oneLine(hint)}`,
    aliases?.length && `Also called ${codeList(aliases)}.`,
    related?.length && `Related: ${codeList(related)}.`,
    ...Object.entries(take(job, 'platformNotes') ?? {}).map(
      ([place, note]) => `On ${place}: ${oneLine(note)}`,
    ),
    status === 'unverified'
      ? 'It has not been verified to work here.'
      : status && !date && 'Verified to work.',
    date && `Last verified on ${date}.`,
  ].filter((fact) => typeof fact === 'string')
  const opening = `This project needs the program ${program}${title ? ` (${title})` : ''}. ${description}`
  return paragraphs([opening.trim(), bullets(facts)])
}

export function adaptTool(job: Job<Tool>, name: string): SkillRequest | undefined {
  const text = requirement(job)
  const manual = take(job, 'manPage')
  const pointer = manual && `Its manual is in the skill ${code(name)}.`
  const isStated = addInstructions(job, paragraphs([text, pointer]))
  if (isStated && !manual) {
    vetOverrides(job, { keys: {}, strict: true })
    return undefined
  }
  const { description, executable } = job.extension
  const extension = {
    ...job.extension,
    description: `${description} Use before running ${executable}.`.trim(),
    // Fenced, so that its layout stays and nothing in it is taken for an argument.
    body: paragraphs([text, section('Manual', manual && fenced(manual, 'text'))]),
  }
  return {
    job: { ...job, extension },
    reason: isStated ? undefined : 'loads no instructions unasked',
  }
}
