// Makes one definition of a server or hook that several clients' settings have, and records which
// clients have each already. Those keep their own, and the first in `include` serves the rest.
import type { Tree } from '../../fs/tree.ts'
import { isInstallable } from '../../platforms/index.ts'
import type { Definition } from '../../types/definition.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Config } from '../../types/options.ts'
import { isOutside, nameOf, parentOf, relativePath } from '../../utils/paths.ts'
import { withoutOwnPart } from '../own-part.ts'
import { placeOf } from '../packages.ts'
import { openDocument } from '../readers.ts'
import { rankOf } from '../versions.ts'
import { isSettingsPath, SETTINGS_FILES, type ClientSettings } from './files.ts'
import { foldHooks } from './fold-hooks.ts'
import { foldServers } from './fold-servers.ts'
import type { Folding, Loaded } from './folding.ts'
import { entriesIn } from './read.ts'

/** The project's settings of one kind that hold something of the user's, in `include` or not. */
function loadSettings(kind: ClientSettings['kind'], tree: Tree): Omit<Loaded, 'keepers'>[] {
  return SETTINGS_FILES.filter((file) => file.kind === kind).flatMap((file) => {
    const paths = nameOf(file.path).includes('*')
      ? tree.list(parentOf(file.path)).map(({ path }) => path)
      : [file.path].filter(tree.exists)
    return paths
      .filter((path) => isSettingsPath(path, file.path))
      .flatMap((path) => openDocument(tree, path).document ?? [])
      .map((document) => withoutOwnPart(document, tree))
      .filter((document) => Object.keys(entriesIn(document, file)).length > 0)
      .map((document) => ({ file, document }))
  })
}

/** Whether a file stays on this machine: Git ignores it, or a link leads out of the project. */
function isPrivate(path: string, tree: Tree): boolean {
  const real = relativePath(tree.realPath(''), tree.realPath(path))
  return isOutside(real) || tree.isIgnored(real)
}

const isAt = ({ origin }: Definition, path: string) => origin.inPlace?.paths.includes(path) ?? false

export function foldSettings(
  definitions: Definition[],
  config: Config,
  tree: Tree,
  diagnostics: Diagnostic[],
): Definition[] {
  const installed = config.install ? config.targets.filter(isInstallable) : []
  const folded = new Map<Definition, Definition>()
  for (const kind of ['mcp-server', 'hook'] as const) {
    const sources = definitions.filter((each) => each.kind === kind)
    if (!sources.some(({ origin }) => origin.inPlace)) continue
    const all = loadSettings(kind, tree)

    /** Whether the file that the client prefers exists, or this build writes it. */
    const isHidden = ({ file, document }: (typeof all)[number]) => {
      if (!file.isFallback) return false
      const preferred = SETTINGS_FILES.find(
        (each) => each.kind === kind && each.readers.includes(file.home),
      )!
      const writers = preferred.readers.filter(({ id }) => installed.includes(id))
      const hasOthers = definitions.some(
        (each) =>
          (each.kind === kind || (kind === 'hook' && each.kind === 'behavior')) &&
          !isAt(each, document.path),
      )
      const isSource = sources.some((each) => isAt(each, document.path))
      if (all.some((other) => other.file === preferred)) return true
      const isWritten = writers.some((writer) => hasOthers || writer !== file.home)
      if (isWritten && !isSource) {
        const message = `${file.home.title} ignores the ${kind === 'hook' ? 'hooks' : 'servers'} in this file once there is a ${preferred.path}, which the build writes. Add this file to "include", so that they are carried over.`
        diagnostics.push({ severity: 'warning', code: 'degraded', message, path: document.path })
      }
      return isWritten
    }

    const folding: Folding = {
      loaded: all.map((each) => ({
        ...each,
        keepers: each.file.isPartial || isHidden(each) ? [] : each.file.readers.map(({ id }) => id),
      })),
      isPrivate: ({ origin }) => isPrivate(origin.path, tree),
      warn(definition, field, code, message) {
        diagnostics.push({ severity: 'warning', code, message, ...placeOf(definition, field) })
      },
    }

    const ranked = sources.toSorted((a, b) => rankOf(a) - rankOf(b))
    const results = (kind === 'hook' ? foldHooks : foldServers)(ranked, folding)
    for (const [index, each] of ranked.entries()) folded.set(each, results[index]!)
  }
  return definitions.map((each) => folded.get(each) ?? each)
}
