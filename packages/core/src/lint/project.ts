// Finds, caches and fingerprints the project of a linted file. ESLint passes files one by one.
import { createHash } from 'node:crypto'
import path from 'node:path'
import { CONFIG_FILE } from '../config/file.ts'
import { resolveConfig } from '../config/index.ts'
import { check, createCache, snapshot, startBuild, withCache } from '../fs/snapshot.ts'
import { isInside, openTree, sniff, walk } from '../fs/tree.ts'
import { STATE } from '../output/disk.ts'
import { recordedOutput } from '../output/recovery.ts'
import { KIND_FOLDERS } from '../project/classify.ts'
import { discoverExtended } from '../project/extends.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Document } from '../types/document.ts'
import { DIRECTIVE_PREFIX } from '../utils/definitions.ts'
import { memoized } from '../utils/memo.ts'
import { decodeText } from '../utils/text.ts'
import { generatedFiles } from './generated.ts'
import { savedIndex } from './saved-index.ts'
import { lintScope, type Checked } from './scope.ts'

type LocatedFile = ReturnType<typeof openProject> & Checked

const ESLINT_CONFIGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((ext) => `eslint.config.${ext}`)

/** `refreshProjects` does the checking. */
const cache = { ...createCache(), trustsEvents: true }
export const disk = snapshot(cache)

/** Sends all that `work` reads through the snapshot, so that a later check covers it. */
export function recorded<A extends unknown[], T>(work: (...args: A) => T): (...args: A) => T {
  return (...args) => withCache(cache, () => work(...args))
}

const exists = (file: string) => disk.typeOf(file) !== undefined

const defaultsAt = (root: string) => resolveConfig({ root }, { ignoresFile: true }).config

/** Uses the default options while the config file has errors. */
function openProject(start: string) {
  const { config = defaultsAt(start)!, diagnostics } = resolveConfig({ root: start })
  const outputIn = memoized(recorded((folder: string) => recordedOutput(config.root, folder).files))
  const generated = generatedFiles(config.root, cache, outputIn)
  const tree = openTree(config, generated, cache)
  const saved = savedIndex(config, cache, outputIn)
  if (saved) view.indexes.push(saved)
  return {
    tree,
    generated,
    check: lintScope(config, tree, saved),
    diagnostics,
    /** Documents parsed to choose the files to lint, kept so that each is parsed once. */
    parsed: new Map<string, Document>(),
  }
}

/** Whether the project at `root` wrote all of the file at an absolute path. */
function isWrittenBy(root: string, file: string): boolean {
  const { tree, generated } = view.project(root)
  return generated.has(tree.relative(file))
}

/** Finds the nearest folder with one of these files, not counting a file that a build wrote. */
function rootFinder(names: string[]) {
  const nearest: (folder: string) => string | undefined = memoized((folder: string) => {
    const name = names.find((each) => exists(path.join(folder, each)))
    const parent = path.dirname(folder)
    const outer = parent === folder ? undefined : nearest(parent)
    // A package at a project's root ships with the config files, and its copy is no project.
    return name && !(outer && isWrittenBy(outer, path.join(folder, name))) ? folder : outer
  })
  return nearest
}

/** All that is computed from the snapshot, and holds until the snapshot changes. */
function openView() {
  return {
    configured: rootFinder([CONFIG_FILE]),
    workspace: rootFinder(ESLINT_CONFIGS),
    repository: rootFinder(['.git']),
    project: memoized(openProject),
    indexes: [] as { isCurrent(): boolean }[],
    located: new Map<string, LocatedFile | undefined>(),
  }
}

let view = openView()

/** Compares all that linting has read with the disk, by `stat`. Unchanged files are not read again. */
export function refreshProjects(): void {
  if (check(cache).length === 0 && view.indexes.every((index) => index.isCurrent())) return
  startBuild(cache)
  view = openView()
}

/** The nearest folder with our config file, or else with ESLint's, or else `cwd`. */
function likelyRoot(folder: string, cwd: string): string {
  const { configured, workspace, repository } = view
  const root = configured(folder) ?? workspace(folder)
  if (root !== undefined || isInside(folder, cwd)) return root ?? cwd
  return repository(folder) ?? folderAbovePlaces(folder) ?? folder
}

const projectRoot = (folder: string, cwd: string) => nearestFolder(likelyRoot(folder, cwd))

/** An editor or `--stdin-filename` can name a file whose folder has not been created yet. */
function nearestFolder(folder: string): string {
  const parent = path.dirname(folder)
  return parent === folder || disk.typeOf(folder) === 'folder' ? folder : nearestFolder(parent)
}

/** A config's matcher is not told the `cwd` that a caller gave ESLint. The rules are, and have the last word. */
function folderAbovePlaces(folder: string): string | undefined {
  const [parent, name] = [path.dirname(folder), path.basename(folder)]
  const isPlace = KIND_FOLDERS.includes(name) && !path.basename(parent).startsWith('.')
  if (isPlace || name.startsWith('.')) return parent
  return parent === folder ? undefined : folderAbovePlaces(parent)
}

/** The folder that holds all that a file's findings can depend on. */
export const workspaceOf = recorded((file: string, cwd: string): string => {
  const folder = path.dirname(file)
  // A project that has been deleted must not make a workspace of all that lies around it.
  const root = likelyRoot(folder, cwd)
  const workspace = view.workspace(folder) ?? root
  return workspace.length < root.length ? workspace : root
})

/** The config file of the project that an absolute path is in, with its errors. */
export const configOf = recorded(
  (file: string, cwd: string): { file: string; diagnostics: Diagnostic[] } => {
    const root = projectRoot(path.dirname(file), cwd)
    const { diagnostics } = view.project(root)
    return { file: path.join(root, CONFIG_FILE), diagnostics }
  },
)

/** What an absolute path would define, if it is a file that ESLint checks. */
export const locateFile = recorded((file: string, cwd: string): LocatedFile | undefined => {
  const { located } = view
  const key = `${cwd}\0${file}`
  if (located.has(key)) return located.get(key)
  // An installed package may have a config file, and is no project of the user's.
  if (path.relative(cwd, file).split(path.sep).includes('node_modules')) return undefined
  const project = view.project(projectRoot(path.dirname(file), cwd))
  const checked = project.check(project.tree.relative(file))
  located.set(key, checked && { ...project, ...checked })
  return located.get(key)
})

/** Whether a build wrote all of the file at an absolute path. */
export const isGenerated = recorded((file: string, cwd: string): boolean => {
  const { tree, generated } = view.project(projectRoot(path.dirname(file), cwd))
  const relative = tree.relative(file)
  return relative.split('/').includes(STATE) || generated.has(relative)
})

const DEFINITION = /\.(?:mdc?|ya?ml|jsonc?|toml)$/i

/** The bytes of the fragments that a definition includes. */
function fragmentsIn(file: string, bytes: Buffer, workspace: string): Buffer[] {
  const located = locateFile(file, workspace)
  if (!located || !(located.placement.body ?? decodeText(bytes).includes(DIRECTIVE_PREFIX)))
    return []
  const { context, tree } = located
  const source = context.project.read(located.path)
  return ((source && context.compose(source))?.fragments ?? []).map((path) => tree.readSource(path))
}

/** The definitions that the project at `root` takes from packages, which lie outside any walk. */
function extendedText(root: string): string {
  const { config } = resolveConfig({ root })
  if (!config) return 'invalid'
  const tree = openTree(config, new Set())
  const sources = discoverExtended(config, tree).candidates.map((each) => each.path)
  const { extended, targets, define, limits, models, customKeys, customTools } = config
  const texts = sources.map((source) => [source, sniff(tree, source)])
  return extended
    ? JSON.stringify([targets, define, limits, models, customKeys, customTools, texts])
    : ''
}

/** Changes with the list of files and with the bytes of any definition, fragment or config file. */
export const workspaceHash = recorded((workspace: string): string => {
  // Findings stored under a new fingerprint must not come from an older view of the disk.
  refreshProjects()
  const config = defaultsAt(workspace)
  if (!config) return 'removed'
  const hash = createHash('sha256')
  const tree = openTree(config, new Set())
  for (const { name, path: relative } of walk(tree, '', ({ name }) => name !== '.eslintcache')) {
    const file = tree.absolute(relative)
    hash.update(`\0${relative}\0`)
    const isRead = name === CONFIG_FILE || (DEFINITION.test(name) && locateFile(file, workspace))
    if (!isRead) continue
    try {
      const bytes = tree.readSource(relative)
      hash.update(bytes)
      if (name === CONFIG_FILE) hash.update(extendedText(path.dirname(file)))
      for (const fragment of fragmentsIn(file, bytes, workspace)) hash.update(fragment)
    } catch {
      hash.update('unreadable')
    }
  }
  return hash.digest('hex')
})
