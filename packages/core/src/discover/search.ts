// Where to look for sources: in the conventional places, or where a pattern says.
import fs from 'node:fs'
import type { Diagnostic } from '../model/diagnostic.ts'
import { PLUGIN_SERVERS } from '../model/mcp.ts'
import * as paths from '../model/paths.ts'
import {
  classify,
  KIND_FOLDERS,
  manifestWithBody,
  owningSkillFolder,
  type Layout,
} from './classify.ts'
import { entriesOf, manifestsIn } from './entries.ts'
import { globBase, matchTrees } from './globs.ts'
import { skillFileIn } from './layout.ts'
import type { Tree } from './tree.ts'
import { asOnDisk } from './typed-paths.ts'
import { walk } from './walk.ts'

interface Search {
  files: string[]
  /** Where a new or changed source could appear. */
  folders: string[]
  diagnostics?: Diagnostic[]
}

const OTHER_PLACES = ['.aiwg/teams', '.aiox-core/development']

export function searchConventionalPlaces(tree: Tree): Search {
  const subfolders = (folder: string) =>
    tree.list(folder).flatMap((entry) => (entry.type === 'folder' ? [entry.path] : []))
  const parents = paths.PACKAGE_PARENT_FOLDERS.filter((folder) => tree.has('', folder))
  const plugins = subfolders('').filter((folder) =>
    tree.exists(paths.childOf(folder, paths.PLUGIN_MANIFEST)),
  )
  const bases = ['', ...plugins, ...parents.flatMap(subfolders)]
  const entries = bases.flatMap((base) => [...entriesOf(tree, base).keys()])
  // `Agents/` and a link that leads nowhere are taken too, so that they can be reported.
  const named = bases
    .flatMap(tree.list)
    .filter(({ name }) => KIND_FOLDERS.includes(name.toLowerCase()))
  const broken = [...named, ...parents.flatMap(tree.list)].filter(
    ({ type }) => type === 'broken-link',
  )
  const folders = [
    ...entries.filter((entry) => tree.list(entry).length > 0),
    ...named.flatMap(({ type, path }) => (type === 'folder' ? [path] : [])),
    ...OTHER_PLACES.filter((folder) => tree.has('', folder)),
  ]
  const loose = bases.flatMap((base) => [
    ...manifestsIn(tree, base),
    ...[PLUGIN_SERVERS, 'SOUL.md'].flatMap((name) => tree.find(base, name)?.path ?? []),
  ])
  const pluginFolder = paths.parentOf(paths.PLUGIN_MANIFEST)
  return {
    files: [
      ...folders.flatMap((folder) => filesBelow(tree, folder)),
      ...loose,
      ...broken.map(({ path }) => path),
      // Where the `ir` target puts packages.
      ...parents.flatMap(tree.list).flatMap(({ path }) => (/\.json$/i.test(path) ? [path] : [])),
      ...entries.filter((entry) => !folders.includes(entry)),
    ],
    folders: [
      ...folders,
      ...parents,
      ...plugins,
      ...(tree.has('', pluginFolder) ? [pluginFolder] : []),
    ],
  }
}

export function searchPattern(pattern: string, tree: Tree, layout: Layout): Search {
  const path = asOnDisk(tree, tree.relative(pattern))
  const exists = tree.exists(path)
  const start = exists ? undefined : globBase(path)
  const nothing = (diagnostic: Diagnostic) => ({
    files: [],
    folders: [],
    diagnostics: [diagnostic],
  })
  // A skill is built whole, whichever of its files is named.
  const withSkill = (file: string) => {
    const folder = classify(file, layout) ? undefined : owningSkillFolder(file, layout)
    const main = folder === undefined ? file : skillFileIn(tree, folder)!
    return manifestWithBody(main, layout) ?? main
  }

  if (start !== undefined) {
    const base = asOnDisk(tree, start)
    const matches = matchTrees([path])
    const files = filesBelow(tree, base).filter((file) => matches(file))
    if (files.length > 0) return { files: files.map(withSkill), folders: [base] }
    const message = `"${pattern}" matches no file. Correct the pattern, or remove it.`
    return nothing({ severity: 'warning', code: 'unmatched-pattern', message })
  }
  if (!exists) {
    const message = `"${pattern}" does not exist. Correct the path; it is relative to the root.`
    return nothing({ severity: 'error', code: 'missing-path', message })
  }
  if (path !== '' && tree.isLeftOut(path)) return { files: [], folders: [] }
  if (fs.statSync(tree.absolute(path)).isDirectory()) {
    return { files: filesBelow(tree, path).map(withSkill), folders: [path] }
  }
  const file = withSkill(path)
  if (classify(file, layout)) return { files: [file], folders: [paths.parentOf(file)] }
  const message =
    'Skipped: its place does not tell what it is. If it is a definition, list it under "kinds".'
  return nothing({ severity: 'info', code: 'not-a-definition', message, path })
}

function filesBelow(tree: Tree, folder: string): string[] {
  return walk(tree, folder).map((entry) => entry.path)
}
