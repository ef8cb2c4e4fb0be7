// For paths as the model has them: relative to the root, with `/`, and empty for the root itself.
import { isAbsolute, relative, resolve, sep } from 'node:path'
import type Picomatch from 'picomatch'
import { lazyModule } from './memo.ts'

/** `file` may be absolute, or relative to the root. */
export function relativePath(root: string, file: string): string {
  return relative(root, resolve(root, file)).replaceAll(sep, '/')
}

/** Whether what `relativePath` gave is outside the root. On another drive, it stays absolute. */
export const isOutside = (path: string) => path.startsWith('../') || isAbsolute(path)

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** Whether `path` ends in a fixed `name`, which Windows and macOS find in any letter case. */
export function isCalled(path: string, name: string): boolean {
  const start = path.length - name.length
  const isWhole = start === 0 || (start > 0 && path[start - 1] === '/')
  return isWhole && path.slice(start).toLowerCase() === name.toLowerCase()
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name
}

/** For comparing: some disks find a file under any letter case, and with its accents stored apart. */
export const foldPath = (file: string) => file.toLowerCase().normalize()

/** A path of this system, with `/`. */
export const toPosix = (file: string) => file.replaceAll(sep, '/')

/** A folder is within itself, and everything that is not above the root is within that. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '' ? !/^\.\.(?:\/|$)/.test(path) : `${path}/`.startsWith(`${folder}/`)
}

/** For a normalized path that an author wrote: it is absolute, or leads up. */
export const leavesFolder = (path: string) => /^(?:\.\.(?:\/|$)|\/|[a-z]:)/i.test(path)

/** The folders that hold `path`, nearest first. The root is last, unless `path` is outside it. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = []
  for (let folder = path; folder !== '' && nameOf(folder) !== '..';) {
    folder = parentOf(folder)
    folders.push(folder)
  }
  return folders
}

const PACKAGE_PARENTS = { plugins: 'addon', frameworks: 'framework', addons: 'addon' } as const

/** Each folder inside one of these is a package, with or without a manifest. */
export const PACKAGE_PARENT_FOLDERS = Object.keys(PACKAGE_PARENTS)

/** The kind of package that a folder is by its place alone. */
export function packageKindAt(folder: string): 'framework' | 'addon' | undefined {
  const parent = nameOf(parentOf(folder))
  return Object.hasOwn(PACKAGE_PARENTS, parent)
    ? PACKAGE_PARENTS[parent as keyof typeof PACKAGE_PARENTS]
    : undefined
}

export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json'

/** In the root. */
export const SUPPRESSIONS_FILE = 'agentmill-suppressions.json'

/** In order of precedence. */
export const MANIFESTS = [PLUGIN_MANIFEST, 'manifest.json', 'addon.json']

/** Whether a file is below a folder `fragments`, other than a skill or package of that name. */
export function isInFragments(path: string): boolean {
  const named = ['skills', 'behaviors', ...PACKAGE_PARENT_FOLDERS]
  return foldersAbove(path).some(
    (folder) => nameOf(folder) === 'fragments' && !named.includes(nameOf(parentOf(folder))),
  )
}

const picomatch = lazyModule<typeof Picomatch>('picomatch')

export function matchFiles(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false
  // An accent may be stored apart from its letter, in a name or in a glob.
  const matches = picomatch()(
    globs.map((glob) => glob.normalize()),
    { dot: true },
  )
  return (path) => matches(path.normalize())
}

/** Also matches whatever is inside a matching folder. */
export function matchTrees(globs: string[]): (path: string) => boolean {
  return matchFiles(globs.flatMap((glob) => [glob, `${glob}/**`]))
}

/** The folder to search for a glob; `undefined` for a plain path. */
export function globBase(pattern: string): string | undefined {
  const { isGlob, base } = picomatch().scan(pattern, { unescape: true })
  return isGlob ? base : undefined
}

/** A path as a glob that matches it alone. */
export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}]/g, '\\$&')
}
