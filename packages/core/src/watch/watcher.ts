// Keeps the snapshot up to date from events or by polling, and tells when a build is due.
import path from 'node:path'
import type { Compilation } from '../compiler.ts'
import { attempt, check, invalidate, look, snapshot, statOf } from '../fs/snapshot.ts'
import { isUnused } from '../fs/steps.ts'
import type { Cache } from '../types/cache.ts'
import { watchEvents, type Events } from './events.ts'
import { ignoredBy, isOutdated, type Inputs, type IsIgnored } from './inputs.ts'

/** Long enough for the steps of one save: truncate and write, or write and rename. */
const DEBOUNCE_MS = 5
const POLL_INTERVAL_MS = 300

/** A bundler's own watcher, where it reports every event of a folder, with its path. */
export interface HostWatcher {
  /**
   * Resolves when `covers` can be asked. After `onLost`, events may have been missed, and `covers`
   * has to be asked again.
   */
  listen(onEvent: (file: string) => void, onLost: () => void): Promise<void>
  /** Whether it reports the events of this folder's own entries. */
  covers: (folder: string) => boolean
}

export interface WatchOptions {
  /** Absolute. The folders above it are not expected to be replaced. */
  root: string
  /** Absolute paths that the host writes. */
  ignored?: string[]
  /** Poll the disk, for a file system that sends no events. A number is the interval in ms. */
  poll?: boolean | number
  host?: HostWatcher
  /** Whether watching keeps the process running. */
  persistent?: boolean
}

export interface Watcher {
  /** Runs `work`, which compiles with the watcher's cache before it first waits. */
  compile<T>(work: () => T): T
  /** Watches what was read since `compile`. `result` is absent if the build threw. */
  follow(result: Compilation | undefined): void
  close(): void
}

/** Undefined for no polling. The variables are those that the bundlers' watchers read. */
function pollInterval({ poll }: WatchOptions): number | undefined {
  const { CHOKIDAR_USEPOLLING, CHOKIDAR_INTERVAL, WATCHPACK_POLLING } = process.env
  const isSet = (value?: string) => !/^(?:0|false|)$/i.test(value ?? '')
  if (!poll && !isSet(CHOKIDAR_USEPOLLING) && !isSet(WATCHPACK_POLLING)) return undefined
  const intervals = [CHOKIDAR_INTERVAL, WATCHPACK_POLLING, poll === true ? 0 : poll].map(Number)
  return intervals.find((interval) => interval > 0) ?? POLL_INTERVAL_MS
}

export function createWatcher(cache: Cache, options: WatchOptions, onChange: () => void): Watcher {
  const { root, persistent = false, host } = options
  const pending = new Set<string>()
  /** The reads that have changed since the last build compiled. */
  const changed: Inputs = new Map()
  /** Absent between `compile` and `follow`, when it is not known yet what the build writes. */
  let isIgnored: IsIgnored | undefined
  let events: Events | undefined
  let debounce: NodeJS.Timeout | undefined
  let poller: NodeJS.Timeout | undefined
  /** The files that the last errors were about. */
  let blamed = new Set<string>()
  let startedAt = 0
  let hostReady: Promise<void> | undefined
  let isClosed = false

  function onEvent(file: string): void {
    // A file that is written all the time, such as a log, must not put the build off for ever.
    if (pending.has(file) || isClosed) return
    pending.add(file)
    debounce = debounce?.refresh() ?? setTimeout(settle, DEBOUNCE_MS)
  }

  /** Spares reading a file again for an event that has left it as it was. */
  function isUntouched(file: string): boolean {
    const entry = cache.entries.get(file)
    return entry?.isStable === true && entry.stamp === look(file).stamp
  }

  function watchInputs(): void {
    if (poller || isClosed) return
    if (!events) {
      const onError = () => poll(POLL_INTERVAL_MS)
      events = watchEvents({ root, persistent, isCovered: host?.covers, onEvent, onError })
      for (const { path: file, reads } of cache.entries.values())
        if (Object.keys(reads).length > 0) events.add(file, 'list' in reads)
    }
    events.start()
    cache.trustsEvents = true
  }

  function stopEvents(): void {
    events?.close()
    events = undefined
    pending.clear()
    cache.trustsEvents = false
  }

  function restartEvents(): void {
    stopEvents()
    check(cache)
    watchInputs()
  }

  function onHostLost(): void {
    if (!events) return
    restartEvents()
    reportChange()
  }

  function poll(interval: number): void {
    stopEvents()
    poller ??= setInterval(() => {
      check(cache)
      reportChange()
    }, interval)
    if (!persistent) poller.unref()
  }

  function takeEvents(): void {
    const files = [...pending]
    pending.clear()
    if (files.some((file) => events?.isReplaced(file))) {
      // The system goes on watching the old folders, wherever they are now.
      restartEvents()
    } else {
      const touched = files.filter((file) => !isUntouched(file))
      if (touched.length > 0) invalidate(cache, touched, { isShallow: true })
    }
  }

  function settle(): void {
    takeEvents()
    reportChange()
  }

  function reportChange(): void {
    if (!isIgnored) return
    const needed = [...changed].filter(([read]) => !isUnused(cache, read))
    if (isOutdated(new Map(needed), isIgnored)) onChange()
  }

  /**
   * An error can be about a file that stands in the way of the output, which is not compared through
   * the snapshot. Returns whether one may have changed between that comparison and now.
   */
  function readBlamed({ root, diagnostics }: Compilation): boolean {
    const before = blamed
    const errors = diagnostics.filter(({ severity }) => severity === 'error')
    blamed = new Set(errors.flatMap(({ path: file }) => (file ? path.resolve(root, file) : [])))
    const { typeOf, read } = snapshot(cache)
    const unseen = [...blamed].filter((file) => !before.has(file) && !cache.entries.has(file))
    for (const file of blamed) if (typeOf(file) === 'file') attempt(() => read(file))
    return unseen.some((file) => (statOf(file)?.ctimeMs ?? Infinity) > startedAt)
  }

  cache.observer = {
    onRead: (file, kind) => events?.add(file, kind === 'list'),
    onChange(file, kind, read) {
      if (!changed.has(read)) changed.set(read, { file, kind, seen: read.value })
    },
  }
  const interval = pollInterval(options)
  if (interval) poll(interval)
  return {
    compile(work) {
      takeEvents()
      isIgnored = undefined
      startedAt = Date.now()
      try {
        return work()
      } finally {
        changed.clear()
      }
    },

    follow(result) {
      if (isClosed) return
      const isMissed = result !== undefined && readBlamed(result)
      isIgnored = ignoredBy(result, options.ignored)
      if (events || poller || !host) watchInputs()
      else hostReady ??= host.listen((file) => events?.notify(file), onHostLost).then(watchInputs)
      if (isMissed) onChange()
      else reportChange()
    },

    close() {
      isClosed = true
      isIgnored = cache.observer = undefined
      clearTimeout(debounce)
      clearInterval(poller)
      stopEvents()
    },
  }
}
