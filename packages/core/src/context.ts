// Gives checks their view of the project, joining the parts that they may not import.
import { indexProject } from './discover/project-index.ts'
import type { Tree } from './discover/tree.ts'
import { decodeText, parseDocument } from './document/index.ts'
import type { CheckContext } from './model/check.ts'
import type { Diagnostic } from './model/diagnostic.ts'
import type { Config } from './model/options.ts'
import type { Source } from './model/source.ts'
import { readSource } from './readers/index.ts'
import { renderTargets } from './targets/index.ts'

/** `isEverywhere`: look for definitions at any depth, as lint does, not only where a build would. */
export function checkContext(config: Config, tree: Tree, isEverywhere = false): CheckContext {
  const rendered = new WeakMap<Source, Diagnostic[]>()
  const project = indexProject(config, tree, {
    isEverywhere,
    decode: decodeText,
    parse(path, text, placement) {
      const source = readSource(parseDocument(path, text), placement)
      return source && 'impostor' in source ? undefined : source
    },
  })
  return {
    targets: config.targets,
    project,
    targetDiagnostics(source) {
      if (!source.extension) return []
      if (!rendered.has(source)) {
        const extensions = [source.extension]
        const alone = { extensions, packages: [{ members: extensions }] }
        rendered.set(source, renderTargets(alone, config).diagnostics)
      }
      return rendered.get(source)!
    },
  }
}
