// A lock between builds that write in the same folder.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { hashOf } from './content.ts'
import { LOCAL, MANIFEST, STATE, statOf, unlessMissing } from './disk.ts'
import { systemCode } from './errors.ts'
import { removeIfEmpty } from './replace.ts'

/** For a holder whose process cannot be checked: it is on another machine, or its id was reused. */
const STALE_AFTER_MS = 120_000

/** Tells a process's threads apart, each of which loads this module anew. */
const THREAD = Math.random().toString(36).slice(2)

/**
 * Each build writes a lock file of its own, and holds the lock if it then sees no other.
 * With one shared file, removing a stale lock could remove a live one that has just replaced it.
 * Returns the release function, which must be called before the next `await`.
 */
export function tryLock(base: string): (() => void) | undefined {
  const folder = path.join(base, STATE)
  const host = hashOf(os.hostname())
  const own = `lock-${host}-${process.pid}-${THREAD}`
  const made = makeFolder(folder) ?? folder
  const release = () => {
    fs.rmSync(path.join(folder, own), { force: true })
    let empty = folder
    while (removeIfEmpty(empty) && empty.length > made.length) empty = path.dirname(empty)
  }
  let isHeld = false
  try {
    // A build that releases its lock may remove the empty folder at any moment.
    const names = unlessMissing(() => {
      fs.writeFileSync(path.join(folder, own), '')
      return fs.readdirSync(folder)
    })
    const others = names?.filter((name) => name.startsWith('lock-') && name !== own)
    isHeld = others?.every((name) => removeIfStale(path.join(folder, name), host)) ?? false
    return isHeld ? release : undefined
  } finally {
    if (!isHeld) release()
  }
}

/** Waits for the lock, and holds it while `work` runs. */
export async function withLock(base: string, work: () => void): Promise<void> {
  let release
  while (!(release = tryLock(base))) await backOff()
  try {
    work()
  } finally {
    release()
  }
}

export function waitingNotice(folder: string): string {
  return `agentmill is waiting for another build. If none is running, delete ${folder}/lock-*, or wait: a lock expires after ${STALE_AFTER_MS / 1000} seconds.`
}

/** Waits for a random time, so that two builds do not retry in step. */
export function backOff(): Promise<void> {
  return sleep(20 + Math.random() * 80)
}

/** Tries twice, because a build that releases its lock may remove a parent folder in between. */
function makeFolder(folder: string): string | undefined {
  const make = () => fs.mkdirSync(folder, { recursive: true })
  return unlessMissing(make) ?? make()
}

function removeIfStale(file: string, ownHost: string): boolean {
  const stats = statOf(file)
  if (!stats) return true
  const [, host, pid] = path.basename(file).split('-')
  const isOld = Math.abs(Date.now() - stats.mtimeMs) > STALE_AFTER_MS
  if (!isOld && (host !== ownHost || isRunning(Number(pid)))) return false
  fs.rmSync(file, { force: true })
  return true
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return systemCode(error) === 'EPERM'
  }
}

/** Changes whenever a build writes here. Undefined while one runs, or after one was interrupted. */
export function idleStamp(base: string): string | undefined {
  const folder = path.join(base, STATE)
  const stats = statOf(folder)
  if (!stats?.isDirectory()) return 'none'
  const names = unlessMissing(() => fs.readdirSync(folder))
  if (!names || names.some((name) => /^(lock-|stage$|pending\.json$)/.test(name))) return undefined
  return `${stats.ino} ${stats.mtimeMs} ${statOf(path.join(base, MANIFEST))?.ino} ${statOf(path.join(base, LOCAL))?.ino}`
}
