// The state of a plan while it is being made: steps, backups, diagnostics and the next manifest.
import type fs from 'node:fs'
import path from 'node:path'
import type { FileOutput, Output } from '../types/artifact.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { once } from '../utils/memo.ts'
import { parentOf } from '../utils/paths.ts'
import {
  BACKUP,
  leadsOutside,
  MANIFEST,
  openDisk,
  PARTS,
  prefixOf,
  resolveLinks,
  type Disk,
} from './disk.ts'
import { OutputError } from './errors.ts'
import { recogniseOutput, UNKNOWN_OWNER } from './lost.ts'
import { emptyManifest, type FileRecord, type Manifest } from './manifest.ts'
import { readExcerpt } from './excerpt.ts'
import type { Change, OutputFolder } from './plan.ts'
import { withoutJointClaims } from './projects.ts'
import { readState, type State } from './recovery.ts'
import { locateSources } from './sources.ts'
import { isSplit, updateStored, type Update } from './store.ts'
import { startSettled, type Settled } from './unchanged.ts'

export interface Step {
  file: string
  action: Change['action']
  before?: Buffer | undefined
  content?: string | Uint8Array | undefined
  executable?: boolean | undefined
  /** A shared file keeps the permissions that the user gave it. */
  mode?: number | undefined
  isShared?: boolean
  /** A whole file's record. A new file gets its hash when it is staged, and encoded anyway. */
  record?: FileRecord
}

export interface Draft {
  wanted: OutputFolder
  prefix: string
  disk: Disk
  state: State
  next: Manifest
  steps: Step[]
  removed: Set<string>
  backups: Step[]
  diagnostics: Diagnostic[]
  sources: () => Set<string>
  hosts: () => Set<string>
  /** The manifest is one that Git can merge. Bundles that are not committed have no need of that. */
  isSplit: boolean
  /** There is output of an earlier build, and no manifest. */
  isManifestLost: boolean
  /** The records that get a fingerprint at the end of the plan. */
  unprinted: { file: string; output: FileOutput; record: FileRecord }[]
  /** Stats that were taken while the outputs were placed. */
  stats: Map<string, fs.Stats | undefined>
  /** Only in a watcher. */
  settled: Settled | undefined
  /** How the stored manifest becomes `next`. Not to be asked before new files have their hash. */
  update: () => Update
}

export function startDraft(wanted: OutputFolder): Draft {
  const disk = openDisk(
    resolveLinks(path.resolve(wanted.root, wanted.base)),
    wanted.home?.stateBase,
  )
  const prefix = prefixOf(wanted.root, wanted.base)
  const state = wanted.replaced
    ? readExcerpt(disk, wanted)
    : readState(disk, { isFresh: true, cache: wanted.cache })
  if (wanted.home) state.manifest = withoutJointClaims(state.manifest, wanted)
  const { git, manifest } = state
  const isProject = wanted.base === '' && !wanted.home
  const isEmpty = manifest.files.size + manifest.shared.size === 0
  const recognised = isEmpty && isProject ? recogniseOutput(disk) : emptyManifest()
  const isManifestLost = recognised.files.size + recognised.shared.size > 0
  const split =
    isProject ||
    isSplit(state.stored) ||
    (!wanted.home && git.isRepository() && !git.isIgnored(MANIFEST))
  const next = emptyManifest()
  return {
    isSplit: split,
    isManifestLost,
    unprinted: [],
    stats: new Map(),
    settled: startSettled(wanted, split),
    update: once(() => updateStored(state, next, split)),
    wanted,
    prefix,
    disk,
    state:
      isManifestLost && !wanted.keep(UNKNOWN_OWNER) ? { ...state, manifest: recognised } : state,
    next,
    steps: [],
    removed: new Set(),
    backups: [],
    diagnostics: [],
    sources: once(() => locateSources(wanted, disk.base, 'sources')),
    hosts: once(() => locateSources(wanted, disk.base, 'hosts')),
  }
}

/** Whether Git may have brought this file from a build whose manifest it did not bring. */
export function cameWithoutRecord({ state: { git, stored } }: Draft, file: string): boolean {
  return stored.size > 0 && git.isIgnored(`${PARTS}/part.json`) && git.isCommitted(file)
}

/** Throws the error, or under `force` plans a backup. */
export function overwrite(draft: Draft, file: string, content: Buffer, error: OutputError): void {
  if (draft.wanted.force) backUp(draft, file, content, 'Overwritten by force.')
  else if (error.code === 'edited-output' && cameWithoutRecord(draft, file))
    mend(draft, file, content)
  else throw error
}

/** For output of ours that a merge has left in a state that no record describes. */
export function mend(draft: Draft, file: string, content: Buffer): void {
  backUp(draft, file, content, 'Replaced, though no record says what it should have held.')
}

/** Never replaces an earlier backup. Without a `reason`, it is not reported. */
export function backUp(draft: Draft, file: string, content: Buffer, reason?: string): void {
  const { disk, prefix } = draft
  let backup = `${BACKUP}/${file}`
  const folder = disk.folder(parentOf(backup))
  if (folder.real !== parentOf(backup)) leadsOutside()
  const isTaken = () => disk.stat(backup) !== undefined
  const holdsIt = () => disk.stat(backup)?.isFile() && disk.read(backup).equals(content)
  for (let count = 1; isTaken() && !holdsIt(); count++) backup = `${BACKUP}/${file}.${count}`
  if (draft.backups.at(-1)?.file === backup) return
  const stats = disk.stat(file)
  const mode = stats?.isFile() ? stats.mode : undefined
  draft.backups.push({ file: backup, action: 'create', content, mode })
  if (!reason) return
  const message = `${reason} The earlier content is in ${prefix}${backup}.`
  draft.diagnostics.push({ severity: 'info', code: 'backup', message, path: prefix + file })
}

/** Reports a source at an artifact's path: a warning if the artifact is its own, else an error. */
export function spareSource(draft: Draft, file: string, { sources }: Output): void {
  const real = resolveLinks(draft.disk.absolute(file))
  const code = 'output-is-source'
  if (!sources.some((source) => resolveLinks(path.resolve(draft.wanted.root, source)) === real)) {
    const message = `This source is where the output of ${sources.join(', ')} belongs, and a source is never overwritten. Move or rename one of them.`
    throw new OutputError(code, message)
  }
  const message =
    'This source is where its own output belongs, so the client reads it untranslated. Move it to a source folder to have it compiled.'
  draft.diagnostics.push({ severity: 'warning', code, message, path: draft.prefix + file })
}
