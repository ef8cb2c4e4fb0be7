// `agentmill import`: copies the clients' files into sources, and takes over the originals.
import nodePath from 'node:path'
import { CONFIG_FILE, invalidOption } from '../../config/file.ts'
import { includedBy, openTree, type Tree } from '../../fs/tree.ts'
import { recordedOutput } from '../../output/recovery.ts'
import { takeOver } from '../../output/take-over.ts'
import { CLIENT_PLACES } from '../../project/client-files.ts'
import { isSharedFile } from '../../project/finder.ts'
import { includeFilter } from '../../project/patterns.ts'
import { ruleContext } from '../../rules/context.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import { SETTINGS_KINDS } from '../../types/kind.ts'
import type { Config } from '../../types/options.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { hasErrors } from '../../utils/diagnostics.ts'
import { childOf, isWithin, relativePath } from '../../utils/paths.ts'
import { decodeText, someOf } from '../../utils/text.ts'
import { readCopy, readDefinition, type Reading } from './definitions.ts'
import { leftOutFolders, productFolders, resolveDestination, SOURCE_FOLDER } from './destination.ts'
import { clientFiles, projectFiles, type ClientFile } from './find.ts'
import { readInstructionFiles } from './instructions.ts'
import { isOtherTools, matchSources, personalTest, type Match } from './match.ts'
import { alsoBuilt, notices } from './notices.ts'
import { notImported, type Original } from './original.ts'
import { OTHER_TOOLS, readOtherTools } from './other-tools.ts'
import { isBuilt, planTakeover } from './plan.ts'
import { readSettings } from './settings.ts'

interface ImportOptions {
  root?: string | undefined
  /** Where the sources go. It is written to the config. */
  srcDir?: string | undefined
  /** Empty: every known place in the root. */
  folders: string[]
  dryRun?: boolean | undefined
}

export interface ImportResult {
  root: string
  diagnostics: Diagnostic[]
  /** Absent after an error. */
  summary?: {
    sources: { path: string; isNew: boolean; from: string[] }[]
    takenOver: number
    /** The definitions that the manifest held already. */
    recorded: number
    createdConfig: string | undefined
    /** What was added to the config's `include`. */
    included: string[]
    /** What the config's `srcDir` was set to. */
    srcDir: string | undefined
    /** The settings files that servers, hooks or permissions were moved out of. */
    editedSettings: string[]
    ownFiles: string[]
  }
}

const PLACES = unique([...CLIENT_PLACES.map(({ path }) => path), ...OTHER_TOOLS])

const isOtherToolsPath = (path: string) => OTHER_TOOLS.some((folder) => isWithin(path, folder))
const keyOf = ({ kind, id }: { kind: string; id?: string }) => `${kind} ${id}`
const isShared = ({ placement }: ClientFile) => isSharedFile(placement)

export async function importSetup(options: ImportOptions): Promise<ImportResult> {
  const { root, config, diagnostics, addsSrcDir } = resolveDestination(options)
  if (!config) return { root, diagnostics }
  const tree = openTree({ ...config, include: undefined, exclude: [] }, new Set())
  const named = options.folders.map((folder) => relativePath(root, folder))
  const folders = named.length > 0 ? named : ['']
  const isNamed = (path = '') => folders.some((folder) => isWithin(path, folder))
  const paths = projectFiles(tree)
  const all = clientFiles(
    tree,
    paths.filter((path) => !isOtherToolsPath(path)),
  )
  const found = {
    files: all.files.filter((file) => file.paths.some(isNamed)),
    diagnostics: all.diagnostics.filter(
      ({ path = '' }) => isNamed(path) || named.some((each) => isWithin(each, path)),
    ),
  }
  const placesIn = (folder: string) => PLACES.filter((place) => isWithin(place, folder))
  const isKnown = (folder: string) =>
    placesIn(folder).length > 0 ||
    PLACES.some((place) => isWithin(folder, place)) ||
    found.files.some(({ path }) => isWithin(path, folder))
  const unknown = options.folders.filter((_, index) => !isKnown(named[index]!))
  if (unknown.length > 0) return { root, diagnostics: unknown.map(unknownFolder) }

  const recorded = recordedOutput(root, '')
  const reading = { config, tree, context: ruleContext(config, tree), diagnostics }
  // Of the files that a build made for its block or entries, only a shared one can gain the user's.
  const isOurs = (file: ClientFile) =>
    recorded.files.has(file.path) || (!isShared(file) && recorded.created.includes(file.path))
  const own = found.files.filter((file) => !isOurs(file))
  const others = readOtherTools(
    paths.filter((path) => isNamed(path) && isOtherToolsPath(path)),
    reading,
  )
  const read = [...others.originals, ...readOwn(own, all.files, named, reading)]
  // What another tool generated goes with its sources, or it would stand in the way of our output.
  const unnamed =
    others.originals.length === 0
      ? []
      : all.files.filter((file) => !found.files.includes(file) && !isOurs(file))
  const candidates = readOwn(unnamed, all.files, [], { ...reading, diagnostics: [] })
  const theirs = new Set(others.originals.map(keyOf))
  const originals = withGenerated([...read, ...candidates])
    .filter((each, index) => index < read.length || theirs.has(keyOf(each)))
    .map((each) => checked(each, reading))

  const isNewConfig =
    !tree.exists(CONFIG_FILE) && !tree.exists(nodePath.resolve(options.root ?? '.', CONFIG_FILE))
  const seen = unique([...originals.flatMap(({ targets }) => targets), ...others.targets])
  const targets = isNewConfig && seen.length > 0 ? seen : config.targets
  const whyPersonal = personalTest(root, (path) =>
    named.some((each) => each && isWithin(path, each)),
  )
  const whyUnread = (match: Match) =>
    whyPersonal(match) ?? whyFighting(match, { ...config, targets }, tree)
  const { matches, ...left } = matchSources(config, originals, recorded.files, whyUnread)
  diagnostics.push(...found.diagnostics, ...left.diagnostics)
  diagnostics.push(...tree.diagnostics.map(({ path = '', message }) => notImported(path, message)))
  const ours = found.files.length - own.length
  if (matches.length + ours === 0) {
    const searched = unique(
      folders.flatMap((folder) => (placesIn(folder).length ? placesIn(folder) : folder)),
    )
    const advice = diagnostics.length > 0 ? 'The warnings say what was left.' : 'Check --root.'
    const message = `Nothing to import in ${root}. Looked in ${named.length > 0 ? searched.join(', ') : "the clients' folders and files"}. ${advice}`
    diagnostics.push({ severity: 'error', code: 'nothing-to-import', message })
    return { root, diagnostics }
  }

  const needsConfig = isNewConfig && matches.length > 0
  const known = new Set(left.sources.map(keyOf))
  const isFirst = needsConfig && !originals.some((each) => known.has(keyOf(each)))
  const products = isFirst
    ? productFolders(config, left.sources)
    : leftOutFolders(config, tree, matches)
  if (products.length > 0) {
    const apart = await importSetup({ ...options, srcDir: SOURCE_FOLDER })
    const reason = isFirst
      ? 'a build in the root would also read'
      : '"include" leaves out the files in'
    const message = `The sources go to ${SOURCE_FOLDER}/, because ${reason} ${products.join(', ')}. If those are for your own agents, undo this and import with --src-dir .`
    apart.diagnostics.push({ severity: 'info', code: 'import-config', message })
    return apart
  }
  const plan = planTakeover({ ...config, targets }, tree, matches, { needsConfig, addsSrcDir })
  const imported = matches.flatMap((match) => match.originals)
  diagnostics.push(
    ...notices(imported, { targets, install: needsConfig || config.install }),
    ...(needsConfig ? alsoBuilt(left.sources, matches, config.srcDir) : []),
    ...plan.diagnostics,
  )
  if (!hasErrors(diagnostics)) diagnostics.push(...(await takeOver(plan, options.dryRun ?? false)))
  if (hasErrors(diagnostics)) return { root, diagnostics }

  const taken = new Set(plan.originals.map(({ path }) => path))
  const edited = plan.edited.map(({ path }) => path).filter((path) => path !== CONFIG_FILE)
  const isOwn = (file: ClientFile) =>
    isShared(file) && !file.placement.inPlace?.scope && !recorded.created.includes(file.path)
  const summary = {
    sources: matches.map(({ source, isNew, originals }) => {
      return { path: source, isNew, from: originals.map(({ path }) => path) }
    }),
    takenOver: taken.size,
    recorded: ours,
    createdConfig: needsConfig ? CONFIG_FILE : undefined,
    included: plan.included,
    srcDir: addsSrcDir && matches.length > 0 ? config.srcDir || '.' : undefined,
    editedSettings: edited,
    ownFiles: unique(own.filter(isOwn).map(({ path }) => path)).filter((path) => !taken.has(path)),
  }
  return { root, diagnostics, summary }
}

/** A source with an error would stop the build that is to replace its original. */
function checked(original: Original, { config, context }: Reading): Original {
  if (original.problem || !SETTINGS_KINDS.includes(original.kind)) return original
  const copy = readCopy(original, config, context)
  return typeof copy === 'string'
    ? { ...original, problem: `as ${original.source}, ${copy}` }
    : original
}

/** A set-up in a subfolder may be a fixture or a template, so it is touched only on request. */
function readOwn(
  files: ClientFile[],
  all: ClientFile[],
  named: string[],
  reading: Reading,
): Original[] {
  const scopeOf = ({ placement }: ClientFile) => placement.inPlace?.scope ?? ''
  const isRule = ({ placement }: ClientFile) =>
    placement.kind === 'rule' && !placement.isInstructions
  const isChosen = (file: ClientFile) =>
    !scopeOf(file) || (isRule(file) && named.some((each) => each && isWithin(file.path, each)))
  const scopes = [
    ...groupBy(
      files.filter((file) => !isChosen(file)),
      scopeOf,
    ),
  ]
  const isBare = (left: ClientFile[]) => left.every(({ placement }) => placement.isInstructions)
  const pages = scopes.flatMap(([, left]) => (isBare(left) ? left.map(({ path }) => path) : []))
  if (pages.length > 0) {
    const reason = `an instruction file of a subfolder stays there (${someOf(pages, 3)}). To give it to other clients, add it to "include".`
    reading.diagnostics.push(notImported(pages[0]!, reason))
  }
  for (const [scope, left] of scopes.filter(([, left]) => !isBare(left))) {
    const names = unique(left.map(({ path }) => path.slice(scope.length + 1)))
    const rules = left.some(isRule) ? ` To import its rules with their scope, name ${scope}.` : ''
    const reason = `this folder's own set-up (${someOf(names, 3)}). To build it where it is, add it to "include".${rules}`
    reading.diagnostics.push(notImported(scope, reason))
  }
  const chosen = files.filter(isChosen)
  const instructions = chosen.filter(({ placement }) => placement.isInstructions)
  return [
    ...chosen.filter((file) => !isShared(file)).map((file) => readDefinition(file, reading)),
    ...readInstructionFiles(instructions, all, reading),
    ...chosen
      .filter((file) => isShared(file) && !instructions.includes(file))
      .flatMap((file) => readSettings(file, all, reading)),
  ]
}

/** An instruction file that holds another tool's rule is that tool's output, and no source. */
function withGenerated(originals: Original[]): Original[] {
  const rules = originals.filter(
    (each) => isOtherTools(each) && each.isInstructions && each.meaning,
  )
  return originals.map((each) => {
    if (isOtherTools(each) || !each.isInstructions) return each
    const text = decodeText(each.files[0]!.content).replaceAll('\r\n', '\n')
    const rule = rules.find(({ meaning }) => text.includes(meaning))
    if (rule) return { ...each, id: rule.id }
    // It must not pass for the output of a rule that merely has its id.
    const id = `${each.id}-instructions`
    const isTaken = originals.some(
      (other) =>
        (isOtherTools(other) || !other.isInstructions) &&
        other.kind === 'rule' &&
        other.id === each.id,
    )
    return isTaken ? { ...each, id, source: each.source.replace(/[^/]+$/, `${id}.md`) } : each
  })
}

/** Why the build would read both an original and its copy, or neither. */
function whyFighting({ source, isNew, originals }: Match, config: Config, tree: Tree) {
  if (includedBy(config).length === 0) return undefined
  const isIncluded = includeFilter(config, tree)
  const inPlace = originals.filter((each) => !isOtherTools(each) && isIncluded(each.path))
  const stays = inPlace.find((each) => !isBuilt(each, config))
  if (stays) {
    return `${stays.path} is a source in place, and only a build for ${stays.targets[0]} can replace it. Add that to "targets" and import again.`
  }
  const isAdopted = includedBy(config).some((pattern) => /(?:^|\/)\.\w|\.md\b/.test(pattern))
  if (!isNew || isAdopted || config.hasSrcDir || isIncluded(source)) return undefined
  const folder = childOf(config.srcDir, source.slice(config.srcDir.length).match(/[^/]+/)![0])
  return `the build would not read ${source}. Add "${folder}" to "include" and import again.`
}

function unknownFolder(folder: string): Diagnostic {
  const homes = unique(
    PLACES.filter((place) => /^\.\w+(?:\/|$)/.test(place)).map((place) => place.split('/')[0]),
  )
  return invalidOption(
    `Cannot import from "${folder}". Name one of ${homes.join(', ')}, a folder or file in one, or a subfolder with a set-up of its own. For another project, use --root.`,
  )
}
