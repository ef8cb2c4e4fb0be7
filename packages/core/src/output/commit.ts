// Carries out plans: everything is written to a stage first, and then moved into place.
import fs from 'node:fs'
import { rememberHash } from '../fs/snapshot.ts'
import { parentOf } from '../utils/paths.ts'
import { reportProgress } from '../utils/progress.ts'
import { STOPPED_FILE } from '../utils/stopped.ts'
import { borrowBytes, hashOf, hashOfContent } from './content.ts'
import { LOCAL, MANIFEST, PARTS, PENDING, STAGE, STATE, statOf } from './disk.ts'
import type { Draft, Step } from './draft.ts'
import { formatManifest, type FileRecord } from './manifest.ts'
import { rememberExcerpt, rememberManifest, stagedShare } from './recovery.ts'
import { keepOwner, moveIntoPlace, pruneFolders, removeAll, replaceUnlessSaved } from './replace.ts'

type Move = [file: string, staged: string]

/** The path that a file system error would be about, relative to the root. */
export interface Progress {
  path: string
}

/** Tells the next build what this one has left. */
export function remember(draft: Draft): void {
  const { wanted, disk, state, next, settled, update } = draft
  if (state.excerpt) rememberExcerpt(draft)
  else rememberManifest(wanted.cache, disk, state.stored, { ...update(), next, settled })
}

/** False if a file was saved after it had been read. Needs the locks. */
export function applyAll(drafts: Draft[], progress: Progress): boolean {
  try {
    for (const draft of drafts) requireWritable(draft, [...draft.steps, ...draft.backups], progress)
    const commits = drafts.map((draft) => stage(draft, progress))
    return drafts.every(isAsPlanned) && commits.every((commit) => commit())
  } finally {
    // Once a commit has begun, the next build needs the stage to tell how far this one came.
    for (const { disk } of drafts) {
      if (!statOf(disk.absolute(PENDING))) removeAll(disk.absolute(STAGE))
    }
  }
}

/** Throws what the commit would throw halfway. */
function requireWritable(
  { disk, prefix }: Draft,
  steps: (Partial<Step> & { file: string })[],
  progress: Progress,
): void {
  const seen = new Set<string>()
  for (const { file, action, isShared } of steps) {
    progress.path = prefix + file
    let folder = parentOf(file)
    while (folder !== '' && !disk.folder(folder).exists) folder = parentOf(folder)
    const writable =
      folder === '' && file.startsWith(STATE) ? disk.stateBase : disk.absolute(folder)
    if (!seen.has(writable)) fs.accessSync(writable, fs.constants.W_OK)
    seen.add(writable)
    const isInPlace = isShared && action === 'update' && disk.sharedInode(file)
    if (isInPlace) fs.accessSync(disk.absolute(file), fs.constants.W_OK)
  }
}

/** Whether nobody has saved a file since the plan read it. */
function isAsPlanned({ disk, steps }: Draft): boolean {
  return steps.every(
    ({ file, before }) => !before || !disk.stat(file)?.isFile() || disk.holds(file, before),
  )
}

/**
 * Writes everything to the stage, so that a full disk stops the build before any output changes.
 * Returns the function that commits it, which stops and returns false at a shared file just saved.
 */
function stage(draft: Draft, progress: Progress): () => boolean {
  const onFile = (file: string) => (progress.path = draft.prefix + file)
  const { absolute, base, stateBase } = draft.disk
  const moves = stageSteps(draft, onFile)
  const { next, state, update } = draft
  const { changes } = update()
  requireWritable(
    draft,
    changes.map(([file]) => ({ file })),
    progress,
  )
  onFile(MANIFEST)
  // Recovery needs no record of a whole file that stays as it is.
  const recorded = state.manifest.files
  const isNew = ([file, { hash }]: [string, FileRecord]) => recorded.get(file)?.hash !== hash
  const files = recorded.size === 0 ? next.files : new Map([...next.files].filter(isNew))
  const isAllNew = !state.excerpt && files.size === next.files.size
  const whole = isAllNew && changes.find(([file]) => file === (draft.isSplit ? LOCAL : MANIFEST))
  fs.writeFileSync(
    absolute(`${STAGE}/next`),
    (whole ? whole[1] : formatManifest({ ...next, files })) ?? '',
  )
  const records = changes.map(([file, content], index) => {
    const staged = content === undefined ? undefined : `${STAGE}/manifest-${index}`
    if (staged) fs.writeFileSync(absolute(staged), content!)
    return { file, staged }
  })

  return () => {
    const move = ([file, staged]: Move) => {
      onFile(file)
      moveIntoPlace(absolute(staged), absolute(file))
    }
    move([PENDING, `${STAGE}/next`])
    moves.backups.forEach(move)
    const removals = draft.steps.filter(({ action }) => action === 'remove')
    for (const { file } of removals) {
      onFile(file)
      fs.rmSync(absolute(file), { force: true })
    }
    // Also prunes the folders of stale files that the user has deleted already.
    const gone = [...draft.state.manifest.files.keys(), ...draft.state.manifest.shared.keys()]
      .filter((file) => !draft.next.files.has(file) && !draft.next.shared.has(file))
      .filter((file) => draft.disk.locate(file) === file)
    pruneFolders(base, gone, draft.state.manifest.userFolders)
    for (const [file, staged] of moves.files) {
      move([file, staged])
      if (moves.single.has(file)) rememberWritten(draft, moves.single.get(file)!)
    }
    for (const [step, staged] of moves.shared) {
      const { file, before } = step
      onFile(file)
      if (!before && statOf(absolute(file))) return false
      if (!before) move([file, staged])
      else if (!replaceUnlessSaved(absolute(staged), absolute(file), before)) return false
      rememberWritten(draft, step)
    }

    onFile(MANIFEST)
    for (const { file, staged } of records) {
      if (staged) move([file, staged])
      else removeAll(absolute(file))
    }
    if (next.files.size + next.shared.size === 0) {
      // Its ignore file has just gone, as have the hooks.
      removeAll(absolute(STOPPED_FILE))
      pruneFolders(stateBase, [LOCAL, `${PARTS}/`], new Set([STATE]))
    }
    remember(draft)
    removeAll(absolute(PENDING))
    removeAll(absolute(STAGE))
    return true
  }
}

/** Lets a later build tell by its stats, as they are at `place`, that a file is as it was written. */
function rememberWritten({ disk, wanted: { cache } }: Draft, step: Step, place = step.file): void {
  const stats = cache && statOf(disk.absolute(place))
  if (!stats) return
  const { file, action, content = '', record } = step
  const hash = action === 'create' && record ? record.hash : hashOfContent({ content })
  rememberHash(cache, disk.absolute(file), stats, hash)
}

function stageSteps(draft: Draft, onFile: (file: string) => void) {
  const { disk, steps, backups } = draft
  const files = new Map<string, string>()
  const shared = new Map<Step, string>()
  const written: Step[] = []
  const write = (staged: string, step: Step) => {
    const { file, action, content = '', executable, mode, record } = step
    onFile(file)
    const bytes = borrowBytes(content)
    if (record) record.hash ||= bytes === content ? hashOfContent({ content }) : hashOf(bytes)
    fs.writeFileSync(disk.absolute(staged), bytes, executable ? { mode: 0o777 } : undefined)
    if (mode !== undefined) fs.chmodSync(disk.absolute(staged), mode & 0o777)
    if (action === 'update') keepOwner(disk.absolute(staged), disk.absolute(file))
    return staged
  }

  // A wholly new folder is filled on the stage and moved once. Undefined for one that exists.
  const folders = new Map<string, string | undefined>([['', undefined]])
  function stagedFolder(folder: string): string | undefined {
    if (folders.has(folder)) return folders.get(folder)
    const isThere = !stagedFolder(parentOf(folder)) && statOf(disk.absolute(folder))?.isDirectory()
    const staged = isThere ? undefined : stagedName(folder)
    if (staged) fs.mkdirSync(disk.absolute(staged))
    folders.set(folder, staged)
    return staged
  }
  function stagedName(file: string): string {
    const parent = stagedFolder(parentOf(file))
    if (parent) return parent + file.slice(file.lastIndexOf('/'))
    files.set(file, `${STAGE}/${files.size}`)
    return files.get(file)!
  }

  fs.mkdirSync(disk.absolute(STAGE))
  for (const [index, step] of steps.entries()) {
    reportProgress('writing files', index + 1, steps.length)
    onFile(step.file)
    if (step.isShared) {
      const staged = write(stagedShare(step.file), step)
      if (step.action !== 'remove') shared.set(step, staged)
    } else if (step.action !== 'remove') {
      write(stagedName(step.file), step)
      written.push(step)
    }
  }
  // A file that moves with its folder keeps its stats, and on the stage nobody has edited it.
  const single = new Map<string, Step>()
  for (const step of written) {
    if (files.has(step.file)) single.set(step.file, step)
    else rememberWritten(draft, step, stagedName(step.file))
  }
  const saved = backups.map((step, n): Move => [step.file, write(`${STAGE}/backup-${n}`, step)])
  return { files, single, shared, backups: saved }
}
