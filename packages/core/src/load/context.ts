// Gives checks their view of the project, joining the parts that they may not import.
import { checkSource } from '../checks/index.ts'
import { composeSource } from './compose.ts'
import { indexProject, type Placer } from '../discover/project-index.ts'
import type { Tree } from '../discover/tree.ts'
import { parseDocument } from '../document/index.ts'
import { surelyFits } from '../lint/limits.ts'
import type { CheckContext } from '../model/check.ts'
import type { Composition } from '../model/composition.ts'
import { hasErrors, type Diagnostic } from '../model/diagnostic.ts'
import { once } from '../model/lazy.ts'
import type { Config } from '../model/options.ts'
import type { Source } from '../model/source.ts'
import { readSource } from '../readers/index.ts'
import { renderTargets } from '../targets/index.ts'

/** `isEverywhere`: look for definitions at any depth, as lint does, not only where a build would. */
export function checkContext(
  config: Config,
  tree: Tree,
  isEverywhere = false,
  place?: Placer,
): CheckContext {
  const rendered = new WeakMap<Source, Diagnostic[]>()
  const fits = once(() => surelyFits(config))
  const project = indexProject(config, tree, {
    isEverywhere,
    place,
    parse(path, text, placement) {
      const source = readSource(parseDocument(path, text), placement)
      return source && 'impostor' in source ? undefined : source
    },
  })
  const composed = new WeakMap<Source, Composition>()
  function compose(source: Source) {
    const composition = composed.get(source) ?? composeSource(source, config, tree)
    if (composition) composed.set(source, composition)
    return composition
  }
  const { skipInvalid, narrowed, packages } = config
  // Targets rely on what the checks ensure, so they never get a source with errors.
  const isBuilt = (source: Source) =>
    source.buildsAsProse === true || !hasErrors(checkSource(source, context))
  const context: CheckContext = {
    compose,
    isBySource: skipInvalid || narrowed.sources || packages !== undefined,
    targets: config.targets,
    project,
    targetDiagnostics(source) {
      if (!source.extension) return []
      if (!rendered.has(source)) {
        const extensions = [compose(source)?.apply(source.extension) ?? source.extension]
        const alone = { extensions, packages: [{ members: extensions }] }
        const isRendered = !extensions.every(fits()) && isBuilt(source)
        rendered.set(source, isRendered ? renderTargets(alone, config).diagnostics : [])
      }
      return rendered.get(source)!
    },
  }
  return context
}
