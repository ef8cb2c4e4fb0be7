// Which files a client loads by itself, and which it takes when two have one name.
import { DEFAULT_DIALECT } from '../platforms/names.ts'
import { toolNames } from '../read/values.ts'
import type { BaseDefinition } from '../types/definition.ts'
import type { Data, Document } from '../types/document.ts'
import type { Format } from '../types/format.ts'
import type { RenderContext } from '../types/job.ts'
import type { Kind } from '../types/kind.ts'
import type { Target } from '../types/platform.ts'
import { dataOf } from '../utils/data.ts'
import { scopeOf } from '../utils/definitions.ts'
import { memoized, memoizedWeakly } from '../utils/memo.ts'
import { childOf } from '../utils/paths.ts'
import { KNOWN_TOOLS, parseToolName } from '../utils/tools.ts'
import { exceeds } from './file.ts'

type AnyDefinition = BaseDefinition & { kind: Kind }

/** A folder that a client loads one kind of file from. */
export interface LoadedFolder {
  kind: Kind
  /** From the folder that it applies to. */
  folder: string
  ending: string
  format: Format
}

/** A file as one client finds it. */
export interface Found extends LoadedFolder {
  path: string
}

/** A source in place, as one client finds it. */
export interface Original extends Found {
  /** The version of the definition that the file holds. */
  definition: AnyDefinition
}

export const LOADED_KINDS = ['skill', 'agent', 'command', 'rule'] as const

/** For a kind that a client loads, and that we write no files of. */
const READ_ONLY: Format = { keys: {}, loading: { isFlat: true } }

function listFolders(target: Target, kind: Kind): LoadedFolder[] {
  const key = LOADED_KINDS.find((each) => each === kind)
  const format = key && target[`${key}s`]
  if (!format) {
    const places = target.readOnly?.filter((it) => it.kind === kind && !it.isUnloaded) ?? []
    return places.map(({ path }) => ({ kind, folder: path, ending: '.md', format: READ_ONLY }))
  }
  const { otherFolders = [], otherEndings = [], ending: ownEnding } = format.loading ?? {}
  if ('folders' in format) {
    const folders = [...format.folders, ...otherFolders]
    return folders.map((folder) => ({ kind, folder, ending: '/SKILL.md', format }))
  }
  const others = [...format.alsoReads.filter((place) => !place.endsWith('.md')), ...otherFolders]
  const usual = [
    { kind, folder: format.folder, ending: ownEnding ?? format.ending ?? '.md', format },
    ...others.map((folder) => ({ kind, folder, ending: '.md', format })),
  ]
  return usual.flatMap((place) => [place, ...otherEndings.map((ending) => ({ ...place, ending }))])
}

const foldersByKind = memoizedWeakly((target: Target) =>
  memoized((kind: Kind) => listFolders(target, kind)),
)

export function foldersOf(target: Target, kind: Kind): readonly LoadedFolder[] {
  return foldersByKind(target)(kind)
}

/** Where a client finds a file of this kind that applies to `scope`, if it looks there. */
export function findIn(target: Target, kind: Kind, path: string, scope = ''): Found | undefined {
  const found = foldersOf(target, kind).find(({ folder, ending, format }) => {
    const start = `${childOf(scope, folder)}/`
    if (!path.startsWith(start) || !path.endsWith(ending)) return false
    return !format.loading?.isFlat || !path.slice(start.length, -ending.length).includes('/')
  })
  return found && { ...found, path }
}

export function isOwnFolder({ home, skills }: Target, { folder }: LoadedFolder): boolean {
  return (
    folder.startsWith(`${home}/`) || (skills.folders.length === 1 && skills.folders[0] === folder)
  )
}

/** Whether the client drops a file over its header. */
function isRejected({ loading, descriptionLimit }: Format, { block }: Document): boolean {
  const data = dataOf(block?.data)
  if (loading?.needs?.some((key) => !data[key])) return true
  if (loading?.needsValidYaml && block?.problems.length) return true
  const { description } = data
  const isChecked = typeof description === 'string' && descriptionLimit?.past === 'rejects'
  return isChecked && exceeds(description, descriptionLimit)
}

/**
 * The names in an agent's tool list that a client lacks, where the file may be another client's. One
 * that reads the default dialect's folder takes that dialect's names.
 */
export function unknownTools(target: Target, found: LoadedFolder, { tools }: Data): string[] {
  const isDefaults = ({ folder }: LoadedFolder) => folder.startsWith(`.${DEFAULT_DIALECT}/`)
  if (found.kind !== 'agent' || isOwnFolder(target, found) || isDefaults(found)) return []
  const { names = {}, calls = {} } = target.tools ?? {}
  const known = [...Object.values(names), ...Object.values(calls)].flat()
  if (foldersOf(target, 'agent').some(isDefaults)) known.push(...KNOWN_TOOLS)
  const listed = 'tools' in found.format.keys ? (toolNames.read(tools) ?? []) : []
  return listed.filter((entry) => {
    const { name, server } = parseToolName(entry)
    return server === undefined && !known.includes(name) && !known.includes(entry)
  })
}

/** Whether the client would misread a file that a version in its own folder takes the place of. */
function needsOwnVersion(target: Target, found: Found, version: AnyDefinition): boolean {
  const hasTools = ['tools', 'disallowedTools'].some((key) => dataOf(version)[key])
  if (hasTools && found.format.loading?.misreadsTools && !isOwnFolder(target, found)) return true
  const written = dataOf(version.origin.document?.().block?.data)
  const own = { ...found, folder: target.agents?.folder ?? '' }
  return unknownTools(target, found, written).length > 0 && preferred(found, own) === own
}

/** Which of two files with one name the client takes. `undefined`: either, or it is not known. */
export function preferred<F extends Found>(a: F, b: F): F | 'both' | undefined {
  if (a.kind !== b.kind) {
    const [skill, other] = a.kind === 'skill' ? [a, b] : [b, a]
    return other.format.loading?.yieldsToSkills ? skill : 'both'
  }
  const order = a.kind === 'rule' ? 'both' : a.format.loading?.precedence
  if (order === undefined || order === 'both') return order
  const [first, second] = [order.indexOf(a.folder), order.indexOf(b.folder)]
  if (first < 0 || second < 0 || first === second) return undefined
  return first < second ? a : b
}

/** Each version of a definition that lies in a client's place, with one path that leads to it. */
export function placesOf(definition: AnyDefinition) {
  return [definition, ...(definition.origin.versions ?? [])].flatMap(
    (version) => version.origin.inPlace?.paths.map((path) => ({ path, definition: version })) ?? [],
  )
}

/**
 * The source in place that a client loads for an agent, skill, command or rule, and so needs no
 * copy of. It may be another version than `definition`. In a bundle there is none.
 */
export function originalFor(
  { target, destination }: Pick<RenderContext, 'target' | 'destination'>,
  definition: AnyDefinition,
): Original | undefined {
  if (destination.selfContained || definition.origin.isInstructions) return undefined
  let best: Original | undefined
  for (const place of placesOf(definition)) {
    const found = findIn(target, definition.kind, place.path, scopeOf(definition))
    if (!found || needsOwnVersion(target, found, place.definition)) continue
    const document = place.definition.origin.document?.()
    // A file in the client's own folder is the client's to judge.
    if (document && !isOwnFolder(target, found) && isRejected(found.format, document)) continue
    const original = { ...found, ...place }
    if (!best || preferred(best, original) === original) best = original
  }
  return best
}
