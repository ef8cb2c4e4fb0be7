// Makes links and imports follow their file to each destination. It runs once all definitions are
// rendered, because only then is it known where each client has the file that a link leads to.
import { step, track } from '../../fs/steps.ts'
import { asking, currentSlice } from '../../fs/trace.ts'
import { findNamedPaths } from '../../read/named-paths.ts'
import type { Cache } from '../../types/cache.ts'
import type { Definition, Project } from '../../types/definition.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Disk } from '../../types/disk.ts'
import type { ArtifactPart, Emitted, RenderContext } from '../../types/job.ts'
import { append } from '../../utils/data.ts'
import { memoizedByText } from '../../utils/matches.ts'
import { once } from '../../utils/memo.ts'
import { reportProgress } from '../../utils/progress.ts'
import { findReferences, replaceRanges } from '../../utils/references.ts'
import { isMeantFor } from '../job.ts'
import { findDead, reportDead, toDeadReference, type Dead, type DeadReference } from './check.ts'
import {
  copiesAmong,
  indexCopies,
  partsBySource,
  promptOf,
  textOfPart,
  type Copies,
  type Copy,
  type Reader,
  type TextPart,
} from './copies.ts'
import { checkShippedPages, shipPackages } from './packages.ts'
import { followPaths } from './paths.ts'
import { keyOf, originalsOf, resolveReferences, sourceTextOf, type Original } from './resolve.ts'
import { readersWithout, respell, type Occurrence } from './respell.ts'

function withText(part: TextPart, text: string): TextPart {
  if ('section' in part) return { ...part, section: { ...part.section, text } }
  return { ...part, content: typeof part.content === 'string' ? text : Buffer.from(text) }
}

function noticesFor(occurrence: Occurrence): Diagnostic[] {
  return readersWithout(occurrence).map(({ target }) => ({
    severity: 'info',
    code: 'degraded',
    message: `The model is asked to read ${occurrence.resolved.target}, as ${target.title} may not import it here.`,
    ...occurrence.resolved.place(),
    target: target.id,
    topic: 'import put in words',
  }))
}

/** The line that brings AGENTS.md to a client that does not read it is ours, and right as it is. */
function isOurImport({ copy, text }: Occurrence): boolean {
  const isImportFile = copy.readers.some(({ target }) => target.importFile)
  return isImportFile && /^@(?:\.\.\/)*AGENTS\.md\n$/.test(text)
}

/** One definition, with what is written from it. */
interface Source {
  definition: Definition
  readers: Reader[]
  copies: Copies
  disk: Disk
  copiesOf: (original: Original) => { copy: Copy; parts: TextPart[] }[]
  /** What each of its parts is by now. A pass sets those that it changes. */
  current: Map<TextPart, TextPart>
  notices: Diagnostic[]
  dead: Dead[]
  /** Most copies of a file have the same prompt. */
  findLinks: typeof findReferences
  findPaths: typeof findNamedPaths
}

/** A cloud service gets a prompt and no folder. What a definition's own files lose is reported with them. */
function inClouds({ definition, readers, dead }: Source, find: (copy: Copy) => Dead[]) {
  for (const reader of readers) {
    if (!reader.target.cloud || !isMeantFor(definition, reader.target)) continue
    const own = originalsOf(definition).map(({ path }) => path)
    const found = find({ path: '', readers: [reader], root: reader.destination.dir })
    append(
      dead,
      found.filter(({ resolved }) => !own.includes(resolved.target)),
    )
  }
}

/** Follows links and imports, in every copy of an original. */
function followLinks(source: Source, original: Original) {
  const { copies, current, findLinks } = source
  const resolutions = resolveReferences(original, source.disk, copies.typeOf, findLinks)
  const live = [...resolutions.values()].filter((each) => each !== undefined)
  if (live.length === 0) return
  for (const { copy, parts } of source.copiesOf(original)) {
    if (copy.readers[0]!.target.cloud) continue
    for (const part of parts) {
      const { head, prompt: text } = promptOf(current.get(part)!)
      const edits = findLinks(text).flatMap((reference) => {
        const resolved = resolutions.get(keyOf(text, reference))
        const occurrence = resolved && { original, copy, text, reference, resolved }
        if (!occurrence || isOurImport(occurrence)) return []
        append(source.notices, noticesFor(occurrence))
        return respell(occurrence, copies) ?? []
      })
      const result = replaceRanges(text, edits)
      if (edits.length > 0) current.set(part, withText(part, head + result))
      append(source.dead, findDead(copy, result, findLinks(result), resolutions, copies))
    }
  }
  if (original.file) return
  inClouds(source, (copy) =>
    live.flatMap((resolved) => (resolved.isFromRoot ? [] : { copy, resolved })),
  )
}

const PAGE_OR_SHELL = /\.(?:md[cx]?|markdown|(?:ba|z)?sh)$/i

/** Follows the paths outside links, in every copy of an original. */
function followAllPaths(source: Source, original: Original) {
  const { definition, copies, current, findLinks, findPaths } = source
  const { file } = original
  if (file && (definition.kind !== 'skill' || !PAGE_OR_SHELL.test(file.path))) return
  const follow = (copy: Copy, text: string, bodyStart: () => number) =>
    followPaths({ original, copy, copies, text, bodyStart, findLinks, findPaths })
  for (const { copy, parts } of source.copiesOf(original)) {
    if (copy.readers[0]!.target.cloud) continue
    for (const part of parts) {
      const now = current.get(part)!
      const before = textOfPart(now)
      const { text, dead } = follow(
        copy,
        before,
        once(() => promptOf(now).head.length),
      )
      if (text !== before) current.set(part, withText(part, text))
      append(source.dead, dead)
    }
  }
  if (!file) inClouds(source, (copy) => follow(copy, sourceTextOf(original), () => 0).dead)
}

/** `before` is what each of `parts` is by now. The result names those that change by their index. */
function runPass(
  pass: typeof followLinks,
  given: Pick<Source, 'definition' | 'readers' | 'copies' | 'disk'>,
  parts: TextPart[],
  before: TextPart[],
) {
  const originals = originalsOf(given.definition)
  const source: Source = {
    ...given,
    copiesOf: copiesAmong(originals, parts, given.readers),
    current: new Map(parts.map((part, at) => [part, before[at]!])),
    notices: [],
    dead: [],
    findLinks: memoizedByText(findReferences),
    findPaths: memoizedByText(findNamedPaths),
  }
  for (const original of originals) pass(source, original)
  const changes = [...parts.map((part) => source.current.get(part)!).entries()].filter(
    ([at, part]) => part !== before[at],
  )
  return { changes, notices: source.notices, dead: source.dead.map(toDeadReference) }
}

/** The same objects as in the last build if they are equal, since copies are compared by their readers. */
function readersOf(contexts: RenderContext[], key: string, cache?: Cache): Reader[] {
  const readers = contexts.map(({ target, destination, config }) => ({
    target,
    destination,
    config,
  }))
  return step(cache, `readers:${key}`, readers, () => readers)
}

export function followReferences(project: Project, contexts: RenderContext[], emitted: Emitted) {
  const disk = contexts[0]?.disk
  if (!disk) return
  const { cache } = emitted
  const key = contexts[0]!.target.id
  const readers = readersOf(contexts, key, cache)
  const partsOf = partsBySource(project, emitted.parts)
  const index = indexCopies(project, contexts, readers, emitted.parts, partsOf)
  // Whether a skill's script runs in its package depends on its text, and bears on all that name it.
  currentSlice()?.facts.push(
    [...partsOf.keys()].flatMap(originalsOf).map(({ path }) => index.runsInPackage(path)),
  )
  const trackedCopies = track(cache, `copies:${key}`, index)()
  const given = { readers, disk: track(cache, 'disk', disk)() }
  const changed = new Map<ArtifactPart, TextPart>()
  const notices = new Map<string, Diagnostic>()
  const dead: DeadReference[] = []

  // A part may have several sources, so each pass takes it as the earlier ones left it.
  for (const [name, pass] of Object.entries({ links: followLinks, paths: followAllPaths })) {
    for (const [definition, parts] of partsOf) {
      reportProgress('following references')
      const before = parts.map((part) => changed.get(part) ?? part)
      const input = [definition, parts, before, readers]
      const own = step(cache, `${name}:${key}:${definition.origin.path}`, input, () => {
        const copies = asking(trackedCopies, definition.origin.path)
        return runPass(pass, { ...given, definition, copies }, parts, before)
      })
      for (const [at, part] of own.changes) changed.set(parts[at]!, part)
      for (const notice of own.notices) notices.set(JSON.stringify(notice), notice)
      append(dead, own.dead)
    }
  }
  if (changed.size > 0) emitted.parts = emitted.parts.map((part) => changed.get(part) ?? part)
  shipPackages(project, contexts, emitted)
  append(emitted.diagnostics, [...notices.values()], reportDead(dead))
  append(emitted.diagnostics, checkShippedPages(project, emitted, disk))
}
