// What each import did, with a copy of every file that it took over or edited. No build removes it.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { attempt } from '../fs/tree.ts'
import type { Owner } from '../types/artifact.ts'
import { isData } from '../utils/data.ts'
import { jsonFile, tryParseJson } from '../utils/text.ts'
import { BACKUP, isOutputPath, unlessMissing } from './disk.ts'
import { OutputError } from './errors.ts'

export const IMPORTS = `${BACKUP}/import`
export const RECORD = `${IMPORTS}/record.json`

export interface SavedOriginal extends Partial<Owner> {
  path: string
  /** The name of its copy. */
  hash: string
  mode: number
  /** The hash of the file as the import left it, less what a build had put there. */
  left: string
}

export interface ImportRecord {
  /** A build had installed something before. */
  wasInstalled: boolean
  originals: SavedOriginal[]
  created: { path: string; hash: string }[]
  /** The symbolic links that it removed, because the clients at their ends may get different files. */
  links: { path: string; target: string }[]
}

/** Of the exact bytes, unlike the manifest's. */
export function digest(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex')
}

function isRecord(record: unknown): record is ImportRecord {
  const isFile = (file: unknown) =>
    isData(file) &&
    typeof file.path === 'string' &&
    isOutputPath(file.path) &&
    /^[\da-f]{64}$/.test(String(file.hash))
  const areFiles = (list: unknown) => Array.isArray(list) && list.every(isFile)
  const isLink = (link: unknown) =>
    isData(link) && isOutputPath(String(link.path)) && typeof link.target === 'string'
  const areLinks = (list: unknown) => Array.isArray(list) && list.every(isLink)
  return (
    isData(record) &&
    areFiles(record.originals) &&
    areFiles(record.created) &&
    areLinks(record.links)
  )
}

/** The oldest first. */
export function readImports(root: string): ImportRecord[] {
  const text = unlessMissing(() => fs.readFileSync(path.join(root, RECORD), 'utf8'))
  const records = text === undefined ? [] : tryParseJson(text)
  if (Array.isArray(records) && records.every(isRecord)) return records
  const message = `The record of earlier imports is damaged. The originals are the other files in ${IMPORTS}: take those that you need, and delete that folder.`
  throw new OutputError('output-conflict', message)
}

export function hashAt(root: string, file: string): string | undefined {
  return attempt(() => digest(fs.readFileSync(path.join(root, file))))
}

export function savedContent(root: string, { hash }: SavedOriginal): Buffer {
  return fs.readFileSync(path.join(root, IMPORTS, hash))
}

export function saveImport(root: string, record: ImportRecord, contents: Buffer[]): void {
  const at = (file: string) => path.join(root, file)
  const text = jsonFile([...readImports(root), record])
  fs.mkdirSync(at(IMPORTS), { recursive: true })
  // An original may be a file that Git ignores because of its secrets.
  fs.writeFileSync(at(`${IMPORTS}/.gitignore`), '*\n')
  for (const content of contents)
    fs.writeFileSync(at(`${IMPORTS}/${digest(content)}`), content, { mode: 0o600 })
  fs.writeFileSync(at(`${RECORD}.next`), text)
  fs.renameSync(at(`${RECORD}.next`), at(RECORD))
}
