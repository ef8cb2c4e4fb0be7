// In Rollup and Vite, `addWatchFile` takes a folder with all that is below it, and the root is one
// that we list: each build's output would start the next. Every event for a file rebuilds the app,
// whether or not the file has changed. So the core watches the sources. A plugin cannot ask for a
// rebuild, so the host watches a file that we change.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { HostWatchOptions, Session } from '../session.ts'

const FIRST_REPEAT_MS = 200

export function createSignal(session: Session) {
  let file: string | undefined
  let repeat: NodeJS.Timeout | undefined
  let count = 0

  /** Repeats until a build starts: a host misses changes to a file that it has only just begun to watch. */
  function raise(delay: number): void {
    touch()
    repeat = setTimeout(() => raise(delay * 2), delay).unref()
  }

  function touch(): void {
    // A system may clear its temporary folder at any time.
    fs.mkdirSync(path.dirname(file!), { recursive: true })
    fs.writeFileSync(file!, String(count++))
  }

  function lower(): void {
    clearTimeout(repeat)
    repeat = undefined
  }

  function close(): void {
    session.unwatch()
    lower()
    if (file) fs.rmSync(path.dirname(file), { recursive: true, force: true })
    file = undefined
    process.off('exit', close)
  }

  /** For the start of each build in watch mode. Returns the file that the host must watch. */
  function arm(hostRoot: string, settings: HostWatchOptions): string {
    lower()
    if (!file) {
      const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-watch-'))
      file = path.join(fs.realpathSync.native(folder), 'sources')
      touch()
      process.once('exit', close)
    }
    session.watch(hostRoot, settings, () => {
      if (!repeat) raise(FIRST_REPEAT_MS)
    })
    return file
  }

  return { arm, close }
}
