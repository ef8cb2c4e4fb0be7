// One definition: read, checked, and joined with the files that belong to it.
import { checkSource } from '../checks/index.ts'
import { readAssets } from '../discover/assets.ts'
import type { Candidate } from '../discover/index.ts'
import type { Tree } from '../discover/tree.ts'
import { asNamedIn } from '../discover/typed-paths.ts'
import type { CheckContext } from '../model/check.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import type { Source } from '../model/source.ts'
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

  const { extension, attachments, filesKeepTheirPaths } =
    source.withFiles?.((path) => context.project.exists(path)) ?? source
  const findings = checkSource(source, context)
  const diagnostics = [
    ...(source.buildsAsProse ? findings.map(atMostWarning) : findings),
    ...losses(source, context),
  ]
  if (!extension) return { diagnostics }
  const home = ['skill', 'behavior'].includes(extension.kind) ? placement.folder : undefined
  const { files: found, diagnostics: skipped } = readAssets(tree, home, path, attachments)
  diagnostics.push(...skipped)
  const files = found.map((file) => ({ ...file, path: asNamedIn(document.text, file.path) }))
  const field = filesKeepTheirPaths ? 'projectFiles' : 'files'
  const whole = files.length > 0 ? { ...extension, [field]: files } : extension
  const { body } = placement
  const written = body ? withBodyFile(whole, body, tree, diagnostics) : whole
  return { extension: withComposition(written, source, context, diagnostics), diagnostics }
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
