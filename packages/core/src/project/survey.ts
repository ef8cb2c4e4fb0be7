// Tells the set-up that a repository has for its own agents from the files that only look like one.
import { openTree, sniff, walk, type Tree } from '../fs/tree.ts'
import { openGit } from '../output/git.ts'
import { readPreviousOutput } from '../output/scope.ts'
import { NEUTRAL_DIALECT } from '../platforms/names.ts'
import type { Config } from '../types/options.ts'
import { compareText, dataOf, groupBy, unique } from '../utils/data.ts'
import { foldersAbove, isWithin, nameOf, parentOf } from '../utils/paths.ts'
import { tryParseJson } from '../utils/text.ts'
import { isSkillFile, owningSkillFolder } from './classify.ts'
import {
  CLIENT_FILES,
  clientFolderOf,
  clientOwning,
  clientPlacements,
  CLIENTS,
  MIXED_FOLDERS,
  NEUTRAL_FOLDER,
  placePathOf,
} from './client-files.ts'
import { discover, isWorktrees } from './discover.ts'
import { isSharedFile, sourceFinder, type Candidate } from './finder.ts'
import { sampleTest } from './samples.ts'
import { judgeConventional, sourceOf } from './survey-conventional.ts'
import { workspaceTest } from './workspaces.ts'

export interface Survey {
  /** Empty when the conventional places are all that there is. */
  include: string[]
  /** The targets whose own files lie in the neutral folder. */
  clients: string[]
  /** Folders and files that were left out. A reason is a phrase in lower case. */
  lookAlikes: { path: string; reason: string }[]
}

/** A file under the path at which a client finds it. */
type Found = Candidate & { at: string }

const USUAL_INSTRUCTIONS = ['AGENTS', 'CLAUDE', 'GEMINI']
const TEST_FOLDER = /(?:^|\/)_*(?:tests?|e2e|evals?)_*\//i

const REASONS = {
  sample: 'it lies among examples, templates or test data',
  ignored: 'Git ignores it',
  private: 'it is for a subfolder that is no workspace package and has no instruction file',
  unloaded: 'no client loads it from there',
  hook: (title: string) =>
    `a hook in this format cannot be a source, so only ${title} has it. For the others, run "agentmill add hook"`,
  instructions: (titles: string[]) =>
    `it cannot be a source, so it serves only ${titles.join(', ')}. For the others, move its text into AGENTS.md`,
  servers: (names: string[]) =>
    `no client loads its MCP servers (${names.join(', ')}). For those, use "kinds": { "mcp-server": … }`,
}

/** Reads the disk only, whatever the config's `include` is. */
export function surveyProject(given: Config): Survey {
  const config = { ...given, include: undefined, projectInclude: undefined }
  const previous = readPreviousOutput({ ...config, install: true, include: ['.'] })
  const tree = openTree(config, previous.generated)
  const finder = sourceFinder(config, tree)
  const lookAlikes = new Map<string, string>()

  const files = walk(
    tree,
    '',
    ({ path, type }) => {
      // What Git ignores in a client's folder is entered, to be named.
      const isSkipped =
        type === 'folder' && clientFolderOf(path) === undefined && tree.isIgnored(path, true)
      return !isSkipped && !isWorktrees(path)
    },
    { followLinks: false },
  ).flatMap(({ path, type }) => {
    if (type !== 'folder') return finder.links.filesAt(path)
    return clientFolderOf(path) === undefined
      ? []
      : walk(tree, path, (entry) => !isWorktrees(entry.path)).map((entry) => entry.path)
  })
  const git = openGit(config.root)
  // Git tracks a link, and not the files behind it.
  const isTracked = (at: string) => [at, ...foldersAbove(at).filter(Boolean)].some(git.isTracked)
  const isLocal = (at: string) => tree.isIgnored(at) && !isTracked(at)
  const loaded: Found[] = files
    .filter((at) => clientPlacements(at).length > 0)
    .flatMap((at) => finder.loaded(at).map((candidate) => ({ ...candidate, at })))
    // The config is for all checkouts, also those that lack this one's links.
    .filter(({ at, path }) => !isLocal(at) || isLocal(path))
    .filter((each) => sourceOf(each, tree) !== undefined)

  const isWorkspace = workspaceTest(tree)
  const isSample = sampleTest(tree)
  const scopeOf = ({ at }: Found) => clientPlacements(at)[0]!.inPlace!.scope
  const instructed = new Set(
    loaded.filter(({ placement }) => placement.isInstructions).map(scopeOf),
  )
  function whyLeftOut(found: Found): string | undefined {
    const scope = scopeOf(found)
    const isInstructions = CLIENT_FILES.includes(nameOf(found.at)) && found.placement.isInstructions
    if (isSample(scope)) return REASONS.sample
    if (scope !== '' && !isInstructions && !isWorkspace(scope)) {
      if (TEST_FOLDER.test(scope)) return REASONS.sample
      if (!instructed.has(scope)) return REASONS.private
    }
    return isLocal(found.at) ? REASONS.ignored : undefined
  }

  /** Git tracks some files that it is told to ignore, and only a pattern that names one takes it. */
  function byName(found: Found): string {
    const place = placeOf(found)
    const isWhole =
      tree.isIgnored(place, true) &&
      !loaded.some((each) => placeOf(each) === place && isLocal(each.at))
    return isWhole ? place : definitionOf(found)
  }

  const entryOf = ({ at }: Found) => (isUsualInstructions(at) ? at : (clientFolderOf(at) ?? at))
  const entries = groupBy(loaded, entryOf)
  for (const [entry, members] of entries) {
    const own = members.filter((each) => whyLeftOut(each) === undefined)
    if (own.length > 0) entries.set(entry, own)
    else entries.delete(entry)
    const places = own.map(placeOf)
    for (const each of members.filter((member) => !own.includes(member))) {
      const part = places.includes(placeOf(each)) ? definitionOf(each) : placeOf(each)
      lookAlikes.set(own.length > 0 ? part : entry, whyLeftOut(each)!)
    }
  }
  for (const file of files.filter(
    (at) => isOtherSettings(at) && !isSample(parentOf(at)) && !isLocal(at),
  )) {
    const names = Object.keys(dataOf(dataOf(tryParseJson(sniff(tree, file))).mcpServers))
    if (names.length > 0) lookAlikes.set(file, REASONS.servers(names))
  }
  const own = [...entries.values()].flat()
  const taken = new Set(own.map(({ path }) => path))
  const seen = new Set(loaded.map(({ path }) => path))
  for (const file of files) {
    const reason = whyUnread(file)
    if (reason && !seen.has(finder.links.realOf(file)) && !isLocal(file))
      lookAlikes.set(file, reason)
  }

  const usual = discover(config, tree).candidates.filter(
    (each) => !taken.has(each.path) && sourceOf(each, tree),
  )
  const hasSetUp = own.some(({ placement }) => !isSharedFile(placement))
  const { wanted, unwanted } = judgeConventional(usual, {
    tree,
    config,
    hasSetUp,
    builtBefore: previous.sources,
  })
  const isNamed = (file: string) => foldersAbove(file).some((above) => lookAlikes.has(above))
  for (const folder of unwanted) {
    const isNew = ({ path }: Candidate) => isWithin(path, folder) && !isNamed(path)
    const members = usual.filter(({ placement }) => placement.kind !== 'addon')
    if (members.some(isNew)) lookAlikes.set(folder, REASONS.unloaded)
  }
  for (const { path } of usual) seen.add(path)
  for (const file of files.filter((path) => isSkillFile(nameOf(path)) && !seen.has(path))) {
    const folder = parentOf(file)
    if (
      isNamed(file) ||
      finder.links.realOf(file) !== file ||
      owningSkillFolder(folder, finder.layout) !== undefined
    )
      continue
    lookAlikes.set(
      parentOf(folder) || folder || file,
      isSample(folder) ? REASONS.sample : REASONS.unloaded,
    )
  }

  const hasUsual = [...entries.keys()].some(isUsualInstructions)
  const samples = [...lookAlikes].filter(
    ([path, reason]) => isUsualInstructions(path) && reason !== REASONS.ignored,
  )
  const rest = [...entries].filter(([entry]) => !isUsualInstructions(entry)).sort(byPrecedence)
  const spelt = (isWanted: (entry: string) => boolean) =>
    rest
      .filter(([entry]) => isWanted(entry))
      .flatMap(([entry, members]) => {
        const ignored = members.filter(({ at }) => tree.isIgnored(at))
        const usual = members.filter((each) => !ignored.includes(each))
        return unique([...narrowest(entry, usual, config, tree), ...ignored.map(byName)])
      })
  const isRootFolder = (entry: string) => !entry.includes('/') && !CLIENT_FILES.includes(entry)
  const definitions = spelt(isRootFolder)
  const forced = [...entries.keys()].filter(
    (entry) => isUsualInstructions(entry) && tree.isIgnored(entry),
  )
  const instructions = hasUsual ? [`**/{${USUAL_INSTRUCTIONS.join(',')}}.md`, ...forced] : []
  const others = [
    ...spelt((entry) => !isRootFolder(entry)),
    ...(hasUsual ? samples.map(([path]) => `!${path}`) : []),
  ]
  const ofClients = [...definitions, ...instructions, ...others]
  const isDefault = ofClients.length === 0 && unwanted.length === 0
  const include = isDefault ? [] : [...(config.hasSrcDir ? [] : wanted), ...ofClients]
  return {
    clients: clientsInNeutralFolder(own, tree),
    // An empty list would bring the look-alikes in the conventional places back.
    include: include.length > 0 || isDefault ? include : [NEUTRAL_FOLDER],
    lookAlikes: [...lookAlikes]
      .map(([path, reason]) => ({ path, reason }))
      .sort((a, b) => compareText(a.path, b.path)),
  }
}

/** For a file that a client loads, and that cannot be a source. */
function whyUnread(file: string): string | undefined {
  const owner = CLIENTS.find(({ unreadHooks }) => unreadHooks?.test(file))
  if (owner) return REASONS.hook(owner.title)
  const readers = CLIENTS.filter(({ instructionFiles }) =>
    instructionFiles?.files.some(({ name }) => name === file),
  )
  return readers.length > 0 && clientPlacements(file).length === 0
    ? REASONS.instructions(readers.map(({ title }) => title))
    : undefined
}

function clientsInNeutralFolder(found: Found[], tree: Tree): string[] {
  const owners = found
    .filter(
      ({ at, placement }) => clientFolderOf(at) === NEUTRAL_FOLDER && placement.kind !== 'skill',
    )
    .map((each) => clientOwning(each.at, each.placement, sourceOf(each, tree)?.definition?.dialect))
  return unique(owners.flatMap((id) => (id && id !== NEUTRAL_DIALECT ? id : [])))
}

function isUsualInstructions(path: string): boolean {
  return (
    USUAL_INSTRUCTIONS.some((name) => nameOf(path) === `${name}.md`) &&
    clientFolderOf(path) === undefined
  )
}

/** Outer before inner, the neutral folder before a client's, and the fuller before the emptier. */
function byPrecedence([a, inA]: [string, Found[]], [b, inB]: [string, Found[]]): number {
  const depth = (path: string) => path.split('/').length
  const isNeutral = (path: string) => Number(nameOf(path) === NEUTRAL_FOLDER)
  return (
    depth(a) - depth(b) ||
    isNeutral(b) - isNeutral(a) ||
    inB.length - inA.length ||
    compareText(a, b)
  )
}

/** A tool of the team's may keep its own settings in a client's folder. */
function isOtherSettings(path: string): boolean {
  return (
    path.endsWith('.json') &&
    clientFolderOf(path) === parentOf(path) &&
    clientPlacements(path).length === 0
  )
}

const definitionOf = ({ at }: Found) => clientPlacements(at)[0]!.folder ?? at
const placeOf = ({ at }: Found) => placePathOf(at)

/** A client's folder stands for its places, unless it holds much else, or more that would be read. */
function narrowest(entry: string, members: Found[], config: Config, tree: Tree): string[] {
  if (members.length === 0 || MIXED_FOLDERS.includes(nameOf(entry))) return members.map(placeOf)
  if (nameOf(entry) !== NEUTRAL_FOLDER) return [entry]
  const { candidates } = discover(
    { ...config, include: [entry], hasSrcDir: false, kinds: {} },
    tree,
  )
  const isAll = candidates.every(
    ({ path, placement }) => placement.inPlace ?? !path.startsWith(`${entry}/`),
  )
  return isAll ? [entry] : members.map(placeOf)
}
