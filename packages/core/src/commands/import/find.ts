// Finds the clients' own files in a project, each once, under its real path.
import { walk, whyBroken, type Tree } from '../../fs/tree.ts'
import { STATE } from '../../output/disk.ts'
import { clientPlacements, placeAround } from '../../project/client-files.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Placement } from '../../types/source.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { foldersAbove, isOutside, parentOf } from '../../utils/paths.ts'
import { notImported } from './original.ts'

export interface ClientFile {
  path: string
  placement: Placement
  /** The platforms in whose places it lies, also through links. */
  platforms: string[]
  /** Every path that leads to it, and the links on them. */
  paths: string[]
  links: string[]
}

const IN_DOT_FOLDER = /(?:^|\/)\.[^/]+\//

/** Cursor loads only `.mdc` rules, but a `.md` among them was meant as one. */
function placementsOf(path: string): Placement[] {
  const isRule = placeAround(path)?.kind === 'rule' && path.endsWith('.md')
  const own = clientPlacements(path)
  return own.length === 0 && isRule ? clientPlacements(`${path}c`) : own
}

/** Every file of the project. Links to folders are followed only among the clients' own. */
export function projectFiles(tree: Tree): string[] {
  return walk(tree, '', ({ path, name, type, link }) => {
    if (type !== 'folder') return true
    // A submodule or a work tree is another project.
    if (name === STATE || tree.exists(`${path}/.git`)) return false
    return link === undefined || IN_DOT_FOLDER.test(`${path}/`)
  }).map(({ path }) => path)
}

/** Why the file that a client reaches at `path` cannot be copied from `real`. `linked` is where its link leads. */
function whyUnreachable(path: string, real?: string, linked = real): string | undefined {
  if (real === undefined) return whyBroken(path)
  if (isOutside(real)) return 'it is a link to a file outside the project.'
  if (placementsOf(real).length > 0) return undefined
  return `it is a link to ${linked}, which is in a neutral place already. Keep that as the source, through "include".`
}

export function clientFiles(tree: Tree, paths: string[]) {
  const placed = paths.flatMap((path) =>
    placementsOf(path).map((placement) => ({ path, placement })),
  )
  const skills = new Set(placed.flatMap(({ placement }) => placement.folder ?? []))
  const isAsset = ({ path, placement }: (typeof placed)[number]) =>
    foldersAbove(placement.kind === 'skill' ? parentOf(path) : path).some((f) => skills.has(f))
  const diagnostics: Diagnostic[] = []
  for (const path of paths) {
    const place = placeAround(path)
    const isStray = place && path.startsWith(place.path) && placementsOf(path).length === 0
    if (!isStray || place.kind === 'hook' || foldersAbove(path).some((each) => skills.has(each)))
      continue
    diagnostics.push(notImported(path, `it is not a definition of the kind ${place.kind}.`))
  }
  const linkOn = (path: string) =>
    [path, ...foldersAbove(path)].findLast((each) => tree.find('', each)?.link)
  const unreachable = new Map<string, Diagnostic>()
  const reachable = placed.flatMap((file) => {
    if (isAsset(file)) return []
    const real = tree.resolve(file.path)?.path
    // One linked folder is one warning, however many files it leads to.
    const link = linkOn(file.path) ?? file.path
    const reason = whyUnreachable(file.path, real, tree.resolve(link)?.path)
    if (reason) unreachable.set(`${link} ${reason}`, notImported(link, reason))
    return reason ? [] : [{ ...file, real: real! }]
  })
  const same = groupBy(reachable, ({ real, placement }) => `${placement.kind} ${real}`)
  const files = [...same.values()].map((ways): ClientFile => {
    const { real, placement } = ways[0]!
    const own = placementsOf(real).find(({ kind }) => kind === placement.kind) ?? placement
    const platforms = unique([own, ...ways.map((way) => way.placement)].map((p) => p.platform!))
    const paths = unique([real, ...ways.map(({ path }) => path)])
    const links = paths.flatMap((path) => linkOn(path) ?? [])
    return { path: real, placement: own, platforms, paths, links }
  })
  return { files, diagnostics: [...diagnostics, ...unreachable.values()] }
}
