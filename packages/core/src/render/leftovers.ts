// Whatever a job did not take is reported here, so that no field can be forgotten.
import type { Agent } from '../kinds/agent.ts'
import type { BaseDefinition, Definition } from '../types/definition.ts'
import type { Data } from '../types/document.ts'
import type { Format, Shape } from '../types/format.ts'
import type { Job } from '../types/job.ts'
import { nounOf, type Kind } from '../types/kind.ts'
import type { Target } from '../types/platform.ts'
import { isData } from '../utils/data.ts'
import { isPackage } from '../utils/definitions.ts'
import { didYouMean } from '../utils/names.ts'
import { drop, isOwnDialect, take, widen } from './job.ts'
import {
  CLIENT_KEYS,
  describeShapes,
  describeValue,
  fits,
  keyFor,
  sameKeys,
  shapeOf,
} from './keys.ts'

type Keyed = Job['definition']

/** Fields that steer the build instead of being written. */
const STRUCTURAL = new Set(
  'kind id dialect platforms overrides namespace package requires origin passages'.split(' '),
)

/** Losing these does not change what the model does, or only which model does it. */
const COSMETIC = new Set([
  ...'sourcePlatform sourceFile createdAt updatedAt'.split(' '),
  ...'title description version author homepage license category emoji keywords'.split(' '),
  ...'capabilities metadata color argumentHint allowedTools compatibility'.split(' '),
  ...'sections estimatedTokens model effort icon'.split(' '),
])

/** The same for a package manifest's own keys, which only a listing shows. */
const MANIFEST_LABELS = new Set(
  'repository logo icon tags publisher displayName interface metadata bugs minClientVersions'.split(
    ' ',
  ),
)

const holdsAny = (value: unknown) => !isData(value) || Object.keys(value).length > 0

/** Native keys that hold a guard, so that losing them loosens something, and with which values. */
const GUARDS = new Map<string, (value: unknown) => boolean>([
  ['hooks', holdsAny],
  ['isolation', holdsAny],
  ['permission', holdsAny],
  ['permissions', holdsAny],
  ['toolsSettings', holdsAny],
  ['github', (value) => isData(value) && ('toolsets' in value || 'permissions' in value)],
  ['agents', (value) => ![value].flat().includes('*')],
  ['disable-model-invocation', (value) => value !== false],
  ['infer', (value) => value === false],
  ['strict-tools-list', (value) => value !== false],
  ['sandbox_mode', (value) => value !== 'danger-full-access'],
  ['disable', (value) => value === true],
  ['enabled', (value) => value === false],
])

export const isGuard = (key: string, value: unknown) => GUARDS.get(key)?.(value) === true

/** Where users write a field under another name than the model's. */
const USER_FACING_NAMES: Record<string, string> = {
  title: 'display name',
  allowedTools: 'allowed-tools',
  argumentHint: 'argument-hint',
  userInvocable: 'user-invocable',
  integrations: 'tools',
  files: 'accompanying files',
}

export function nativeField(key: string): string {
  return `native.${key}`
}

/** Settings without which an agent may do more, or do it unasked. */
const GUARD_SETTING =
  /^(?:permissions\.(?!allow$|additionalDirectories$)|hooks$|sandbox$|disabled|denied)/

function reportSessionSettings(job: Job<BaseDefinition & Pick<Agent, 'sessionSettings'>>) {
  if (job.carried.has('sessionSettings')) return
  for (const key in take(job, 'sessionSettings')) {
    const message = `The setting "${key}" governs a whole session, so this agent goes without it in ${job.target.title}. Set it in the client's own settings.`
    if (GUARD_SETTING.test(key)) widen(job, [], `${key} not enforced`, message)
    else drop(job, [], `${key} omitted`, message)
  }
}

export const FORMATS = {
  agent: 'agents',
  skill: 'skills',
  command: 'commands',
  rule: 'rules',
} as const

/** The formats that a target has for a kind. Skills and commands stand in for each other. */
function formatsFor(target: Target, kind: Kind): Format[] {
  const places = kind === 'skill' || kind === 'command' ? (['skill', 'command'] as const) : [kind]
  return Object.entries(FORMATS).flatMap(([each, place]) =>
    places.some((it) => it === each) ? (target[place] ?? []) : [],
  )
}

/** Rules check the keys of such a definition, once for all targets. */
function hasLintedKeys({ kind, origin }: Keyed): boolean {
  return Object.hasOwn(FORMATS, kind) && origin.document?.().path === origin.path
}

/** A build reads these, and keeps among the native keys what it could not use of them. */
const PARTLY_READ = new Set(['id', 'name', 'author', 'metadata', 'commandHint'])

/** Whether a native key is one that no client is known to read in this kind of file. */
export function isUnknownKey(registry: Target[], definition: Keyed, key: string): boolean {
  const { kind, native = {} } = definition
  if (!Object.hasOwn(native, key) || !hasLintedKeys(definition) || PARTLY_READ.has(key))
    return false
  if (CLIENT_KEYS[kind]?.includes(key) || (kind !== 'rule' && isGuard(key, native[key])))
    return false
  return !registry.some((target) => formatsFor(target, kind).some((it) => shapeOf(it, key)))
}

/** What the clients that could get this key take for it, if none of them takes this value. */
export function shapesMissed(
  registry: Target[],
  { kind, dialect }: Keyed,
  { name, value, isNative }: Omit<Leftover, 'label'>,
): Shape[] | undefined {
  const place = Object.entries(FORMATS).find(([each]) => each === kind)?.[1]
  const couldGet = ({ family }: Target) => sameKeys(name) ?? family === dialect
  const shapesOf = (target: Target): Shape[] => {
    const format = place && target[place]
    const keys = sameKeys(name) ?? [name]
    return format ? keys.map((key) => shapeOf(format, key)).filter((shape) => !!shape) : []
  }
  // An effort may be a number, which the model keeps as text.
  const typed =
    !isNative && typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value
  const own = registry.filter(({ family }) => family === dialect).flatMap(shapesOf)
  const shapes = registry.filter(couldGet).flatMap(shapesOf)
  // Another client's key that takes any text passes a misspelt word on, which does not make it right.
  const lists = shapes.filter((shape) => Array.isArray(shape))
  const taken = lists.length > 0 ? lists : shapes
  const isRight = taken.length === 0 || [...own, ...taken].some((shape) => fits(typed, shape))
  return isRight ? undefined : taken
}

function suggestValue(value: unknown, shapes: Shape[]): string {
  const words = shapes.filter((shape) => Array.isArray(shape)).flat()
  return typeof value === 'string' ? didYouMean(value, words) : ''
}

/** Where `hasLintedKeys` holds, `valid-client-value` reports these instead. */
const WRONG_VALUES = 'wrong values omitted'

interface Leftover {
  /** What the source calls it. */
  name: string
  /** How a message names it. */
  label: string
  value: unknown
  isNative?: boolean
}

/** Why it is left out, and what to do about it. `undefined` when an override stands in for it. */
function explain(job: Job, { name, label, value, isNative }: Leftover) {
  const { format, target, overrides } = job
  const key = format && keyFor(format, name)
  const isAlike = sameKeys(name) !== undefined
  // The model's other fields are already in another form than a client's key has.
  const isAsWritten = isNative === true || isAlike
  const isSame = isAlike || (isAsWritten && key === name)
  if (key && isSame && overrides[key] !== undefined) return undefined
  const taken = isAsWritten && shapesMissed(job.registry, job.definition, { name, value, isNative })
  if (taken) {
    // It names no target, so the report shows it once for all of them.
    const reason = `"${name}" must be ${describeShapes(taken)}, not ${describeValue(value)}`
    return { reason, remedy: suggestValue(value, taken), topic: WRONG_VALUES }
  }
  if (!key) {
    const remedy = isNative ? ` Keys of its own go under overrides.${target.id}.` : ''
    return { reason: `${target.title} has no place for ${label}`, remedy }
  }
  const shape = shapeOf(format, key)!
  const remedy = ` To set it there, use overrides.${target.id}.${key}.`
  const isForThisKey = isAlike || (isSame && isOwnDialect(job))
  if (isForThisKey && !fits(value, shape)) {
    const reason = `${target.title} takes ${describeShapes([shape])} for "${key}", not ${describeValue(value)}`
    return { reason, remedy: suggestValue(value, [shape]) || remedy }
  }
  return { reason: `agentmill does not translate ${label} for ${target.title}`, remedy }
}

/** A key that does nothing in a client may still be in its file, as it was typed. */
function outcomeFor({ typedKeys }: Job, key: string, topic?: string): string {
  if (topic === WRONG_VALUES) return 'has no effect'
  return typedKeys?.includes(key) ? 'has no effect there' : 'is left out'
}

/** `no-undeclared-key` reports the others. */
function reportCustomKey(job: Job, name: string) {
  if (!job.config.customKeys.includes(name) || job.typedKeys?.includes(name)) return
  const message = `${job.target.title} has no place for "${name}", so it is left out.`
  drop(job, ['native', name], `${name} omitted`, message, 'info')
}

function reportFields(job: Job) {
  const { definition, carried } = job
  for (const field of Object.keys(definition)) {
    if (STRUCTURAL.has(field) || carried.has(field) || field === 'native') continue
    const value = (definition as unknown as Data)[field]
    if (value === undefined || value === '') continue
    const name = USER_FACING_NAMES[field] ?? field
    const why = explain(job, {
      name,
      label: `the ${name} of this ${nounOf(definition.kind)}`,
      value,
    })
    if (!why || (why.topic === WRONG_VALUES && hasLintedKeys(definition))) continue
    const message = `${why.reason}, so it ${outcomeFor(job, name, why.topic)}.${why.remedy}`
    const severity = COSMETIC.has(field) ? 'info' : 'warning'
    drop(job, [field], why.topic ?? `${name} omitted`, message, severity)
  }
}

function reportNativeKeys(job: Job) {
  const { definition, carried } = job
  const canGuard = ['agent', 'skill', 'command'].includes(definition.kind)
  for (const [name, value] of Object.entries(definition.native ?? {})) {
    if (carried.has(nativeField(name))) continue
    if (isUnknownKey(job.registry, definition, name)) {
      reportCustomKey(job, name)
      continue
    }
    const why = explain(job, { name, label: `"${name}"`, value, isNative: true })
    if (!why) continue
    if (isPackage(definition as Definition) && MANIFEST_LABELS.has(name) && !why.topic) {
      drop(job, ['native', name], `${name} omitted`, `${why.reason}, so it is left out.`, 'info')
      continue
    }
    const guards = canGuard && isGuard(name, value)
    const message = `${why.reason}, so it ${outcomeFor(job, name, why.topic)}${guards ? ' and is not enforced' : ''}.${why.remedy}`
    if (guards) widen(job, ['native', name], `${name} not enforced`, message)
    else if (why.topic !== WRONG_VALUES || !hasLintedKeys(definition)) {
      const isMinor = job.config.customKeys.includes(name) || COSMETIC.has(name)
      const severity = isMinor ? 'info' : 'warning'
      drop(job, ['native', name], why.topic ?? `${name} omitted`, message, severity)
    }
  }
}

export function reportLeftovers(job: Job) {
  reportSessionSettings(job)
  reportFields(job)
  const { definition, target, carried } = job
  if (!carried.has('overrides') && Object.keys(job.overrides).length > 0) {
    const message = `This ${definition.kind} has no keys to override in ${target.title}, so these are left out.`
    drop(job, ['overrides', target.id], 'overrides omitted', message)
  }
  reportNativeKeys(job)
}

/** For a definition that is left out whole, with one report for all of it. */
export function waiveFields({ definition, carried }: Job) {
  for (const field in definition) carried.add(field)
  for (const key in definition.native) carried.add(nativeField(key))
}
