// Finds and reads the hand-written definitions in the clients' folders.
import fs from 'node:fs'
import { checkSource } from '../../checks/index.ts'
import { checkContext } from '../../load/context.ts'
import { readAssets } from '../../discover/assets.ts'
import { classify } from '../../discover/classify.ts'
import { openTree, type Entry, type Tree } from '../../discover/tree.ts'
import { encodingProblem, parseDocument } from '../../document/index.ts'
import { decodeText } from '../../model/text.ts'
import { leftAlone, type Original } from './original.ts'
import { sourcePathOf, type Place } from './places.ts'
import type { CheckContext } from '../../model/check.ts'
import { hasErrors, type Diagnostic } from '../../model/diagnostic.ts'
import { toKebabCase } from '../../model/names.ts'
import type { Config } from '../../model/options.ts'
import { foldersAbove, parentOf } from '../../model/paths.ts'
import { isAboutItsFolder } from '../../readers/impostors.ts'
import { readSource } from '../../readers/index.ts'

const LINK = 'is a symbolic link. Put a copy in its place and import again.'

export function findOriginals(config: Config, places: Place[], generated: ReadonlySet<string>) {
  const tree = openTree({ ...config, include: undefined, exclude: [] }, new Set())
  const context = checkContext(config, tree)
  const originals: Original[] = []
  const ours: string[] = []
  const diagnostics: Diagnostic[] = []
  const isLink = (path: string) => fs.lstatSync(tree.absolute(path)).isSymbolicLink()

  for (const place of places.filter(({ folder }) => tree.has('', folder))) {
    const linked = [parentOf(place.folder), place.folder].find(isLink)
    if (linked) {
      diagnostics.push(leftAlone(place.folder, `${linked} ${LINK}`))
      continue
    }
    const entries = entriesBelow(tree, place.folder)
    const definitions = entries.filter(({ path }) => sourcePathOf(place, path))
    const skills = new Set(place.kind === 'skill' ? definitions.map((e) => parentOf(e.path)) : [])
    const skillOf = (path: string) => foldersAbove(path).find((folder) => skills.has(folder))
    const links = entries.map(({ path }) => path).filter(isLink)

    for (const { path } of entries) {
      const source = isAboutItsFolder(path) ? undefined : sourcePathOf(place, path)
      if (!source && skillOf(path)) continue
      if (generated.has(path)) ours.push(path)
      else if (links.includes(path)) diagnostics.push(leftAlone(path, `it ${LINK}`))
      else if (!source) diagnostics.push(leftAlone(path, `it is no ${place.kind} definition.`))
      else {
        const original = readOriginal({ path, place, source }, tree, context)
        const link = links.find((each) => skillOf(each) === parentOf(path))
        if (link) original.problem ??= `${link} ${LINK}`
        if (place.kind === 'skill' && !original.problem)
          diagnostics.push(...addAssets(original, tree))
        originals.push(original)
      }
    }
  }
  diagnostics.push(...tree.diagnostics.map(({ path = '', message }) => leftAlone(path, message)))
  return { originals, ours, diagnostics }
}

/** Files and links. A link is not followed. */
function entriesBelow(tree: Tree, folder: string): Entry[] {
  return tree
    .list(folder)
    .flatMap((entry) =>
      entry.type === 'folder' && !entry.link ? entriesBelow(tree, entry.path) : entry,
    )
}

/** Reads it under its source's name, as a build will. */
function readOriginal(
  found: Pick<Original, 'path' | 'place' | 'source'>,
  tree: Tree,
  context: CheckContext,
): Original {
  const placement = classify(found.source, { isSkillFolder: () => false })
  const original: Original = { ...found, id: toKebabCase(placement?.name ?? ''), files: [] }
  const failed = (problem: string) => ({ ...original, problem })
  if (placement?.kind !== found.place.kind)
    return failed(`${found.source} would be read as another kind. Rename it and import again.`)
  try {
    const file = tree.absolute(found.path)
    original.files.push({ asset: '', content: fs.readFileSync(file), mode: fs.statSync(file).mode })
  } catch (error) {
    return failed(`it cannot be read (${(error as NodeJS.ErrnoException).code}).`)
  }

  const { content } = original.files[0]!
  const garbled = encodingProblem(content)
  if (garbled) return failed(garbled.message)
  const source = readSource(parseDocument(found.source, decodeText(content)), placement)
  if (!source || 'impostor' in source) return failed(source?.impostor ?? 'it is no definition.')
  const { extension } = source
  if (extension) original.id = [extension.namespace, extension.id].filter(Boolean).join('-')
  const error = checkSource(source, context).find(({ severity }) => severity === 'error')
  if (error) return failed(`it has an error on line ${error.line ?? 1}. ${error.message}`)
  return extension ? original : failed('no target builds it.')
}

/** Takes just the files that a build ships, since only those come back. */
function addAssets(original: Original, tree: Tree): Diagnostic[] {
  const folder = parentOf(original.path)
  const { files, diagnostics } = readAssets(tree, folder, original.path)
  if (hasErrors(diagnostics)) {
    const { path, message } = diagnostics.find(({ severity }) => severity === 'error')!
    original.problem = `${path}: ${message}`
    return []
  }
  const assets = files.map(({ path, content }) => {
    const { mode } = fs.statSync(tree.absolute(`${folder}/${path}`))
    return { asset: path, content: Buffer.from(content), mode }
  })
  original.files.unshift(...assets)
  return diagnostics.map(({ path = '' }) =>
    leftAlone(
      path,
      'files like this hold secrets. It stays here, and installed copies go without.',
    ),
  )
}
