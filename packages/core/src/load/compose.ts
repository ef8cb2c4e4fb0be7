// Composition: a source's body with its fragments, values and passages for some targets.
import { targetNames } from '../composition/conditions.ts'
import type { Run } from '../composition/draft.ts'
import { expand } from '../composition/expand.ts'
import type { Tree } from '../discover/tree.ts'
import { asOnDisk } from '../discover/typed-paths.ts'
import { fragmentPath, readFragment, type Fragment } from './fragments.ts'
import { withBodyFile } from './body.ts'
import type { CheckContext } from '../model/check.ts'
import type { Composition } from '../model/composition.ts'
import { defined } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension, Origin } from '../model/extension.ts'
import { memoized } from '../model/lazy.ts'
import type { Config } from '../model/options.ts'
import { DIRECTIVE_PREFIX, isConditional, joinPassages, passagesFor } from '../model/passages.ts'
import { childOf, isInFragments } from '../model/paths.ts'
import type { Source } from '../model/source.ts'
import { isMarkdown } from '../readers/definition.ts'
import { readSource } from '../readers/index.ts'
import { summarize } from '../readers/summary.ts'
import { PLATFORMS } from '../targets/platforms/index.ts'

/** A prompt in JSON or YAML, such as an IR document's, is a finished one and stays as it is. */
function mainBody(source: Source, config: Config, tree: Tree): Fragment | undefined {
  const { document, extension, placement } = source
  if (!extension || !(placement.body ?? isMarkdown(document))) return undefined
  const path = placement.body ?? document.path
  const { body: text } = placement.body ? withBodyFile(extension, path, tree, []) : extension
  if (!text.includes(DIRECTIVE_PREFIX)) return undefined
  const identity = tree.resolve(path)?.path ?? path
  const file =
    placement.body && readFragment(path, extension.kind === 'template', path, config, tree)
  const positionAt = (offset: number) =>
    typeof file === 'object' ? file.positionAt(offset) : extension.origin.locate(['body', offset])
  return { path, identity, text, positionAt }
}

/** Reads the source again with the text that all targets get, for what is derived from a body. */
function describe(source: Source, common: string): Source {
  const { document, placement, extension } = source
  if (!extension || placement.body) return source
  const read = readSource({ ...document, body: common }, placement)
  const again = read && !('impostor' in read) && read.extension ? read : undefined
  const description =
    again?.extension?.description ?? (source.standIn ? summarize(common) : extension.description)
  const headings = again?.extension?.kind === 'soul' && { sections: again.extension.sections }
  return {
    ...source,
    standIn: (again ?? source).standIn,
    extension: { ...extension, description, ...headings },
  }
}

/** Text that a directive brought is located at that directive. */
function composedOrigin(origin: Origin, runs: Run[], inBody: (offset: number) => number[]): Origin {
  return {
    ...origin,
    isComposed: true,
    locate(field) {
      const [name, ...below] = field
      if (name !== 'body' && name !== 'passages') return origin.locate(field)
      const [index = 0, offset = 0] = name === 'body' ? inBody(Number(below[0] ?? 0)) : below
      const { site = 0, isInPlace } = runs[Number(index)] ?? {}
      return origin.locate(['body', site + (isInPlace ? Number(offset) : 0)])
    },
  }
}

/** `undefined` for a source without directives. */
export function composeSource(source: Source, config: Config, tree: Tree): Composition | undefined {
  const main = mainBody(source, config, tree)
  if (!main) return undefined
  const fragments = new Set<string>()
  const reader = (isInCode: boolean) =>
    memoized((path: string) => readFragment(path, isInCode, main.path, config, tree))
  const [asCode, asText] = [reader(true), reader(false)]
  const { runs, problems } = expand(main, {
    values: config.define,
    targets: targetNames(Object.values(PLATFORMS), config.customTargets),
    open(written, from, isInCode) {
      if (written === '') return 'Name the file here, such as /fragments/style.md.'
      const path = fragmentPath(written, from.path)
      const fragment = (isInCode ? asCode : asText)(path)
      if (typeof fragment !== 'string') fragments.add(fragment.path)
      return fragment
    },
  })
  // The prefix was only mentioned.
  const isUntouched = runs.length === 1 && runs[0]!.passage.text === main.text
  if (isUntouched && problems.length === 0) return undefined

  const passages = runs.map(({ passage }) => passage)
  const body = passagesFor(passages)
  const common = joinPassages(passages.map((each) => (isConditional(each) ? '' : each.text)))
  const described = describe(source, common.text)
  const { folder } = source.placement
  const isSpent = (file: string) =>
    folder !== undefined &&
    isInFragments(file) &&
    fragments.has(asOnDisk(tree, childOf(folder, file)))
  return {
    problems: problems.map(({ body: { path, positionAt }, offset, site, severity, message }) => ({
      ...{ severity, message, path },
      position: positionAt(offset),
      site: source.placement.body ? { line: 1, column: 1 } : main.positionAt(site),
    })),
    fragments: [...fragments],
    text: passages.map(({ text }) => text).join(''),
    described,
    apply(extension) {
      const derived = described.extension!
      const files = extension.files?.filter(({ path }) => !isSpent(path))
      return defined<Extension>({
        ...extension,
        ...(derived.kind === 'soul' && { sections: derived.sections }),
        description: derived.description,
        body: body.text,
        passages: passages.some(isConditional) ? passages : undefined,
        files: files?.length ? files : undefined,
        origin: composedOrigin(extension.origin, runs, body.sourceOf),
      })
    },
  }
}

/** For the build, which unlike ESLint can report a fault in the fragment that has it. */
export function withComposition(
  extension: Extension,
  source: Source,
  context: CheckContext,
  diagnostics: Diagnostic[],
): Extension {
  const composition = extension.body.includes(DIRECTIVE_PREFIX) && context.compose(source)
  if (!composition) return extension
  const own = source.document.path
  for (const { severity, message, path, position, site } of composition.problems) {
    const kind = { severity, code: 'valid-composition' }
    if (path === own) diagnostics.push({ ...kind, message, path, ...position })
    else if (context.isBySource) {
      const place = `${path}:${position.line}:${position.column}`
      diagnostics.push({ ...kind, message: `${place}: ${message}`, path: own, ...site })
    } else {
      const place = `${own}:${site.line}`
      diagnostics.push({ ...kind, message: `${message} (Used by ${place}.)`, path, ...position })
    }
  }
  return composition.apply(extension)
}
