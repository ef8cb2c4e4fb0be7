import { createHash } from 'node:crypto'
import { KINDS, type Extension } from '../model/extension.ts'
import { report, type Job } from './job.ts'

/** Codex and Copilot reject a longer skill name. */
const MAX_LENGTH = 64
/** Claude Code keeps this skill folder for itself. */
const RESERVED = ['synced']

function shorten(name: string): string {
  if (name.length <= MAX_LENGTH) return name
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 6)
  return `${name.slice(0, MAX_LENGTH - 7).replace(/-$/, '')}-${digest}`
}

const PRECEDENCE = ['skill', 'command', ...KINDS]
const rank = ({ kind }: Extension) => PRECEDENCE.indexOf(kind)

/**
 * Skills, commands and whatever becomes a skill share one set of names in most clients. Skills
 * keep theirs first, then commands; the rest add their kind. A name is the same on all targets.
 */
export function invocationNames(extensions: Extension[]): Map<Extension, string> {
  const names = new Map<Extension, string>()
  const taken = new Set(RESERVED)
  const claim = (extension: Extension, name: string) => {
    if (taken.has(name)) return false
    taken.add(name)
    names.set(extension, name)
    return true
  }
  const ranked = extensions.toSorted((a, b) => rank(a) - rank(b))
  for (const extension of ranked.filter((item) => !claim(item, shorten(item.id)))) {
    const name = `${extension.id}-${extension.kind}`
    let attempt = 1
    while (!claim(extension, shorten(attempt === 1 ? name : `${name}-${attempt}`))) attempt++
  }
  return names
}

export function reportRenamed(job: Job, name: string) {
  const { id, kind } = job.extension
  if (name === id) return
  report(job, {
    code: 'degraded',
    field: ['id'],
    topic: 'renamed',
    message: `This ${kind} is called "${name}" in ${job.platform.title}, because "${id}" is too long or taken there.`,
  })
}
