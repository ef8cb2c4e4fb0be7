import fs from 'node:fs'
import path from 'node:path'
import { relativePath } from '../model/paths.ts'
import { systemCode } from './problems.ts'

// Unless it says otherwise, a path in this folder is relative to the base, with `/`.
export const STATE = '.agentmill'
export const MANIFEST = `${STATE}/manifest.json`
/** The manifest that a build is working towards. It exists only while files are being replaced. */
export const PENDING = `${STATE}/pending.json`
export const STAGE = `${STATE}/stage`
export const BACKUP = `${STATE}/backup`

const ESCAPES = /(^|\/)(\.{0,2}|\.git)(\/|$)|^[a-z]:|[\\\0]/i
const RESERVED = /^\.agentmill($|\/(manifest\.json|pending\.json|stage|backup|lock-[^/]*)(\/|$))/i

export function isOutputPath(file: string): boolean {
  return !ESCAPES.test(file) && !RESERVED.test(file)
}

/** What a path in the base starts with when seen from the root. */
export function prefixOf(root: string, base: string): string {
  const folder = relativePath(root, base)
  return folder === '' ? '' : `${folder}/`
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '')) return undefined
    throw error
  }
}

export function statOf(absolute: string): fs.Stats | undefined {
  return unlessMissing(() => fs.lstatSync(absolute, { throwIfNoEntry: false }))
}

/** Like `realpath`, but also for what does not exist yet, and for a link to that. */
export function resolveLinks(absolute: string): string {
  const real = unlessMissing(() => fs.realpathSync.native(absolute))
  if (real !== undefined) return real
  if (path.dirname(absolute) === absolute) return absolute
  const folder = resolveLinks(path.dirname(absolute))
  const file = path.join(folder, path.basename(absolute))
  return statOf(file)?.isSymbolicLink()
    ? resolveLinks(path.resolve(folder, fs.readlinkSync(file)))
    : file
}
