// Resolves the references of the sources: where each leads from the file that holds it.
import { isUtf8 } from 'node:buffer'
import type { Asset, Definition } from '../../types/definition.ts'
import type { Position } from '../../types/diagnostic.ts'
import type { Disk } from '../../types/disk.ts'
import type { Job } from '../../types/job.ts'
import { unique } from '../../utils/data.ts'
import { writtenAt } from '../../utils/definitions.ts'
import { memoizedLast, memoizedWeakly } from '../../utils/memo.ts'
import { childOf, parentOf } from '../../utils/paths.ts'
import { findReferences, targetOf, type Reference } from '../../utils/references.ts'
import { positionFinder } from '../../utils/text.ts'

/** A definition's body, or one of its files. */
export interface Original {
  definition: Definition
  /** Relative to the root. */
  path: string
  file?: Asset
}

/** A reference that leads somewhere in the sources. */
export interface Resolved {
  /** Relative to the root. */
  target: string
  /** It starts at the folder that the client works in, so it does not depend on its file's place. */
  isFromRoot: boolean
  /** An `@path` that is meant to bring in the file's text. Any other only names the file. */
  isImport: boolean
  place: () => Position & { path: string }
}

/** By `keyOf`. A reference that leads nowhere has no value. */
export type Resolutions = Map<string, Resolved | undefined>

export const MARKDOWN_FILE = /\.(?:md[cx]?|markdown)$/i

/** The same in a source and in what is written from it. */
export function keyOf(text: string, { form, start, end }: Reference): string {
  // TOML doubles a backslash.
  return `${form === 'import' ? '@' : ' '}${text.slice(start, end).replace(/\\+/g, '\\')}`
}

/** Nothing for bytes that would not survive being decoded. */
export const textOfBytes = memoizedLast((bytes: Uint8Array) =>
  isUtf8(bytes) ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString() : '',
)

const identityOf = memoizedWeakly<Uint8Array, symbol>(() => Symbol())

/** For a step's input. A copy is traced to its file by identity, so equal bytes are not enough. */
export const identitiesOf = (files: Asset[] = []) => files.map(({ content }) => identityOf(content))

/** Every path at which the file of a definition is found, its own first. */
export function pathsOf({ origin }: Definition): string[] {
  return unique([writtenAt(origin), ...(origin.inPlace?.paths ?? [])])
}

export function originalsOf(definition: Definition): Original[] {
  const path = writtenAt(definition.origin)
  const files = (definition.files ?? []).map((file) => ({
    definition,
    file,
    path: childOf(parentOf(path), file.path),
  }))
  return [{ definition, path }, ...files]
}

/** The folders that a file's references may start at: with symbolic links, it is in several. */
function foldersOf({ definition, path, file }: Original, disk: Disk): string[] {
  const paths = pathsOf(definition).map((each) =>
    file ? childOf(parentOf(each), file.path) : each,
  )
  return unique([...paths, disk.realPath(path)].map(parentOf))
}

export function sourceTextOf({ definition: { body, passages }, file }: Original): string {
  if (file) return MARKDOWN_FILE.test(file.path) ? textOfBytes(file.content) : ''
  return passages?.map(({ text }) => text).join('') ?? body
}

function placeOf(original: Original, offset: number): Position & { path: string } {
  const { origin, passages } = original.definition
  if (original.file && !origin.restored)
    return { path: original.path, ...positionFinder(sourceTextOf(original))(offset) }
  if (original.file) return { path: origin.path, ...origin.locate([]) }
  if (!passages) return { path: origin.path, ...origin.locate(['body', offset]) }
  let index = 0
  while (offset >= passages[index]!.text.length) offset -= passages[index++]!.text.length
  return { path: origin.path, ...origin.locate(['passages', index, offset]) }
}

/** Where a text first stands in the source, or else its start. */
export function placeOfText(original: Original, text: string) {
  const offset = sourceTextOf(original).indexOf(text)
  const { origin } = original.definition
  if (offset >= 0 || original.file) return placeOf(original, Math.max(0, offset))
  return { path: origin.path, ...origin.locate([]) }
}

/** No client follows an import in an agent's prompt, in a skill's other files, or from a skill's folder. */
function isImport({ definition, file, path }: Original, target: string, isFromRoot: boolean) {
  if (file || !['rule', 'skill', 'command', 'task'].includes(definition.kind)) return false
  return (
    isFromRoot || !definition.files?.some((own) => childOf(parentOf(path), own.path) === target)
  )
}

export function resolveReferences(
  original: Original,
  disk: Disk,
  typeOf: Disk['typeOf'],
  find = findReferences,
): Resolutions {
  const text = sourceTextOf(original)
  const resolutions: Resolutions = new Map()
  const references = find(text)
  if (references.length === 0) return resolutions
  const own = foldersOf(original, disk)
  const folders = unique([...own, original.definition.origin.inPlace?.scope ?? '', ''])
  for (const reference of references) {
    const key = keyOf(text, reference)
    if (resolutions.has(key)) continue
    const isMention = reference.form === 'import'
    const isAbsolute = reference.path.startsWith('/')
    const folder = folders.find((each) => {
      const path = targetOf(reference, each)
      if (!isMention) return typeOf(path)
      return !isAbsolute && path !== original.path && typeOf(path) === 'file'
    })
    if (folder === undefined) {
      resolutions.set(key, undefined)
      continue
    }
    const target = targetOf(reference, folder)
    const isFromRoot = isAbsolute || !own.includes(folder)
    resolutions.set(key, {
      target,
      isFromRoot,
      isImport: isMention && isImport(original, target, isFromRoot),
      place: () => placeOf(original, reference.start),
    })
  }
  return resolutions
}

/** Whether `@path` is an import of the job's source, which is spelt anew after rendering. */
export function isResolvedImport({ definition, disk }: Job, typed: string): boolean {
  const [reference] = typed.startsWith('@') && !typed.includes('#') ? findReferences(typed) : []
  if (!reference || !disk) return false
  const original = { definition: definition as Definition, path: writtenAt(definition.origin) }
  const resolutions = resolveReferences(original, disk, (path) => disk.typeOf(path))
  const resolved = resolutions.get(keyOf(typed, reference))
  return resolved?.isImport === true && !resolved.target.startsWith('../')
}
