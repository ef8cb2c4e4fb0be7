// The writing half of `import`: saves the originals, creates the sources, and records the originals
// in the manifest.
import fs from 'node:fs'
import type { Owner } from '../types/artifact.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { hashOf } from './content.ts'
import { isOutputPath, leadsOutside, MANIFEST, STAGE, statOf } from './disk.ts'
import { startDraft } from './draft.ts'
import { OutputError, toDiagnostic } from './errors.ts'
import { digest, readImports, RECORD, saveImport, type ImportRecord } from './import-record.ts'
import { withLock } from './lock.ts'
import { formatManifest, type Manifest } from './manifest.ts'
import { withoutOurPart } from './our-part.ts'
import { removeAll } from './replace.ts'
import { recover, writeThroughStage } from './write.ts'

interface File {
  path: string
  content: Buffer
}

export interface Takeover {
  root: string
  /** Written in this order, and never over another file. */
  created: (File & { mode?: number })[]
  /** Recorded as output, so that the next install replaces or removes them. */
  originals: (File & Owner & { mode: number })[]
  /** Removed, since a build cannot write different files through one. */
  links: ImportRecord['links']
  /** Settings files and the config, which stay the user's. */
  edited: (File & { mode: number; next: Buffer })[]
}

/** Writes the sources, and only then records their originals as ours. */
export async function takeOver(takeover: Takeover, isDryRun: boolean): Promise<Diagnostic[]> {
  const { root, created, originals, edited } = takeover
  const progress = { path: MANIFEST }
  try {
    // A manifest that cannot be read stops a dry run too.
    open(root)
    readImports(root)
    if (isDryRun || created.length + originals.length + edited.length === 0) return []
    await withLock(root, () => apply(takeover, progress))
    return []
  } catch (error) {
    return [toDiagnostic(error, progress.path)]
  }
}

function open(root: string) {
  const folder = { root, base: '', outputs: [], keep: () => true, force: false }
  return startDraft({ ...folder, sources: new Set() })
}

/** Undoing starts with `clean`, so a file is saved as that would leave it. */
function save(
  { root, created, originals, links, edited }: Takeover,
  { files, shared }: Manifest,
): void {
  const ownPart = (path: string, content: Buffer) =>
    shared.has(path) ? Buffer.from(withoutOurPart(root, path, content.toString())) : content
  const all: (File & Partial<Owner> & { mode: number; next?: Buffer })[] = [...originals, ...edited]
  const saved = all.filter(({ path }) => isOutputPath(path))
  const record = {
    links,
    wasInstalled: files.size + shared.size > 0,
    created: created
      .filter(({ path }) => isOutputPath(path) && !statOf(`${root}/${path}`))
      .map(({ path, content }) => ({ path, hash: digest(content) })),
    originals: saved.map(({ path, content, next = content, mode, targets, sources }) => {
      const [hash, left] = [digest(ownPart(path, content)), digest(ownPart(path, next))]
      return { path, hash, left, mode, targets, sources }
    }),
  }
  const contents = saved.map(({ path, content }) => ownPart(path, content))
  saveImport(root, record, contents)
}

function apply(takeover: Takeover, progress: { path: string }): void {
  const { root, created, originals, edited } = takeover
  const draft = open(root)
  const { absolute } = draft.disk
  const { files, shared } = draft.state.manifest
  const manifest = { ...draft.state.manifest, files: new Map(files), shared: new Map(shared) }

  recover(draft)
  try {
    progress.path = RECORD
    save(takeover, manifest)
    for (const { path, content, mode } of created) {
      progress.path = path
      if (!statOf(absolute(path))) writeThroughStage(draft.disk, path, content, mode)
      else if (!draft.disk.read(path).equals(content)) {
        const message = 'This file appeared during the import. Import again.'
        throw new OutputError('output-conflict', message)
      }
    }
    for (const { path, next, mode } of edited) {
      progress.path = path
      writeThroughStage(
        draft.disk,
        draft.disk.locateThroughLink(path) ?? leadsOutside(),
        next,
        mode,
      )
    }
    for (const { path } of takeover.links) fs.unlinkSync(absolute((progress.path = path)))
    progress.path = MANIFEST
    // A name that no manifest can hold stays the user's.
    for (const { path, content, targets, sources } of originals) {
      if (!isOutputPath(path)) continue
      manifest.files.set(path, { hash: hashOf(content), targets, sources })
      manifest.shared.delete(path)
    }
    if (originals.length > 0) writeThroughStage(draft.disk, MANIFEST, formatManifest(manifest)!)
  } finally {
    removeAll(absolute(STAGE))
  }
}
