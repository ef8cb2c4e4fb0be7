// A manifest is rewritten into the keys of its kind's everyday dialect, whose reader does the rest.
import { isData, type Data, type DataPath } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import { firstLine, type Attachment } from '../../model/source.ts'

export type Draft = ReturnType<typeof startDraft>

export function startDraft(document: Document, written: Data) {
  const flat: Data = {}
  const places = new Map<string, DataPath>()
  const taken = new Set<string>()

  const peek = (path: DataPath) =>
    path.reduce<unknown>((parent, key) => (isData(parent) ? parent[key] : undefined), written)

  /** Reads a value and vouches for it. What nobody takes is kept as native, and so reported. */
  function take(path: DataPath): unknown {
    taken.add(JSON.stringify(path))
    return peek(path)
  }

  /** Hands the dialect's reader a key, with the value at `path` unless another is given. */
  function put(key: string, path: DataPath, value?: unknown) {
    const found = take(path)
    if ((value ?? found) === undefined) return
    flat[key] = value ?? found
    places.set(key, path)
  }

  function untaken(path: DataPath = []): DataPath[] {
    if (taken.has(JSON.stringify(path))) return []
    const value = peek(path)
    const start = `${JSON.stringify(path).slice(0, -1)},`
    const isOpened = path.length === 0 || [...taken].some((each) => each.startsWith(start))
    if (!isOpened || !isData(value)) return [path]
    return Object.keys(value).flatMap((key) => untaken([...path, key]))
  }

  /** The same text, seen as if it had the dialect's keys. */
  function asDialect(body: string): Document {
    const block = document.block!
    const locate = ([key, ...below]: DataPath) => {
      const place = places.get(String(key))
      return place && block.locate([...place, ...below])
    }
    return { ...document, body, block: { ...block, data: flat, locate } }
  }

  const rangeOf = (path: DataPath) => {
    const located = document.block?.locate(path)
    return located?.key ?? located?.value ?? firstLine(document)
  }
  return { peek, take, put, untaken, asDialect, rangeOf }
}

/** What a type adds after the dialect's reader has run. */
export interface Extras {
  fields?: Record<string, { value: unknown; at: DataPath }>
  /** Relative to the manifest. */
  files?: { file: string; field: Attachment['field'] }[]
  /** Why it cannot be built although it meets the specification. */
  lack?: string
}
