// Embedded knowledge: ten files of 1 MB, as Office documents, PDF or plain text.
import type { Asset } from '../../../model/extension.ts'
import { isPlainText } from '../../../model/text.ts'
import { report, take, type Job } from '../../job.ts'
import { bullets, code, oneLine, section } from '../../syntax/markdown.ts'
import type { CloudAgent } from '../platform.ts'
import { leaveOut } from './text.ts'

const ACCEPTED = /\.(?:docx?|pptx?|xlsx?|pdf|txt)$/i
const MAX_FILES = 10
const MAX_BYTES = 1_000_000
const COLLECTION = 'collected-files.txt'

export type Embedded = Pick<Asset, 'path' | 'content'>

export function embeddedPath(path: string): string {
  const inside = path.split('/').filter((part) => !/^(?:\.{0,2}|~)$/.test(part))
  return inside.join('/') + (ACCEPTED.test(path) ? '' : '.txt')
}

/** Tells the model what each source is for, and reports those that cannot be embedded. */
export function describeKnowledge(job: Job<CloudAgent>, files: Asset[]) {
  const lines: string[] = []
  for (const [index, entry] of (take(job, 'knowledge') ?? []).entries()) {
    const { name, kind, description, load_mode } = entry
    const path = entry.path?.replace(/^\.\/|\/$/g, '') ?? ''
    const field = ['knowledge', index]
    const isLocal = kind === 'file' || kind === 'directory'
    const isHere = files.some((file) => `${file.path.replace(/^\.\//, '')}/`.startsWith(`${path}/`))
    if (kind !== 'url' && !(isLocal && isHere)) {
      const reason = isLocal
        ? 'its files are not in the project'
        : `Microsoft 365 reaches ${kind} knowledge only through a connector, which goes in overrides.m365.capabilities`
      leaveOut(job, field, `The knowledge "${name}"`, reason)
      continue
    }
    if (description)
      lines.push(
        `${name} (${code(kind === 'file' ? embeddedPath(path) : path)}): ${oneLine(description)}`,
      )
    if (load_mode !== 'always') continue
    report(job, {
      code: 'degraded',
      field,
      topic: 'knowledge searched, not loaded',
      message: `${job.platform.title} searches "${name}" when it seems relevant, and cannot always load it.`,
    })
  }
  const text = section('Knowledge', bullets(lines))
  if (text) job.notes.push(text)
}

/** Past the limit on their number, the later text files are joined into one. */
function collect(files: Embedded[], room: number): Embedded[] {
  if (files.length <= room) return files
  const texts = files.filter(({ path }) => path.endsWith('.txt'))
  const joined = texts.slice(-(files.length - room + 1))
  if (joined.length < 2) return files
  const parts = joined.flatMap(({ path, content }) => [Buffer.from(`\n\n# ${path}\n\n`), content])
  const rest = files.filter((file) => !joined.includes(file))
  return [{ path: COLLECTION, content: Buffer.concat(parts) }, ...rest]
}

/** `first` keeps its place and name, whatever else must give way. */
export function embed(job: Job, first: Embedded[], files: Asset[]): Embedded[] {
  const omit = (path: string, reason: string) =>
    leaveOut(job, ['files'], `The file ${path}`, reason)
  const byPath = new Map<string, Embedded>()
  for (const { path: original, content } of files) {
    const path = embeddedPath(original)
    if (!ACCEPTED.test(original) && !isPlainText(content))
      omit(original, 'only text, PDF and Office documents can be embedded')
    else if (content.length > MAX_BYTES) omit(original, 'an embedded file can have 1 MB')
    else if (byPath.has(path) || first.some((file) => file.path === path))
      omit(original, `another file is embedded as ${path}`)
    else byPath.set(path, { path, content })
  }
  if (files.some(({ executable }) => executable)) {
    const message = `${job.platform.title} can read the scripts of this ${job.extension.kind}, but cannot run them.`
    report(job, { code: 'degraded', field: ['files'], topic: 'scripts cannot run', message })
  }
  const all = [...first, ...collect([...byPath.values()], MAX_FILES - first.length)]
  return all.filter(({ path, content }, index) => {
    const fits = index < MAX_FILES && content.length <= MAX_BYTES
    if (!fits) omit(path, `an agent can embed ${MAX_FILES} files of 1 MB`)
    return fits
  })
}
