// The targets that work from IR documents: `ir` itself, and the user's own.
import { jsonFile } from '../model/literals.ts'
import { exportProject, type Exported } from './export.ts'
import type { FileOutput } from '../model/artifact.ts'
import type { CustomTarget } from '../model/custom-target.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { sourcePaths, type Extension, type Project } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
import { passagesFor, withBody } from '../model/passages.ts'
import type { Rendered } from '../targets/index.ts'

const IR_TARGET: CustomTarget = {
  id: 'ir',
  render: (document, { kind, id }) => [
    { path: `${kind}s/${id}.json`, content: jsonFile(document) },
  ],
}

function renderOne(
  target: CustomTarget,
  { extension, document }: Exported,
  outDir: string,
  into: Rendered,
) {
  const { kind, id, origin } = extension
  const report = (message: string, more: Partial<Diagnostic> = {}) => {
    const place = { path: origin.path, ...origin.locate([]), target: target.id }
    into.diagnostics.push({
      severity: 'warning',
      code: 'dropped-field',
      message,
      ...more,
      ...place,
    })
  }
  try {
    const files = target.render(structuredClone(document), { kind, id, report }) ?? []
    const owner = { targets: [target.id], sources: sourcePaths(extension) }
    const outputs = files.map(({ path, content, executable }): FileOutput => {
      const isContent = typeof content === 'string' || content instanceof Uint8Array
      if (typeof path !== 'string' || !isContent)
        throw new Error('each file needs a path and content')
      return {
        path: `${outDir}/${target.id}/${path}`,
        ...owner,
        content,
        ...(executable && { executable }),
      }
    })
    into.outputs.push(...outputs)
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error)
    report(`The target "${target.id}" failed on this ${kind}: ${reason}`, {
      severity: 'error',
      code: 'target-failed',
    })
  }
}

/** The project with the passages for one target, and no others. */
function projectFor({ extensions, packages }: Project, target: string): Project {
  const view = (each: Extension) =>
    each.passages ? withBody(each, passagesFor(each.passages, target)) : each
  return {
    extensions: extensions.map(view),
    packages: packages.map((group) => ({ ...group, members: group.members.map(view) })),
  }
}

export function renderIrTargets(project: Project, config: Config): Rendered {
  const rendered: Rendered = { outputs: [], diagnostics: [] }
  const targets = [...(config.targets.includes('ir') ? [IR_TARGET] : []), ...config.customTargets]
  if (targets.length === 0) return rendered
  const exported = exportProject(project)
  for (const target of targets) {
    const isViewed = target !== IR_TARGET && project.extensions.some(({ passages }) => passages)
    for (const each of isViewed ? exportProject(projectFor(project, target.id)) : exported) {
      const { platforms } = each.extension
      const isExcluded = (platforms?.[target.id] ?? platforms?.['*']) === 'none'
      // The IR is no platform: it keeps `platforms` for whatever is built from it.
      if (target === IR_TARGET || !isExcluded) renderOne(target, each, config.outDir, rendered)
    }
  }
  return rendered
}
