// Tells when a compilation is out of date. Bundlers' watchers cannot serve here: most watch a
// folder only with all that is below it, and the root holds our output and theirs.
import fs from 'node:fs'
import path from 'node:path'
import type { Compilation } from '../compile.ts'
import { isInside } from '../discover/tree.ts'
import { watchRules, type WatchContext, type WatchRules } from './rules.ts'
import { fingerprint, hasLostSource, isChangedSince, scanWatched, type Scan } from './scan.ts'

export interface WatchOptions extends WatchContext {
  /** Look at the disk at intervals, for a file system that sends no events. */
  poll?: boolean
  /** Whether watching keeps the process running. */
  persistent?: boolean
}

export interface Watcher {
  /** Watches what `result` depends on. `startedAt` is the time before it read anything. */
  follow(result: Compilation, startedAt: number): void
  close(): void
}

const POLL_INTERVAL_MS = 300
/** The system has no watches left, or none for this file system. */
const CANNOT_WATCH = new Set(['ENOSPC', 'EMFILE', 'ENFILE', 'ENOSYS', 'ENOTSUP'])

export function createWatcher(options: WatchOptions, onChange: () => void): Watcher {
  const { persistent = false } = options
  const handles = new Map<string, fs.FSWatcher>()
  let files = new Set<string>()
  let rules: WatchRules | undefined
  let isPolling = options.poll ?? /^(?:1|true)$/i.test(process.env.CHOKIDAR_USEPOLLING ?? '')
  let poller: NodeJS.Timeout | undefined
  let isClosed = false

  function open(place: string, listener: fs.WatchListener<string>): void {
    if (isPolling || handles.has(place)) return
    try {
      const handle = fs.watch(place, { persistent }, listener)
      handle.on('error', () => renew(place))
      handles.set(place, handle)
    } catch (error) {
      isPolling = CANNOT_WATCH.has((error as NodeJS.ErrnoException).code ?? '')
    }
  }

  function release(isDone: (place: string) => boolean): void {
    for (const [place, handle] of handles) {
      if (!isDone(place)) continue
      handle.close()
      handles.delete(place)
    }
  }

  function scan(from?: string): Scan {
    const found = scanWatched(rules!, from, (folder) =>
      open(folder, (event, name) => {
        const file = path.join(folder, name ?? '')
        if (event === 'rename' || name === null) renew(file)
        else if (files.has(file) && rules!.reads(file)) onChange()
      }),
    )
    for (const link of found.links) open(link, () => renew(link))
    return found
  }

  /** Something came, went or was replaced at `place`, which may be a whole folder. */
  function renew(place: string): void {
    let hadFiles = files.delete(place)
    if (handles.has(place)) {
      release((each) => isInside(each, place))
      for (const file of files) if (isInside(file, place)) hadFiles = files.delete(file)
    }
    const found = scan(place).files
    for (const file of found) files.add(file)
    if (isPolling) poll()
    if (hadFiles || found.size > 0) onChange()
  }

  function poll(): void {
    release(() => true)
    clearInterval(poller)
    let last = fingerprint(rules!)
    poller = setInterval(() => {
      const before = last
      last = fingerprint(rules!)
      if (last !== before) onChange()
    }, POLL_INTERVAL_MS)
    if (!persistent) poller.unref()
  }

  return {
    follow(result, startedAt) {
      const next = watchRules(result, options)
      if (isClosed || next.key === rules?.key) return
      rules = next
      const watched = isPolling ? new Set<string>() : files
      const found = scan()
      files = found.files
      release((place) => !found.folders.has(place) && !found.links.has(place))
      if (isPolling) poll()
      // Nothing was watching these yet, between the moment they were read and now.
      const unseen = [...files].filter((file) => !watched.has(file) && next.reads(file))
      // The event of a removal may still be on its way, and would find the file forgotten.
      const isMissed =
        [...watched].some((file) => !files.has(file) && next.lists(file)) ||
        hasLostSource(result, files)
      if (isMissed || unseen.some((file) => isChangedSince(file, startedAt))) onChange()
    },

    close() {
      isClosed = true
      clearInterval(poller)
      release(() => true)
    },
  }
}
