// What is on the disk of all that the watch rules ask for.
import fs from 'node:fs'
import path from 'node:path'
import type { Compilation } from '../compile.ts'
import { isInside } from '../discover/tree.ts'
import type { WatchRules } from './rules.ts'

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20

export interface Scan {
  folders: Set<string>
  files: Set<string>
  /** The files that are symbolic links, whose changes their folder does not tell of. */
  links: Set<string>
}

/** Scans everything, or only `from` and what is below it. `onFolder` runs before its listing. */
export function scanWatched(
  rules: WatchRules,
  from?: string,
  onFolder?: (folder: string) => void,
): Scan {
  const scan: Scan = { folders: new Set(), files: new Set(), links: new Set() }

  function visitFolder(folder: string, trail: string[]): void {
    if (scan.folders.has(folder)) return
    scan.folders.add(folder)
    onFolder?.(folder)
    for (const entry of attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      visit(path.join(folder, entry.name), entry, trail)
    }
  }

  /** `trail` holds the real paths of the folders above, nearest first. */
  function visit(file: string, entry: fs.Dirent | fs.Stats, trail: string[]): void {
    const isLink = entry.isSymbolicLink()
    if ((isLink ? statOf(file) : entry)?.isDirectory()) {
      if (!rules.enters(file)) return
      const real = isLink ? realOf(file) : path.join(trail[0]!, path.basename(file))
      const isLoop = isLink && trail.some((above) => isInside(above, real))
      if (!isLoop) visitFolder(file, [real, ...trail])
    } else if (rules.lists(file)) {
      scan.files.add(file)
      if (isLink) scan.links.add(file)
    }
  }

  if (from === undefined) {
    for (const start of rules.starts.map(nearestFolder)) visitFolder(start, [realOf(start)])
  } else {
    const entry = attempt(() => fs.lstatSync(from, { throwIfNoEntry: false }))
    if (entry) visit(from, entry, [realOf(path.dirname(from))])
  }
  return scan
}

/** Differs after any change that matters. */
export function fingerprint(rules: WatchRules): string {
  const stamp = (file: string) => {
    const stats = rules.reads(file) ? statOf(file) : undefined
    return [file, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join(' ')
  }
  return [...scanWatched(rules).files].map(stamp).join('\n')
}

/** A time in the future is another machine's, and would look new for ever. */
export function isChangedSince(file: string, time: number): boolean {
  const changed = statOf(file)?.ctimeMs ?? 0
  return changed > time - CLOCK_SLACK_MS && changed <= Date.now() + CLOCK_SLACK_MS
}

export function hasLostSource({ root, sources }: Compilation, present: Set<string>): boolean {
  const isGone = (file: string) => !present.has(file) && !attempt(() => fs.lstatSync(file))
  return sources.some((source) => isGone(path.resolve(root, source.path)))
}

function statOf(file: string): fs.Stats | undefined {
  return attempt(() => fs.statSync(file, { throwIfNoEntry: false }))
}

function nearestFolder(place: string): string {
  const parent = path.dirname(place)
  return statOf(place)?.isDirectory() || parent === place ? place : nearestFolder(parent)
}

function realOf(folder: string): string {
  return attempt(() => fs.realpathSync.native(folder)) ?? folder
}

/** Files come and go while we look, and what cannot be read is for the build to report. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
