// Records how sources bear on each other, so that an edit can be built from a slice of the project.
import type { Slice, Trace } from '../types/cache.ts'
import type { Kind } from '../types/kind.ts'
import { currentCache } from './snapshot.ts'

/** The kinds that a slice may leave out. The others can affect any source, and are always in it. */
export const OPTIONAL_KINDS: readonly Kind[] = ['agent', 'skill', 'command']
export const EDITABLE_KINDS: readonly Kind[] = [...OPTIONAL_KINDS, 'rule']

/** The reader of what a stage for the whole project reads. */
export const WHOLE_PROJECT = ''
/** A question that only all sources together can answer. */
export const ALL_SOURCES = '*'

/** A package as a reader, and as a name of each of its members. */
export const packageKey = (id = '') => `${id}:*`
export const isPackageKey = (key: string) => key.endsWith(':*')

export const currentTrace = (): Trace | undefined => currentCache()?.trace
export const currentSlice = (): Slice | undefined => currentCache()?.slice

/** Attributes the reads of `work` to a source's path, a `packageKey`, the whole project or nobody. */
export function readingAs<T>(reader: string | undefined, work: () => T): T {
  const trace = currentTrace()
  if (!trace) return work()
  const outer = trace.reader
  trace.reader = reader
  try {
    return work()
  } finally {
    trace.reader = outer
  }
}

/** In a slice, notes each text that the source `from` passes to `index`, as a name or a path. */
export function asking<T extends object>(index: T, from: string): T {
  const slice = currentSlice()
  if (!slice) return index
  const methods = Object.entries(index as Record<string, (...args: unknown[]) => unknown>)
  const noting = methods.map(([name, method]) => [
    name,
    (...args: unknown[]) => {
      for (const each of args) if (typeof each === 'string') slice.ask(each, from)
      return method(...args)
    },
  ])
  return Object.fromEntries(noting) as T
}
