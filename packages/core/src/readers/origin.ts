import { positionFinder } from '../document/lines.ts'
import { isData, type DataPath } from '../model/data.ts'
import type { Position } from '../model/diagnostic.ts'
import type { Document } from '../model/document.ts'
import type { Origin } from '../model/extension.ts'
import { memoizedWeakly } from '../model/lazy.ts'
import { canonicalTarget } from '../model/target-ids.ts'

const START: Position = { line: 1, column: 1 }
const bodyPositions = memoizedWeakly(({ body }: Document) => positionFinder(body))

/** `places` says where each field of the model was written. Nothing is looked up until asked. */
export function originOf(document: Document, places: Record<string, DataPath | undefined>): Origin {
  const known = new Map<string, Position>()
  return {
    path: document.path,
    locate(field) {
      const key = field.join('\0')
      let position = known.get(key)
      if (!position) known.set(key, (position = locate(document, places, field)))
      return position
    },
  }
}

function locate(document: Document, places: Record<string, DataPath | undefined>, field: DataPath) {
  const [name, ...below] = field
  if (name === 'body') return positionInBody(document, Number(below[0] ?? 0))
  const path = writtenPath(document, places, String(name), below)
  for (let length = path.length; length > 0; length--) {
    const located = document.block?.locate(path.slice(0, length))
    if (located) return document.positionAt((located.key ?? located.value).start)
  }
  return START
}

function writtenPath(
  { block }: Document,
  places: Record<string, DataPath | undefined>,
  name: string,
  below: DataPath,
): DataPath {
  if (name === 'native') return below
  const place = places[name]
  if (name !== 'overrides' && name !== 'platforms') return place ? [...place, ...below] : []
  const [target, ...keys] = below
  const written = place && isData(block?.data) ? block.data[place[0]!] : undefined
  const typed =
    isData(written) && Object.keys(written).find((key) => canonicalTarget(key) === target)
  if (place && typed) return [...place, typed, ...keys]
  // An override that nobody wrote is a dialect's own key, kept for its own target.
  return name === 'overrides' && keys.length > 0 ? keys : (place ?? [])
}

/** The body has `\n` line ends where the text may have `\r\n`, so offsets differ and lines do not. */
function positionInBody(document: Document, offset: number): Position {
  const { body, bodyStart, text } = document
  if (text.length - bodyStart === body.length) return document.positionAt(bodyStart + offset)
  const { line, column } = bodyPositions(document)(offset)
  return { line: document.positionAt(bodyStart).line + line - 1, column }
}
