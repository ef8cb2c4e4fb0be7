// Text that a client expands, imports, strips or runs when it loads a finished prompt.
import type { Data, DataPath } from '../../types/document.ts'
import type { LiveForm } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Target } from '../../types/platform.ts'
import { codeFinder } from '../../utils/markdown.ts'
import { replaceRanges } from '../../utils/references.ts'
import { flatCopy } from '../../utils/text.ts'
import { addFile, degrade, isOwnDialect } from '../job.ts'
import { code, oneLine, paragraphs } from '../markdown.ts'
import { isResolvedImport } from '../references/resolve.ts'
import { withFrontmatter } from '../serialize.ts'
import { EXPANDED } from './body.ts'

const SHOWN = 40

function occurrences(text: string, { pattern, skipsCode }: LiveForm): RegExpExecArray[] {
  const codeAt = codeFinder(text)
  return [...text.matchAll(pattern)].filter(
    ({ groups, index }) => groups?.skip === undefined && !(skipsCode && codeAt(index)),
  )
}

/** Text that is not in the body came from a field, and is reported at the top of the source. */
function placeOf({ definition: { body } }: Job, form: LiveForm, text: string): DataPath {
  const offset = occurrences(body, form).find(([each]) => each === text)?.index
  return offset === undefined ? [] : ['body', offset]
}

const shown = (text: string) =>
  `"${oneLine(text.slice(0, SHOWN))}${text.length > SHOWN ? '…' : ''}"`

function reportForm(job: Job, form: LiveForm, found: RegExpExecArray[]) {
  const [text] = found[0]!
  const more = found.length > 1 ? ` (and ${found.length - 1} more like it)` : ''
  const problem = `${job.target.title} ${form.effect(shown(text) + more)}`
  const place = placeOf(job, form, text)
  if (form.escape) {
    const told = form.escape.note ? ', and the prompt tells the model how to read that' : ''
    const message = `${problem}, so it is written ${shown(form.escape.write(text))}${told}.`
    degrade(job, place, 'literal text escaped', message, 'info')
    return
  }
  degrade(job, place, EXPANDED, `${problem}.`, form.severity)
}

function escaped(text: string, found: RegExpExecArray[], escape: NonNullable<LiveForm['escape']>) {
  const edits = found.map(({ 0: match, index: start }) => ({
    start,
    end: start + match.length,
    text: escape.write(match),
  }))
  const result = replaceRanges(text, edits)
  return escape.note ? paragraphs([result, escape.note]) : result
}

/**
 * Escapes the forms of all of a text's readers, so that every job writes the same text. A job
 * reports only its own client's. A source in a reader's dialect means that reader's forms.
 */
export function keepLiteral(job: Job, text: string, readers: [Target, LiveForm[]?][]) {
  let result = text
  for (const [target, forms = []] of readers) {
    if (isOwnDialect({ ...job, target })) continue
    for (const form of forms) {
      const found = occurrences(result, form).filter(([each]) => !isResolvedImport(job, each))
      if (found.length === 0) continue
      if (target === job.target) reportForm(job, form, found)
      if (form.escape) result = escaped(result, found, form.escape)
    }
  }
  return result
}

export function hasLiveForms(text: string, forms: LiveForm[] = []): boolean {
  return forms.some((form) => occurrences(text, form).length > 0)
}

/** For a file of the user's that the client is made to load as it is. */
export function reportLiveForms(job: Job, text: string, forms: LiveForm[]) {
  for (const { escape, ...form } of forms) {
    const found = occurrences(text, form)
    const effect = (quoted: string) => form.effect(quoted) + (escape ? '. Put it in backticks' : '')
    if (found.length > 0) reportForm(job, { ...form, effect }, found)
  }
}

/** Takes a skill's place as a command, so that the model loads its text and nothing expands it. */
export function addLoadingCommand(job: Job, name: string, { description }: Data, prompt: string) {
  const { title, skills, commands } = job.target
  if (!skills.expandsAsCommand || !commands) return
  const live = commands.syntax.live?.exec(flatCopy(prompt))?.[0]
  if (!live || skills.reservedNames?.some(({ names }) => names.includes(name))) return
  const body = `The user asks for the skill ${code(name)} by name. Load it with the skill tool, and follow it.\n\nThe user's arguments, if any: ${commands.syntax.allArguments}\n`
  addFile(job, commands.path(name), withFrontmatter({ description }, body))
  const offset = job.definition.body.indexOf(live)
  const message = `${title} would expand the literal text ${shown(live)} when the user types /${name}, so it gets a command of that name, which has the model load the skill.`
  degrade(job, offset < 0 ? [] : ['body', offset], 'literal text moved', message, 'info')
}
