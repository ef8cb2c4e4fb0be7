// Fields that no client has a key for, but that a model can act on, go in the prompt.
import type { Agent } from '../../kinds/agent.ts'
import type { Command } from '../../kinds/command.ts'
import type { Skill } from '../../kinds/skill.ts'
import type { Asset, Instructed, Parameter } from '../../types/definition.ts'
import type { Syntax } from '../../types/format.ts'
import type { IrInstallStep } from '../../types/ir.ts'
import type { Job } from '../../types/job.ts'
import { flatCopy } from '../../utils/text.ts'
import { addFile, degrade } from '../job.ts'
import { bullets, code, codeList, numbered, paragraphs, section } from '../markdown.ts'
import { namesNote, respellFor } from '../names/respell.ts'
import { toolsNote } from '../names/tools.ts'
import { escape, reportLiveText } from './body.ts'

/** Gives a bundle the files at the paths that they have in the project, and says where that is. */
function shipProjectFiles(job: Job, files: Asset[]): string {
  if (job.destination.selfContained) {
    for (const { path, content, executable } of files) addFile(job, path, content, executable)
  }
  const root = job.config.home?.store ?? job.target.skills.syntax.pluginFolder
  const paths = files.map(({ path }) => code(root ? `${root}/${path}` : path))
  return `Where the text above names one of these files, use the path given here.\n\n${bullets(paths)}`
}

const SYSTEMS: Partial<Record<string, string>> = {
  darwin: 'macOS',
  linux: 'Linux',
  windows: 'Windows',
}

const INSTALLERS: Partial<Record<IrInstallStep['kind'], string>> = {
  brew: 'brew install',
  apt: 'apt-get install',
  go: 'go install',
  npm: 'npm install --global',
  pip: 'pip install',
  cargo: 'cargo install',
}

export function installLines(steps: IrInstallStep[] = []): string[] {
  return steps.map((step) => {
    const item = step.formula ?? step.package ?? step.module
    const isKnown = item && Object.hasOwn(INSTALLERS, step.kind)
    const how = isKnown
      ? code(`${INSTALLERS[step.kind]} ${item}`)
      : (step.script_url ?? step.package)
    const what = step.label ?? `To install${step.bins ? ` ${codeList(step.bins)}` : ''}`
    const others = [step.formula, step.package, step.module, step.script_url].filter(
      (name): name is string => !!name && !how?.includes(name),
    )
    const also = others.length > 0 ? ` (also ${codeList(others)})` : ''
    return (how ? `${what}: ${how}` : what) + also
  })
}

/** One line for each thing that the machine must have. */
function requirementLines(constraints: Instructed['constraints'] = {}): string[] {
  const { supported_os, required_bins, any_required_bins, required_config_keys } = constraints
  return [
    supported_os?.length && `Runs on: ${supported_os.map((os) => SYSTEMS[os] ?? os).join(', ')}`,
    required_bins?.length && `Needs these programs: ${codeList(required_bins)}`,
    any_required_bins?.length && `Needs one of these programs: ${codeList(any_required_bins)}`,
    required_config_keys?.length && `Needs these settings: ${codeList(required_config_keys)}`,
  ].filter((line) => typeof line === 'string')
}

function guardrailLines(constraints: Instructed['constraints'] = {}): string[] {
  const { guardrails = [], topic_restrictions = [] } = constraints
  return [...guardrails, ...topic_restrictions.map((topic) => `Decline to discuss: ${topic}`)]
}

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

function requirements(tell: Tell, constraints: Fields['constraints']): string[] {
  return [
    ...requirementLines(constraints),
    ...(tell('requiredEnv', (names) => [`Needs these variables set: ${codeList(names)}`]) ?? []),
    ...(tell('install', installLines) ?? []),
    ...(tell('usedTools', (tools) => [`Uses these tools: ${codeList(tools)}`]) ?? []),
  ]
}

function fieldSections(job: Job): (string | undefined)[] {
  const fields: Fields = job.definition
  const tell: Tell = (field, render) => {
    const value = fields[field]
    if (value === undefined || job.carried.has(field)) return undefined
    job.carried.add(field)
    return render(value)
  }
  const needs = tell('constraints', (constraints) => constraints)
  const links = (files: NonNullable<Fields['references']>) =>
    bullets(files.map((file) => `[${file.filename}](${file.path}): ${file.description}`))
  const parameters = (list: Parameter[]) => bullets(list.map(parameterLine))
  const ship = (files: Asset[]) => shipProjectFiles(job, files)
  const unlessInBody = ([slug, text]: [string, string]) =>
    fields.body?.includes(text) ? undefined : section(slug, text)
  return [
    tell('personaSections', (sections) => paragraphs(Object.entries(sections).map(unlessInBody))),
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
    section('References', tell('references', links)),
    section('Where the files are', tell('projectFiles', ship)),
    section('Tone', tell('personality', String)),
    tell('language', languageLine),
    section('Requirements', bullets(requirements(tell, needs))),
    section('Guardrails', bullets(guardrailLines(fields.constraints))),
  ]
}

function checkOwnLimit(job: Job, { length }: string) {
  const fields: Fields = job.definition
  const limit = fields.constraints?.max_instruction_chars
  if (limit === undefined || length <= limit) return
  const message = `The prompt for ${job.target.title} has ${length} characters, over its own limit of ${limit}. It is not cut: shorten it, or raise the limit.`
  degrade(job, ['constraints', 'max_instruction_chars'], 'longer than its own limit', message)
}

/**
 * The body, then the fields not yet carried, then the job's notes. Call it after the fields.
 * `readers` are all the jobs that get this prompt.
 */
export function composePrompt(job: Job, body: string, syntax: Syntax = {}, readers = [job]) {
  const readable = body === job.definition.body ? body : flatCopy(body)
  // A prompt that was read back from our own output says these things already.
  const rest = paragraphs(
    [...fieldSections(job), ...job.notes].filter(
      (part) => part && !readable.includes(part.trimEnd()),
    ),
  )
  const live = syntax.live?.exec(rest)?.[0].slice(0, 20)
  if (live) for (const reader of readers) reportLiveText(reader, syntax, [], live)
  const text = respellFor(readers, body)
  const more = respellFor(readers, rest)
  const header = respellFor(readers, job.definition.description)
  // Its last character stands for a body that is kept as it is.
  const last = text.text === body ? readable.slice(-1) : undefined
  const whole = paragraphs([
    last ?? text.text,
    escape(more.text, syntax),
    namesNote([...header.others, ...text.others, ...more.others]),
    toolsNote(readers, body),
  ])
  const prompt = last ? body + whole.slice(1) : whole
  checkOwnLimit(job, prompt)
  return prompt
}
