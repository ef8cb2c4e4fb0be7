import { defined, isData } from '../../model/data.ts'
import type { Parameter } from '../../model/extension.ts'
import { flag, strings, type ValueType } from './values.ts'

/** Claude Code lists names; AIWG lists mappings. */
export const parameters: ValueType<Parameter[]> = {
  expected: 'a list of names, or of mappings that each have a "name"',
  read(value) {
    const items = typeof value === 'string' ? value.split(/[,\s]+/).filter(Boolean) : value
    if (!Array.isArray(items)) return undefined
    const read = items.map(toParameter)
    return read.every((parameter) => parameter !== undefined) ? read : undefined
  },
  keys: ['name', 'description', 'type', 'required', 'default', 'values', 'enum', 'short', 'long'],
}

function toParameter(item: unknown): Parameter | undefined {
  if (typeof item === 'string') return { name: item }
  if (!isData(item) || typeof item.name !== 'string') return undefined
  const { enum: choices, ...parameter } = item
  const texts = [item.description, item.type, item.short, item.long]
  if (texts.some((each) => each !== undefined && typeof each !== 'string')) return undefined
  return defined({
    ...parameter,
    name: item.name,
    required: flag.read(item.required),
    values: strings(item.values ?? choices),
  })
}
