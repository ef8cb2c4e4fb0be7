// Loads one definition: reads it, runs the rules, and attaches its files.
import { isStubText, STUB, STUB_ADVICE } from '../fs/link-stub.ts'
import { asNamedIn, asOnDisk, entryLike, type Tree } from '../fs/tree.ts'
import { isMarkdown } from '../read/definition.ts'
import { runRules } from '../rules/index.ts'
import { asBareAgent } from '../rules/require-frontmatter.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Document } from '../types/document.ts'
import { SETTINGS_KINDS } from '../types/kind.ts'
import type { RuleContext } from '../types/lint.ts'
import type { Placement, Siblings, Source } from '../types/source.ts'
import { append, defined } from '../utils/data.ts'
import { childOf, parentOf } from '../utils/paths.ts'
import { withLf } from '../utils/text.ts'
import { readAssets, whyForbidden } from './assets.ts'
import { marketplaceSource, missingPlugins } from './check-declared.ts'
import { clientPlacements } from './client-files.ts'
import { withComposition } from './compose.ts'
import { isSharedFile, type Candidate } from './finder.ts'
import { entryOf, type MarketplaceFile } from './marketplaces.ts'
import { withoutOwnPart } from './own-part.ts'
import { openDocument, readSource, unreadableFile, withBodyFile } from './readers.ts'

const REASONS = {
  secret: 'may hold secrets. Name another file.',
  outside: 'leads outside the project. Put a copy here.',
}

/** Lets a reader see the other files of the definition at `source`. Adds errors to `diagnostics`. */
function siblingsOf(source: string, tree: Tree, diagnostics: Diagnostic[]): Siblings {
  // What a listing leaves out is reported when the files are copied.
  const listing = (wanted: 'file' | 'folder') => (folder: string) =>
    (entryLike(tree, folder) ? tree.list(folder) : [])
      .filter(({ type, path }) => type === wanted && !whyForbidden(tree, path, source))
      .map(({ path }) => path)
  return {
    list: listing('file'),
    folders: listing('folder'),
    read(wanted) {
      const entry = entryLike(tree, wanted)
      if (!entry || entry.type === 'folder') return undefined
      const forbidden = entry.type === 'file' && whyForbidden(tree, entry.path, source)
      const message = forbidden && `${source} needs this, but it ${REASONS[forbidden]}`
      const { document, error } = message
        ? { error: unreadableFile(entry.path, message) }
        : openDocument(tree, entry.path)
      if (error) diagnostics.push(error)
      return error ? undefined : document && { ...document, text: withLf(document.text) }
    },
  }
}

export interface Loaded {
  definition?: Definition
  /** The further definitions that the file holds. */
  parts?: Definition[]
  diagnostics: Diagnostic[]
}

/** Among a client's own agents, commands or rules, a file that no reader takes is a loss. */
function unreadDefinition(document: Document, { kind }: Placement): Diagnostic[] {
  const { path, block } = document
  if (SETTINGS_KINDS.includes(kind) || !clientPlacements(path).some((each) => each.kind === kind))
    return []
  const [problem] = block?.data === undefined ? (block?.problems ?? []) : []
  const why = problem?.message ?? 'It is not in the format that the client of this folder loads.'
  const message = `Other clients go without this ${kind}. ${why}`
  const position = document.positionAt(problem?.range.start ?? 0)
  return [{ severity: 'warning', code: 'degraded', message, path, ...position }]
}

export function loadFile({ path, placement }: Candidate, tree: Tree, context: RuleContext): Loaded {
  const { document, error } = openDocument(tree, path)
  if (!document) return { diagnostics: [error] }
  // No reader recognises text with null characters, so its path alone makes it a source.
  if (error && document.text.includes('\0')) return { diagnostics: [error] }
  if (isStubText(document.text, (target) => tree.exists(childOf(parentOf(path), target)))) {
    return { diagnostics: [unreadableFile(path, `${STUB}. ${STUB_ADVICE}`)] }
  }
  const typed = placement.entry === undefined ? document : entryOf(document, placement.entry)
  const alone = readSource(isSharedFile(placement) ? withoutOwnPart(typed, tree) : typed, placement)
  if (!alone) return { diagnostics: unreadDefinition(document, placement) }
  if ('skipReason' in alone) {
    const bare = !error && asBareAgent(document, placement)
    if (bare) return { diagnostics: runRules(bare, context) }
    const message = `Skipped: ${alone.skipReason}`
    return { diagnostics: [{ severity: 'info', code: 'not-a-definition', message, path }] }
  }

  const errors = error ? [error] : []
  const source = alone.withSiblings?.(siblingsOf(path, tree, errors)) ?? alone
  if (errors.length > 0) return { diagnostics: errors }
  const own = loadSource(source, tree, context)
  if (!source.parts?.length) return own
  const parts = source.parts.map((part) => loadSource(part, tree, context))
  // A rule that looks at all of a manifest finds the same as in its part.
  const all = [own, ...parts].flatMap(({ diagnostics }) => diagnostics)
  const diagnostics = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()]
  return { ...own, parts: parts.flatMap(({ definition }) => definition ?? []), diagnostics }
}

export function checkMarketplace(file: MarketplaceFile, tree: Tree, context: RuleContext) {
  const { document, error } = openDocument(tree, file.path)
  if (error || !document) return error ? [error] : []
  return [...runRules(marketplaceSource(document, file), context), ...missingPlugins(file, tree)]
}

export function loadSource(source: Source, tree: Tree, context: RuleContext): Loaded {
  const resolved = source.withFiles?.((path) => context.project.exists(path)) ?? source
  const findings = runRules(source, context).map((each): Diagnostic =>
    source.buildsAsProse && each.severity === 'error' ? { ...each, severity: 'warning' } : each,
  )
  const diagnostics = findings.concat(losses(source, context))
  if (!resolved.definition) return { diagnostics }
  let definition = withAssets(resolved.definition, resolved, tree, diagnostics)
  const { body, inPlace, isInstructions } = source.placement
  if (inPlace) {
    definition = {
      ...definition,
      origin: defined({ ...definition.origin, inPlace, isInstructions }),
    }
  }
  if (body) definition = withBodyFile(definition, body, tree, diagnostics)
  // A Windows tool writes `\r\n` inside JSON's strings too.
  else if (!isMarkdown(source.document))
    definition = { ...definition, body: withLf(definition.body) }
  return { definition: withComposition(definition, source, context, diagnostics), diagnostics }
}

function withAssets(
  definition: Definition,
  source: Source,
  tree: Tree,
  diagnostics: Diagnostic[],
): Definition {
  const { document, placement, attachments = [], filesKeepTheirPaths } = source
  const home = ['skill', 'behavior'].includes(definition.kind) ? placement.folder : undefined
  const own = placement.files?.map((path) => ({
    paths: [path],
    as: path.slice(childOf(home!, '').length),
  }))
  const read = readAssets(tree, own ? undefined : home, document.path, [
    ...(own ?? []),
    ...attachments,
  ])
  append(diagnostics, read.diagnostics)
  if (read.files.length === 0) return definition
  for (const { paths, as } of attachments.filter(({ isText }) => isText)) {
    const isTaken = read.files.some(({ path }) => path === as)
    const error = isTaken && openDocument(tree, asOnDisk(tree, paths[0]!)).error
    if (error) diagnostics.push(error)
  }
  const files = read.files.map((file) => ({ ...file, path: asNamedIn(document.text, file.path) }))
  return { ...definition, [filesKeepTheirPaths ? 'projectFiles' : 'files']: files }
}

function losses(source: Source, { targets }: RuleContext): Diagnostic[] {
  const { document, definition, losses = [] } = source
  if (targets.every((target) => target === definition?.dialect)) return []
  return losses.map(({ range, message }) => ({
    severity: 'warning',
    code: 'degraded',
    message,
    path: document.path,
    ...document.positionAt(range.start),
  }))
}
