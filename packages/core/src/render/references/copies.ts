// Relates the files of the sources to what is written from them.
import type { Definition, Project } from '../../types/definition.ts'
import type { ArtifactPart, RenderContext } from '../../types/job.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { isPackage, ownerOfPart } from '../../utils/definitions.ts'
import { memoized, memoizedWeakly, once } from '../../utils/memo.ts'
import { childOf, foldersAbove, isWithin, nameOf, parentOf } from '../../utils/paths.ts'
import { flatCopy } from '../../utils/text.ts'
import { originalFor } from '../originals.ts'
import { indexPackages } from './package-index.ts'
import { MARKDOWN_FILE, originalsOf, pathsOf, textOfBytes, type Original } from './resolve.ts'

export type TextPart = Exclude<ArtifactPart, { entry: unknown }>

/** A context without what each build makes anew. */
export type Reader = Pick<RenderContext, 'target' | 'destination' | 'config'>

/** A file or section as it is written, with all the targets that write it. */
export interface Copy {
  path: string
  readers: Reader[]
  /** The folder that is installed as a whole: the project (empty), a bundle, or one plugin. */
  root: string
  /** It is, or is in, the file of instructions that its client loads unasked. */
  isInstructions?: boolean
}

export type Copies = ReturnType<typeof indexCopies>

function rootOf({ destination: { dir }, target }: Reader, path: string): string {
  if (!target.plugin) return dir
  const plugins = `${dir}/${target.plugin.folder}/`
  return path.startsWith(plugins) ? plugins + path.slice(plugins.length).split('/')[0]! : dir
}

/** The rule that a manifest names ships as a whole file for that manifest's client. */
function isContextFile({ definition }: Original, { target }: Reader): boolean {
  const { kind, dialect, origin } = definition
  const isOwn = !!target.plugin && !!target.instructions && target.family === dialect
  return isOwn && kind === 'rule' && origin.home !== undefined
}

const endsInPath = (path: string, end: string) =>
  path.at(-end.length - 1) === '/' && path.endsWith(end)

/** Which of a definition's originals, the body first, a part is written from. */
function writtenFrom(part: TextPart, originals: Original[]): Original | undefined {
  const [body] = originals as [Original]
  if ('section' in part) return body
  const { kind, id } = body.definition
  const named = originals.filter(({ file }) => file && endsInPath(part.path, file.path))
  if (named.length > 0) return named.find(({ file }) => file!.content === part.content) ?? named[0]
  // A package's other files have its manifest as their source, and ship as they are.
  if (isPackage(body.definition) && typeof part.content !== 'string') return undefined
  // The skill that lists a package's templates has all of them as its sources.
  if (kind === 'template') return nameOf(part.path).startsWith(`${id}.`) ? body : undefined
  return MARKDOWN_FILE.test(part.path) || part.path.endsWith('.toml') ? body : undefined
}

/** The copies of each of a definition's originals, among the `parts` that have it as a source. */
export function copiesAmong(originals: Original[], parts: TextPart[], readers: Reader[]) {
  const byOriginal = groupBy(parts, (part) => writtenFrom(part, originals))
  return (original: Original): { copy: Copy; parts: TextPart[] }[] =>
    [...groupBy(byOriginal.get(original) ?? [], ({ path }) => path)].map(([path, same]) => {
      const ids = unique(same.flatMap((part) => ownerOfPart(part).targets))
      const own = ids.map((id) => readers.find(({ target }) => target.id === id)!)
      const isInstructions = 'section' in same[0]! || isContextFile(original, own[0]!)
      return {
        copy: { path, readers: own, root: rootOf(own[0]!, path), isInstructions },
        parts: same,
      }
    })
}

/** One definition for each source, with the parts that are made from it. */
export function partsBySource(project: Project, all: ArtifactPart[]): Map<Definition, TextPart[]> {
  const members = project.packages.flatMap((group) => group.members)
  const versions = project.definitions.flatMap(({ origin }) => origin.versions ?? [])
  const byPath = new Map<string, [Definition, TextPart[]]>()
  for (const each of project.definitions.concat(members, versions)) {
    if (!byPath.has(each.origin.path)) byPath.set(each.origin.path, [each, []])
  }
  for (const part of all) {
    if ('entry' in part) continue
    for (const source of ownerOfPart(part).sources) byPath.get(source)?.[1].push(part)
  }
  return new Map(byPath.values())
}

export function indexCopies(
  project: Project,
  contexts: RenderContext[],
  readers: Reader[],
  all: ArtifactPart[],
  partsOf: Map<Definition, TextPart[]>,
) {
  const disk = contexts[0]!.disk!
  const definitions = [...partsOf.keys()]
  const extended = unique(definitions.flatMap(({ origin }) => origin.extended ?? []))
  const originalsIn = memoizedWeakly(originalsOf)
  const copiesIn = memoizedWeakly((definition: Definition) =>
    copiesAmong(originalsIn(definition), partsOf.get(definition)!, readers),
  )

  /** The originals by each of their paths. A folder of a skill stands for the first file in it. */
  const byPath = once(() => {
    const found = new Map<string, { original: Original; depth: number }>()
    for (const original of definitions.flatMap(originalsIn)) {
      const { definition, file } = original
      for (const main of pathsOf(definition)) {
        const path = file ? childOf(parentOf(main), file.path) : main
        const hasFolder = /^(?:SKILL|BEHAVIOR)\.md$/i.test(nameOf(main))
        const depth = hasFolder ? (file?.path.split('/').length ?? 1) : 0
        for (const [index, each] of [path, ...foldersAbove(path).slice(0, depth)].entries()) {
          // A file that another definition only names is still its own definition's.
          if (!found.has(each) || (!file && index === 0))
            found.set(each, { original, depth: index })
        }
      }
    }
    return found
  })

  const written = once(() => {
    const types = new Map<string, 'file' | 'folder'>()
    for (const { path } of all) {
      types.set(path, 'file')
      for (let folder = parentOf(path); !types.has(folder); folder = parentOf(folder))
        types.set(folder, 'folder')
    }
    return types
  })

  /** Identical definitions of several packages, by the path of each. */
  const identical = once(() => {
    const groups = project.definitions.flatMap(({ origin: { path, copies } }) =>
      copies ? [[path, ...copies]] : [],
    )
    return new Map(groups.flatMap((paths) => paths.map((path) => [path, paths] as const)))
  })

  /** An original, and then the same file of the definitions that are identical to its own. */
  function withIdentical(original: Original): Original[] {
    const others = (identical().get(original.definition.origin.path) ?? []).flatMap(
      (path) =>
        byPath().get(original.file ? childOf(parentOf(path), original.file.path) : path)
          ?.original ?? [],
    )
    return unique([original, ...others])
  }

  /** The copies of a file or folder of the sources. */
  const copiesAt = memoized((path: string): Copy[] => {
    const found = byPath().get(path) ?? byPath().get(disk.realPath(path))
    if (!found) return []
    const { original, depth } = found
    const copies = withIdentical(original).flatMap((each) =>
      copiesIn(each.definition)(each).map(({ copy }) => copy),
    )
    if (depth === 0) return copies
    return copies
      .filter((copy) => nameOf(copy.path).toLowerCase() === nameOf(original.path).toLowerCase())
      .map((copy) => ({ ...copy, path: foldersAbove(copy.path)[depth - 1]! }))
  })

  /** Whether two paths are one file, or the same file of two clients' versions of a definition. */
  function isSameFile(a: string, b: string): boolean {
    if (a === b || disk.realPath(a) === disk.realPath(b)) return true
    const [first, second] = [a, b].map((path) => byPath().get(path)?.original.definition)
    return (
      !!first && first.kind === second?.kind && first.id === second.id && nameOf(a) === nameOf(b)
    )
  }

  /** The same file in a client's own version of the definition that `path` belongs to. */
  function inOwnVersion(path: string, { target }: Reader): string | undefined {
    const reader = contexts.find((each) => each.target.id === target.id)!
    const definition = byPath().get(path)?.original.definition
    const own = definition?.origin.versions && originalFor(reader, definition)
    if (!own || own.definition === definition) return undefined
    const main = definition.origin.path
    const same = path === main ? own.path : parentOf(own.path) + path.slice(parentOf(main).length)
    return disk.typeOf(same) && same
  }

  const packages = indexPackages(project, disk, (path) => written().get(path))

  function sourceTypeOf(path: string): 'file' | 'folder' | undefined {
    const source = byPath().get(path)
    if (source?.original.definition.origin.restored) return source.depth > 0 ? 'folder' : 'file'
    return packages.restoredTypeOf(path) ?? disk.typeOf(path)
  }

  return {
    ...packages,
    inOwnVersion,
    copiesAt,
    isSameFile,
    sourceTypeOf,
    /** What is at a path of the project once it is built. */
    typeOf: (path: string): 'file' | 'folder' | undefined => {
      // The output must be the same before the project's dependencies are installed.
      const [, owner] = /^(|.*?\/)node_modules\//.exec(path) ?? []
      const isDependency = owner !== undefined && !extended.some((each) => isWithin(path, each))
      if (isDependency && disk.typeOf(`${owner}package.json`)) return 'file'
      return packages.writtenAt(path) ?? sourceTypeOf(path)
    },
    /** Whether a file belongs to a definition, to the package of `from`, or lies beside it. */
    isOurs: (path: string, from: Definition) => byPath().has(path) || packages.isNear(path, from),
  }
}

export function textOfPart(part: TextPart): string {
  if ('section' in part) return part.section.text
  return typeof part.content === 'string' ? part.content : textOfBytes(part.content)
}

/** A part's text, split where its fields end. */
export function promptOf(part: TextPart) {
  if ('section' in part) return { head: '', prompt: part.section.text }
  const text = typeof part.content === 'string' ? flatCopy(part.content) : textOfPart(part)
  const header = part.path.endsWith('.toml')
    ? /^[^]*?^\w+ *= *(?:"""|''')/m
    : /^\ufeff?(?:---\r?\n[^]*?\n---\r?\n)?/
  const head = header.exec(text)?.[0] ?? ''
  return { head, prompt: text.slice(head.length) }
}
