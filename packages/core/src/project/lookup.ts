// Finds definitions by name without parsing them, so that linting one file stays cheap.
import { extendedAt } from '../fs/extended.ts'
import { asOnDisk, sniff, type Tree } from '../fs/tree.ts'
import type { Kind } from '../types/kind.ts'
import type { ProjectIndex } from '../types/lint.ts'
import type { Config } from '../types/options.ts'
import type { Placement, Source } from '../types/source.ts'
import { groupBy, unique } from '../utils/data.ts'
import { memoized, memoizedWeakly, once } from '../utils/memo.ts'
import { toId, toKebabCase } from '../utils/names.ts'
import { foldersAbove, packageKindAt } from '../utils/paths.ts'
import { missingPathsIn } from './check-declared.ts'
import { discover, kindSearch } from './discover.ts'
import { discoverExtended } from './extends.ts'
import type { Candidate } from './finder.ts'
import { pluginsOf } from './plugins.ts'

type Parser = (path: string, text: string, placement: Placement) => Source | undefined

/** A stated name is near the top; a false match only costs one parse. */
const HEAD_LENGTH = 4000
const STATED_NAME =
  /^(?: {0,2}|\t)"?(?:name|id|slug|namespace)"?:[ \t]*["']?([\p{L}\p{M}\p{N}_-]+)["']?,?[ \t]*\r?$/gimu

/** Stands in for the two parts of the index that read the whole project, where it knows the result. */
export interface SavedIndex {
  /** `search` must read only through the tree that it is given. */
  candidates(kind: Kind, search: (tree: Tree, kind: Kind) => Candidate[]): Candidate[]
  /** `read` may depend only on the candidate's name and text. It gives `undefined` without a text. */
  names(candidate: Candidate, read: () => string[] | undefined): string[] | undefined
}

function namesOf({ name }: Placement, text = ''): string[] {
  const stated = [...text.slice(0, HEAD_LENGTH).matchAll(STATED_NAME)]
  const isNamespace = ([line]: RegExpMatchArray) => /^\W*namespace/i.test(line)
  const names = [name, toId(name), toKebabCase(name)].filter(Boolean)
  names.push(...stated.filter((match) => !isNamespace(match)).map(([, each]) => each!.normalize()))
  const namespace = stated.find(isNamespace)?.[1]
  return unique(namespace ? names.flatMap((each) => [each, `${namespace}-${each}`]) : names)
}

export function indexProject(
  config: Config,
  tree: Tree,
  parse: Parser,
  saved?: SavedIndex,
): ProjectIndex {
  const whole = { ...config, narrowed: { sources: false, targets: false } }
  const includes = [...(config.narrowed.sources ? [config.projectInclude] : []), config.include]
  const configs = includes.map((include) => ({ ...whole, include }))
  const extended = once(() => discoverExtended(config, tree).candidates)
  const isOmitted = ({ path, placement: { kind, name } }: Candidate) =>
    extendedAt(config, path)?.omit.some(({ text }) => text === `${kind}:${toId(name)}`)
  function byPath(found: Candidate[]): Map<string, Candidate> {
    const all = [...found, ...extended()].filter((each) => !isOmitted(each))
    return new Map(all.map((candidate) => [candidate.path, candidate]))
  }

  const allIn = memoizedWeakly((from: Tree) =>
    configs.flatMap((each) => discover(each, from).candidates),
  )
  const searchesIn = memoizedWeakly((from: Tree) => configs.map((each) => kindSearch(each, from)))
  function search(from: Tree, kind: Kind): Candidate[] {
    // Any source can bring in the manifest of a package above it.
    const isPackage = kind === 'framework' || kind === 'addon'
    const found = isPackage ? allIn(from) : searchesIn(from).flatMap((each) => each(kind))
    // The last candidate of a path counts, whatever its kind.
    const last = new Map(found.map((candidate) => [candidate.path, candidate]))
    return [...last.values()].filter(({ placement }) => placement.kind === kind)
  }

  const candidates = once(() => byPath(allIn(tree)))
  /** What `find` has come across, which `read` then needs no search for. */
  const seen = new Map<string, Candidate>()
  function candidatesOf(kind: Kind): Candidate[] {
    const found = byPath(saved ? saved.candidates(kind, search) : search(tree, kind))
    const ofKind = [...found.values()].filter(({ placement }) => placement.kind === kind)
    for (const each of ofKind) seen.set(each.path, each)
    return ofKind
  }

  const textOf = memoized((path: string) => sniff(tree, path))

  function knownAs(candidate: Candidate): string[] {
    const { path, placement } = candidate
    const read = () => (textOf(path) ? namesOf(placement, textOf(path)) : undefined)
    return (saved ? saved.names(candidate, read) : read()) ?? namesOf(placement)
  }

  function homeOf(path: string): string | undefined {
    const isPackage = (folder: string, depth: number) =>
      (depth > 0 && packageKindAt(folder) !== undefined) || pluginsOf(tree)(folder) !== undefined
    return foldersAbove(path).find(isPackage)
  }

  const byName = memoized((kind: Kind) => {
    const pairs = candidatesOf(kind).flatMap((each) =>
      knownAs(each).map((name) => ({ name, path: each.path })),
    )
    return groupBy(pairs, ({ name }) => name)
  })

  return {
    exists: (path) => tree.exists(asOnDisk(tree, path)),
    realPath: (path) => tree.resolve(path)?.path ?? path,
    homeOf,
    isExtended: (path) => tree.packageOf(path) !== undefined,
    find: (kind, name) =>
      (byName(kind).get(name) ?? byName(kind).get(name.normalize()) ?? []).map(({ path }) => ({
        path,
        home: homeOf(path),
      })),
    names: (kind) => [...byName(kind).keys()],
    read: memoized((path: string) => {
      const placement = (seen.get(path) ?? candidates().get(path))?.placement
      return placement && parse(path, textOf(path), placement)
    }),
    missingPaths: (source) => missingPathsIn(source, tree),
    mentions: (word, except) =>
      [...candidates().keys()].filter((path) => path !== except && textOf(path).includes(word)),
  }
}
