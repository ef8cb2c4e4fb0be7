// Once all is rendered: names follow in the pages that are copied, and dead names are reported.
import { step } from '../../fs/steps.ts'
import type { FileOutput } from '../../types/artifact.ts'
import type { Definition, Project } from '../../types/definition.ts'
import type { Diagnostic, Position } from '../../types/diagnostic.ts'
import type { Disk } from '../../types/disk.ts'
import type { DataPath } from '../../types/document.ts'
import type { ArtifactPart, Emitted, RenderContext } from '../../types/job.ts'
import type { Mention, Mentioner } from '../../types/names.ts'
import { append, groupBy, unique } from '../../utils/data.ts'
import { affecting } from '../../utils/diagnostics.ts'
import { isPackage, ownerOfPart } from '../../utils/definitions.ts'
import { memoizedWeakly, once } from '../../utils/memo.ts'
import { childOf, isWithin, parentOf } from '../../utils/paths.ts'
import { lineEnding, positionFinder, someOf } from '../../utils/text.ts'
import { originalFor } from '../originals.ts'
import { viewFor } from '../passages.ts'
import { MARKDOWN_FILE, originalsOf, textOfBytes } from '../references/resolve.ts'
import { renameInFields } from './fields.ts'
import { findMentions } from './find.ts'
import type { Named, NameIndex } from './index.ts'
import { mentionerOf, namesNote, respell, scannerOf } from './respell.ts'

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|sh|bash|zsh|ps1|cmd)$/i
/** Clients do not run tests, so a stale name in one is harmless. */
const TEST_SCRIPT =
  /(?:^|\/)(?:tests?|__tests__|spec)\/|(?:^|\/)test[-_][^/]*$|[._-](?:test|spec)\.\w+$/

type Place = Position & { path: string }
type CopiedFile = FileOutput & { content: Uint8Array }

/** A name that is wrong in one target: what it `meant` is missing, or a script lacks its name `now`. */
interface Stale {
  name: string
  target: string
  place: () => Place
  meant?: Named
  now?: string
}

function reportMissing(same: Stale[]): Diagnostic {
  const { name, meant, place } = same[0]!
  const targets = unique(same.map(({ target }) => target))
  const others = unique(same.map((each) => JSON.stringify(each.place()))).length - 1
  const more = others > 0 ? ` It has ${others} more reference${others > 1 ? 's' : ''}.` : ''
  return {
    severity: 'warning',
    code: 'dead-reference',
    message: `"${name}" names the ${meant!.kind} in ${meant!.path}, which is not built for ${someOf(targets)}. Build it there too, or keep this text to the targets that have it.${more}`,
    ...place(),
    ...(targets.length === 1 && { target: targets[0] }),
    topic: 'named definition not in the output',
    ...affecting(same.map(({ place, target }) => ({ path: place().path, target }))),
  }
}

function reportScript(same: Stale[]): Diagnostic {
  const targets = unique(same.map(({ target }) => target))
  const names = [...groupBy(same, ({ name }) => name)].map(
    ([name, all]) => `"${name}" is ${unique(all.map(({ now }) => `"${now}"`)).join(' or ')}`,
  )
  return {
    severity: 'warning',
    code: 'dead-reference',
    message: `In ${someOf(targets)}, ${names.join(', ')}. Scripts are copied as they are, so make this one work with either name.`,
    ...same[0]!.place(),
    ...(targets.length === 1 && { target: targets[0] }),
    topic: 'stale name in a script',
    ...affecting(same.map(({ place, target }) => ({ path: place().path, target }))),
  }
}

/** The path in the sources of each file that may be copied, by its bytes. */
function filePaths({ packages }: Project, disk?: Disk): Map<Uint8Array, string | undefined> {
  return new Map(
    packages.flatMap(({ folder = '', files = [], members }) => [
      ...files.map(({ content, path }) => [content, childOf(folder, path)] as const),
      ...members.flatMap(originalsOf).flatMap(({ file, path }) => {
        if (!file) return []
        // The paths of a hook's files start at its package.
        const found = [path, childOf(folder, file.path)].find((each) => disk?.typeOf(each))
        return [[file.content, found] as const]
      }),
    ]),
  )
}

/** The words in a definition's fields and body that may be names. */
function mentionsOf(definition: Definition) {
  const found: { mention: Mention; field: DataPath }[] = []
  renameInFields(definition, (mention, field) => void found.push({ mention, field }))
  const scan = scannerOf(definition.origin)
  for (const mention of scan(definition.description))
    found.push({ mention, field: ['description'] })
  for (const mention of scan(definition.body))
    found.push({ mention, field: ['body', mention.start] })
  return found
}

const mentionsIn = memoizedWeakly((content: Uint8Array) => findMentions(textOfBytes(content)))

export function followNames(
  project: Project,
  contexts: RenderContext[],
  names: NameIndex,
  emitted: Emitted,
) {
  const clients = contexts.filter(({ target }) => !target.cloud)
  const contextOf = new Map(clients.map((context) => [context.target.id, context]))
  const members = project.packages.flatMap((it) => [...it.members, it.manifest ?? []].flat())
  const bySource = new Map(members.map((each) => [each.origin.path, each]))
  const written = new Map(clients.map(({ target }) => [target.id, new Set<string>()]))
  for (const part of emitted.parts) {
    const owner = ownerOfPart(part)
    for (const id of owner.targets) for (const path of owner.sources) written.get(id)?.add(path)
  }
  const invalid = new Set(
    emitted.diagnostics.flatMap(({ severity, path }) => (severity === 'error' ? [path] : [])),
  )
  const stale: Stale[] = []

  function isMissing(meant: Named, context: RenderContext, now?: string): boolean {
    if (now === undefined) return true
    // Without `skipInvalid`, the error stops the build and says enough.
    const isSkipped = context.config.skipInvalid && invalid.has(meant.path)
    const definition = isSkipped && names.builtFrom(meant.path)
    if (!definition || originalFor(context, definition)) return false
    return !written.get(context.target.id)!.has(meant.path)
  }

  /** Records a mention of what a target lacks. Returns the name there, if it has one. */
  function check(mention: Mention, from: Mentioner, context: RenderContext, place: () => Place) {
    const meant = names.resolve(mention, from)
    if (!meant) return undefined
    const target = context.target.id
    const now = names.spell(mention, from, target)
    if (!isMissing(meant, context, now)) return now
    stale.push({ name: mention.name, target, place, meant })
    return undefined
  }

  function checkDefinition(definition: Definition, readers: RenderContext[]) {
    const from = mentionerOf(definition)
    const knownIn = (view: Definition, key: string) =>
      step(emitted.cache, `mentions:${key}:${from.path}`, view, () => mentionsOf(view)).filter(
        ({ mention }) => names.resolve(mention, from),
      )
    const common = once(() => knownIn(definition, clients[0]!.target.id))
    for (const context of readers) {
      const { id, family } = context.target
      const view = definition.passages ? viewFor(definition, context) : definition
      for (const { mention, field } of definition.passages ? knownIn(view, id) : common()) {
        if (field[0] === 'overrides' && field[1] !== family) continue
        check(mention, from, context, () => ({ path: from.path, ...view.origin.locate(field) }))
      }
    }
  }

  const pathsByContent = once(() => filePaths(project, contexts[0]?.disk))
  const changed = new Map<ArtifactPart, ArtifactPart>()

  /** By its path within what it came with, as a skill itself may be called `test`. */
  function isTest(owner: Definition, content: Uint8Array): boolean {
    const source = pathsByContent().get(content) ?? ''
    const folder =
      project.packages.find((it) => it.manifest === owner)?.folder ?? parentOf(owner.origin.path)
    return (
      isWithin(source, folder) &&
      TEST_SCRIPT.test(source.slice(childOf(folder, '').length).replace(/^skills\/[^/]+\//, ''))
    )
  }

  /** `copies` are one file, as each of its readers writes it. */
  function followInFile(copies: CopiedFile[]) {
    const { path, content, sources } = copies[0]!
    const owner = bySource.get(sources[0]!)
    const readers = unique(copies.flatMap(({ targets }) => targets)).flatMap(
      (id) => contextOf.get(id) ?? [],
    )
    if (!owner || readers.length === 0) return
    const from = { ...mentionerOf(owner), ...(isPackage(owner) && { package: owner.id }) }
    const isPage = MARKDOWN_FILE.test(path)
    if (!isPage && isTest(owner, content)) return
    const mentions = mentionsIn(content).filter(
      (mention) => (isPage || mention.name.includes(':')) && names.resolve(mention, from),
    )
    if (mentions.length === 0) return
    const text = textOfBytes(content)
    for (const mention of mentions) {
      const place = () => {
        const source = pathsByContent().get(content)
        if (!source || owner.origin.restored) return { path: from.path, line: 1, column: 1 }
        return { path: source, ...positionFinder(text)(mention.start) }
      }
      for (const context of readers) {
        const now = check(mention, from, context, once(place))
        if (isPage || now === undefined || now === mention.name) continue
        stale.push({ name: mention.name, target: context.target.id, place: once(place), now })
      }
    }
    if (!isPage) return
    const targets = readers.map(({ target }) => target)
    const result = respell(text, mentions, from, targets, names.spell)
    const note = namesNote(result.others)
    const ending = note ? `\n${note}\n`.replaceAll('\n', lineEnding(text)) : ''
    if (result.text === text && !note) return
    const respelt = step(emitted.cache, `page:${path}`, [copies, result.text, ending], () => {
      const content = Buffer.from(result.text + ending)
      return copies.map((copy) => ({ ...copy, content }))
    })
    for (const [index, copy] of copies.entries()) changed.set(copy, respelt[index]!)
  }

  for (const definition of members) {
    const isWritten = ({ target }: RenderContext) =>
      written.get(target.id)!.has(definition.origin.path)
    if (!isPackage(definition)) checkDefinition(definition, clients.filter(isWritten))
  }
  const hasPackages = project.packages.some(({ manifest }) => manifest)
  const files = emitted.parts.filter(
    (part): part is CopiedFile =>
      'content' in part &&
      typeof part.content !== 'string' &&
      (MARKDOWN_FILE.test(part.path) ||
        (hasPackages && (part.executable === true || SCRIPT.test(part.path)))),
  )
  for (const copies of groupBy(files, ({ path }) => path).values()) followInFile(copies)
  if (changed.size > 0) emitted.parts = emitted.parts.map((part) => changed.get(part) ?? part)

  const groups = groupBy(stale, ({ meant, place }) => meant ?? place().path).values()
  const report = (same: Stale[]) => (same[0]!.meant ? reportMissing(same) : reportScript(same))
  append(emitted.diagnostics, [...groups].map(report))
}
