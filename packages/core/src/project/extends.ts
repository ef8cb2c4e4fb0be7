// Finds the sources of the packages under `extends`, each as a build in its own folder would.
import { extendedAt, ownConfig } from '../fs/extended.ts'
import { openTree, type Tree } from '../fs/tree.ts'
import { recordedOutput } from '../output/recovery.ts'
import { hasScriptExtension } from '../read/scripts.ts'
import type { Project } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Config, Extended } from '../types/options.ts'
import { append, dataOf, defined } from '../utils/data.ts'
import { memoized } from '../utils/memo.ts'
import { toKebabCase } from '../utils/names.ts'
import { childOf, nameOf } from '../utils/paths.ts'
import { decodeText, escapeRegExp } from '../utils/text.ts'
import { discover } from './discover.ts'
import type { Candidate } from './finder.ts'
import { dataIn } from './marketplaces.ts'
import { misnamedFiles } from './misnamed.ts'
import { namedPackage, type IndexedPackage } from './packages.ts'

function discoverIn(extended: Extended, project: Config, outer: Tree) {
  const config = ownConfig(extended, project)
  const tree = openTree(config, recordedOutput(config.root, '').files)
  const found = discover(config, tree)
  const misnamed = misnamedFiles(found.unplaced, tree, found.layout)
  const move = (path: string) => (path === '' ? extended.path : childOf(extended.path, path))
  for (const file of tree.inputs) outer.inputs.add(move(file))

  const diagnostics = [...found.diagnostics, ...tree.diagnostics, ...misnamed].map(
    (each): Diagnostic =>
      each.path === undefined
        ? { ...each, message: `In ${extended.name}: ${each.message}`, ...extended.namedAt }
        : { ...each, path: move(each.path) },
  )
  const outside = found.candidates.find(({ path }) => path.startsWith('../'))
  const problem = outside
    ? `its config file takes sources from outside its folder, such as ${outside.path}. It can name their folder in its own "extends".`
    : found.candidates.length === 0 &&
      !extended.extendsOthers &&
      'it has no sources. A package must list their folders, such as "skills", under "files" in its package.json.'
  if (problem) {
    const message = `Cannot extend "${extended.name}": ${problem}`
    diagnostics.push({ severity: 'error', code: 'no-sources', message, ...extended.namedAt })
  }
  // No client of this project loads a package's files where they lie.
  const candidates = (outside ? [] : found.candidates).map(
    ({ path, placement: { inPlace: _, folder, body, files, name, part, ...rest } }): Candidate => ({
      path: move(path),
      placement: defined({
        ...rest,
        name: name || nameOf(extended.path),
        folder: folder === undefined ? undefined : move(folder),
        root: extended.path,
        part: part && { ...part, home: move(part.home) },
        body: body && move(body),
        files: files?.map(move),
      }),
    }),
  )
  return { candidates, diagnostics }
}

/** Under the paths that the packages have in the project. */
export function discoverExtended(config: Config, tree: Tree) {
  const all: ReturnType<typeof discoverIn> = { candidates: [], diagnostics: [] }
  for (const extended of config.extended ?? []) {
    const { candidates, diagnostics } = discoverIn(extended, config, tree)
    append(
      all.candidates,
      candidates.filter(({ path }) => extendedAt(config, path) === extended),
    )
    append(all.diagnostics, diagnostics)
  }
  return all
}

/** The id of the package that holds its definitions, unless it has a manifest: `acme-kit`. */
export function packageIdOf({ name }: Extended): string {
  return toKebabCase(name.replaceAll('/', '-')) || 'extended'
}

/** The package that each stands for where it has no manifest. */
export function extendedPackages({ extended = [] }: Config): IndexedPackage[] {
  return extended.map((each) => {
    const definition = namedPackage('addon', packageIdOf(each), each.path)
    const origin = { ...definition.origin, extended: each.path }
    return { folder: each.path, definition: { ...definition, origin } }
  })
}

/**
 * A script runs from its copy in the project, so it finds only the project's dependencies. Which
 * others are hoisted is the package manager's choice, so only package.json is asked.
 */
export function unreachableImports({ definitions }: Project, config: Config, tree: Tree) {
  const listedIn = (folder: string, keys: string[]) => {
    const file = childOf(folder, 'package.json')
    const data = dataOf(tree.exists(file) && dataIn(tree, file))
    return keys.flatMap((key) => Object.keys(dataOf(data[key])))
  }
  const missingFor = memoized((folder: string) => {
    const own = listedIn('', ['dependencies', 'devDependencies'])
    return listedIn(folder, ['dependencies']).filter((name) => !own.includes(name))
  })
  return definitions.flatMap(({ origin: { path, extended }, files = [] }): Diagnostic[] => {
    if (extended === undefined || missingFor(extended).length === 0) return []
    const scripts = files.filter((file) => hasScriptExtension(file.path))
    const text = scripts.map(({ content }) => decodeText(content)).join('\n')
    const names = missingFor(extended).filter((name) =>
      new RegExp(String.raw`\b(?:from|import|require)[\s(]*["']${escapeRegExp(name)}["'/]`).test(
        text,
      ),
    )
    if (names.length === 0) return []
    const message = `Its script imports ${names.join(', ')}, which its copy in the output can find only among this project's packages. Add that to "devDependencies", or bundle it in ${extendedAt(config, path)!.name}.`
    return [{ severity: 'warning', code: 'missing-requirement', message, path }]
  })
}
