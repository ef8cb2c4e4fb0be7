// The limits on what a client loads in every session. The user's own files count as well as ours.
import { toArtifacts } from '../output/merge/share.ts'
import { frontmatterValues } from '../parse/frontmatter.ts'
import type { FileOutput, InstructionSection, Output } from '../types/artifact.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Limit } from '../types/format.ts'
import type { RenderContext } from '../types/job.ts'
import { compareText, groupBy, unique, valueBelow } from '../utils/data.ts'
import { scopeOf } from '../utils/definitions.ts'
import { memoizedWeakly } from '../utils/memo.ts'
import { childOf, foldersAbove, nameOf, parentOf } from '../utils/paths.ts'
import { decodeText, flatCopy, withThousands } from '../utils/text.ts'
import { describeOverrun, limitFor, sizeOf } from './file.ts'
import { inDestination } from './job.ts'
import { loadedFor, openFiles } from './placing/loading.ts'
import { isInstructions } from './placing/versions.ts'

interface MeasuredFile {
  path: string
  /** The size of the user's text, which comes first, and of the whole file. */
  own: number
  size: number
  sections: InstructionSection[]
}

/** The files that share a limit in a session that is started in `folder`. */
interface Chain {
  folder: string
  files: MeasuredFile[]
  size: number
  limit: Limit
}

export const diskOf = ({ destination, disk }: RenderContext) =>
  destination.selfContained ? undefined : disk

/** Our block alone: the rest of the file, and the project that it will be used in, are not known. */
function measureAtUserLevel(path: string, outputs: Output[], limit: Limit): Chain[] {
  const output = outputs.find((each) => each.path === path)
  if (!output || !('share' in output) || output.share.format !== 'markdown') return []
  const size = sizeOf(String(toArtifacts([output])[0]?.content ?? ''), limit)
  return [
    { folder: '', files: [{ path, own: 0, size, sections: output.share.sections }], size, limit },
  ]
}

/** The root's chain, and then that of each subfolder whose instructions are a source. */
export function measureInstructions(
  context: RenderContext,
  outputs: Output[],
  definitions: Definition[],
): Chain[] {
  const { target, destination } = context
  if (!target.instructions?.limit) return []
  const limit = limitFor(context, target.instructions.limit)
  if (target.scope === 'user') return measureAtUserLevel(target.instructions.path, outputs, limit)
  const files = openFiles(diskOf(context))
  const { disk } = files
  const prefix = childOf(destination.dir, '')
  const ours = new Map<string, [Output, InstructionSection[]]>()
  for (const output of outputs) {
    if (!('share' in output) || output.share.format !== 'markdown') continue
    if (!output.path.startsWith(prefix)) continue
    const real = disk.realPath(output.path.slice(prefix.length))
    ours.set(real, [output, output.share.sections])
    files.added.set(real, [])
  }
  function measure(folder: string): MeasuredFile[] {
    return loadedFor(files, target, folder).map((real) => {
      const [output, sections = []] = ours.get(real) ?? []
      const text = disk.text(real) ?? ''
      const block = output ? String(toArtifacts([output])[0]?.content ?? '') : ''
      const own = sizeOf(text, limit)
      const size = own + sizeOf(block, limit) + Number(Boolean(text && block))
      const names = target.instructionFiles?.files.map(({ name }) => childOf(folder, name))
      const path = names?.find((name) => disk.realPath(name) === real) ?? real
      return { path, own, size, sections }
    })
  }
  const isChained = target.instructionFiles?.nested === 'on-start' && !destination.selfContained
  const nested = isChained ? definitions.filter(isInstructions).map(scopeOf) : []
  return unique(['', ...nested.sort(compareText)]).map((folder) => {
    const chain = [folder, ...foldersAbove(folder)].reverse().flatMap(measure)
    return { folder, files: chain, size: chain.reduce((sum, { size }) => sum + size, 0), limit }
  })
}

/** The user's files and our sources whose text lies past the limit, in whole or in part. */
function pastLimit({ files, limit }: Chain): { label: string; paths: string[] }[] {
  const past = []
  let start = 0
  for (const { path, own, size, sections } of files) {
    if (own > 0 && start + own > limit.max)
      past.push({ label: start < limit.max ? `the end of ${path}` : path, paths: [path] })
    const sizes = sections.map(({ text }) => sizeOf(text, limit) + 1)
    let end = start + size - sizes.reduce((sum, each) => sum + each, 0)
    for (const [index, { sources }] of sections.entries()) {
      end += sizes[index]!
      if (end <= limit.max) continue
      const label = sources.length > 1 ? `the pointers to ${sources.length} files` : sources[0]!
      past.push({ label, paths: sources })
    }
    start += size
  }
  return past
}

export const cutFiles = (chain: Chain) => pastLimit(chain).flatMap(({ paths }) => paths)

export function checkInstructions(
  context: RenderContext,
  outputs: Output[],
  definitions: Definition[],
): Diagnostic[] {
  const { target } = context
  const over = measureInstructions(context, outputs, definitions).filter(
    ({ files, size, limit }) =>
      size > limit.max && files.some(({ sections }) => sections.length > 0),
  )
  // What is cut for a folder is also cut for those below it.
  const folders = new Set(over.map(({ folder }) => folder))
  const cutFrom = (top: string) =>
    over
      .filter(({ folder }) => folder === top || foldersAbove(folder).includes(top))
      .flatMap(cutFiles)
  return over
    .filter(({ folder }) => !foldersAbove(folder).some((above) => folders.has(above)))
    .map((chain) => {
      const { folder, files, size, limit } = chain
      const { severity, text } = describeOverrun(size, limit, target.title)
      const paths = files.map(({ path }) => path)
      const subject = folder
        ? `In a session that starts in ${folder}, the text of ${paths.join(' and ')}`
        : paths[0]
      const own = files.reduce((sum, file) => sum + file.own, 0)
      const share =
        own > 0
          ? ` The build adds ${withThousands(size - own)} to your own ${withThousands(own)}.`
          : ''
      const remedy = `Shorten ${own > 0 ? 'your text or ' : ''}the rules, or turn some into skills.`
      const past = unique(pastLimit(chain).map(({ label }) => label))
      const message = `${subject} ${text}.${share} Past the limit: ${past.join(', ')}. ${remedy}`
      const sources = files.flatMap(({ sections }) => sections.flatMap((each) => each.sources))
      const path = sources.find((source) => past.includes(source)) ?? sources[0]
      return {
        severity,
        code: 'target-limits',
        topic: 'instructions too long',
        message,
        path,
        line: 1,
        column: 1,
        target: target.id,
        affects: unique(cutFrom(folder)).map((cut) => ({ path: cut })),
      }
    })
}

interface FoundSkill {
  path: string
  /** Empty for a skill of the user's own. */
  sources: string[]
  isOwn: boolean
}

/** Ours and the user's. A client takes one skill of a name. */
function findSkills(context: RenderContext, outputs: Output[]): FoundSkill[] {
  const disk = diskOf(context)
  const folders = context.target.skills.folders.map((folder) => inDestination(context, folder))
  const prefixes = folders.map((folder) => `${folder}/`)
  const ours = outputs
    .filter(({ path }) => path.endsWith('/SKILL.md'))
    .filter(({ path }) => prefixes.some((prefix) => path.startsWith(prefix)))
    .map(({ path, sources }) => ({ path, sources, isOwn: false }))
  const own = folders.flatMap((folder) =>
    (disk?.list(folder) ?? [])
      .map(({ name }) => ({ path: `${folder}/${name}/SKILL.md`, sources: [], isOwn: true }))
      .filter(({ path }) => disk?.typeOf(path) === 'file'),
  )
  const byName = groupBy<FoundSkill, string>([...own, ...ours], ({ path }) =>
    nameOf(parentOf(path)),
  )
  return [...byName.values()].map((same) => same[0]!)
}

const textOf = ({ content }: FileOutput) =>
  typeof content === 'string' ? content : decodeText(content)

/** The values keep the text that they were read from alive, so that ends with the header. */
const fieldsOf = memoizedWeakly((output: FileOutput) => {
  const text = flatCopy(textOf(output))
  return frontmatterValues(/^---\n[^]*?\n---\n/.exec(text)?.[0] ?? text)
})

/** The skills that the model is told of: not those that only the user may start. */
export function listSkills(context: RenderContext, outputs: Output[]) {
  const { manualOnlyFile, keys } = context.target.skills
  const outputAt = new Map(outputs.map((output) => [output.path, output]))
  function read(path: string): string {
    const output = outputAt.get(path)
    if (!output || !('content' in output)) return diskOf(context)?.text(path) ?? ''
    return textOf(output)
  }
  return findSkills(context, outputs).flatMap((skill) => {
    const output = outputAt.get(skill.path)
    const fields =
      output && 'content' in output ? fieldsOf(output) : frontmatterValues(read(skill.path))
    const policy = manualOnlyFile && read(`${parentOf(skill.path)}/${manualOnlyFile.path}`)
    const isManual =
      (keys['disable-model-invocation'] && fields['disable-model-invocation'] === true) ||
      (policy &&
        valueBelow(frontmatterValues(`---\n${policy}\n---\n`), ...manualOnlyFile.key) === false)
    return isManual ? [] : [{ ...skill, fields }]
  })
}

export function checkListing(context: RenderContext, outputs: Output[]): Diagnostic[] {
  const { id, title, skills } = context.target
  // Counting files first saves reading their headers.
  if (skills.listing === undefined || findSkills(context, outputs).length <= skills.listing)
    return []
  const listed = listSkills(context, outputs)
  const [total, own] = [listed.length, listed.filter(({ isOwn }) => isOwn).length]
  if (total <= skills.listing || total === own) return []
  const given = own > 0 ? `${total - own} besides the ${own} that it has` : total
  const message = `${title} lists about ${skills.listing} skills and hides the rest; this build gives it ${given}. Build fewer sources for it, with "include", "exclude" or a source's "platforms".`
  return [
    {
      severity: 'warning',
      code: 'listing-budget',
      topic: 'more skills than are listed',
      message,
      target: id,
    },
  ]
}
