// The dev server's own watcher, as a source of events for the folders that it watches anyway.
//
// It leaves out node_modules and what `server.watch.ignored` names, and `add` takes a folder outside
// the root only with all that is below it. It also stays with a folder that another has replaced.
// The core watches those folders itself.
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ViteDevServer } from 'vite'
import * as core from '../../../core/src/index.ts'

const SCAN_PAUSE_MS = 50
const MAX_SCAN_PAUSES = 20

/** Outlasts a server, because after a restart its successor shares its watches, also void ones. */
const lostFolders = new Set<string>()

function isLost(folder: string): boolean {
  const above = path.dirname(folder)
  return lostFolders.has(folder) || (above !== folder && isLost(above))
}

function isRealFolder(folder: string): boolean {
  try {
    return fs.statSync(folder).isDirectory() && fs.realpathSync.native(folder) === folder
  } catch {
    return false
  }
}

export function devServerWatcher({ watcher, config }: ViteDevServer): core.HostWatcher | undefined {
  const { usePolling, useFsEvents, depth, cwd } = watcher.options
  // With FSEvents, only the first server of a process gets raw events.
  if (usePolling || useFsEvents || depth !== undefined || cwd !== undefined) return undefined
  const root = path.resolve(config.root)
  const watched = new Set<string>()
  /** The folders for which the core relies on us. */
  const covered = new Set<string>()
  let listeners: { onEvent: (file: string) => void; onLost: () => void } | undefined

  function lose(folder: string): void {
    if (!watched.has(folder) && !isRealFolder(folder)) return
    lostFolders.add(folder)
    if (![...covered].some((each) => core.isInside(each, folder))) return
    covered.clear()
    listeners?.onLost()
  }

  // The other events leave out a new mode, and a second save within 50 ms of the first.
  watcher.on('raw', (type, name: string | null, { watchedPath }: { watchedPath: string }) => {
    if (!name) {
      listeners?.onLost()
      return
    }
    const file = path.resolve(watchedPath, name)
    if (type === 'rename') lose(file)
    // The root has no watched folder above it, and reports its own end under its name.
    if (type === 'rename' && file === path.join(root, path.basename(root))) lose(root)
    listeners?.onEvent(file)
  })
  watcher.on('error', () => lose(root))
  const unwatch = watcher.unwatch.bind(watcher)
  watcher.unwatch = (paths) => {
    for (const each of [paths].flat()) lose(path.resolve(each))
    return unwatch(paths)
  }

  /** `ready` comes early when a path to watch is absent, as most `.env` files are. */
  async function scanned(): Promise<Record<string, string[] | undefined>> {
    let folders = {}
    for (let pauses = 0, before = -1; pauses < MAX_SCAN_PAUSES; pauses++) {
      await sleep(SCAN_PAUSE_MS, undefined, { ref: false })
      folders = watcher.getWatched()
      const count = Object.values(folders).flat().length
      if (count === before) break
      before = count
    }
    return folders
  }

  return {
    async listen(onEvent, onLost) {
      listeners = { onEvent, onLost }
      const folders = await scanned()
      // A folder is listed before it is watched, but its entries only afterwards.
      const add = (folder: string) => {
        const names = folders[folder] ?? []
        if (names.length > 0) watched.add(folder)
        for (const name of names) add(path.join(folder, name))
      }
      if (folders[path.dirname(root)]?.includes(path.basename(root))) add(root)
    },
    covers(folder) {
      const isCovered = watched.has(folder) && !isLost(folder) && isRealFolder(folder)
      if (isCovered) covered.add(folder)
      return isCovered
    },
  }
}
