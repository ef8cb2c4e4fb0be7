// Answers what is ours at a path, so that it is never read back as a source and its origin can be shown.
import fs from 'node:fs'
import path from 'node:path'
import type { Owner, SettingsEntry } from '../types/artifact.ts'
import { joinOwners } from '../utils/definitions.ts'
import { relativePath } from '../utils/paths.ts'
import { matchesHash } from './content.ts'
import { openDisk, resolveLinks } from './disk.ts'
import { OutputError } from './errors.ts'
import { partsOf, type SharedRecord } from './manifest.ts'
import { findBlock } from './merge/block.ts'
import { normalise, splitBlock } from './merge/sections.ts'
import { emptyShare, mergeShare } from './merge/share.ts'
import { isAsRecorded } from './reconcile.ts'
import { readState } from './recovery.ts'

/** What keeps a file from being edited is reported when it is written. */
function unlessInvalid<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof OutputError) return undefined
    throw error
  }
}

/** Our block in an instruction file, with its marks. */
export function blockRange(text: string): { start: number; end: number } | undefined {
  return unlessInvalid(() => findBlock(text))
}

function recordOf(root: string, file: string): SharedRecord | undefined {
  const base = resolveLinks(root)
  const real = relativePath(base, resolveLinks(path.resolve(root, file)))
  return unlessInvalid(() => readState(openDisk(base)).manifest.shared.get(real))
}

/** The entries that a build has put into a settings file. `file` may lead through links. */
export function ourEntries(root: string, file: string): SettingsEntry[] {
  return recordOf(root, file)?.entries?.filter(({ adopted }) => !adopted) ?? []
}

/** The text of an instruction, ignore or settings file as it would be after `clean`. */
export function withoutOurPart(root: string, file: string, text: string): string {
  const isSettings = /\.(jsonc?|toml)$/i.test(file)
  const record = isSettings ? recordOf(root, file) : undefined
  const blockFormat = /(?:^|\/)\.\w+ignore$/.test(file) ? 'ignore' : 'markdown'
  const format = record?.format ?? (isSettings ? undefined : blockFormat)
  if (!format) return text
  const input = { text, record, keep: () => false, onConflict: () => undefined }
  const merged = unlessInvalid(() => mergeShare(emptyShare(format), input))
  return merged ? (merged.text ?? (format === 'json' ? '{}\n' : '')) : text
}

/** Whether such a file holds more than our part. */
export function holdsUserText(root: string, file: string, text: string): boolean {
  return !/^\s*(?:\{\s*\})?\s*$/.test(withoutOurPart(root, file, text))
}

interface RecordedPath extends Owner {
  /** Only a block or some entries in the file are ours. */
  isShared: boolean
  isEdited: boolean
  /** Whether this is what was last written: a whole file, our settings, or our block. */
  wasWritten: (content: string | Uint8Array) => boolean
}

/** What the manifest in `base` says of a path. Both are relative to the root. */
export function recordedAt(root: string, file: string, base = ''): RecordedPath | undefined {
  const disk = openDisk(resolveLinks(path.resolve(root, base)))
  const real = relativePath(disk.base, resolveLinks(path.resolve(root, file)))
  const manifest = unlessInvalid(() => readState(disk).manifest)
  const [whole, record] = [manifest?.files.get(real), manifest?.shared.get(real)]
  if (!whole && !record) return undefined
  const bytes = disk.stat(real)?.isFile() ? fs.readFileSync(disk.absolute(real)) : undefined
  if (whole) {
    const { targets, sources, hash } = whole
    const isEdited = bytes !== undefined && !isAsRecorded(real, bytes, whole)
    const wasWritten = (content: string | Uint8Array) => matchesHash(Buffer.from(content), hash)
    return { targets, sources, isShared: false, isEdited, wasWritten }
  }

  const hasEdits = (text: string | undefined) => {
    let hasConflict = false
    const input = { text, record, keep: () => false, onConflict: () => void (hasConflict = true) }
    unlessInvalid(() => mergeShare(emptyShare(record!.format), input))
    return hasConflict
  }
  const isEdited = hasEdits(bytes?.toString())
  const wasWritten = (content: string | Uint8Array) => {
    const text = Buffer.from(content).toString()
    if (record!.format !== 'markdown') return !hasEdits(text)
    const body = normalise(unlessInvalid(() => findBlock(text))?.body ?? text)
    const exact = record!.sections?.map((section) => ({ ...section, fingerprint: undefined }))
    return splitBlock(body, exact ?? []) !== undefined
  }
  return { ...joinOwners(partsOf(record!)), isShared: true, isEdited, wasWritten }
}
