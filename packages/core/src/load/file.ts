// One definition: read, checked, and joined with the files that belong to it.
import { checkSource } from '../checks/index.ts'
import { readAssets } from '../discover/assets.ts'
import type { Candidate } from '../discover/index.ts'
import type { Tree } from '../discover/tree.ts'
import { asNamedIn, asOnDisk } from '../discover/typed-paths.ts'
import type { CheckContext } from '../model/check.ts'
import { append } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import type { Source } from '../model/source.ts'
import { withLf } from '../model/text.ts'
import { isMarkdown } from '../readers/definition.ts'
import { readSource } from '../readers/index.ts'
import { withBodyFile } from './body.ts'
import { withComposition } from './compose.ts'
import { siblingsOf } from './siblings.ts'
import { openDocument } from './text.ts'

export function loadFile(
  { path, placement }: Candidate,
  tree: Tree,
  context: CheckContext,
): { extension?: Extension; diagnostics: Diagnostic[] } {
  const { document, fault } = openDocument(tree, path)
  if (!document) return { diagnostics: [fault] }
  const alone = readSource(document, placement)
  if (!alone) return { diagnostics: [] }
  if ('impostor' in alone) {
    const message = `Skipped: ${alone.impostor}`
    return { diagnostics: [{ severity: 'info', code: 'not-a-definition', message, path }] }
  }

  const faults = fault ? [fault] : []
  const source = alone.withSiblings?.(siblingsOf(path, tree, faults)) ?? alone
  if (faults.length > 0) return { diagnostics: faults }

  const settled = source.withFiles?.((path) => context.project.exists(path)) ?? source
  const findings = checkSource(source, context)
  const diagnostics = [
    ...(source.buildsAsProse ? findings.map(atMostWarning) : findings),
    ...losses(source, context),
  ]
  if (!settled.extension) return { diagnostics }
  const whole = withAssets(settled.extension, settled, tree, diagnostics)
  const written = withBody(whole, source, tree, diagnostics)
  return { extension: withComposition(written, source, context, diagnostics), diagnostics }
}

function withAssets(
  extension: Extension,
  source: Source,
  tree: Tree,
  diagnostics: Diagnostic[],
): Extension {
  const { document, placement, attachments = [], filesKeepTheirPaths } = source
  const home = ['skill', 'behavior'].includes(extension.kind) ? placement.folder : undefined
  const read = readAssets(tree, home, document.path, attachments)
  append(diagnostics, read.diagnostics)
  if (read.files.length === 0) return extension
  for (const { paths, as } of attachments.filter(({ isText }) => isText)) {
    const isTaken = read.files.some(({ path }) => path === as)
    const fault = isTaken && openDocument(tree, asOnDisk(tree, paths[0]!)).fault
    if (fault) diagnostics.push(fault)
  }
  const files = read.files.map((file) => ({ ...file, path: asNamedIn(document.text, file.path) }))
  return { ...extension, [filesKeepTheirPaths ? 'projectFiles' : 'files']: files }
}

function withBody(
  extension: Extension,
  source: Source,
  tree: Tree,
  diagnostics: Diagnostic[],
): Extension {
  const { document, placement } = source
  if (placement.body) return withBodyFile(extension, placement.body, tree, diagnostics)
  // A Windows tool writes `\r\n` inside JSON's strings too.
  return isMarkdown(document) ? extension : { ...extension, body: withLf(extension.body) }
}

function atMostWarning(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.severity === 'error' ? { ...diagnostic, severity: 'warning' } : diagnostic
}

function losses(
  { document, extension, losses = [] }: Source,
  { targets }: CheckContext,
): Diagnostic[] {
  if (targets.every((target) => target === extension?.platform)) return []
  return losses.map(({ range, message }) => ({
    severity: 'warning',
    code: 'degraded',
    message,
    path: document.path,
    ...document.positionAt(range.start),
  }))
}
