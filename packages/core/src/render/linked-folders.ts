// Clients' folders that are symbolic links. One that leads to sources is read, and never written to.
import type { Definition } from '../types/definition.ts'
import type { Disk } from '../types/disk.ts'
import type { Job, LinkedFolders, RenderContext } from '../types/job.ts'
import { unique } from '../utils/data.ts'
import { scopeOf } from '../utils/definitions.ts'
import { childOf } from '../utils/paths.ts'
import { degrade } from './job.ts'
import { waiveFields } from './leftovers.ts'
import { foldersOf, LOADED_KINDS } from './originals.ts'

interface Link {
  path: string
  real: string
}

/** Unlike `isWithin`, false for the root as `folder`. */
const isIn = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`)

function clientFolders({ registry }: RenderContext, scope: string): string[] {
  const folders = registry
    .filter((target) => target.scope === 'project')
    .flatMap((target) => LOADED_KINDS.flatMap((kind) => foldersOf(target, kind)))
    .filter(({ folder }) => folder.includes('/'))
  return unique(folders.map(({ folder }) => childOf(scope, folder)))
}

function linksAmong(paths: string[], disk: Disk): Link[] {
  return paths
    .map((path) => ({ path, real: disk.realPath(path) }))
    .filter((it) => it.real !== it.path)
}

const installedOn = ({ destination, disk }: RenderContext) =>
  destination.selfContained ? undefined : disk

/**
 * A client that reaches a source through a link has it in place, whatever `include` says. A link to
 * one definition that Git ignores is left to the writer, since other checkouts lack it.
 */
export function withLinkedPaths(context: RenderContext, definitions: Definition[]): Definition[] {
  const disk = installedOn(context)
  if (!disk) return definitions
  const paths = clientFolders(context, '').flatMap((folder) => [
    folder,
    ...disk
      .list(folder)
      .flatMap(({ name, isLink }) => (isLink ? childOf(folder, name) : []))
      .filter((path) => !disk.isIgnored(path)),
  ])
  const links = linksAmong(paths, disk)
  return definitions.map((definition) => {
    const { origin, kind } = definition
    if (scopeOf(definition) || !LOADED_KINDS.some((each) => each === kind)) return definition
    const known = origin.inPlace?.paths ?? []
    const found = links
      .filter(({ real }) => isIn(origin.path, real))
      .map(({ path, real }) => path + origin.path.slice(real.length))
    if (found.every((path) => known.includes(path))) return definition
    const inPlace = { ...origin.inPlace, scope: '', paths: unique([...known, ...found]) }
    return { ...definition, origin: { ...origin, inPlace } }
  })
}

/** Looks at each subfolder's links once. */
export function linkFinder(context: RenderContext, definitions: Definition[]) {
  const disk = installedOn(context)
  const known = new Map<string, LinkedFolders>()
  const holdsSources = ({ real }: Link) =>
    definitions.some((each) =>
      [each, ...(each.origin.versions ?? [])].some(({ origin }) => isIn(origin.path, real)),
    )
  return (scope: string): LinkedFolders => {
    if (!known.has(scope)) {
      const links = disk ? linksAmong(clientFolders(context, scope), disk) : []
      const ends = (some: Link[]) => unique(some.flatMap(({ path, real }) => [path, real]))
      known.set(scope, { all: ends(links), toSources: ends(links.filter(holdsSources)) })
    }
    return known.get(scope)!
  }
}

export function linkedFolders({ catalog, definition }: Job): LinkedFolders {
  return catalog?.linkedFolders?.(scopeOf(definition)) ?? { all: [], toSources: [] }
}

/** Discards a job's artifacts and diagnostics, because its files would lie among the sources. */
export function goWithout(job: Job, folder: string) {
  job.parts = []
  job.diagnostics = []
  job.overrides = {}
  waiveFields(job)
  const { kind } = job.definition
  const message = `${job.target.title} goes without this ${kind}: ${folder} holds sources and is at one end of a link, so nothing is written there. Move this ${kind} into that folder, or remove the link.`
  degrade(job, [], 'no folder to write to', message)
}

/** A client may drop a source that lies in its folder. The translation must not go beside it, or over it. */
export function moveToSpareFolder(job: Job) {
  const { definition, destination, target } = job
  const { folder = '', spareFolder } = target.rules ?? {}
  const sources = childOf(scopeOf(definition), folder)
  if (!spareFolder || destination.selfContained || !isIn(definition.origin.path, sources)) return
  job.parts = job.parts.map((part) =>
    isIn(part.path, folder)
      ? { ...part, path: spareFolder + part.path.slice(folder.length) }
      : part,
  )
}

export function keepOutOfSources(job: Job) {
  if (!LOADED_KINDS.some((kind) => kind === job.definition.kind)) return
  const folder = linkedFolders(job).toSources.find((each) =>
    job.parts.some((part) => 'content' in part && isIn(part.path, each)),
  )
  if (folder) goWithout(job, folder)
}
