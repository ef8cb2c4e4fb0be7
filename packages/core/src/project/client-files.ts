// The places where clients load a project's own files, and what a file there defines.
import { extname } from 'node:path'
import { targetOf, TARGETS } from '../platforms/index.ts'
import { NEUTRAL_DIALECT } from '../platforms/names.ts'
import type { Kind } from '../types/kind.ts'
import type { Target } from '../types/platform.ts'
import type { Placement } from '../types/source.ts'
import { groupBy, unique } from '../utils/data.ts'
import { childOf, nameOf, parentOf } from '../utils/paths.ts'
import { escapeRegExp } from '../utils/text.ts'
import { SETTINGS_FILES, type ClientSettings } from './settings/files.ts'

/** A folder of definitions, or a single file, as seen from the folder that it applies to. */
export interface ClientPlace {
  path: string
  kind: Kind
  platform: string
  /** For a folder: the end of a definition's path. */
  ending?: RegExp
  isInstructions?: boolean
  /** The targets that load it. */
  clients: string[]
}

export const CLIENTS = TARGETS.filter(({ scope }) => scope === 'project')

/** The folder that several vendors have agreed on. */
export const NEUTRAL_FOLDER = '.agents'

const MARKDOWN = /\.md$/i
const SKILL = /\/SKILL\.md$/i

function at(path: string, kind: Kind, platform: string, ending?: RegExp): ClientPlace {
  return { path, kind, platform, ending, clients: [platform] }
}

/** A file in the neutral folder may be in any dialect, whichever client loads it. */
function placeOf(client: string, path: string, kind: Kind, ending: RegExp): ClientPlace {
  const platform = homeIn(path) === NEUTRAL_FOLDER ? NEUTRAL_DIALECT : client
  return { path, kind, platform, ending, clients: [client] }
}

function instructionsAt(path: string, platform: string): ClientPlace {
  return { ...at(path, 'rule', platform), isInstructions: true }
}

function endingOf(kind: Kind, ending = '.md'): RegExp {
  // Copilot loads an agent without the `.agent` of its ending too.
  const endings = kind === 'agent' ? [ending, extname(ending) || ending] : [ending]
  return new RegExp(`(?:${endings.map(escapeRegExp).join('|')})$`, 'i')
}

/** The places that a build writes to. */
function writtenBy(target: Target): ClientPlace[] {
  const { id, skills, instructions, importFile } = target
  const folders = (['agent', 'command', 'rule'] as const).flatMap((kind) => {
    const format = target[`${kind}s`]
    return format ? [placeOf(id, format.folder, kind, endingOf(kind, format.ending))] : []
  })
  const files = [instructions?.path, importFile, importFile && nameOf(importFile)]
  return [
    ...folders,
    // OpenClaw's `skills` is a conventional place too, and is read as one.
    ...skills.folders.flatMap((path) => (path.includes('/') ? at(path, 'skill', id, SKILL) : [])),
    ...files.flatMap((path) => (path ? instructionsAt(path, id) : [])),
  ]
}

function readOnlyIn({ id, readOnly = [] }: Target): ClientPlace[] {
  return readOnly.map(({ path, kind, ending, isUnloaded }) => {
    if (!kind) return instructionsAt(path, id)
    const place = placeOf(id, path, kind, ending ?? (kind === 'skill' ? SKILL : MARKDOWN))
    return isUnloaded ? { ...place, clients: [] } : place
  })
}

function settingsPlace({ path, kind, platform, readers }: ClientSettings): ClientPlace {
  const place = path.endsWith('/*.json')
    ? at(parentOf(path), kind, platform, /(?<=^[^/]+)\.json$/i)
    : at(path, kind, platform)
  return { ...place, clients: readers.map(({ id }) => id) }
}

const homeIn = (path: string) => (path.includes('/') ? path.split('/')[0] : undefined)

/** By path: the clients that also load what another's place holds. */
const ALSO_READ = groupBy(
  CLIENTS.flatMap(({ id, agents, commands, rules, instructions }) =>
    [agents, commands, rules, instructions]
      .flatMap((each) => each?.alsoReads ?? [])
      .map((path) => ({ path, id })),
  ),
  ({ path }) => path,
)

/** A place that several clients load is in the format of the one whose folder it lies in. */
function merge(same: ClientPlace[]): ClientPlace {
  const [first] = same as [ClientPlace]
  const owner = same.find(({ platform }) =>
    CLIENTS.some(({ id, home }) => id === platform && home === homeIn(first.path)),
  )
  // Codex keeps files of its own in the skills of the neutral folder.
  const hasOwnFiles =
    first.kind === 'skill' &&
    homeIn(first.path) === NEUTRAL_FOLDER &&
    targetOf(first.platform)?.skills.manualOnlyFile
  const { platform } = hasOwnFiles
    ? first
    : (owner ?? same.find((each) => each.platform === NEUTRAL_DIALECT) ?? first)
  const others = ALSO_READ.get(first.path) ?? []
  const clients = unique([...same.flatMap((each) => each.clients), ...others.map(({ id }) => id)])
  return { ...first, platform, clients }
}

export const CLIENT_PLACES = [
  ...groupBy(
    [
      ...CLIENTS.flatMap(writtenBy),
      ...CLIENTS.flatMap(readOnlyIn),
      ...SETTINGS_FILES.map(settingsPlace),
    ],
    ({ path, kind, ending }) => `${path} ${kind} ${String(ending)}`,
  ).values(),
].map(merge)

/** Such as `.claude`. */
export const CLIENT_FOLDERS = unique(CLIENT_PLACES.flatMap(({ path }) => homeIn(path) ?? []))

/** Such as `AGENTS.md`: the files that lie in no client's folder. */
export const CLIENT_FILES = unique(CLIENT_PLACES.flatMap(({ path }) => (homeIn(path) ? [] : path)))

/** Client folders that hold much else. */
export const MIXED_FOLDERS = ['.github', '.vscode']

/** The outermost client's folder that is `path` or holds it. */
export function clientFolderOf(path: string): string | undefined {
  if (!path.startsWith('.') && !path.includes('/.')) return undefined
  const names = path.split('/')
  const index = names.findIndex((name) => CLIENT_FOLDERS.includes(name))
  return index < 0 ? undefined : names.slice(0, index + 1).join('/')
}

function holds({ path, ending }: ClientPlace, file: string): boolean {
  return ending
    ? file.startsWith(`${path}/`) && ending.test(file.slice(path.length + 1))
    : file === path
}

function placesAt(file: string): { scope: string; places: ClientPlace[] } {
  const within = (scope: string) => {
    const below = scope ? file.slice(scope.length + 1) : file
    return { scope, places: CLIENT_PLACES.filter((place) => holds(place, below)) }
  }
  const folder = clientFolderOf(file)
  if (folder !== undefined) {
    const found = within(parentOf(folder))
    if (found.places.length > 0 || !MIXED_FOLDERS.includes(nameOf(folder))) return found
  }
  return CLIENT_FILES.includes(nameOf(file)) ? within(parentOf(file)) : { scope: '', places: [] }
}

/** What a file defines if it lies in a client's place. A settings file can hold several kinds. */
export function clientPlacements(file: string): Placement[] {
  const { scope, places } = placesAt(file)
  return places.map(({ path, kind, platform, ending, isInstructions }) => {
    const common = { kind, platform, inPlace: { scope, paths: [file] } }
    if (!ending || kind === 'hook') {
      const name = file.replace(/(?<=[^/])\.\w+$/, '')
      return { ...common, name, ...(isInstructions && { isInstructions }) }
    }
    if (kind === 'skill') return { ...common, name: nameOf(parentOf(file)), folder: parentOf(file) }
    const below = file.slice(childOf(scope, path).length + 1).replace(ending, '')
    return { ...common, name: kind === 'agent' ? nameOf(below) : below }
  })
}

/** The ids of the targets that load the file at this path by themselves. */
export function clientsLoading(file: string): string[] {
  return unique(placesAt(file).places.flatMap(({ clients }) => clients))
}

/** A file in the neutral folder belongs to a client that loads it and in whose dialect it is. */
export function clientOwning(file: string, { kind, platform }: Placement, dialect = '') {
  const isOwn = kind !== 'skill' && clientsLoading(file).includes(dialect)
  return platform === NEUTRAL_DIALECT && isOwn ? dialect : platform
}

/** The path of the folder of definitions that `file` lies in, or else the file. */
export function placePathOf(file: string): string {
  const place = placeAround(file)
  return place ? childOf(parentOf(clientFolderOf(file)!), place.path) : file
}

/** The folder of definitions that `file` lies in, whether or not it is one of them. */
export function placeAround(file: string): ClientPlace | undefined {
  const folder = clientFolderOf(file)
  if (folder === undefined) return undefined
  return CLIENT_PLACES.find(({ path }) => file.startsWith(`${childOf(parentOf(folder), path)}/`))
}
