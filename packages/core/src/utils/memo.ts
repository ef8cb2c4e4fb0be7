// Memoization and lazy loading.
import { createRequire } from 'node:module'

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined
  return () => (result ??= { value: compute() }).value
}

/** Loads a library on first use. Importing them all takes longer than a whole small build. */
export function lazyModule<T>(name: string): () => T {
  return once(() => createRequire(import.meta.url)(name) as T)
}

export function memoized<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>()
  return (key) => {
    let value = known.get(key)
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)))
    return value as V
  }
}

/** Keeps only the latest result, for large ones that are asked for several times in a row. */
export function memoizedLast<K, V>(compute: (key: K) => V): (key: K) => V {
  let last: { key: K; value: V } | undefined
  return (key) => (last?.key === key ? last : (last = { key, value: compute(key) })).value
}

/** Keeps each result for as long as its key lives. */
export function memoizedWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>()
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key))
    return known.get(key)!
  }
}
