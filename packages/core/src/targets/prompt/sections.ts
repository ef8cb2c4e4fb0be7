// Fields that no client has a key for, but that a model can act on, go in the prompt.
import type { Agent, Command, Parameter, Skill } from '../../model/extension.ts'
import { report, type Job } from '../job.ts'
import type { Syntax } from '../platform.ts'
import { bullets, code, codeList, numbered, paragraphs, section } from '../syntax/markdown.ts'
import { escape } from './body.ts'
import { reportLiveText } from './hazards.ts'
import { shipProjectFiles } from './project-files.ts'
import { guardrailLines, installLines, requirementLines } from './requirements.ts'

type Fields = Partial<Omit<Agent, 'kind'> & Omit<Skill, 'kind'> & Omit<Command, 'kind'>>

/** A field's text for the prompt, unless the platform has already carried it natively. */
type Tell = <K extends keyof Fields, T>(
  field: K,
  render: (value: NonNullable<Fields[K]>) => T,
) => T | undefined

export function parameterLine(parameter: Parameter): string {
  const { name, description, type, required, values, short, long, position } = parameter
  const flags = [short?.replace(/^-?/, '-'), long?.replace(/^-{0,2}/, '--')]
  const facts = [
    ...flags.map((flag) => flag && code(flag)),
    type,
    values && `one of ${codeList(values)}`,
    position !== undefined && `position ${position + 1}`,
    required ? 'required' : required === false && 'optional',
    parameter.default !== undefined && `default ${code(JSON.stringify(parameter.default))}`,
  ].filter(Boolean)
  const details = facts.length > 0 ? ` (${facts.join(', ')})` : ''
  return `${code(name)}${details}${description ? `: ${description}` : ''}`
}

export function languageLine(tag: string): string {
  return `Answer in the language with the tag ${code(tag)}, unless asked not to.`
}

function parameters(list: Parameter[]): string {
  return bullets(list.map(parameterLine))
}

function requirements(tell: Tell, constraints: Fields['constraints']): string[] {
  return [
    ...requirementLines(constraints),
    ...(tell('requiredEnv', (names) => [`Needs these variables set: ${codeList(names)}`]) ?? []),
    ...(tell('install', installLines) ?? []),
    ...(tell('usedTools', (tools) => [`Uses these tools: ${codeList(tools)}`]) ?? []),
  ]
}

function fieldSections(job: Job): (string | undefined)[] {
  const fields: Fields = job.extension
  const tell: Tell = (field, render) => {
    const value = fields[field]
    if (value === undefined || job.carried.has(field)) return undefined
    job.carried.add(field)
    return render(value)
  }
  const needs = tell('constraints', (constraints) => constraints)
  const reference = (file: NonNullable<Fields['references']>[number]) =>
    `[${file.filename}](${file.path}): ${file.description}`
  return [
    tell('personaSections', (sections) =>
      paragraphs(
        Object.entries(sections).map(([slug, text]) =>
          fields.body?.includes(text) ? undefined : section(slug, text),
        ),
      ),
    ),
    section('Role', tell('role', String)),
    section('Expertise', tell('expertise', bullets)),
    section('Responsibilities', tell('responsibilities', bullets)),
    section('Workflow', tell('workflow', numbered)),
    section('When to use', tell('whenToUse', String)),
    section('Requests that call for this', tell('triggerPhrases', bullets)),
    section('Use this unasked when', tell('autoTriggerConditions', bullets)),
    section('Arguments', tell('arguments', parameters)),
    section('Options', tell('options', parameters)),
    section('Input', tell('inputRequirements', bullets)),
    section('Steps', tell('steps', numbered)),
    section('Done when', tell('successCriteria', bullets)),
    section('Output format', tell('outputFormat', String)),
    section(
      'References',
      tell('references', (files) => bullets(files.map(reference))),
    ),
    section(
      'Where the files are',
      tell('projectFiles', (files) => shipProjectFiles(job, files)),
    ),
    section('Tone', tell('personality', String)),
    tell('language', languageLine),
    section('Requirements', bullets(requirements(tell, needs))),
    section('Guardrails', bullets(guardrailLines(fields.constraints))),
  ]
}

function checkOwnLimit(job: Job, { length }: string) {
  const fields: Fields = job.extension
  const limit = fields.constraints?.max_instruction_chars
  if (limit === undefined || length <= limit) return
  report(job, {
    code: 'degraded',
    field: ['constraints', 'max_instruction_chars'],
    topic: 'longer than its own limit',
    message: `The prompt for ${job.platform.title} has ${length} characters, over its own limit of ${limit}. It is not cut: shorten it, or raise the limit.`,
  })
}

/**
 * The body, then the fields not yet carried, then the job's notes. Call it after the fields.
 * `readers` are all the jobs that get this prompt.
 */
export function composePrompt(job: Job, body: string, syntax: Syntax = {}, readers = [job]) {
  // A prompt that was read back from our own output says these things already.
  const rest = paragraphs(
    [...fieldSections(job), ...job.notes].filter((part) => part && !body.includes(part.trimEnd())),
  )
  const live = syntax.live?.exec(rest)?.[0].slice(0, 20)
  if (live) for (const reader of readers) reportLiveText(reader, syntax, [], live)
  const prompt = paragraphs([body, escape(rest, syntax)])
  checkOwnLimit(job, prompt)
  return prompt
}
