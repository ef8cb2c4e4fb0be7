// Says what the build makes of one path. The build's search, lint and the watcher all ask here.
import { includedBy, sniff, type Tree } from '../fs/tree.ts'
import { pluginFolderOf } from '../platforms/plugin-layouts.ts'
import { SETTINGS_KINDS } from '../types/kind.ts'
import type { Config } from '../types/options.ts'
import type { Placement } from '../types/source.ts'
import { compareText, unique } from '../utils/data.ts'
import { once } from '../utils/memo.ts'
import {
  childOf,
  foldersAbove,
  isCalled,
  isWithin,
  MANIFESTS,
  nameOf,
  PACKAGE_PARENT_FOLDERS,
  parentOf,
} from '../utils/paths.ts'
import { holdsNoData } from '../utils/text.ts'
import { classify, isSkillFile, KIND_FOLDERS, owningSkillFolder } from './classify.ts'
import {
  clientFolderOf,
  clientPlacements,
  MIXED_FOLDERS,
  NEUTRAL_FOLDER,
  placeAround,
  placePathOf,
} from './client-files.ts'
import { clientLinks } from './client-links.ts'
import { conventionalPlaces } from './conventional.ts'
import { layoutOf } from './layout.ts'
import { marketplacesOf } from './marketplaces.ts'
import { hasUserPart, wasBuiltAsAgent } from './own-part.ts'
import { matchByName, parsePattern, type Pattern } from './patterns.ts'
import { pluginParts } from './plugin-parts.ts'

export interface Candidate {
  path: string
  placement: Placement
}

const MEMORY = 'CLAUDE.md'
const FOREIGN = /^\.\.(?:\/|$)|(?:^|\/)node_modules\//
const OWN_FOLDERS = [...KIND_FOLDERS, ...PACKAGE_PARENT_FOLDERS]

/** An instruction or settings file, which can also hold our block or entries. */
export function isSharedFile({ kind, isInstructions, platform }: Placement): boolean {
  return platform !== undefined && (isInstructions === true || SETTINGS_KINDS.includes(kind))
}

const formatOf = (path: string) =>
  /(?<=[^/]\.)\w+$/.exec(path)?.[0].toLowerCase().replace('mdc', 'md')

/** `others` are sources of earlier builds, which count as asked for. Nothing is read until needed. */
export function sourceFinder(
  config: Config,
  tree: Tree,
  others: string[] = [],
  takesEmpty = false,
) {
  const { srcDir, narrowed } = config
  const parse = (texts: string[]) => texts.map((text) => parsePattern(text, tree))
  const outer = narrowed.sources ? config.projectInclude : undefined
  const included = parse(includedBy(config))
  const declared = parse(narrowed.sources ? [] : Object.values(config.kinds).flat())
  /** In a run that paths narrow, the project's own list still says what a file is. */
  const whole = parse(outer?.filter((text) => !text.startsWith('!')) ?? [])
  const patterns = [...whole, ...included, ...declared]
  const isConventional = included.length === 0 || (config.hasSrcDir && !outer)
  const conventional = once(() => conventionalPlaces(tree, srcDir))
  const links = clientLinks(tree)
  const parts = pluginParts(tree, config)
  const builtBefore = new Set(others)

  const disk = layoutOf(tree, config.kinds, srcDir, outer ? whole : included)
  const layout = { ...disk, isProjectMemory }
  const isNamedMemory = matchByName(
    patterns.map(({ path }) => path),
    MEMORY,
  )
  const adoptsClients = (outer?.length ? whole : included).some(
    ({ path, names }) => nameOf(path) !== MEMORY && names.size > 0,
  )

  /** A CLAUDE.md is an agent where a pattern names it exactly, unless it is one of several clients' files. */
  function isProjectMemory(path: string): boolean {
    if (nameOf(path) !== MEMORY) return false
    if (!isNamedMemory(path)) return builtBefore.has(path) && wasBuiltAsAgent(config, path)
    if (disk.declaredKind?.(path) === 'agent') return true
    return !config.install || !adoptsClients || wasBuiltAsAgent(config, path)
  }

  /** What a client loads at this very path. Nothing inside a skill is a second definition. */
  function placementsAt(path: string): Placement[] {
    const placements = clientPlacements(path)
    const [first] = placements
    if (!first || owningSkillFolder(first.folder ?? path, layout) !== undefined) return []
    // A plugin's `.mcp.json` belongs to the plugin, but `.junie/mcp/` is no folder of neutral sources.
    const isInClientPlace = clientFolderOf(parentOf(parentOf(path))) !== undefined
    const isPlugins =
      first.kind === 'mcp-server' && !isInClientPlace && classify(path, layout)?.kind === first.kind
    return isPlugins ? [] : placements
  }

  function isNamedBy(pattern: Pattern, path: string): boolean {
    const names = [nameOf(path), nameOf(clientFolderOf(path) ?? '')]
    return (
      (pattern.path === path || names.some((name) => pattern.names.has(name))) &&
      pattern.matches(path)
    )
  }

  const isNamed = (path: string) => patterns.some((pattern) => isNamedBy(pattern, path))

  /** Whether a file in none of the clients' places is judged by the names of its folders. */
  function isOrdinary(path: string): boolean {
    const folder = clientFolderOf(path)
    if (folder === undefined || builtBefore.has(path) || layout.declaredKind?.(path)) return true
    const isListed = (above: string) =>
      isWithin(above, folder) && layout.pluginAt(above)?.entries.length
    if (layout.asPluginManifest?.(path) || foldersAbove(path).some(isListed)) return true
    if ([path, ...foldersAbove(path)].some((each) => layout.entryAt?.(each))) return true
    if (isWithin(srcDir, folder)) return placeAround(path)?.kind !== 'skill'
    const place = placeAround(path)
    // Below a skill, or a `skill.md` that no client loads.
    if (place?.kind === 'skill' && isSkillFile(nameOf(path))) return false
    const [first = ''] = path.slice(folder.length + 1).split('/')
    if (nameOf(folder) === NEUTRAL_FOLDER && OWN_FOLDERS.includes(first)) return true
    const reaching = patterns.filter((pattern) => pattern.matches(path))
    if (reaching.some(({ base }) => base.startsWith(`${folder}/`))) return true
    const isOpen =
      place !== undefined || [...MIXED_FOLDERS, NEUTRAL_FOLDER].includes(nameOf(folder))
    return isOpen && reaching.some((pattern) => !pattern.names.has(nameOf(folder)))
  }

  function rankOf(paths: string[]): number {
    const index = patterns.findIndex((pattern) => paths.some((path) => pattern.matches(path)))
    return index < 0 ? patterns.length : index
  }

  /** The one source that the clients' `paths` lead to. `reached` are the paths that led the search to it. */
  function inPlace(real: string, paths: string[], reached: string[]): Candidate[] {
    const depth = (path: string) => (path === real ? -1 : path.split('/').length)
    const placed = paths
      .toSorted((a, b) => depth(a) - depth(b) || compareText(a, b))
      .flatMap((path) => placementsAt(path).map((placement) => ({ path, placement })))
    const first = placed[0]!
    const { kind, folder } = first.placement
    // The real path must not differ between machines, nor hide what format the file is in.
    const isUsable =
      !FOREIGN.test(real) &&
      (first.path === real ||
        (folder === undefined
          ? formatOf(real) === formatOf(first.path)
          : isSkillFile(nameOf(real))))
    const path = isUsable ? real : first.path
    if (isSharedFile(first.placement)) {
      const text = sniff(tree, real)
      // An editor lints a new file before it is saved with any text.
      const isAwaited = takesEmpty && !first.placement.isInstructions && holdsNoData(text)
      if (!isAwaited && !hasUserPart(tree, real, text)) return []
    }

    // A skill in a neutral folder is written for the client that links to it.
    const specific =
      kind === 'skill'
        ? placed.find((each) => nameOf(clientFolderOf(each.path)!) !== NEUTRAL_FOLDER)
        : undefined
    const ordinary =
      first.path !== real && reached.includes(real) ? classify(real, layout) : undefined
    const { scope } = first.placement.inPlace!
    const loadedAt = unique(placed.map((each) => each.path))
    const place = { scope, paths: loadedAt, rank: rankOf([real, ...loadedAt, ...reached]) }
    return placed
      .filter((each) => each.path === first.path)
      .map(({ placement: { inPlace: _, ...placement } }) => ({
        path,
        placement: {
          ...placement,
          ...(specific && { platform: specific.placement.platform }),
          ...(ordinary?.kind === kind && !placement.isInstructions && { name: ordinary.name }),
          ...(folder !== undefined && { folder: parentOf(path) }),
          // No client of this project loads the files of another.
          ...(!FOREIGN.test(first.path) && { inPlace: place }),
        },
      }))
  }

  /** A link to one definition that Git ignores is in some checkouts only, so no output depends on it. */
  function isLocalLink(path: string): boolean {
    const place = placePathOf(path)
    return (
      place !== path && links.realOf(place) === place && tree.isIgnored(path) && !isReached(path)
    )
  }

  const loadedPaths = (real: string, known: string[]) =>
    links
      .pathsTo(real, known)
      .filter((path) => path === real || known.includes(path) || !isLocalLink(path))
      .filter((path) => placementsAt(path).length > 0)

  /** The candidates of one file, given the paths under which the search found it. */
  function place(real: string, reached: string[]): Candidate[] {
    if (!reached.includes(real) && !FOREIGN.test(real) && tree.isLeftOut(real)) return []
    const memories = reached.filter(isProjectMemory)
    const paths = loadedPaths(
      real,
      reached.filter((path) => !memories.includes(path)),
    )
    const isWanted = (path: string) =>
      !isSharedFile(placementsAt(path)[0]!) ||
      isNamed(path) ||
      isNamed(real) ||
      (builtBefore.has(real) && !classify(real, layout))
    const kind = layout.declaredKind?.(real)
    const isOtherwise =
      kind !== undefined &&
      paths.every(
        (path) => placementsAt(path)[0]!.kind !== kind || isSharedFile(placementsAt(path)[0]!),
      )
    if (memories.length === 0 && !isOtherwise && paths.some(isWanted)) {
      return inPlace(real, paths, reached)
    }
    return reached
      .filter((path) => memories.includes(path) || isOrdinary(path) || parts.isDeclared(path))
      .flatMap((path) => {
        const placed = classify(path, layout)
        // A skill may hold a template of a plugin.
        const isInSkill = !placed && owningSkillFolder(path, layout) !== undefined
        const placement = isInSkill ? undefined : parts.place(path, placed)
        return placement ? [{ path, placement }] : []
      })
  }

  function isReached(path: string): boolean {
    if (tree.isLeftOut(path)) return false
    const isListed = marketplacesOf(tree)(srcDir).some((each) => each.path === path)
    if (isListed && isConventional) return true
    const declaring = parts.manifestOf(path)
    if (declaring !== undefined && declaring !== path && isReached(declaring)) return true
    if ([...included, ...declared].some((pattern) => pattern.matches(path))) return true
    const home =
      pluginFolderOf(path) ??
      (MANIFESTS.some((name) => isCalled(path, name)) ? parentOf(path) : undefined)
    const isAbove = ({ base }: { base: string }) =>
      home !== undefined && base.startsWith(childOf(home, ''))
    if ([...included, ...declared].some(isAbove)) return true
    if (!isConventional) return false
    const { bases, folders, files } = conventional()
    const isSearched = (folder: string) =>
      folders.includes(folder) ||
      (KIND_FOLDERS.includes(nameOf(folder)) && bases.includes(parentOf(folder))) ||
      KIND_FOLDERS.some((name) => folder === childOf(srcDir, name))
    return files.includes(path) || foldersAbove(path).some(isSearched)
  }

  return {
    layout,
    links,
    parts,
    place,
    /** The patterns that this run searches, and those of the project that it narrows. */
    patterns: { searched: [...included, ...declared], whole },
    conventional: () => (isConventional ? conventional() : undefined),

    /** What the build makes of a file, which need not exist yet. A candidate has the real path. */
    built(path: string): Candidate[] {
      const real = links.realOf(path)
      const reached = unique([path, real, ...links.pathsTo(real, [path])]).filter(isReached)
      const candidates = reached.length > 0 ? place(real, reached) : []
      return candidates.filter((each) => each.placement.inPlace ?? each.path === path)
    },

    /** What a client loads here, whatever `include` says. */
    loaded(path: string): Candidate[] {
      const real = links.realOf(path)
      const paths = tree.isLeftOut(path) || tree.isLeftOut(real) ? [] : loadedPaths(real, [path])
      return paths.length > 0 ? inPlace(real, paths, [path]) : []
    },
  }
}

export type SourceFinder = ReturnType<typeof sourceFinder>
