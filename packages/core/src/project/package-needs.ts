// Finds what a definition needs from outside its own folder: its package, or the files beside it.
import { currentCache } from '../fs/snapshot.ts'
import { step } from '../fs/steps.ts'
import type { Tree } from '../fs/tree.ts'
import { findNamedPaths, leavesSkill } from '../read/named-paths.ts'
import { PLUGIN_ROOT_VARIABLE } from '../read/script-imports.ts'
import { homeOf } from '../read/scripts.ts'
import type { Definition, PackageGroup } from '../types/definition.ts'
import { pluralOf } from '../types/kind.ts'
import { textsIn } from '../utils/data.ts'
import { writtenAt } from '../utils/definitions.ts'
import { childOf, foldersAbove, nameOf, parentOf } from '../utils/paths.ts'
import { findReferences, targetOf } from '../utils/references.ts'
import { decodeText } from '../utils/text.ts'
import { clientFolderOf } from './client-files.ts'

export const PAGE = /\.(?:md[cx]?|markdown)$/i

/** The folder whose files lie beside a source that is in no package: `skills/`, or `.claude/`. */
export function besideFolderOf({ kind, origin }: Definition): string | undefined {
  const path = writtenAt(origin)
  if (origin.inPlace) return origin.isInstructions ? undefined : clientFolderOf(path)
  return foldersAbove(path).find((folder) => nameOf(folder) === pluralOf(kind))
}

interface Named {
  target: string
  isRooted: boolean
}

/**
 * Where the links and paths of the page at `path` may lead, but for its skill's `own` files.
 * `home` is its package's folder.
 */
export function pathsNamedIn(
  text: string,
  path: string,
  home: string,
  skill = parentOf(path),
  own?: Set<string>,
): Named[] {
  const file = parentOf(path)
  const links = findReferences(text, (link) => !own?.has(targetOf(link, file)))
  const found = links.map((link) => ({ target: targetOf(link, file), isRooted: false }))
  for (const named of findNamedPaths(text)) {
    const { base } = named
    const target = targetOf(named, base === 'skill' ? skill : base === 'file' ? file : home)
    const isRooted = base.endsWith('package')
    if (base !== 'installed-skill' && (isRooted || !own?.has(target)))
      found.push({ target, isRooted })
  }
  return found
}

/** What a definition's texts name, apart from links to its own files. */
export function pathsNamedBy(
  { origin, files, ...fields }: Definition,
  home: string,
): readonly Named[] {
  const texts = textsIn(fields)
  const key = `named paths:${home}:${origin.path}:${fields.kind}:${fields.id}`
  return step(currentCache(), key, [files, texts], () => {
    const folder = parentOf(origin.path)
    const own = new Set(files?.map(({ path }) => childOf(folder, path)))
    const pages = files?.filter(({ path }) => PAGE.test(path) || path.endsWith('sh')) ?? []
    return [
      ...texts.flatMap((text) => pathsNamedIn(text, origin.path, home, folder, own)),
      ...pages.flatMap(({ path, content }) =>
        pathsNamedIn(decodeText(content), childOf(folder, path), home, folder, own),
      ),
    ]
  })
}

/** Whether a hook or server runs files of its package, which `holds` knows by their path in it. */
export function runsPackageFiles(
  definition: Definition,
  folder: string,
  holds: (path: string) => boolean,
): boolean {
  const { kind, origin, files = [], ...fields } = definition
  if (origin.inPlace || (kind !== 'hook' && kind !== 'mcp-server')) return false
  const hasVariable = textsIn(fields).some((text) => text.includes(PLUGIN_ROOT_VARIABLE))
  if (kind === 'hook' && 'claudeHooks' in definition) {
    const home = origin.restored ? folder : (origin.home ?? homeOf(origin.path))
    return hasVariable && home === folder
  }
  if (kind === 'hook') return files.length > 0 && files.every(({ path }) => holds(path))
  // A server's files go by their path from the root.
  const start = childOf(folder, '')
  return hasVariable || files.some(({ path }) => path.startsWith(start))
}

/** Whether the output of a project target may refer to the package's folder. */
export function needsPackage({ members, folder = '' }: PackageGroup, tree: Tree): boolean {
  const namesIn = (above: string) => tree.list(above).map(({ name }) => name)
  return members.some((member) => {
    const { kind, origin, files = [] } = member
    if (origin.packageFolder !== undefined) return true
    const leaves = (file: (typeof files)[number]) =>
      leavesSkill(file, parentOf(origin.path), folder, namesIn)
    if (kind === 'skill' && files.some(leaves)) return true
    return pathsNamedBy(member, folder).some(
      ({ target }) => `${target}/`.startsWith(childOf(folder, '')) && tree.exists(target),
    )
  })
}
