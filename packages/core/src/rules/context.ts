// Builds the `RuleContext` of a project.
import type { Tree } from '../fs/tree.ts'
import { parseDocument } from '../parse/document.ts'
import { composeSource } from '../project/compose.ts'
import { isSharedFile } from '../project/finder.ts'
import { sourceLinker } from '../project/link-one.ts'
import { indexProject, type SavedIndex } from '../project/lookup.ts'
import { withoutOwnPart } from '../project/own-part.ts'
import { readSource } from '../project/readers.ts'
import { renderTargets } from '../render/index.ts'
import type { Definition } from '../types/definition.ts'
import type { LintRule, RuleContext } from '../types/lint.ts'
import type { Config } from '../types/options.ts'
import type { Placement, Source } from '../types/source.ts'
import { unique } from '../utils/data.ts'
import { memoized, memoizedWeakly, once } from '../utils/memo.ts'
import { BUILD_RULES } from './index.ts'
import { targetsToRender } from './targets-to-render.ts'

export function ruleContext(config: Config, tree: Tree, saved?: SavedIndex): RuleContext {
  function parse(path: string, text: string, placement: Placement) {
    const whole = parseDocument(path, text)
    const document = isSharedFile(placement) ? withoutOwnPart(whole, tree) : whole
    const source = readSource(document, placement)
    return source && 'skipReason' in source ? undefined : source
  }
  const project = indexProject(config, tree, parse, saved)
  const compose = memoizedWeakly((source: Source) => composeSource(source, config, tree))
  const findingsIn = memoizedWeakly((source: Source) =>
    memoized((rule: LintRule) => rule.run(source, context)),
  )
  const hasErrors = (source: Source) =>
    BUILD_RULES.some((rule) =>
      findingsIn(source)(rule).some(({ severity = rule.severity }) => severity === 'error'),
    )

  const souls = once(() => {
    const found = project.names('soul').flatMap((name) => project.find('soul', name))
    return unique(found.map(({ path }) => path)).flatMap((path) => project.read(path) ?? [])
  })
  /** A soul becomes part of its agent's prompt, and counts towards its limit. */
  const soulsOf = ({ kind, id, origin }: Definition) =>
    (kind === 'agent' ? souls() : []).flatMap((soul) => {
      const { definition } = soul
      if (definition?.kind !== 'soul' || definition.targetAgent !== id || hasErrors(soul)) return []
      const isNear = [undefined, project.homeOf(origin.path)].includes(
        project.homeOf(soul.document.path),
      )
      return isNear ? (compose(soul)?.apply(definition) ?? definition) : []
    })

  const targetsFor = once(() => targetsToRender(config))
  const targetDiagnostics = memoizedWeakly((source: Source) => {
    if (!source.definition) return []
    const definition = compose(source)?.apply(source.definition) ?? source.definition
    const definitions = [definition, ...soulsOf(definition)]
    const targets = definitions.length === 1 ? targetsFor()(definition) : config.targets
    if (targets.length === 0) return []
    // Targets rely on what the rules ensure, so they never get a source with errors.
    if (!source.buildsAsProse && hasErrors(source)) return []
    const { diagnostics } = renderTargets(
      { definitions, packages: [{ members: definitions }] },
      { ...config, targets },
    )
    const others = definitions.slice(1).map(({ origin }) => origin.path)
    return diagnostics.filter(({ path = '' }) => !others.includes(path))
  })

  const linker = once(() => sourceLinker(tree, context))

  const context: RuleContext = {
    targets: config.targets,
    customKeys: config.customKeys,
    customTools: config.customTools,
    project,
    findings: (rule, source, options) =>
      options ? rule.run(source, context, options) : findingsIn(source)(rule),
    targetDiagnostics,
    linkDiagnostics: (source) => linker()(source),
    compose,
    isBySource: config.skipInvalid || config.narrowed.sources || config.packages !== undefined,
  }
  return context
}
