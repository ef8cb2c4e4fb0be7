// Plans one file: whether to create, update, remove or keep it.
import { isUtf8 } from 'node:buffer'
import fs from 'node:fs'
import path from 'node:path'
import { knownHash, rememberHash } from '../fs/snapshot.ts'
import { isSkillFile } from '../project/classify.ts'
import type { FileOutput, Owner, Share, SharedOutput } from '../types/artifact.ts'
import { groupBy } from '../utils/data.ts'
import { joinOwners } from '../utils/definitions.ts'
import { nameOf, parentOf } from '../utils/paths.ts'
import { flatCopy } from '../utils/text.ts'
import { borrowBytes, hashOfContent, matchesHash, withLineEnds } from './content.ts'
import { BANNER_TEXT, HOOKS_FOLDER, unlessMissing } from './disk.ts'
import { backUp, cameWithoutRecord, mend, overwrite, spareSource, type Draft } from './draft.ts'
import { reportDroppedCopies } from './dropped-copy.ts'
import { editedByHand, invalidSharedFile, notOwned, OutputError } from './errors.ts'
import { differsInLayoutOnly, fingerprintOf, rememberingLines } from './fingerprint.ts'
import { sidesOf } from './git.ts'
import {
  hasSameOwners,
  keptOwners,
  partsOf,
  type FileRecord,
  type SharedRecord,
} from './manifest.ts'
import { emptyShare, mergeShare } from './merge/share.ts'
import { isAsRecorded } from './reconcile.ts'

/** The launcher, its settings and its adapters, but not the copies of the user's scripts. */
function isLauncherFile(file: string, content: Buffer): boolean {
  const below = `/${file}`.split(`/${HOOKS_FOLDER}/`)[1]
  if (below !== undefined) return !below.startsWith('files/')
  return file.includes('/agentmill-hooks') && content.includes(BANNER_TEXT)
}

/** Makes sure that nothing of the user's is lost when a recorded file is replaced or removed. */
function release(draft: Draft, file: string, before: Buffer, record: FileRecord): void {
  if (matchesHash(before, record.hash) || isLauncherFile(file, before)) return
  // An edit can be too small for a fingerprint to show.
  if (isAsRecorded(file, before, record)) backUp(draft, file, before)
  else if (record.isMerged ?? sidesOf(before.toString())) mend(draft, file, before)
  else overwrite(draft, file, before, editedByHand('This file', record.sources))
}

/** Records hold real paths, so the user has made any link on this one. */
function isStillOutput({ disk }: Draft, file: string): boolean {
  return disk.locate(file) === file && disk.stat(file)?.isFile() === true
}

/** A recorded file that this run does not produce. */
export function planStaleFile(draft: Draft, file: string, record: FileRecord): void {
  if (keptOwners(record, draft.wanted.keep).length > 0) {
    draft.next.files.set(file, record)
    return
  }
  if (!isStillOutput(draft, file) || draft.sources().has(file)) return
  const before = draft.disk.read(file)
  release(draft, file, before, record)
  draft.steps.push({ file, action: 'remove', before })
  draft.removed.add(file)
}

export function planFile(draft: Draft, file: string, output: FileOutput): void {
  const { content, executable } = output
  const record = draft.state.manifest.files.get(file)
  const { targets, sources } = joinOwners([output, ...keptOwners(record, draft.wanted.keep)])
  const stats = draft.stats.has(file) ? draft.stats.get(file) : draft.disk.stat(file)
  if (!stats || (!record && isBeingCleared(draft, file, stats))) {
    requireFolder(draft, file)
    const created = addRecord(draft, file, output, { hash: '', targets, sources })
    draft.steps.push({ file, action: 'create', content, executable, record: created })
    return
  }

  const isLink = stats.isSymbolicLink()
  if (!isLink) requireFile(stats)
  const { hash, isSame } = compare(draft, file, stats, output)
  const before = isSame
    ? undefined
    : (unlessMissing(() => draft.disk.read(file)) ?? Buffer.alloc(0))
  const isSource = draft.sources().has(file)
  // Another checkout may have recorded the same content with its own line ends.
  const isRecorded =
    record?.hash === hash ||
    (record !== undefined &&
      (!before || !matchesHash(before, record.hash)) &&
      matchesHash(Buffer.from(content), record.hash))
  const isCurrent =
    !before ||
    ((!record || isRecorded || record.hash === '') &&
      (withLineEnds(before, '\n').equals(borrowBytes(content)) ||
        (!isSource && !isLink && differsInLayoutOnly(file, before, content))))
  if (isSource) {
    if (!isCurrent) spareSource(draft, file, output)
    return
  }
  if (isCurrent && isLink) return
  if (!isCurrent && record && !isLink) release(draft, file, before, record)
  else if (!isCurrent && (isLink || !isLauncherFile(file, before))) {
    const error = record ? editedByHand('This file', record.sources) : notOwned('This file')
    overwrite(draft, file, before, error)
  } else if (before && !hasMode(stats, executable))
    release(draft, file, before, {
      hash,
      fingerprint: fingerprintOf(file, content),
      targets,
      sources,
    })
  const kept = isCurrent && isRecorded ? record : undefined
  const next = addRecord(draft, file, output, {
    hash: kept?.hash ?? hash,
    fingerprint: kept?.fingerprint,
    targets,
    sources,
  })
  const isComplete = kept?.fingerprint !== undefined || !draft.isSplit
  if (kept && isComplete && !kept.isMerged && hasSameOwners(kept, next))
    draft.next.files.set(file, kept)
  if (isCurrent && hasMode(stats, executable)) return
  const earlier = before ?? Buffer.from(content)
  draft.steps.push({ file, action: 'update', before: earlier, content, executable, record: next })
}

/** A link that Git ignores, such as a project's set-up script makes. `located` is the path behind it. */
export function isLinkToOwnSource(draft: Draft, located: string, output: FileOutput): boolean {
  const { disk, prefix, state } = draft
  const file = output.path
  if (prefix !== '') return false
  if (located === file && !draft.stats.set(file, disk.stat(file)).get(file)?.isSymbolicLink())
    return false
  const real = disk.locateThroughLink(file) ?? ''
  const isOwn = (source: string) =>
    real === source || (isSkillFile(nameOf(source)) && real.startsWith(`${parentOf(source)}/`))
  return output.sources.some(isOwn) && state.git.isIgnored(file)
}

/** The link stays. The file is recorded all the same, so that every checkout has one manifest. */
export function planLinkedFile(draft: Draft, output: FileOutput): void {
  const { path: file, content, targets, sources } = output
  const record = draft.state.manifest.files.get(file)
  const isRecorded = record !== undefined && matchesHash(Buffer.from(content), record.hash)
  const hash = isRecorded ? record.hash : hashOfContent(output)
  addRecord(draft, file, output, { hash, targets, sources })
  if (draft.disk.holds(file, borrowBytes(content))) return
  draft.diagnostics.push({
    severity: 'info',
    code: 'output-is-source',
    topic: 'link in place of a translation',
    message:
      'A link leads from here to the source, so the client reads that untranslated. Remove the link to get the translation.',
    path: file,
  })
}

function addRecord(draft: Draft, file: string, output: FileOutput, record: FileRecord) {
  draft.next.files.set(file, record)
  if (draft.isSplit && record.fingerprint === undefined)
    draft.unprinted.push({ file, output, record })
  return record
}

/** Goes source by source, since the outputs of one have most of their lines in common. */
export function addFingerprints({ unprinted }: Draft): void {
  for (const group of groupBy(unprinted, ({ output }) => output.sources[0]).values()) {
    const known = new Map<string, string | undefined>()
    rememberingLines(() => {
      for (const { file, output, record } of group) {
        const { content } = output
        const start = () =>
          Buffer.from(typeof content === 'string' ? flatCopy(content).slice(0, 400) : '')
        if (file.includes('agentmill') && isLauncherFile(file, start())) continue
        record.hash ||= hashOfContent(output)
        const key = `${path.extname(file)} ${hashOfContent(output)}`
        if (!known.has(key)) known.set(key, fingerprintOf(file, content))
        record.fingerprint = known.get(key)
      }
    })
  }
}

/** Whether the file has exactly this content, and the content's hash. */
function compare({ disk, wanted }: Draft, file: string, stats: fs.Stats, output: FileOutput) {
  const cache = stats.isSymbolicLink() ? undefined : wanted.cache
  const known = knownHash(cache, disk.absolute(file), stats)
  const isKnown = known !== undefined && known === hashOfContent(output)
  const bytes = isKnown ? undefined : borrowBytes(output.content)
  const hash = hashOfContent(output, bytes)
  const isSame =
    !bytes || ((stats.isSymbolicLink() || stats.size === bytes.length) && disk.holds(file, bytes))
  if (isSame) rememberHash(cache, disk.absolute(file), stats, hash)
  return { hash, isSame }
}

function requireFolder(draft: Draft, file: string): void {
  const { blocker } = draft.disk.folder(parentOf(file))
  if (blocker === undefined || draft.removed.has(blocker)) return
  const message = `The file ${draft.prefix}${blocker} is where a folder for this output belongs. Move it away.`
  throw new OutputError('output-conflict', message)
}

function requireFile(stats: fs.Stats): void {
  if (stats.isFile()) return
  const message = 'A folder or special file is where this output belongs. Move it away.'
  throw new OutputError('output-conflict', message)
}

/** A folder of stale outputs, or a stale output that this disk also finds under the new letter case. */
function isBeingCleared({ disk, removed }: Draft, file: string, stats: fs.Stats): boolean {
  if (!stats.isDirectory()) {
    const isAlias = (other: string) =>
      other.toLowerCase() === file.toLowerCase() && disk.stat(other)?.ino === stats.ino
    return [...removed].some(isAlias)
  }
  const isCleared = (folder: string): boolean => {
    const entries = fs.readdirSync(disk.absolute(folder), { withFileTypes: true })
    const goes = (entry: fs.Dirent) => {
      const child = `${folder}/${entry.name}`
      return entry.isDirectory() ? isCleared(child) : removed.has(child)
    }
    return entries.length > 0 && entries.every(goes)
  }
  return isCleared(file)
}

function hasMode(stats: fs.Stats, executable = false): boolean {
  return process.platform === 'win32' || Boolean(stats.mode & 0o100) === executable
}

/** A recorded shared file to which this run adds nothing. */
export function planStaleShare(draft: Draft, file: string, record: SharedRecord): void {
  const parts = partsOf(record)
  const isKept = (part: Owner) => keptOwners(part, draft.wanted.keep).length > 0
  if (parts.length > 0 && parts.every(isKept)) {
    draft.next.shared.set(file, record)
    return
  }
  if (!isStillOutput(draft, file)) return
  planMerge(draft, file, emptyShare(record.format))
}

export function planShare(draft: Draft, file: string, output: SharedOutput): void {
  const { disk, sources, hosts } = draft
  // A shared file is written through its hard links.
  const inode = disk.sharedInode(file)
  const names = inode ? [...sources()].filter((name) => disk.sharedInode(name) === inode) : [file]
  const isClosed = (name: string) => sources().has(name) && !hosts().has(name)
  if (disk.stat(file) && names.some(isClosed)) spareSource(draft, file, output)
  else planMerge(draft, file, output.share)
}

function planMerge(draft: Draft, file: string, share: Share): void {
  const stats = draft.removed.has(file) ? undefined : draft.disk.stat(file)
  if (stats) requireFile(stats)
  else requireFolder(draft, file)
  const before = stats && draft.disk.read(file)
  if (before && !isUtf8(before)) throw invalidSharedFile('it is not encoded as UTF-8')
  const original = before?.toString()
  const { text, record } = mergeShare(share, {
    text: original,
    record: draft.state.manifest.shared.get(file),
    keep: draft.wanted.keep,
    isInHome: draft.wanted.home !== undefined,
    onConflict(error) {
      if (!before) throw error
      overwrite(draft, file, before, error)
    },
    onMend: () => mend(draft, file, before!),
    onReformatted: () => backUp(draft, file, before!),
    isRecordIncomplete: () => draft.isManifestLost || cameWithoutRecord(draft, file),
  })
  if (record) draft.next.shared.set(file, record)
  if (text === original) return
  if (original && text) reportDroppedCopies(draft, file, original, text)
  const action = text === undefined ? 'remove' : before ? 'update' : 'create'
  draft.steps.push({ file, action, before, content: text, mode: stats?.mode, isShared: true })
}
