// File system events for a set of paths: from the host's watcher for the folders that it covers, and
// from watchpack for the others. An event is only a hint: the snapshot decides what has changed.
import fs from 'node:fs'
import path from 'node:path'
import type Watchpack from 'watchpack'
import { attempt, statOf } from '../fs/snapshot.ts'
import { isInside } from '../fs/tree.ts'
import { lazyModule } from '../utils/memo.ts'
import { foldPath } from '../utils/paths.ts'

const loadWatchpack = lazyModule<typeof Watchpack>('watchpack')

interface EventOptions {
  root: string
  persistent: boolean
  /** Whether the host watches this folder, and passes its events to `notify`. */
  isCovered?: (folder: string) => boolean
  onEvent: (file: string) => void
  /** The system cannot watch a folder. */
  onError: () => void
}

/** All paths are absolute. */
export interface Events {
  /** Watches a path, which may be absent. With `isListed`, also its entries, but nothing below them. */
  add(file: string, isListed: boolean): void
  /** Each added path gets one event once it is watched, for a change before that. */
  start(): void
  /** Takes an event about any path. */
  notify(file: string): void
  /** Whether a folder or symlink came, went or was replaced here. Watches below it are then void. */
  isReplaced(file: string): boolean
  close(): void
}

const linkTarget = (link: string) =>
  attempt(() => path.resolve(fs.realpathSync.native(path.dirname(link)), fs.readlinkSync(link)))

/** Tells one folder or symlink from the next at its path. Empty for a file, and for nothing. */
function identityOf(file: string): string {
  const stats = attempt(() => fs.lstatSync(file, { throwIfNoEntry: false }))
  if (stats?.isSymbolicLink()) return `link ${linkTarget(file)}`
  return stats?.isDirectory() ? `folder ${stats.ino} ${stats.birthtimeMs} ${stats.mode}` : ''
}

export function watchEvents(options: EventOptions): Events {
  const { root, persistent, isCovered, onEvent, onError } = options
  const identities = new Map<string, string>()
  /** By the folded path of an event, the watched paths that it concerns: itself, and links to it. */
  const concerned = new Map<string, Set<string>>()
  const listed = new Set<string>()
  const opened = new Set<string>()
  const unopened: string[] = []
  const unconfirmed: string[] = []

  function notify(file: string): void {
    const watched = concerned.get(foldPath(file))
    if (watched) for (const each of watched) onEvent(each)
    if (!watched?.has(file) && listed.has(path.dirname(file))) onEvent(file)
  }

  const watchpack = new (loadWatchpack())({
    depth: 0,
    persistent,
    // watchpack emits nothing while a file's mtime stays the same, as after `chmod`, or when another
    // folder takes a folder's name. It does ask this function about every event of the system.
    ignored: (file: string) => (notify(file), false),
  })
  watchpack.on('change', notify).on('remove', notify)
  watchpack.on('error', (error) => {
    // The folder above reports new permissions.
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') onError()
  })
  watchpack.on('ready', () => {
    for (const file of unconfirmed.splice(0)) onEvent(file)
  })

  function open(folder: string): void {
    if (opened.has(folder)) return
    opened.add(folder)
    if (isCovered?.(folder)) return
    // Below the root, the folder above reports one that appears.
    if (isInside(root, folder) || statOf(folder)?.isDirectory()) unopened.push(folder)
  }

  /** Watches `file` in its folder, and every folder and symlink on the way to it, for `owner`. */
  function track(file: string, owner = file): void {
    const key = foldPath(file)
    const owners = concerned.get(key) ?? new Set()
    if (owners.has(owner)) return
    concerned.set(key, owners.add(owner))
    if (owner === file) {
      identities.set(file, identityOf(file))
      unconfirmed.push(file)
      if (isInside(root, file)) return
      open(path.dirname(file))
      if (path.dirname(file) !== file) track(path.dirname(file))
    } else track(file)
    const target = identities.get(file)!.startsWith('link') && linkTarget(file)
    if (target) track(target, owner)
  }

  return {
    add(file, isListed) {
      if (!identities.has(file)) track(file)
      if (!isListed || listed.has(file)) return
      listed.add(file)
      unconfirmed.push(file)
      open(file)
    },
    start() {
      if (unconfirmed.length > 0) watchpack.add({ directories: unopened.splice(0) })
    },
    notify,
    isReplaced: (file) => identities.has(file) && identities.get(file) !== identityOf(file),
    close: () => watchpack.close(),
  }
}
