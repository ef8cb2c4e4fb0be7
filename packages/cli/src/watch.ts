import path from 'node:path'
import { inspect } from 'node:util'
import { createCache, watchBuilds } from '../../core/src/index.ts'
import type { Cache, Compilation } from '../../core/src/index.ts'
import { EXIT } from './exit.ts'
import { printProblem } from './print.ts'

/** Builds after each change until the process is told to stop. Returns the exit code. */
export async function watch(
  build: (cache: Cache) => Promise<Compilation>,
  { root = '.', json, report }: { root?: string; json?: boolean; report?: string },
): Promise<number> {
  // Handling the signals lets a build that is writing come to its end.
  const stopped = new Promise((resolve) => {
    process.once('SIGINT', resolve).once('SIGTERM', resolve)
    process.stdout.once('error', resolve)
  })
  const cache = createCache()
  const ignored = report === undefined ? [] : [path.resolve(root, report)]
  const builds = watchBuilds(
    { configFolder: path.resolve(root), ignored, persistent: true },
    { build: () => build(cache), onError: (error) => printProblem(inspect(error)) },
  )
  const first = await builds.first
  // No change to a file can mend a mistake in the arguments.
  const isMisused = first?.diagnostics.some(({ code, path }) => code === 'invalid-option' && !path)
  if (!first || (!first.config && isMisused)) {
    await builds.close()
    return first ? EXIT.badUsage : EXIT.failed
  }
  if (!json) printProblem('Watching for changes. Press Ctrl+C to stop.')
  await stopped
  await builds.close()
  return EXIT.ok
}
