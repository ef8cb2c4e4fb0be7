// Renders a project for every target, joins the parts of shared files, and checks the budgets.
import { isDeepStrictEqual } from 'node:util'
import { step } from '../fs/steps.ts'
import { currentSlice, OPTIONAL_KINDS, readingAs } from '../fs/trace.ts'
import { isInstallable, TARGETS } from '../platforms/index.ts'
import type { Output, Owner } from '../types/artifact.ts'
import type { Cache } from '../types/cache.ts'
import type { Definition, Project } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Disk } from '../types/disk.ts'
import type { ArtifactPart, Destination, Emitted, RenderContext } from '../types/job.ts'
import type { Config } from '../types/options.ts'
import type { Target } from '../types/platform.ts'
import { compareText, groupBy } from '../utils/data.ts'
import { isSameContent, joinOwners, ownerOfPart } from '../utils/definitions.ts'
import { escapeRegExp } from '../utils/text.ts'
import { packArchives } from './archives/index.ts'
import { checkInstructions, checkListing, listSkills } from './budgets.ts'
import { emitAll } from './emit.ts'
import { shippedServers } from './mcp/tool-names.ts'
import { withAsciiIds } from './names/ascii.ts'
import { followNames } from './names/check.ts'
import { indexNames } from './names/index.ts'
import { placeInstructions } from './placing/index.ts'
import { isInstructions, withOwnVersions } from './placing/versions.ts'
import { emitPlugins } from './plugins/index.ts'
import { followReferences } from './references/index.ts'
import { checkRetired } from './retired.ts'
import { finishUserLevel, userContexts } from './user-level.ts'

/** Folds the parts that say the same, such as one rule reaching AGENTS.md for two targets. */
function distinct<T extends Owner>(parts: T[], keyOf: (part: T) => string): T[] {
  return [...groupBy(parts, keyOf).values()].map((same) => ({ ...same[0]!, ...joinOwners(same) }))
}

function join(path: string, parts: ArtifactPart[]): Output | undefined {
  const [first] = parts as [ArtifactPart]
  if ('content' in first) {
    if (parts.length === 1) return first
    const files = parts.filter((part) => 'content' in part)
    const agree = files.filter((file) => isSameContent(file, first))
    return agree.length === parts.length ? { ...first, ...joinOwners(files) } : undefined
  }
  const allSections = parts.flatMap((part) => ('section' in part ? [part.section] : []))
  const allEntries = parts.flatMap((part) => ('entry' in part ? [part.entry] : []))
  if (parts.length !== Math.max(allSections.length, allEntries.length)) return undefined
  if ('section' in first) {
    const sections = distinct(allSections, ({ text }) => text)
    return { path, ...joinOwners(sections), share: { format: 'markdown', sections } }
  }
  const entries = distinct(allEntries, ({ at, value }) => JSON.stringify([at, value]))
  if (first.format === 'ignore') {
    const sections = entries.map((entry) => ({ ...joinOwners([entry]), text: String(entry.value) }))
    return { path, ...joinOwners(entries), share: { format: 'ignore', sections } }
  }
  return { path, ...joinOwners(entries), share: { format: first.format, entries } }
}

function collision(owners: Owner[], problem: string, remedy: string): Diagnostic {
  const { sources, targets } = joinOwners(owners)
  const message = `${problem} from ${sources.join(' and ')}. ${remedy}`
  const place = { path: sources[0], line: 1, column: 1, target: targets[0] }
  return { severity: 'error', code: 'output-collision', message, ...place }
}

/** Two values for one key, such as MCP servers of one name from two plugins. */
function keyClashes(output: Output): Diagnostic[] {
  if (!('share' in output) || !('entries' in output.share)) return []
  const owned = output.share.entries.filter(({ mode }) => mode === 'set')
  return [...groupBy(owned, ({ at }) => JSON.stringify(at)).values()]
    .filter((entries) => entries.length > 1)
    .map((entries) => {
      const problem = `"${entries[0]!.at.join('.')}" in ${output.path} would get different values`
      return collision(entries, problem, 'Rename one.')
    })
}

const byPath = (a: Output, b: Output) => compareText(a.path, b.path)

function gather({ parts, diagnostics, cache }: Emitted): Output[] {
  const outputs: Output[] = []
  for (const [path, group] of groupBy(parts, (part) => part.path)) {
    // The writer knows an unchanged output by its identity.
    const input = group.length === 1 ? group[0] : group
    const output = step(cache, `join:${path}`, input, () => join(path, group))
    if (output) {
      outputs.push(output)
      diagnostics.push(...keyClashes(output))
    } else {
      const problem = `${path} would be written twice with different content,`
      diagnostics.push(collision(group.map(ownerOfPart), problem, 'Rename or move one.'))
    }
  }
  return outputs.sort(byPath)
}

const ARTICLED = TARGETS.map(({ title }) => title).filter((title) => /^An? /.test(title))
const IN_MID_SENTENCE = new RegExp(`(?<=[^.!?] )(?:${ARTICLED.map(escapeRegExp).join('|')})`, 'g')

/** A title such as "A Codex plugin" is written for the start of a sentence. */
function withLowerArticles(diagnostic: Diagnostic): Diagnostic {
  if (!/ An? /.test(diagnostic.message)) return diagnostic
  const message = diagnostic.message.replace(IN_MID_SENTENCE, (title) => `a${title.slice(1)}`)
  return message === diagnostic.message ? diagnostic : { ...diagnostic, message }
}

function noticeOf({ target: { id, notice } }: RenderContext): Diagnostic[] {
  return notice ? [{ severity: 'info', code: 'target-notice', target: id, message: notice }] : []
}

export interface Rendered {
  outputs: Output[]
  diagnostics: Diagnostic[]
}

/** Each target of a build, with where it is written. */
export function contextsOf(config: Config, disk?: Disk): RenderContext[] {
  if (config.home) return userContexts(config, config.home, disk)
  const targets = TARGETS.filter(({ id }) => config.targets.includes(id))
  const project: Destination = {
    scope: 'project',
    dir: '',
    targets: targets.filter(({ id }) => config.install && isInstallable(id)),
    selfContained: false,
  }
  const bundleOf = (target: Target): Destination => ({
    scope: target.scope,
    dir: `${config.outDir}/${target.id}`,
    targets: [target],
    selfContained: true,
  })
  return targets.map((target) => {
    const destination = project.targets.includes(target) ? project : bundleOf(target)
    return { target, destination, config, registry: TARGETS, disk }
  })
}

const byDestination = (contexts: RenderContext[]) => [
  ...groupBy(contexts, ({ destination }) => destination).values(),
]

/** Any source may name a server's tools, so a slice must have the same servers as the project. */
function traceServers({ definitions }: Project, contexts: RenderContext[], { trace }: Cache) {
  const inEverySlice = definitions.filter(({ kind }) => !OPTIONAL_KINDS.includes(kind))
  const [all, least] = [definitions, inEverySlice].map((each) => shippedServers(contexts, each))
  if (!isDeepStrictEqual(all, least)) trace.needsAll = true
}

/** Each client gets files of its own. At user level some have one folder of skills, and share those. */
function emitApart(project: Project, contexts: RenderContext[], emitted: Emitted): void {
  for (const sharing of groupBy(contexts, ({ target }) => target.skills.folders[0]).values()) {
    const isOwn = (each: Definition) => sharing.length === 1 || isInstructions(each)
    for (const context of sharing)
      emitAll([context], withOwnVersions(project, context).definitions.filter(isOwn), emitted)
    const shared = project.definitions.filter((each) => !isOwn(each))
    if (shared.length > 0) emitAll(sharing, shared, emitted)
  }
}

function render(project: Project, plain: RenderContext[], cache?: Cache): Rendered {
  const { config } = plain[0]!
  if (cache) traceServers(project, plain, cache)
  const names = indexNames(project, plain, cache)
  const contexts = plain.map((context) => ({ ...context, spell: names.spellInStep }))
  const emitted: Emitted = { parts: [], diagnostics: [], cache }
  for (const together of byDestination(contexts)) {
    const first = together[0]!
    if (first.target.plugin) emitPlugins(first, withOwnVersions(project, first), emitted)
    else if (first.destination.selfContained) emitApart(project, together, emitted)
    else
      emitAll(
        together,
        project.definitions.filter((each) => !isInstructions(each)),
        emitted,
      )
  }
  followReferences(project, contexts, emitted)
  followNames(project, contexts, names, emitted)
  packArchives(project, contexts, emitted)
  if (config.home) finishUserLevel(project, contexts, emitted)
  const installed = contexts.filter(({ destination }) => !destination.selfContained)
  if (installed.length > 0) placeInstructions(installed, project.definitions, emitted)
  const outputs = gather(emitted)
  const byTarget = contexts.flatMap((context) => [
    ...noticeOf(context),
    ...checkInstructions(context, outputs, project.definitions),
    ...checkListing(context, outputs),
    ...checkRetired(context, outputs),
  ])
  // A slice stays below the budget that its skills count towards.
  const listed = (context: RenderContext) =>
    context.target.skills.listing && listSkills(context, outputs).map(({ path }) => path)
  currentSlice()?.facts.push(readingAs(undefined, () => contexts.map(listed)))
  return { outputs, diagnostics: emitted.diagnostics.concat(byTarget) }
}

export function renderTargets(
  project: Project,
  config: Config,
  cache?: Cache,
  disk?: Disk,
): Rendered {
  const renames: Diagnostic[] = []
  const destinations = byDestination(contextsOf(config, disk))
  const byView = groupBy(destinations, (together) => withAsciiIds(project, together, renames))
  const results = [...byView].map(([view, contexts]) => render(view, contexts.flat(), cache))
  return {
    outputs: results.flatMap(({ outputs }) => outputs).sort(byPath),
    diagnostics: renames.concat(...results.map((each) => each.diagnostics)).map(withLowerArticles),
  }
}
