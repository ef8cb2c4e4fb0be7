import { posix } from 'node:path'
import type { Asset } from './extension.ts'
import type { IrKnowledge } from './ir.ts'

const ELSEWHERE = /^(?:[~/\\$%]|[a-z][a-z\d+.-]*:)/i

/** Where an entry's content is among its definition's `files`, if it is of a sort that travels. */
export function travellingPath({ kind, path }: IrKnowledge): string | undefined {
  if (kind !== 'file' && kind !== 'directory') return undefined
  if (typeof path !== 'string' || ELSEWHERE.test(path)) return undefined
  const plain = posix.normalize(path.replaceAll('\\', '/')).replace(/\/$/, '')
  return plain === '.' ? undefined : plain
}

export function filesOfKnowledge<F extends Pick<Asset, 'path'>>(
  entry: IrKnowledge,
  files: F[] = [],
): F[] {
  const own = travellingPath(entry)
  return own ? files.filter(({ path }) => path === own || path.startsWith(`${own}/`)) : []
}
