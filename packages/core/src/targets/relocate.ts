// Moves a rendered definition to the path that its manifest asks for.
import { posix } from 'node:path'
import type { DataPath } from '../model/data.ts'
import type { Kind } from '../model/extension.ts'
import { escapeRegExp } from '../model/literals.ts'
import { toKebabCase } from '../model/names.ts'
import { childOf, nameOf, parentOf } from '../model/paths.ts'
import { report, type Job, type Piece } from './job.ts'

/** The specification's templates, after `.{platform}/`, for the kinds that differ from the rule. */
const USUAL: Partial<Record<Kind, RegExp>> = {
  skill: /^skills\/(?:[\w-]+\/)?\{id\}\/SKILL\.md$/,
  behavior: /^behaviors\/\{id\}\/(?:BEHAVIOR\.md)?$/,
  soul: /^(?:SOUL\.md|agents\/[^/]+\.soul\.md)$/,
  'mcp-server': /^mcp(?:-servers)?\/\{id\}(?:\.\w+|\/)?$/,
}

/** The file that stands for a kind which is also wired in through other files. */
const OWN_FILE: Partial<Record<Kind, RegExp>> = {
  behavior: /(?:^|\/)BEHAVIOR\.md$/,
  soul: /(?:^|\/)SOUL\.md$|\.soul\.md$/,
  prompt: /(?:^|\/)prompts\/[^/]+$/,
  template: /(?:^|\/)templates\/[^/]+$/,
}

/** These live in settings and instruction files, which have fixed places. */
const UNMOVABLE: Kind[] = ['hook', 'mcp-server', 'tool', 'framework', 'addon']

export function isUsualTemplate(template: string, kind: Kind): boolean {
  const path = template.replaceAll('{type}', kind).replaceAll('{name}', '{id}')
  if (kind === 'framework' || kind === 'addon') {
    return /^\.(?:aiwg|\{platform\})\/(?:frameworks|addons)\/\{id\}\/?$/.test(path)
  }
  const below = /^\.\{platform\}\/(.+)/.exec(path)?.[1] ?? ''
  return (USUAL[kind] ?? new RegExp(`^${kind}s/\\{id\\}(?:\\.\\w+|/)?$`)).test(below)
}

function expand({ platform, extension }: Job, template: string): string {
  const path = template
    .replaceAll('.{platform}', platform.home || '.')
    .replaceAll('{platform}', platform.family ?? platform.id)
    .replaceAll('{id}', extension.id)
    .replaceAll('{type}', extension.kind)
    .replaceAll('{name}', toKebabCase(extension.title ?? '') || extension.id)
  return posix.normalize(path)
}

/** Several, where a skill is written to more than one folder. */
function mainFiles({ pieces, prefix, extension }: Job): string[] {
  if (UNMOVABLE.includes(extension.kind)) return []
  const paths = pieces
    .filter((piece) => 'content' in piece && typeof piece.content === 'string')
    .map(({ path }) => path.slice(prefix.length))
  const own = paths.filter((path) => OWN_FILE[extension.kind]?.test(path))
  const skills = paths.filter((path) => nameOf(path) === 'SKILL.md')
  return [own, skills].find((found) => found.length > 0) ?? paths.slice(0, 1)
}

const hasFolder = (main: string) => ['SKILL.md', 'BEHAVIOR.md'].includes(nameOf(main))

/** A folder moves with its main file, and so do the files that travel with a single one. */
function movedPath(job: Job, path: string, main: string, destination: string) {
  if (path === main) return destination
  const folder = childOf(parentOf(main), '')
  if (!path.startsWith(folder)) return undefined
  const below = path.slice(folder.length)
  const follows = hasFolder(main) || job.extension.files?.some((file) => file.path === below)
  return follows ? childOf(parentOf(destination), below) : undefined
}

/** The piece itself, when it does not mention `from`. */
function repoint(piece: Piece, from: string, to: string): Piece {
  const mention = new RegExp(`${escapeRegExp(from)}(?![\\w-])`, 'g')
  const before = 'content' in piece ? piece.content : JSON.stringify(piece)
  if (typeof before !== 'string') return piece
  const isFile = 'content' in piece
  const after = before.replace(mention, () => (isFile ? to : JSON.stringify(to).slice(1, -1)))
  if (after === before) return piece
  return isFile ? { ...piece, content: after } : (JSON.parse(after) as Piece)
}

/** A new path is pasted into scripts and workflows, where it would need quotes of each one's kind. */
function wouldBreakScripts(job: Job, main: string, destination: string): boolean {
  const folder = `${parentOf(main)}/`
  const namesIt = (piece: Piece) =>
    /\.(?:sh|yml)$/.test(piece.path) && repoint(piece, parentOf(main), '') !== piece
  const others = job.pieces.filter(({ path }) => !path.startsWith(job.prefix + folder))
  return /[^\p{L}\p{N}_@%+,./-]|^-/u.test(parentOf(destination)) && others.some(namesIt)
}

function isLookedAt({ platform }: Job, main: string, destination: string): boolean {
  if (nameOf(main) === 'SKILL.md') {
    const parent = parentOf(parentOf(destination))
    return nameOf(destination) === 'SKILL.md' && platform.skill.folders.includes(parent)
  }
  const ending = nameOf(main).replace(/^[^.]*/, '')
  return parentOf(destination) === parentOf(main) && destination.endsWith(ending)
}

/** Returns whether the client still gets to it, by itself or through another of its files. */
function move(job: Job, main: string, destination: string): boolean {
  const [from, to] = hasFolder(main)
    ? [parentOf(main), parentOf(destination) || '.']
    : [main, destination]
  const wiring: Piece[] = []
  job.pieces = job.pieces.map((piece) => {
    const moved = movedPath(job, piece.path.slice(job.prefix.length), main, destination)
    if (moved !== undefined) return { ...piece, path: job.prefix + moved }
    const repointed = repoint(piece, from, to)
    if (repointed !== piece) wiring.push(repointed)
    return repointed
  })
  return wiring.length > 0 || isLookedAt(job, main, destination)
}

export function relocate(job: Job, template: string, field: DataPath) {
  const { platform, extension } = job
  const warn = (topic: string, message: string) =>
    report(job, { code: 'degraded', field, topic, message })
  const path = expand(job, template)
  const mains = mainFiles(job)
  if (mains.length === 0) {
    const message = `This ${extension.kind} has no file of its own in ${platform.title}, so the path "${path}" has no effect.`
    warn('path has no effect', message)
  }
  for (const main of mains) {
    const isFolder = path.endsWith('/') || !nameOf(path).includes('.', 1)
    const destination = isFolder ? posix.join(path, nameOf(main)) : path
    if (wouldBreakScripts(job, main, destination)) {
      const message = `Generated scripts name this folder, so it stays at ${parentOf(main)}. To move it, give a path without spaces, quotes or other signs that a shell reads.`
      warn('path has no effect', message)
      continue
    }
    if (destination === main || move(job, main, destination) || main !== mains[0]) continue
    const message = `${platform.title} will not look at ${destination}. Its place for this ${extension.kind} is ${main}.`
    warn('written where the client does not look', message)
  }
}
