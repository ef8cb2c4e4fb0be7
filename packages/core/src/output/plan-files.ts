import fs from 'node:fs'
import type { FileOutput } from '../model/artifact.ts'
import { matchesHash, withLineEnds } from './content.ts'
import { overrule, spareSource, type Draft } from './draft.ts'
import type { FileRecord } from './manifest.ts'
import { joinOwners, keptOwners } from './owners.ts'
import { parentOf, unlessMissing } from './paths.ts'
import { editedByHand, inTheWay, Refusal } from './problems.ts'

/** A recorded file that this run does not produce. */
export function planStaleFile(draft: Draft, file: string, record: FileRecord): void {
  const { disk } = draft
  if (keptOwners(record, draft.job.keep).length > 0) {
    draft.next.files.set(file, record)
    return
  }
  // Records name real files, so a link on the way there is the user's doing.
  if (disk.locate(file) !== file || !disk.stat(file)?.isFile() || draft.sources().has(file)) return
  const before = disk.read(file)
  if (!matchesHash(before, record.hash)) overrule(draft, file, before, editedByHand('This file'))
  draft.steps.push({ file, action: 'remove', before })
  draft.removed.add(file)
}

export function planFile(draft: Draft, file: string, output: FileOutput, hash: string): void {
  const { content, executable } = output
  const record = draft.state.manifest.files.get(file)
  const owners = joinOwners([output, ...keptOwners(record, draft.job.keep)])
  const own = () => draft.next.files.set(file, { hash, ...owners })
  const stats = draft.disk.stat(file)
  if (!stats || (!record && isBeingCleared(draft, file, stats))) {
    requireFolder(draft, file)
    draft.steps.push({ file, action: 'create', content, executable })
    own()
    return
  }

  const isLink = stats.isSymbolicLink()
  if (!isLink) requireFile(stats)
  const before = unlessMissing(() => draft.disk.read(file)) ?? Buffer.alloc(0)
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  const isCurrent =
    before.equals(bytes) ||
    ((record?.hash ?? hash) === hash && withLineEnds(before, '\n').equals(bytes))
  if (draft.sources().has(file)) {
    if (!isCurrent) spareSource(draft, file, output)
    return
  }
  if (isCurrent && isLink) return
  if (!isCurrent && (isLink || !record || !matchesHash(before, record.hash))) {
    overrule(draft, file, before, record ? editedByHand('This file') : inTheWay('This file'))
  }
  own()
  if (isCurrent && hasMode(stats, executable)) return
  draft.steps.push({ file, action: 'update', before, content, executable })
}

export function requireFolder(draft: Draft, file: string): void {
  const { blocker } = draft.disk.folder(parentOf(file))
  if (blocker === undefined || draft.removed.has(blocker)) return
  const message = `The file ${draft.prefix}${blocker} is where a folder for this output belongs. Move it away.`
  throw new Refusal('output-conflict', message)
}

export function requireFile(stats: fs.Stats): void {
  if (stats.isFile()) return
  const message = 'A folder or special file is where this output belongs. Move it away.'
  throw new Refusal('output-conflict', message)
}

/** A folder of stale outputs, or a stale output that this disk also finds under the new spelling. */
function isBeingCleared({ disk, removed }: Draft, file: string, stats: fs.Stats): boolean {
  if (!stats.isDirectory()) {
    const isAlias = (other: string) =>
      other.toLowerCase() === file.toLowerCase() && disk.stat(other)?.ino === stats.ino
    return [...removed].some(isAlias)
  }
  const isCleared = (folder: string): boolean => {
    const entries = fs.readdirSync(disk.absolute(folder), { withFileTypes: true })
    const goes = (entry: fs.Dirent) =>
      entry.isDirectory()
        ? isCleared(`${folder}/${entry.name}`)
        : removed.has(`${folder}/${entry.name}`)
    return entries.length > 0 && entries.every(goes)
  }
  return isCleared(file)
}

function hasMode(stats: fs.Stats, executable = false): boolean {
  return process.platform === 'win32' || Boolean(stats.mode & 0o100) === executable
}
