// Turns fields and a prompt into one of a platform's files, with the user's own keys laid over.
import { isData, setKey, type Data } from '../model/data.ts'
import type { Common } from '../model/extension.ts'
import { didYouMean } from '../model/names.ts'
import { isOwnDialect, report, take, type Job } from './job.ts'
import { nativeField } from './leftovers.ts'
import { checkLimit } from './limits.ts'
import type { Format, Shape } from './platform.ts'
import { withFrontmatter } from './syntax/yaml.ts'
import { fitsToml } from './unwritable.ts'

const isText = (value: unknown) => typeof value === 'string'

const SHAPES: Record<Extract<Shape, string>, [string, (value: unknown) => boolean]> = {
  text: ['text', isText],
  flag: ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number', (value) => typeof value === 'number'],
  list: ['a list', Array.isArray],
  names: ['a list or text', (value) => isText(value) || Array.isArray(value)],
  map: ['a mapping', isData],
  any: ['anything', () => true],
}

function shapeOf(format: Format, key: string): Shape | undefined {
  return Object.hasOwn(format.keys, key) ? format.keys[key] : undefined
}

function fits(value: unknown, shape: Shape): boolean {
  return Array.isArray(shape) ? shape.includes(value as string) : SHAPES[shape][1](value)
}

/** A field's value, taken only when the format has that key and accepts that value. */
export function offer<E extends Common, K extends keyof E>(
  job: Job<E>,
  format: Format,
  key: string,
  field: K,
): E[K] | undefined {
  const shape = shapeOf(format, key)
  return shape && fits(job.extension[field], shape) ? take(job, field) : undefined
}

export function nativeFields(job: Job, format: Format): Data {
  const fields: Data = {}
  if (!isOwnDialect(job)) return fields
  for (const [key, value] of Object.entries(job.extension.native ?? {})) {
    const shape = shapeOf(format, key)
    if (!shape || !fits(value, shape)) continue
    fields[key] = value
    job.carried.add(nativeField(key))
  }
  return fields
}

function isOverrideAccepted(job: Job, format: Format, key: string): boolean {
  const { id, title, family = id } = job.platform
  const value = job.overrides[key]
  const shape = shapeOf(format, key)
  if (shape && (value === null || fits(value, shape))) return true
  const isWritten = !shape && !format.strict
  const problem = shape
    ? `${title} needs ${Array.isArray(shape) ? `one of ${shape.join(', ')}` : SHAPES[shape][0]} for "${key}"`
    : `${title} is not known to read "${key}" in the file that this ${job.extension.kind} becomes`
  report(job, {
    code: 'valid-overrides',
    field: ['overrides', job.extension.overrides?.[id] ? id : family, key],
    topic: 'overrides not accepted',
    message: `${problem}; it is ${isWritten ? 'written all the same' : 'left out'}.${shape ? '' : didYouMean(key, Object.keys(format.keys))}`,
  })
  return isWritten
}

/**
 * Drops the overrides that the format refuses. Call it before rendering, so that a refused
 * override of `tools` or `model` does not stand in for the translated one.
 */
export function vetOverrides(job: Job, format: Format) {
  job.carried.add('overrides')
  const accepted = Object.entries(job.overrides).filter(([key]) =>
    isOverrideAccepted(job, format, key),
  )
  job.overrides = Object.fromEntries(accepted)
}

/** An override of `null` removes the key; one of a mapping replaces only the keys that it names. */
export function withOverrides(generated: Data, overrides: Data): Data {
  const fields = { ...generated }
  for (const [key, value] of Object.entries(overrides)) {
    const current = fields[key]
    setKey(
      fields,
      key,
      isData(current) && isData(value) ? { ...current, ...value } : (value ?? undefined),
    )
  }
  return fields
}

export function settleFields(job: Job, format: Format, generated: Data): Data {
  return withOverrides({ ...generated, ...nativeFields(job, format) }, job.overrides)
}

export function checkSizes(job: Job, format: Format, { description }: Data, prompt: string) {
  if (isText(description)) checkLimit(job, 'description', description, format.descriptionLimit)
  checkLimit(job, 'body', prompt, format.bodyLimit)
}

export function renderFile(job: Job, format: Format, fields: Data, prompt: string): string {
  checkSizes(job, format, fields, prompt)
  if (format.isToml && !fitsToml(job, [], fields)) return ''
  return (format.serialize ?? withFrontmatter)(fields, prompt)
}
