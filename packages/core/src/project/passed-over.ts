// Names what looks like a definition in a plugin or beside a marketplace, and is not built.
import { walk, type DirEntry, type Tree } from '../fs/tree.ts'
import { targetOf } from '../platforms/index.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Config } from '../types/options.ts'
import type { Placement } from '../types/source.ts'
import { groupBy, unique } from '../utils/data.ts'
import { childOf, foldersAbove, isWithin, nameOf, parentOf } from '../utils/paths.ts'
import { someOf } from '../utils/text.ts'
import { classify, isSkillFile, owningSkillFolder } from './classify.ts'
import { clientFolderOf, clientPlacements } from './client-files.ts'
import { isWorktrees, type discover } from './discover.ts'
import { isAboutItsFolder } from './readers.ts'
import { sourceOf } from './survey-conventional.ts'

type Found = ReturnType<typeof discover>

const HOOKS_OR_SERVERS = /^(?:hooks|\.?mcp)\.json$/i

const listOf = (names: string[]) => someOf(names, 3)

function notice(place: string, paths: string[], why: string, isMistake = false): Diagnostic {
  const names = paths.map((path) => path.slice(place.length + 1))
  const what = paths.length === 1 ? 'Not built' : `Not built (${listOf(names)})`
  const path = paths.length === 1 ? paths[0]! : place
  const message = `${what}: ${why}`
  return isMistake
    ? { severity: 'warning', code: 'skipped-file', message, path }
    : { severity: 'info', code: 'not-a-definition', message, path }
}

/** By the folder of each plugin and marketplace: the files in it that are no sources. */
function unbuiltFiles(found: Found, tree: Tree, srcDir: string): Map<string, string[]> {
  const { plugins, marketplaces, candidates, unplaced, isConventional } = found
  const homes = new Set([...plugins.map((it) => it.folder), ...marketplaces.map((it) => it.root)])
  const taken = new Set(
    candidates.flatMap(({ path, placement: { kind, folder, body, files } }) => [
      ...[path, body],
      ...(files ?? (kind === 'skill' ? [folder] : [])),
    ]),
  )
  const enters = ({ path, type }: DirEntry) =>
    !taken.has(path) &&
    !homes.has(path) &&
    !isWorktrees(path) &&
    !tree.isIgnored(path, type === 'folder')
  const reported = tree.diagnostics.length
  const around = isConventional
    ? [...homes]
        .filter((home) => isWithin(home, srcDir))
        .flatMap((home) => walk(tree, home, enters, { followLinks: false }))
        .concat(
          tree
            .list(srcDir)
            .filter(enters)
            .flatMap(({ path }) => tree.find(path, 'SKILL.md') ?? []),
        )
    : []
  // A folder that only this search enters need not be readable.
  tree.diagnostics.splice(reported)
  const homeOf = (path: string) => foldersAbove(path).find((folder) => homes.has(folder))
  const inHomes = unplaced.filter((path) => homeOf(path) !== undefined)
  const paths = unique([...around.map(({ path }) => path), ...inHomes])
  return groupBy(paths, (path) => homeOf(path) ?? srcDir)
}

/** One notice for each folder at the top of a plugin, or of the repository that a marketplace is in. */
function lookAlikes(found: Found, tree: Tree, srcDir: string): Diagnostic[] {
  const { layout } = found
  const byName = { ...layout, isHelperFile: undefined }
  function isLookAlike(path: string): boolean {
    if (isAboutItsFolder(path)) return false
    if (owningSkillFolder(path, layout) !== undefined && !isSkillFile(nameOf(path))) return false
    if (HOOKS_OR_SERVERS.test(nameOf(path)))
      return clientFolderOf(path) === undefined && clientPlacements(path).length === 0
    const placement = classify(path, byName)
    if (!placement) return false
    // Only its content tells a definition in YAML or JSON from other data.
    return /\.mdc?$/i.test(path) || sourceOf({ path, placement }, tree) !== undefined
  }

  return [...unbuiltFiles(found, tree, srcDir)].flatMap(([home, paths]) => {
    const plugin = layout.pluginAt(home)
    const placeOf = (path: string) =>
      foldersAbove(path).find((each) => each !== home && parentOf(each) === home) ?? path
    return [...groupBy(paths.filter(isLookAlike), placeOf)].map(([place, files]) => {
      const replaced = plugin?.replaced.find(({ key }) => childOf(home, key) === place)
      if (replaced) {
        const why = `"${replaced.key}" in ${replaced.by} takes the place of this folder. List there what should load.`
        return notice(place, files, why, true)
      }
      const why = plugin ? 'the plugin does not declare it' : 'nothing declares it'
      const option = clientFolderOf(files[0]!) === undefined ? 'kinds' : 'include'
      return notice(place, files, `${why}. To build it, list it under "${option}".`)
    })
  })
}

/** A skill that is also a project takes only the files that it names. */
function leftBehind({ folder = '', files }: Placement, main: string, found: Found, tree: Tree) {
  const isBuilt = (path: string) => found.candidates.some((each) => isWithin(each.path, path))
  const names = tree
    .list(folder)
    .filter(({ name, path }) => !name.startsWith('.') && !files!.includes(path) && !isBuilt(path))
    .filter(({ path, type }) => !isAboutItsFolder(path) && !tree.isIgnored(path, type === 'folder'))
    .map(({ name }) => name)
  if (names.length === 0) return []
  const message = `Not among this skill's files: ${listOf(names)}. It takes scripts/, references/, assets/ and what it names.`
  return [{ severity: 'info', code: 'skipped-file', message, path: main } satisfies Diagnostic]
}

/** A SKILL.md that ships inside another skill, for the clients that look for skills at any depth. */
export function nestedSkills(definitions: Definition[], { targets }: Config): Diagnostic[] {
  const clients = unique(
    targets.flatMap((id) => (targetOf(id)?.skills.listsNested ? [targetOf(id)!.title] : [])),
  )
  if (clients.length === 0) return []
  return definitions.flatMap(({ kind, id, origin, files = [] }): Diagnostic[] => {
    const nested = files.map(({ path }) => path).filter((path) => nameOf(path) === 'SKILL.md')
    if (kind !== 'skill' || origin.inPlace || nested.length === 0) return []
    const message = `${listOf(nested)} ships as a file of "${id}", but ${clients.join(' and ')} will list it as a skill. Rename it, or move it out if it is one.`
    return [
      {
        severity: 'warning',
        code: 'degraded',
        topic: 'skill inside a skill',
        message,
        path: origin.path,
      },
    ]
  })
}

export function passedOver(found: Found, tree: Tree, { srcDir }: Config): Diagnostic[] {
  const rootSkills = found.candidates.filter(({ placement }) => placement.files)
  return [
    ...lookAlikes(found, tree, srcDir),
    ...rootSkills.flatMap(({ path, placement }) => leftBehind(placement, path, found, tree)),
  ]
}
