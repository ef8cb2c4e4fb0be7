// A file that several clients read cannot hold a passage for one of them alone. Such a passage
// stays, with words around it that say whom it is for, and this is reported.
import type { Asset, Definition, Passage } from '../types/definition.ts'
import type { ArtifactPart, Job, RenderContext } from '../types/job.ts'
import type { Target } from '../types/platform.ts'
import { filled, unique } from '../utils/data.ts'
import { isFor, joinPassages, withBody, type Joined } from '../utils/definitions.ts'
import { parentOf } from '../utils/paths.ts'
import { loads } from './instructions.ts'
import { degrade, isMeantFor } from './job.ts'

const OPENING = '[Only if you are running in '

function readersOf(passage: Passage, audience: Target[]): Target[] {
  return audience.filter(({ id }) => isFor(passage, id))
}

function isForSomeOnly(passage: Passage, audience: Target[]): boolean {
  const { length } = readersOf(passage, audience)
  return length > 0 && length < audience.length && passage.text.trim() !== ''
}

/** The one text for all of `audience`. */
function passagesForAll(passages: Passage[], audience: Target[]): Joined {
  const groups: { label?: string; members: number[] }[] = []
  const texts = passages.map(() => '')
  for (const [index, passage] of passages.entries()) {
    const readers = readersOf(passage, audience)
    if (readers.length === 0) continue
    texts[index] = passage.text
    const label =
      readers.length < audience.length ? readers.map(({ title }) => title).join(' or ') : undefined
    const last = groups.at(-1)
    if (last && last.label === label) last.members.push(index)
    else groups.push({ label, members: [index] })
  }
  // Each passage is three parts, so that the words around it leave its offsets alone.
  const parts = texts.flatMap((text) => ['', text, ''])
  let startsLine = true
  for (const { label, members } of groups) {
    const text = members.map((index) => texts[index]).join('')
    const isBlock = startsLine && text.endsWith('\n')
    startsLine = text.endsWith('\n')
    if (label === undefined || text.trim() === '') continue
    parts[members[0]! * 3] = isBlock ? `${OPENING}${label}:]\n` : `${OPENING}${label}: `
    parts[members.at(-1)! * 3 + 2] = isBlock ? `[End of the passage for ${label}.]\n` : ']'
  }
  const { text, sourceOf } = joinPassages(parts)
  return {
    text,
    sourceOf(offset) {
      const [part, within] = sourceOf(offset)
      return [Math.floor(part / 3), part % 3 === 1 ? within : 0]
    },
  }
}

/** Whether two jobs write one file, or one's instructions send its model to the other's. */
function meet(a: Job, b: Job): boolean {
  const reaches = (part: ArtifactPart, { path }: ArtifactPart) =>
    part.path === path || ('section' in part && part.section.text.includes(`\`${path}\``))
  return a.parts.some((x) => b.parts.some((y) => reaches(x, y) || reaches(y, x)))
}

/** All that must get the same text as this job's client, as far as these jobs show. */
function audienceOf(job: Job, jobs: Job[]): Target[] {
  const linked = new Set([job])
  for (const each of linked) for (const other of jobs) if (meet(each, other)) linked.add(other)
  const sees = (peer: Target, { target, audience, parts }: Job) =>
    peer === target ||
    audience?.includes(peer) === true ||
    (isMeantFor(job.definition, peer) && parts.some(({ path }) => loads(peer, path)))
  return job.destination.targets.filter((peer) => [...linked].some((each) => sees(peer, each)))
}

function isLabelled(part: ArtifactPart): boolean {
  if ('section' in part) return part.section.text.includes(OPENING)
  return 'content' in part && Buffer.from(part.content).includes(OPENING)
}

function reportLabels(job: Job, holders: Definition[]) {
  const { audience = [], target } = job
  if (!job.parts.some(isLabelled)) return
  for (const holder of holders) {
    const all = [holder, ...(holder.files ?? [])].flatMap(({ passages }) => passages ?? [])
    const index = all.findIndex((each) => isForSomeOnly(each, audience) && !isFor(each, target.id))
    // A passage that only other readers are not meant to see is reported by those that it is for.
    const at = index >= 0 ? index : all.findIndex((each) => isForSomeOnly(each, audience))
    if (at < 0) continue
    const others = audience.filter((peer) => peer !== target).map(({ title }) => title)
    const topic = 'passage for some targets put in words'
    const message = `${target.title} shares this text with ${others.join(', ')}, so all of them get this passage, with words that say whom it is for. Bundles keep it apart.`
    degrade({ ...job, definition: holder }, ['passages', at], topic, message, 'info')
  }
}

/** Each has a copy of its own, so neither is reworded; but the client may pick the other's. */
function reportOtherCopies(job: Job, holders: Definition[]) {
  const { target, destination, parts, audience = [] } = job
  for (const peer of destination.targets) {
    if (audience.includes(peer) || !isMeantFor(job.definition, peer)) continue
    const folders = [peer.agents, peer.commands].flatMap((format) => format?.alsoReads ?? [])
    const found = parts.find(({ path }) => folders.includes(parentOf(path)))
    if (!found) continue
    for (const holder of holders) {
      const at = holder.passages?.findIndex((each) => isForSomeOnly(each, [target, peer])) ?? -1
      if (at < 0) continue
      const topic = "another client's passages in reach"
      const message = `${peer.title} has its own copy, but also finds ${found.path}, which differs in this passage.`
      degrade({ ...job, definition: holder }, ['passages', at], topic, message, 'info')
    }
  }
}

/** Renders a definition so that no two clients that share a file disagree about its passages. */
export function withAudiences(
  contexts: RenderContext[],
  definition: Definition,
  render: (contexts: RenderContext[]) => Job[],
): Job[] {
  if (contexts.length < 2) return render(contexts)
  const souls =
    definition.kind === 'agent' ? (contexts[0]!.catalog?.soulsOf(definition.id) ?? []) : []
  const holders = [definition, ...souls].filter(
    ({ passages, files }) => passages ?? files?.some((file) => file.passages),
  )
  if (holders.length === 0) return render(contexts)
  // Where a text goes can depend on the text, as for a long command. Audiences only ever grow.
  let current = contexts.map((context) => ({ ...context, audience: [context.target] }))
  for (;;) {
    const jobs = render(current)
    const next = current.map((context) => {
      const own = jobs.filter(({ target }) => target === context.target)
      const seen = unique([...context.audience, ...own.flatMap((job) => audienceOf(job, jobs))])
      const audience = context.destination.targets.filter((peer) => seen.includes(peer))
      return { ...context, audience }
    })
    if (next.every(({ audience }, index) => audience.length === current[index]!.audience.length)) {
      for (const job of jobs) {
        reportLabels(job, holders)
        reportOtherCopies(job, holders)
      }
      return jobs
    }
    current = next
  }
}

function withoutPrivateFiles<E extends Definition>(definition: E, context: RenderContext): E {
  if (!definition.files) return definition
  const hidden = context.registry
    .filter((other) => other.dialect?.privateFiles && other !== context.target)
    .flatMap(({ dialect }) => dialect!.privateFiles!(definition))
  if (hidden.length === 0) return definition
  const files = filled(definition.files.filter(({ path }) => !hidden.includes(path)))
  return { ...definition, files }
}

function fileFor({ passages, ...file }: Asset, audience: Target[]): Asset {
  return passages
    ? { ...file, content: Buffer.from(passagesForAll(passages, audience).text) }
    : file
}

/** A definition without the parts that are not for this platform, or for any in its `audience`. */
export function viewFor<E extends Definition>(definition: E, context: RenderContext): E {
  const { target, audience = [target] } = context
  const own = withoutPrivateFiles(definition, context)
  if (own.passages) return withBody(own, passagesForAll(own.passages, audience))
  if (!own.files?.some((file) => file.passages)) return own
  return { ...own, files: own.files.map((file) => fileFor(file, audience)) }
}
