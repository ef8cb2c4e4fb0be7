// What `init` and `add` need to know of the clients' own folders that a project includes.
import { KIND_MODULES } from '../kinds/index.ts'
import { DEFAULT_DIALECT, NEUTRAL_DIALECT } from '../platforms/names.ts'
import { clientFolderOf, clientPlacements, CLIENTS, placePathOf } from '../project/client-files.ts'
import { isSharedFile } from '../project/finder.ts'
import { count } from '../report/text.ts'
import type { Project } from '../types/definition.ts'
import type { SourceSummary } from '../types/diagnostic.ts'
import { KINDS, type Kind } from '../types/kind.ts'
import type { Config } from '../types/options.ts'
import { compareText, groupBy, unique } from '../utils/data.ts'
import { childOf, nameOf } from '../utils/paths.ts'

/** The ids of the targets whose own folder holds one of these paths. */
export function clientsIn(paths: string[]): string[] {
  const homes = paths.map((path) => nameOf(clientFolderOf(path) ?? ''))
  const clients = CLIENTS.filter(({ id }) => id !== NEUTRAL_DIALECT)
  return clients.filter(({ home }) => home && homes.includes(home)).map(({ id }) => id)
}

/** The clients' folders of definitions, or else the files, that hold these paths. */
export function placesHolding(paths: string[]): string[] {
  return unique(paths.map(placePathOf)).sort(compareText)
}

/** Such as "3 skills". A client's instruction and settings files are counted as files. */
export function countSources(sources: SourceSummary[], { definitions }: Project): string[] {
  const origins = new Map(definitions.map(({ origin }) => [origin.path, origin]))
  const nounOf = ({ path, kind }: SourceSummary) => {
    const [placement] = clientPlacements(path)
    if (origins.get(path)?.isInstructions ?? placement?.isInstructions) return 'instruction file'
    return placement && isSharedFile(placement) ? `${kind} file` : kind
  }
  const sorted = sources.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
  return [...groupBy(sorted, nounOf)].map(([noun, { length }]) => count(length, noun))
}

/**
 * The folder, with its closing `/`, for a new source: `srcDir`, or without one the first included
 * client's folder that takes the scaffold as it is.
 */
export function baseForNew(kind: Kind, id: string, { srcDir, hasSrcDir, include }: Config): string {
  const takesScaffold = (entry: string) => {
    const base = childOf(clientFolderOf(entry) ?? '', '')
    const [file] = KIND_MODULES[kind].scaffold({ id, base, agents: [] })
    const [placement] = file?.path.startsWith(childOf(entry, '')) ? clientPlacements(file.path) : []
    if (placement?.kind !== kind || placement.inPlace?.scope !== '') return false
    return kind === 'skill' || [DEFAULT_DIALECT, NEUTRAL_DIALECT].includes(placement.platform ?? '')
  }
  const entry = hasSrcDir ? undefined : include?.find(takesScaffold)
  return childOf(entry === undefined ? srcDir : clientFolderOf(entry)!, '')
}
