// What a client that loads a source in place must still be told: a limit that it does not apply, and
// a copy for another client that it finds as well.
import type { Agent } from '../kinds/agent.ts'
import { frontmatterValues } from '../parse/frontmatter.ts'
import type { Definition, Invocable } from '../types/definition.ts'
import type { DataPath } from '../types/document.ts'
import type { ArtifactPart, Job, RenderContext } from '../types/job.ts'
import type { Target } from '../types/platform.ts'
import { dataOf, valueBelow } from '../utils/data.ts'
import { scopeOf } from '../utils/definitions.ts'
import { decodeText, someOf, withLf } from '../utils/text.ts'
import { loads } from './instructions.ts'
import { degrade, isMeantFor, isOwnDialect, startJob, widen } from './job.ts'
import { shapeOf } from './keys.ts'
import { isGuard, waiveFields } from './leftovers.ts'
import {
  findIn,
  isOwnFolder,
  preferred,
  unknownTools,
  type Found,
  type Original,
} from './originals.ts'

/** A client, and the file that it has already. */
export interface Holder {
  context: RenderContext
  original: Original
}

type Limited = Invocable & Partial<Omit<Agent, 'kind'>>

/** Codex reads this from a file of the skill's, and not from its header. */
function isHiddenByFile({ definition, target }: Job): boolean {
  const { path, key = [] } = target.skills.manualOnlyFile ?? {}
  const file = definition.files?.find((each) => each.path === path)
  if (!file) return false
  const values = frontmatterValues(`---\n${decodeText(file.content)}\n---\n`)
  return valueBelow(values, ...key) === false
}

/** The limits of a definition, each with the key that a client must know to apply it. */
function limitsOf(job: Job<Limited>): [key: string, field: DataPath][] {
  const { kind, tools, disallowedTools, readOnly, permissionMode, modelInvocable, native } =
    job.definition
  const limits = {
    tools: tools && 'tools',
    disallowedTools:
      disallowedTools?.length && (kind === 'agent' ? 'disallowedTools' : 'disallowed-tools'),
    readOnly: readOnly && 'readonly',
    permissionMode: ['plan', 'dontAsk'].includes(permissionMode ?? '') && 'permissionMode',
    modelInvocable: modelInvocable === false && !isHiddenByFile(job) && 'disable-model-invocation',
  }
  const guards = Object.entries(native ?? {}).filter(([key, value]) => isGuard(key, value))
  return [
    ...Object.entries(limits).flatMap(([field, key]): [string, DataPath][] =>
      key ? [[key, [field]]] : [],
    ),
    ...guards.map(([key]): [string, DataPath] => [key, ['native', key]]),
  ]
}

function remedyFor({ target, definition }: Job, original: Original, key: string): string {
  const file = target.skills.manualOnlyFile
  if (file && key === 'disable-model-invocation') {
    return ` Add ${file.path} to the skill, with "${file.key.join('.')}: false".`
  }
  const folder = definition.kind === 'agent' && target.agents?.folder
  const wins = folder && preferred(original, { ...original, folder }) !== original
  return wins ? ` Give it a version of its own in ${folder}/, or move this one to agents/.` : ''
}

function reportLimits(job: Job, original: Original) {
  const { target, definition } = job
  if (definition.kind === 'rule' || isOwnDialect(job)) return
  const isAtHome = isOwnFolder(target, original) && original.path === definition.origin.path
  if (isAtHome) return
  // Copilot's CLI takes a command file of Claude Code's for a skill.
  const format = definition.kind === 'command' ? target.skills : original.format
  const lost = limitsOf(job).filter(([key]) => !shapeOf(format, key))
  for (const [key, field] of lost) {
    const message = `${target.title} reads ${original.path} itself, and does not apply "${key}".${remedyFor(job, original, key)}`
    widen(job, field, `${key} not enforced`, message)
  }
}

/** Completes "The file …". */
export function describeUnknownTools({ title, agents }: Target, names: string[]): string {
  const effect = agents?.onUnknownTool ? `, which ${agents.onUnknownTool}` : ''
  return `lists tools that ${title} is not known to have (${someOf(names)})${effect}`
}

function reportUnknownTools(job: Job, original: Original) {
  const { target, definition } = job
  const names = unknownTools(target, original, dataOf(definition.origin.document?.().block?.data))
  if (isOwnDialect(job) || names.length === 0) return
  const message = `${target.title} reads ${original.path} itself, and it ${describeUnknownTools(target, names)}. Move it to agents/, so that each client gets its own names.`
  widen(job, ['tools'], "another client's tool names", message)
}

/** What only a build gives effect to. */
function reportUnbuilt(job: Job, { path }: Original) {
  const { target, definition, overrides } = job
  const typed = dataOf(definition.origin.document?.().block?.data)
  const lost = [
    definition.origin.isComposed && 'its directives',
    'overrides' in typed && Object.keys(overrides).length > 0 && '"overrides"',
    !isMeantFor(definition, target) && '"platforms"',
  ].filter(Boolean)
  if (lost.length === 0) return
  const message = `${target.title} reads ${path} as it is, so ${lost.join(' and ')} cannot apply there. Move it out of the client's folder to have it built.`
  degrade(job, [], 'source read instead of its output', message)
}

/** Completes "<Platform> …", for a client that finds both files. */
export function describeChoice(own: Found, other: Found): string {
  const winner = preferred(own, other)
  if (winner === 'both') return `loads both ${own.path} and ${other.path}`
  if (winner === undefined) return `finds both ${own.path} and ${other.path}, and may take either`
  return `takes ${winner.path} in place of ${(winner === own ? other : own).path}`
}

function textOf(part: ArtifactPart): string {
  // A rule in place only asks for a section, and gets none where a client would read it twice.
  if ('section' in part) return part.original ? '' : part.section.text
  return 'content' in part && typeof part.content === 'string' ? part.content : ''
}

function reportRuleTwice(job: Job, original: Original, writers: Job[]) {
  const { target, definition } = job
  for (const writer of writers) {
    const body = writer.definition.body.trim().split('\n').at(-1)!
    const part = writer.parts.find((it) => loads(target, it.path) && textOf(it).includes(body))
    if (!part || !body) continue
    const message = `${target.title} gets this ${definition.kind} from ${original.path}, and again from ${part.path}, where ${writer.target.title} needs it.`
    degrade(job, [], 'also loads a copy', message, 'info')
    return
  }
}

function reportCopy(job: Job, original: Original, writers: Job[]) {
  const { target, definition } = job
  const document = definition.origin.document?.()
  for (const writer of writers) {
    for (const part of writer.parts) {
      const [copy] = [definition.kind, 'skill' as const].flatMap(
        (kind) => findIn(target, kind, part.path, scopeOf(definition)) ?? [],
      )
      const winner = copy && preferred<Found>(original, copy)
      if (!copy || winner === original) continue
      const isSame = textOf(part) === withLf(document?.text ?? '')
      const keys = isSame ? undefined : frontmatterValues(textOf(part))
      const lacks = Object.keys(dataOf(document?.block?.data)).filter(
        (key) => keys && winner !== 'both' && !(key in keys) && shapeOf(original.format, key),
      )
      const how = isSame
        ? 'is the same'
        : lacks.length > 0
          ? `lacks ${lacks.join(', ')}`
          : 'differs'
      const message = `${target.title} ${describeChoice(original, copy)}. The copy is for ${writer.target.title}, and ${how}.`
      const isLoss = !isSame && (winner === copy || lacks.length > 0)
      degrade(job, [], 'also finds a copy', message, isLoss ? 'warning' : 'info')
      return
    }
  }
}

/** A job that writes nothing, for the reports on a client's original. `writers` have the copies. */
export function holderJob({ context, original }: Holder, writers: Job[]): Job<Definition> {
  const job = startJob(context, original.definition as Definition)
  waiveFields(job)
  job.carried.add('overrides')
  reportLimits(job, original)
  reportUnknownTools(job, original)
  reportUnbuilt(job, original)
  if (job.definition.kind === 'rule') reportRuleTwice(job, original, writers)
  else reportCopy(job, original, writers)
  return job
}
