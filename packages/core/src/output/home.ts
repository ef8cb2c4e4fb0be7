// The output folder of `--global`. Variables and links can put a client's folder anywhere, so its
// base is the top of the file system, and one manifest in the home records real paths.
import os from 'node:os'
import path from 'node:path'
import { USER_VARIABLES } from '../platforms/user.ts'
import type { Output, Owner } from '../types/artifact.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Home } from '../types/options.ts'
import { GLOBAL_FOLDER } from '../utils/global-folder.ts'
import { toKebabCase } from '../utils/names.ts'
import { toPosix } from '../utils/paths.ts'
import { hashOf } from './content.ts'
import { BACKUP, resolveLinks, STATE } from './disk.ts'
import type { Keep } from './manifest.ts'
import type { OutputFolder, WriteResult } from './plan.ts'
import { PROJECT_END } from './projects.ts'
import { removeIfEmpty } from './replace.ts'

/** The user's home as the environment has it, for the source project at `root`. */
export function homeFor(root: string): Home | string {
  const given = USER_VARIABLES.flatMap((name) =>
    process.env[name] ? [[name, process.env[name]] as const] : [],
  )
  const relative = [['HOME', os.homedir()], ...given].find(([, value]) => !path.isAbsolute(value))
  if (relative)
    return `${relative[0]} is "${relative[1]}", which is another folder wherever a client is started. Set it to an absolute path.`
  const real = resolveLinks(root)
  const folder = toPosix(path.resolve(os.homedir()))
  const name =
    toKebabCase(path.basename(real))
      .replace(/[^a-z\d-]/g, '')
      .slice(0, 30) || 'project'
  return {
    folder,
    store: path.posix.join(folder, GLOBAL_FOLDER, `${name}-${hashOf(real).slice(0, 8)}`),
    variables: Object.fromEntries(given.map(([key, value]) => [key, toPosix(path.resolve(value))])),
  }
}

const stateBaseOf = ({ store }: Home) => resolveLinks(path.dirname(store))

/** `outputs` have absolute paths, and sources relative to `root`, as has the owner that `keep` gets. */
export function homeFolder(
  home: Home,
  { root, outputs, sources, keep, force }: Omit<OutputFolder, 'base'>,
): OutputFolder {
  const top = path.parse(path.resolve(home.folder)).root
  const project = toPosix(resolveLinks(root)) + PROJECT_END
  const named = <T extends Owner>(owner: T): T => ({
    ...owner,
    sources: (owner.sources.length > 0 ? owner.sources : ['']).map((source) => project + source),
  })
  const moved = (output: Output): Output => {
    // The plan refuses a path that is not below the top: a relative one, or one on another drive.
    const isBelow = output.path.toLowerCase().startsWith(toPosix(top).toLowerCase())
    const below = isBelow ? output.path.slice(top.length) : `../${output.path}`
    const placed = { ...named(output), path: below }
    if (!('share' in placed)) return placed
    const { share } = placed
    return 'sections' in share
      ? { ...placed, share: { ...share, sections: share.sections.map(named) } }
      : { ...placed, share: { ...share, entries: share.entries.map(named) } }
  }
  const keepInHome: Keep = ({ targets, sources: [source = ''] }) =>
    !source.startsWith(project) ||
    keep({ targets, sources: source === project ? [] : [source.slice(project.length)] })
  return {
    ...{ root: top, base: '', outputs: outputs.map(moved), keep: keepInHome, force },
    sources: new Set([...sources].map((source) => path.resolve(root, source))),
    home: { stateBase: stateBaseOf(home), project },
  }
}

/** What the writer reports, with absolute paths. */
export function withAbsolutePaths<T extends Partial<WriteResult>>(home: Home, result: T): T {
  const top = toPosix(path.parse(path.resolve(home.folder)).root)
  const state = `${toPosix(stateBaseOf(home))}/`
  const absolute = (file: string) => (file.startsWith(STATE) ? state : top) + file
  const located = (diagnostic: Diagnostic): Diagnostic => ({
    ...diagnostic,
    message: diagnostic.message
      .replace(` ${BACKUP}/`, () => ` ${state}${BACKUP}/`)
      .replaceAll(PROJECT_END, '/'),
    ...(diagnostic.path !== undefined && { path: absolute(diagnostic.path) }),
  })
  return {
    ...result,
    diagnostics: result.diagnostics?.map(located) ?? [],
    changes: result.changes?.map((change) => ({ ...change, path: absolute(change.path) })) ?? [],
  }
}

/** The writer leaves the folder that held its lock. */
export function removeEmptyState({ store }: Home): void {
  removeIfEmpty(path.dirname(store))
}
