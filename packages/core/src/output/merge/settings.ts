import type { Entry } from '../../model/artifact.ts'
import { isData } from '../../model/data.ts'
import type { Container, EntryRecord } from '../manifest.ts'
import { combineParts } from '../owners.ts'
import { editedByHand, inTheWay, Refusal } from '../problems.ts'
import { fingerprint, holds, valueAt, type Editor } from './editor.ts'
import type { Merged, MergeInput } from './merge.ts'

/**
 * Takes all our entries out and puts the wanted ones in, so that the result does not depend on
 * earlier builds.
 */
export function mergeSettings(editor: Editor, produced: Entry[], input: MergeInput): Merged {
  const recorded = input.record?.entries ?? []
  const original = input.text?.trim() ? input.text : (input.text ?? '') + editor.blank
  const data = editor.parse(original)
  refuseRivals(produced)
  const wanted = combineParts<EntryRecord>(produced, recorded, keyOf, input.keep)

  const isCurrent = (entry: Entry, index: number) =>
    isSame(entry, recorded[index]!) && isSatisfied(data, entry)
  if (wanted.length > 0 && wanted.length === recorded.length && wanted.every(isCurrent)) {
    const entries = wanted.map((entry, index) => toRecord(entry, recorded[index]!.adopted))
    return { text: original, parts: { entries, containers: input.record?.containers ?? [] } }
  }

  const stripped = takeOut(editor, original, wanted, input)
  let { text } = stripped
  const entries = wanted.map((entry) => {
    const now = editor.parse(text)
    if (isSatisfied(now, entry)) return toRecord(entry, true)
    const obstacle = obstacleTo(now, entry)
    if (obstacle) {
      input.overrule(inTheWay(nameOf(obstacle)))
      text = editor.remove(text, { at: obstacle, value: valueAt(now, obstacle), mode: 'set' })
    }
    text = editor.add(text, entry, stripped.containers)
    return toRecord(entry)
  })
  const { containers } = stripped
  return { text, parts: entries.length > 0 ? { entries, containers } : undefined }
}

function takeOut(editor: Editor, original: string, wanted: Entry[], input: MergeInput) {
  const { entries = [], containers = [], created } = input.record ?? {}
  const successors = new Map(wanted.map((entry) => [keyOf(entry), entry]))
  const data = editor.parse(original)
  // The user's additions to a file that we started may rely on a default, such as its version.
  const keepsDefaults = created && hasOthers(data, entries)
  let text = original
  for (const entry of [...entries].reverse()) {
    const next = successors.get(keyOf(entry))
    if (entry.adopted && (entry.mode !== 'set' || !next || isSame(entry, next))) continue
    if (entry.mode === 'default' && keepsDefaults && !next) continue
    if (holds(data, entry)) {
      text = editor.remove(text, entry)
      continue
    }
    const value = valueAt(data, entry.at)
    if (entry.mode !== 'set' || value === undefined) continue
    if (!next || !holds(data, next)) input.overrule(editedByHand(nameOf(entry.at)))
    text = editor.remove(text, { ...entry, value })
  }
  const inUse: Container[] = []
  for (const container of [...containers].reverse()) {
    const tidied = editor.tidy?.(text, container)
    if (tidied === undefined) inUse.unshift(container)
    else text = tidied
  }
  return { text, containers: inUse }
}

function hasOthers(data: unknown, entries: Entry[], depth = 0): boolean {
  if (entries.length === 0) return true
  if (entries.some(({ at, mode }) => at.length === depth && mode !== 'item')) return false
  if (Array.isArray(data)) return data.length > entries.length
  if (!isData(data)) return true
  return Object.entries(data).some(([key, value]) => {
    const below = entries.filter(({ at }) => at[depth] === key)
    return hasOthers(value, below, depth + 1)
  })
}

/** The keys of a value of the user's that is where the entry, or a container for it, belongs. */
function obstacleTo(data: unknown, { at, mode }: Entry): string[] | undefined {
  for (let depth = 1; depth <= at.length; depth++) {
    const value = valueAt(data, at.slice(0, depth))
    if (value === undefined) break
    const fits = depth < at.length ? isData(value) : mode === 'item' && Array.isArray(value)
    if (!fits) return at.slice(0, depth)
  }
  return undefined
}

function refuseRivals(entries: Entry[]): void {
  const seen = new Map<string, Entry>()
  for (const entry of entries) {
    const rival = seen.get(keyOf(entry))
    if (rival && entry.mode === 'set' && !isSame(rival, entry)) {
      const sources = [...rival.sources, ...entry.sources].join(' and ')
      const message = `${nameOf(entry.at)} gets different values from ${sources}. Rename one.`
      throw new Refusal('output-collision', message)
    }
    seen.set(keyOf(entry), entry)
  }
}

function isSatisfied(data: unknown, entry: Entry): boolean {
  return entry.mode === 'default' ? valueAt(data, entry.at) !== undefined : holds(data, entry)
}

function isSame(a: Entry, b: Entry): boolean {
  return keyOf(a) === keyOf(b) && fingerprint(a.value) === fingerprint(b.value)
}

function keyOf({ at, mode, value }: Entry): string {
  return fingerprint(mode === 'item' ? [at, value] : [at])
}

function nameOf(at: string[]): string {
  return `The setting "${at.join('.')}"`
}

function toRecord({ at, mode, value, targets, sources }: Entry, adopted?: true): EntryRecord {
  return { at, mode, value, targets, sources, ...(adopted && { adopted }) }
}
