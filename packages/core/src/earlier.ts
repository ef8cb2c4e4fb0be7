// What earlier builds mean for this one.
import fs from 'node:fs'
import path from 'node:path'
import { unique } from './model/data.ts'
import { memoized } from './model/lazy.ts'
import type { Config } from './model/options.ts'
import { childOf, nameOf, parentOf, relativePath } from './model/paths.ts'
import { CODING_TARGET_IDS, TARGET_IDS, type TargetId } from './model/target-ids.ts'
import { recordedOutput } from './output/index.ts'

/** What is published or deployed, not read in place, is a bundle in either mode. */
export function isAlwaysBundled(target: string): boolean {
  return target === 'claude-plugin' || !(CODING_TARGET_IDS as readonly string[]).includes(target)
}

const RECORD_FOLDER = '.agentmill'

export interface Earlier {
  /** Our own files, of either mode. They are never sources. */
  generated: Pick<ReadonlySet<string>, 'has'>
  /** The sources of the output that this run updates. */
  sources: string[]
  /** The run's targets, and those that it shares an installation with. */
  targets: TargetId[]
  hasBundles: boolean
}

export function readEarlier({ root, outDir, install, narrowed, targets }: Config): Earlier {
  const [installed, bundled] = [recordedOutput(root, ''), recordedOutput(root, outDir)]
  const isBundling = !install || targets.some(isAlwaysBundled)
  const neighbours = TARGET_IDS.filter((id) => installed.targets.includes(id))
  const isInstalled = finderThroughLinks(root, new Set([...installed.files, ...installed.created]))
  return {
    generated: {
      has: (file) => file === RECORD_FOLDER || bundled.files.has(file) || isInstalled(file),
    },
    sources: unique([
      ...(install ? installed.sources : []),
      ...(isBundling ? bundled.sources : []),
    ]),
    targets: install && narrowed.targets ? unique([...targets, ...neighbours]) : targets,
    hasBundles: bundled.targets.some(isAlwaysBundled),
  }
}

/** Records hold real paths, while `skills` may well be a link to `.claude/skills`. */
function finderThroughLinks(root: string, files: Set<string>): (file: string) => boolean {
  const names = new Set([...files].map(nameOf))
  const real = memoized((folder: string) => {
    const absolute = path.resolve(root, folder)
    return fs.existsSync(absolute) ? fs.realpathSync.native(absolute) : absolute
  })
  return (file) =>
    names.has(nameOf(file)) &&
    files.has(childOf(relativePath(real(''), real(parentOf(file))), nameOf(file)))
}
