// Composes a source's body: reads its fragments and applies the expanded text to the definition.
import { posix } from 'node:path'
import { asOnDisk, unreadable, type Tree } from '../fs/tree.ts'
import { encodingProblem, parseDocument } from '../parse/document.ts'
import { TARGETS } from '../platforms/index.ts'
import { isMarkdown, originOf, summarize } from '../read/definition.ts'
import type { Definition, Origin } from '../types/definition.ts'
import type { Diagnostic, Position } from '../types/diagnostic.ts'
import type { Document } from '../types/document.ts'
import type { RuleContext } from '../types/lint.ts'
import type { Config } from '../types/options.ts'
import type { Composition, Source } from '../types/source.ts'
import { defined, isData } from '../utils/data.ts'
import { DIRECTIVE_PREFIX, isConditional, joinPassages, passagesFor } from '../utils/definitions.ts'
import { memoized } from '../utils/memo.ts'
import { nearest } from '../utils/names.ts'
import { childOf, isInFragments, leavesFolder, nameOf, parentOf } from '../utils/paths.ts'
import { decodeText, positionFinder, withLf } from '../utils/text.ts'
import { holdsSecrets, whyForbidden } from './assets.ts'
import { generatedBlock, targetNames } from './directives.ts'
import { expand, type Body, type Run } from './expand.ts'
import { withMovedReferences } from './fragment-references.ts'
import { readSource, withBodyFile } from './readers.ts'

interface Fragment extends Body {
  positionAt: (offset: number) => Position
}

const REASONS = {
  outside: 'is outside the project. Put a copy inside it.',
  secret: 'may hold secrets, so it is never included.',
  output: 'is output of this build. Include its source.',
}

function notFound(path: string, tree: Tree): string {
  const names = tree.list(parentOf(path)).map(({ name }) => name)
  const meant = nearest(nameOf(path), names) ?? names.find((name) => name === `${nameOf(path)}.md`)
  const advice = meant
    ? `Did you mean "${meant}"?`
    : 'A path starts at the file that includes it, or with "/" at the root.'
  return `${path} does not exist. ${advice}`
}

/** Frontmatter describes a Markdown file, and is no part of its text unless that is shown as code. */
function documentOf(path: string, content: string, isInCode: boolean): Document {
  const parsed = !isInCode && /\.(?:mdc?|markdown)$/i.test(path) && parseDocument(path, content)
  if (parsed && (!parsed.block || isData(parsed.block.data))) return parsed
  const text = content.replace(/^\ufeff+/, '')
  return { path, text, body: withLf(text), bodyStart: 0, positionAt: positionFinder(text) }
}

function fragmentPath(written: string, from: string, root = '.'): string {
  const path = written.replace(/^(["'])(.*)\1$/, '$2').replaceAll('\\', '/')
  return posix.join(path.startsWith('/') ? root : parentOf(from) || '.', path)
}

/** The fragment, or why the definition at `source` cannot include it. */
function readFragment(
  typed: string,
  isInCode: boolean,
  source: string,
  { outDir }: Config,
  tree: Tree,
): Fragment | string {
  const isOutput = (file: string) => file.startsWith(`${outDir}/`) && 'output'
  const home = tree.packageOf(source)
  const leaves = home === undefined ? leavesFolder(typed) : !typed.startsWith(`${home}/`)
  const written = leaves ? 'outside' : holdsSecrets(typed) ? 'secret' : isOutput(typed)
  if (written) return `${typed} ${REASONS[written]}`
  const path = asOnDisk(tree, typed)
  const real = tree.resolve(path)
  const linked = real && (whyForbidden(tree, path, source) ?? isOutput(real.path))
  if (linked) return `${path} leads to a file that ${REASONS[linked]}`
  if (real && !real.isFile) return `${path} is not a file. Name one file.`
  let bytes: Uint8Array
  try {
    // Also when it is missing, so that a watcher sees it appear.
    bytes = tree.readSource(path)
  } catch (error) {
    return real ? `${path}: ${unreadable(path, error).message}` : notFound(path, tree)
  }
  const document = documentOf(path, decodeText(bytes), isInCode)
  const badEncoding = encodingProblem(bytes)
  if (badEncoding) {
    const { line, column } = document.positionAt(badEncoding.range.start)
    return `${path}:${line}:${column}: ${badEncoding.message}`
  }
  if (generatedBlock(document.body))
    return `${path} holds output of this build, which would grow each time. Include its source.`
  const origin = originOf(document, {})
  const positionAt = (offset: number) => origin.locate(['body', offset])
  return { path, identity: real?.path ?? path, text: document.body, positionAt }
}

/** A prompt in JSON or YAML, such as an IR document's, is already composed. */
function mainBody(source: Source, config: Config, tree: Tree): Fragment | undefined {
  const { document, definition, placement } = source
  if (!definition || !(placement.body ?? isMarkdown(document))) return undefined
  const path = placement.body ?? document.path
  const { body: text } = placement.body ? withBodyFile(definition, path, tree, []) : definition
  if (!text.includes(DIRECTIVE_PREFIX)) return undefined
  const identity = tree.resolve(path)?.path ?? path
  const file =
    placement.body && readFragment(path, definition.kind === 'template', path, config, tree)
  const positionAt = (offset: number) =>
    typeof file === 'object' ? file.positionAt(offset) : definition.origin.locate(['body', offset])
  return { path, identity, text, positionAt }
}

/** Reads the source again with the text that all targets get, for what is derived from a body. */
function describe(source: Source, common: string): Source {
  const { document, placement, definition } = source
  if (!definition || placement.body) return source
  const read = readSource({ ...document, body: common }, placement)
  const again = read && !('skipReason' in read) && read.definition ? read : undefined
  const description =
    again?.definition?.description ?? (source.standIn ? summarize(common) : definition.description)
  const headings = again?.definition?.kind === 'soul' && { sections: again.definition.sections }
  return {
    ...source,
    standIn: (again ?? source).standIn,
    definition: { ...definition, description, ...headings },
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
    targets: targetNames(TARGETS, config.customTargets),
    open(written, from, isInCode) {
      if (written === '') return 'Name the file here, such as /fragments/style.md.'
      const path = fragmentPath(written, from.path, tree.packageOf(main.path))
      const fragment = (isInCode ? asCode : asText)(path)
      if (typeof fragment !== 'string') fragments.add(fragment.path)
      return fragment
    },
  })
  // The prefix was only mentioned.
  const isUnchanged = runs.length === 1 && runs[0]!.passage.text === main.text
  if (isUnchanged && problems.length === 0) return undefined

  const passages = withMovedReferences(runs, main.path, tree)
  const body = passagesFor(passages)
  const common = joinPassages(passages.map((each) => (isConditional(each) ? '' : each.text)))
  const described = describe(source, common.text)
  const { folder } = source.placement
  const isInlined = (file: string) =>
    folder !== undefined &&
    isInFragments(file) &&
    fragments.has(asOnDisk(tree, childOf(folder, file)))
  return {
    problems: problems.map(({ body: { path, positionAt }, offset, site, severity, message }) => ({
      severity,
      message,
      path,
      position: positionAt(offset),
      site: source.placement.body ? { line: 1, column: 1 } : main.positionAt(site),
    })),
    fragments: [...fragments],
    text: passages.map(({ text }) => text).join(''),
    described,
    apply(definition) {
      const derived = described.definition!
      const files = definition.files?.filter(({ path }) => !isInlined(path))
      return defined<Definition>({
        ...definition,
        ...(derived.kind === 'soul' && { sections: derived.sections }),
        description: derived.description,
        body: body.text,
        passages: passages.some(isConditional) ? passages : undefined,
        files: files?.length ? files : undefined,
        origin: {
          ...composedOrigin(definition.origin, runs, body.sourceOf),
          fragments: [...fragments],
        },
      })
    },
  }
}

/** For the build, which unlike ESLint can report a problem at its place in the fragment. */
export function withComposition(
  definition: Definition,
  source: Source,
  context: RuleContext,
  diagnostics: Diagnostic[],
): Definition {
  const composition = definition.body.includes(DIRECTIVE_PREFIX) && context.compose(source)
  if (!composition) return definition
  const own = source.document.path
  for (const { severity, message, path, position, site } of composition.problems) {
    const kind = { severity, code: 'valid-composition' }
    const inFragment = `${path}:${position.line}:${position.column}: ${message}`
    const withUser = `${message} (Used by ${own}:${site.line}.)`
    if (path === own) diagnostics.push({ ...kind, message, path, ...position })
    else if (context.isBySource)
      diagnostics.push({ ...kind, message: inFragment, path: own, ...site })
    else diagnostics.push({ ...kind, message: withUser, path, ...position })
  }
  return composition.apply(definition)
}
