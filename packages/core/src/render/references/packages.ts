// Gives a project one copy of each package that its output refers to, and checks the pages in it.
import { step } from '../../fs/steps.ts'
import { clientPlacements } from '../../project/client-files.ts'
import type { FileOutput } from '../../types/artifact.ts'
import type { Asset, Definition, PackageGroup, Project } from '../../types/definition.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Disk } from '../../types/disk.ts'
import type { ArtifactPart, Emitted, RenderContext } from '../../types/job.ts'
import { SETTINGS_KINDS } from '../../types/kind.ts'
import { append, groupBy, unique } from '../../utils/data.ts'
import { joinOwners, ownerOfPart } from '../../utils/definitions.ts'
import { memoizedWeakly } from '../../utils/memo.ts'
import { childOf, parentOf } from '../../utils/paths.ts'
import { findReferences, targetOf } from '../../utils/references.ts'
import { escapeRegExp, flatCopy, positionFinder } from '../../utils/text.ts'
import { copyFolderOf } from './package-root.ts'
import { identitiesOf, MARKDOWN_FILE, textOfBytes } from './resolve.ts'

const isProgram = ({ kind }: Definition) => kind === 'hook' || kind === 'mcp-server'

/** Clients load instructions and their own folders at any depth, so only a script's need ships one. */
export const copiedFiles = memoizedWeakly(({ files = [], members }: PackageGroup): Asset[] => {
  const scripts = members.filter(isProgram).flatMap((each) => each.files ?? [])
  return files.filter(({ path }) => {
    if (clientPlacements(path).every(({ kind }) => SETTINGS_KINDS.includes(kind))) return true
    const named = new RegExp(String.raw`(?:\.\.|root\W{0,2})[/"', ]+${escapeRegExp(path)}`, 'i')
    return scripts.some(({ content }) => named.test(textOfBytes(content)))
  })
})

/** The text of a part. A file of bytes is decoded only if it has `mark`. */
function textWith(mark: string, part: ArtifactPart): string {
  if ('section' in part) return part.section.text
  if ('entry' in part) return JSON.stringify(part.entry.value)
  if (typeof part.content === 'string') return flatCopy(part.content)
  const { buffer, byteOffset, length } = part.content
  return Buffer.from(buffer, byteOffset, length).includes(mark) ? textOfBytes(part.content) : ''
}

function copyOf(group: PackageGroup, parts: ArtifactPart[], context: RenderContext) {
  const folder = copyFolderOf(group.manifest?.id)
  const tail = folder.replace(/^[^/]+/, '')
  // The skills of an archive are staged beside the copies, so a link there skips the top folder.
  const names = context.target.archive ? [folder, `..${tail}`] : [folder]
  const named = new RegExp(`(?:${names.map(escapeRegExp).join('|')})(?![\\w-])`)
  const users = parts.filter((part) => named.test(textWith(tail, part)))
  if (users.length === 0) return []
  const { targets, sources } = joinOwners(users.map(ownerOfPart))
  // A build of some paths writes only what is made from them.
  const from = group.manifest && !context.config.narrowed.sources && [group.manifest.origin.path]
  const written = new Set(parts.map(({ path }) => path))
  return copiedFiles(group).flatMap(({ path: below, content, executable }) => {
    const path = childOf(context.destination.dir, `${folder}/${below}`)
    const file = { path, targets, sources: from || sources, content }
    return written.has(path) ? [] : executable ? { ...file, executable } : file
  })
}

export function shipPackages({ packages }: Project, contexts: RenderContext[], emitted: Emitted) {
  const inProjects = contexts.filter(({ target }) =>
    ['project', 'user', 'archive'].includes(target.scope),
  )
  const groups = packages.filter(({ files }) => files?.length)
  if (groups.length === 0) return
  const groupOf = new Map(
    groups.flatMap((group) => group.members.map(({ origin }) => [origin.path, group] as const)),
  )
  for (const together of groupBy(inProjects, ({ destination }) => destination).values()) {
    const ids = together.map(({ target }) => target.id)
    const here = emitted.parts.filter((part) => ids.includes(ownerOfPart(part).targets[0]!))
    const byGroup = groupBy(here, (part) => groupOf.get(ownerOfPart(part).sources[0]!))
    for (const group of groups) {
      const parts = byGroup.get(group) ?? []
      const key = `package:${ids[0]}:${group.manifest?.id ?? ''}`
      const copy = () => copyOf(group, parts, together[0]!)
      append(
        emitted.parts,
        step(emitted.cache, key, [group, parts, identitiesOf(group.files)], copy),
      )
    }
  }
}

const linksIn = memoizedWeakly((page: Uint8Array) => findReferences(textOfBytes(page)))

/** A package's other pages ship as typed, so a link in one may lead out of what is shipped. */
export function checkShippedPages({ packages }: Project, { parts }: Emitted, disk: Disk) {
  const pages = new Map(
    packages.flatMap(({ files = [], folder = '', members }) => {
      const owned = new Set(members.flatMap((each) => each.files ?? []).map((it) => it.content))
      return files
        .filter((file) => MARKDOWN_FILE.test(file.path) && !file.isSource)
        .filter(({ content }) => !owned.has(content))
        .map(({ path, content }) => [content as unknown, { folder, below: path }] as const)
    }),
  )
  if (pages.size === 0) return []
  // Looking up a text would hash all of it.
  const shipped = parts.filter(
    (part): part is FileOutput =>
      'content' in part && typeof part.content !== 'string' && pages.has(part.content),
  )
  if (shipped.length === 0) return []
  const written = new Set<string>()
  for (const { path } of parts)
    for (let each = path; !written.has(each); each = parentOf(each)) written.add(each)
  return [...groupBy(shipped, ({ content }) => content)].flatMap(([content, copies]) => {
    const { folder, below } = pages.get(content)!
    const [path, text] = [childOf(folder, below), textOfBytes(content as Uint8Array)]
    const dead = linksIn(content as Uint8Array).filter(
      (link) =>
        link.form !== 'import' &&
        !link.path.startsWith('/') &&
        (targetOf(link, parentOf(below)).startsWith('..') ||
          copies.some((copy) => !written.has(targetOf(link, parentOf(copy.path))))) &&
        disk.typeOf(targetOf(link, parentOf(path))),
    )
    if (dead.length === 0) return []
    const names = unique(dead.map((link) => targetOf(link, parentOf(path)) || 'the root folder'))
    const notice: Diagnostic = {
      severity: 'info',
      code: 'dead-reference',
      message: `This page ships as typed, and its copy cannot reach ${names.join(', ')}.`,
      path,
      ...positionFinder(text)(dead[0]!.start),
      topic: "link in a package's page leads out of it",
    }
    return notice
  })
}
