// Reads all that a package ships, for the targets that need it. See docs/reference/references.md.
import { packageKey, readingAs } from '../fs/trace.ts'
import { attempt, entryAt, type DirEntry, type Tree } from '../fs/tree.ts'
import { withoutOurPart } from '../output/our-part.ts'
import { targetOf } from '../platforms/index.ts'
import { isPlainFolder } from '../render/references/package-root.ts'
import type { Asset, Definition, PackageGroup, Project } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import { append } from '../utils/data.ts'
import { sourcePaths } from '../utils/definitions.ts'
import { memoized, memoizedWeakly } from '../utils/memo.ts'
import { childOf, foldersAbove, isCalled, MANIFESTS, matchTrees, parentOf } from '../utils/paths.ts'
import { decodeText } from '../utils/text.ts'
import { readAssets, readFolder } from './assets.ts'
import { clientPlacements } from './client-files.ts'
import {
  besideFolderOf,
  needsPackage,
  PAGE,
  pathsNamedBy,
  pathsNamedIn,
  runsPackageFiles,
} from './package-needs.ts'

interface Reading {
  tree: Tree
  /** The main file of every definition, also of an invalid one. */
  sources: Set<string>
  /** Of every package, also of one that is not built. */
  folders: Set<string | undefined>
}

/** What the manifest's `files` lets ship, by a path below the package. As in npm, `!` takes away. */
function listedBy({ manifest }: PackageGroup): (path: string) => boolean {
  const listed = manifest?.native?.files
  if (!Array.isArray(listed) || !listed.every((each) => typeof each === 'string')) return () => true
  const matching = (globs: string[]) =>
    matchTrees(globs.map((glob) => glob.replace(/^!?(?:\.?\/)?|\/$/g, '')).filter(Boolean))
  const wanted = listed.filter((glob) => !glob.startsWith('!'))
  const [isWanted, isUnwanted] = [wanted, listed.filter((glob) => glob.startsWith('!'))].map(
    matching,
  )
  const isAll =
    wanted.length === 0 ? listed.length > 0 : wanted.some((glob) => /^\.\/?$/.test(glob))
  return (path) => (isAll || isWanted!(path)) && !isUnwanted!(path)
}

/** An installation adds to the user's instructions and settings, which a package may hold. */
function asTyped(file: Asset, path: string, tree: Tree): Asset {
  if (!clientPlacements(path).some(({ kind }) => ['rule', 'hook', 'mcp-server'].includes(kind)))
    return file
  const text = attempt(() => decodeText(file.content))
  const own = text && withoutOurPart(tree.absolute(''), path, text)
  return own === undefined || own === text ? file : { ...file, content: Buffer.from(own) }
}

const ownFilesOf = ({ origin, files = [] }: Definition) =>
  files.map(({ path }) => childOf(parentOf(origin.path), path))

function readWhole(group: PackageGroup, { tree, sources, folders }: Reading) {
  const { manifest, members, folder = '' } = group
  const definitions = [manifest!, ...members].flatMap((each) => [
    each,
    ...(each.origin.versions ?? []),
  ])
  const mains = new Set(definitions.flatMap(sourcePaths))
  const owned = members.flatMap(ownFilesOf)
  const always = new Set([...mains, ...owned].flatMap((path) => [path, ...foldersAbove(path)]))
  const isListed = listedBy(group)
  const isWanted = tree.isIgnored(folder, true)
  const ships = ({ path, type }: DirEntry) => {
    if (always.has(path)) return true
    if (folders.has(path)) return false
    // The members of the other packages in this folder.
    const isSkill = type === 'folder' && tree.find(path, 'SKILL.md') !== undefined
    const isOthers = sources.has(path) || isSkill
    if (group.sharesFolder && isOthers) return false
    if (!isWanted && tree.isIgnored(path, type === 'folder')) return false
    return type === 'folder' || isListed(path.slice(childOf(folder, '').length))
  }
  const read = readFolder(tree, folder, ships)
  const files = read.files.map((file) => {
    const path = childOf(folder, file.path)
    const typed = asTyped(file, path, tree)
    return sources.has(path) || mains.has(path) ? { ...typed, isSource: true as const } : typed
  })
  return { files, diagnostics: read.diagnostics }
}

/** Sources in no package have no folder of their own, so only what they name ships. */
function readNamed({ members }: PackageGroup, { tree, sources }: Reading) {
  const files = new Map<string, Asset>()
  const diagnostics: Diagnostic[] = []
  const seen = new Set([...sources, ...members.flatMap(ownFilesOf)])
  for (const member of members.filter(({ origin }) => !origin.restored)) {
    const beside = besideFolderOf(member)
    const queue = [...pathsNamedBy(member, '')]
    for (const { target, isRooted } of queue) {
      const isBeside = beside !== undefined && target.startsWith(`${beside}/`)
      const type = (isRooted || isBeside) && target !== '' && entryAt(tree, target)?.type
      if (!type || (!isRooted && (type !== 'file' || seen.has(target)))) continue
      if (files.has(target)) continue
      const read = readAssets(tree, undefined, member.origin.path, [
        { paths: [target], as: target },
      ])
      append(diagnostics, read.diagnostics)
      for (const file of read.files.filter(({ path }) => !files.has(path))) {
        files.set(file.path, file)
        if (PAGE.test(file.path))
          append(queue, pathsNamedIn(decodeText(file.content), file.path, ''))
      }
    }
  }
  const marked = [...files.values()].map((file) =>
    sources.has(file.path) ? { ...file, isSource: true as const } : file,
  )
  return { files: marked, diagnostics }
}

/** Tells each hook and server that runs files of its package where that is. */
function withPackageFolders(project: Project, tree: Tree): Project {
  const packages = project.packages.map((group) => {
    const restored = group.manifest?.origin.restored
    if (!restored) return group
    // Release 0.1.0 stored only the manifest's path, or the folder of a package without one.
    const name = MANIFESTS.find((each) => isCalled(restored.path, each))
    const folder = name ? restored.path.slice(0, -name.length).replace(/\/$/, '') : restored.path
    return { ...group, files: restored.pluginFiles, folder: restored.folder ?? folder }
  })
  const byId = new Map(packages.map((group) => [group.manifest?.id, group]))
  const mark = (definition: Definition): Definition => {
    const { manifest, folder = '', files } = byId.get(definition.package) ?? {}
    if (!manifest) return definition
    const holds = (path: string) =>
      files?.some((file) => file.path === path) ?? tree.exists(childOf(folder, path))
    if (!runsPackageFiles(definition, folder, holds)) return definition
    return { ...definition, origin: { ...definition.origin, packageFolder: folder } }
  }
  return {
    ...project,
    definitions: project.definitions.map(mark),
    packages: packages.map((group) => ({ ...group, members: group.members.map(mark) })),
  }
}

/** A copy is traced to its file by identity, and a snapshot gives every reader the same bytes. */
const viewsOf = memoizedWeakly((bytes: Uint8Array) =>
  memoized<string | undefined, Uint8Array>(() => bytes.subarray()),
)

export function withPackageFiles(
  linked: Project,
  reading: Reading,
  { targets, install, home }: Config,
  diagnostics: Diagnostic[],
): Project {
  const project = withPackageFolders(linked, reading.tree)
  const isPublished = targets.some(
    (id) => id === 'ir' || (targetOf(id)?.plugin ?? targetOf(id)?.archive),
  )
  const hasProject = targets.some((id) => targetOf(id)?.scope === 'project')
  const isNeeded = (group: PackageGroup) => {
    const isInReach =
      isPlainFolder(group.folder ?? '') && !reading.tree.packageOf(group.folder ?? '')
    const isCopied = hasProject && (!install || home !== undefined || !isInReach)
    return isPublished || (isCopied && (!group.manifest || needsPackage(group, reading.tree)))
  }
  // A member has already reported its own files.
  const said = new Set(diagnostics.map(({ code, path }) => `${code} ${path}`))
  const packages = project.packages.map((group) => {
    if (group.manifest?.origin.restored || !isNeeded(group)) return group
    const read = readingAs(packageKey(group.manifest?.id), () =>
      group.manifest ? readWhole(group, reading) : readNamed(group, reading),
    )
    for (const each of read.diagnostics) {
      const key = `${each.code} ${each.path}`
      if (!said.has(key)) diagnostics.push(each)
      said.add(key)
    }
    const own = (file: Asset) => ({ ...file, content: viewsOf(file.content)(group.manifest?.id) })
    return { ...group, files: read.files.map(own) }
  })
  return { ...project, packages }
}
