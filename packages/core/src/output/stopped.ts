// Reads and writes the record of stopped behaviors, which the launcher honours.
import fs from 'node:fs'
import path from 'node:path'
import { compareText } from '../utils/data.ts'
import { parseStopped, STOPPED_FILE } from '../utils/stopped.ts'
import { jsonFile } from '../utils/text.ts'
import { STATE, statOf, unlessMissing } from './disk.ts'
import { withLock } from './lock.ts'
import { pruneFolders, removeAll } from './replace.ts'
import { LOCAL_IGNORE_FILE } from './store.ts'

/** Undefined if the record cannot be read, which stops nothing. */
export function readStopped(root: string): string[] | undefined {
  try {
    const text = unlessMissing(() => fs.readFileSync(path.join(root, STOPPED_FILE), 'utf8'))
    return text === undefined ? [] : parseStopped(text)
  } catch {
    return undefined
  }
}

export function hasStopped(root: string): boolean {
  const real = (folder: string) => statOf(path.join(root, folder))?.isDirectory() === true
  const isInProject = real(STATE) && real(path.dirname(STOPPED_FILE))
  return isInProject && statOf(path.join(root, STOPPED_FILE)) !== undefined
}

export function removeStopped(root: string): void {
  if (!hasStopped(root)) return
  removeAll(path.join(root, STOPPED_FILE))
  pruneFolders(root, [STOPPED_FILE], new Set())
}

function save(root: string, behaviors: string[]): void {
  const file = path.join(root, STOPPED_FILE)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  // A fresh clone has the hooks, but has never been built.
  const [ignoreFile, pattern] = LOCAL_IGNORE_FILE
  if (!statOf(path.join(root, ignoreFile))) fs.writeFileSync(path.join(root, ignoreFile), pattern)
  const temporary = `${file}.new`
  removeAll(temporary)
  fs.writeFileSync(temporary, jsonFile({ behaviors }), { flag: 'wx' })
  if (statOf(file)?.isDirectory()) removeAll(file)
  fs.renameSync(temporary, file)
}

/** Replaces a record that cannot be read. */
export async function setStopped(root: string, id: string, isStopped: boolean): Promise<void> {
  await withLock(root, () => {
    const others = (readStopped(root) ?? []).filter((each) => each !== id)
    const ids = isStopped ? [...others, id].sort(compareText) : others
    if (ids.length > 0) save(root, ids)
    else removeStopped(root)
  })
}
