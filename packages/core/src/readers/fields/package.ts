import { defined, isData, type DataPath } from '../../model/data.ts'
import type { Memory } from '../../model/extension.ts'
import type { ValueType } from './values.ts'

function places(raw: unknown): Memory['creates'] {
  if (!Array.isArray(raw)) return undefined
  return raw.flatMap((item: unknown) => {
    const { path, description } = isData(item) ? item : { path: item, description: '' }
    if (typeof path !== 'string') return []
    return [{ path, description: typeof description === 'string' ? description : '' }]
  })
}

export const memory: ValueType<Memory> = {
  expected: 'a mapping with "creates", "normalizedFiles" or "topology"',
  read: (raw) =>
    isData(raw)
      ? defined({
          creates: places(raw.creates),
          normalizedFiles: places(raw.normalizedFiles),
          topology: isData(raw.topology) ? raw.topology : undefined,
        })
      : undefined,
  strict: true,
}

/**
 * The required packages among `dependencies`, and where they are listed. Claude Code's plugins may
 * also depend on those of another marketplace, which are not ours to find.
 */
export function requiredAmong(dependencies: unknown): { names: string[]; at: DataPath } {
  const list = isData(dependencies) ? dependencies.required : dependencies
  const names = (Array.isArray(list) ? list : []).flatMap((item: unknown) => {
    const name = isData(item) && !item.marketplace ? item.name : item
    return typeof name === 'string' && !name.includes('@') ? [name] : []
  })
  return { names, at: isData(dependencies) ? ['dependencies', 'required'] : ['dependencies'] }
}
