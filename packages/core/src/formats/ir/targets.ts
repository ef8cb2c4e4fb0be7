// The outputs that are made of IR documents: the `ir` target, custom targets and `virtual:agentmill`.
import type { Compilation } from '../../compiler.ts'
import { isTooLong } from '../../parse/nodes.ts'
import type { Rendered } from '../../render/index.ts'
import type { FileOutput } from '../../types/artifact.ts'
import type { Definition, Project } from '../../types/definition.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import { KINDS, pluralOf } from '../../types/kind.ts'
import type { Config, CustomTarget } from '../../types/options.ts'
import { unique } from '../../utils/data.ts'
import { isPackage, passagesFor, sourcePaths, withBody } from '../../utils/definitions.ts'
import { memoized, memoizedWeakly } from '../../utils/memo.ts'
import { jsonFile, unicodeEscape } from '../../utils/text.ts'
import { exportedDefinitions, exportProject, plainDocument, type Exported } from './export.ts'

const IR_TARGET: CustomTarget = {
  id: 'ir',
  render(document, { kind, id, report }) {
    const content = jsonFile(document)
    if (isTooLong(content))
      report(`With its files, this ${kind}'s document is too long for a build to read it back.`)
    return [{ path: `${pluralOf(kind)}/${id}.json`, content }]
  },
}

function renderOne(target: CustomTarget, exported: Exported, outDir: string, into: Rendered) {
  const { definition, document } = exported
  const { kind, id, origin } = definition
  const report = (message: string, more: Partial<Diagnostic> = {}) => {
    const warning = { severity: 'warning', code: 'dropped-field', message } as const
    const place = { path: origin.path, ...origin.locate([]), target: target.id }
    into.diagnostics.push({ ...warning, ...more, ...place })
  }
  try {
    const files = target.render(structuredClone(document), { kind, id, report }) ?? []
    const owner = { targets: [target.id], sources: sourcePaths(definition) }
    const outputs = files.map(({ path, content, executable }): FileOutput => {
      const isContent = typeof content === 'string' || content instanceof Uint8Array
      if (typeof path !== 'string' || !isContent)
        throw new Error('each file needs a path and content')
      const output = `${outDir}/${target.id}/${path}`
      return { path: output, ...owner, content, ...(executable && { executable }) }
    })
    into.outputs.push(...outputs)
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error)
    const message = `The target "${target.id}" failed on this ${kind}: ${reason}`
    report(message, { severity: 'error', code: 'target-failed' })
  }
}

/** The project with the passages for one target, and no others. */
function projectFor({ definitions, packages }: Project, target: string): Project {
  const view = (each: Definition) =>
    each.passages ? withBody(each, passagesFor(each.passages, target)) : each
  return {
    definitions: definitions.map(view),
    packages: packages.map((group) => ({ ...group, members: group.members.map(view) })),
  }
}

export function renderIrTargets(project: Project, config: Config): Rendered {
  const rendered: Rendered = { outputs: [], diagnostics: [] }
  const targets = [...(config.targets.includes('ir') ? [IR_TARGET] : []), ...config.customTargets]
  if (targets.length === 0) return rendered
  const exported = exportProject(project)
  for (const target of targets) {
    const isViewed = target !== IR_TARGET && project.definitions.some(({ passages }) => passages)
    for (const each of isViewed ? exportProject(projectFor(project, target.id)) : exported) {
      const { platforms } = each.definition
      const isExcluded = (platforms?.[target.id] ?? platforms?.['*']) === 'none'
      // The IR is no platform: it keeps `platforms` for whatever is built from it.
      if (target === IR_TARGET || !isExcluded) renderOne(target, each, config.outDir, rendered)
    }
  }
  return rendered
}

/**
 * What bundlers and their plugins replace even inside a string (`process.env.X`, `import.meta`,
 * `__VITE_ASSET__`, Rollup's `!~{001}~`), and what would end an inline script or a line.
 */
const LIVE_TEXT = /[<\u2028\u2029]|(?<=import|process)\.|(?<=_)_|(?<=!)~|(?<=source\w*URL)=/g

/** The code of `virtual:agentmill`. Its types are in client.d.ts. */
export function virtualModule({ project, sources }: Compilation): string {
  // A narrowed run also reads sources that it does not build.
  const built = new Set(sources.map(({ path }) => path))
  const exported = (project ? exportedDefinitions(project) : []).filter(
    ({ definition }) =>
      isPackage(definition) || sourcePaths(definition).some((path) => built.has(path)),
  )
  const groups = KINDS.map((kind) => {
    const name = pluralOf(kind).replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())
    const members = exported.filter(({ definition }) => definition.kind === kind)
    const documents = literal(
      members.map(({ definition, asciiId }) => documentText(definition)(asciiId)),
    )
    // A long or short id differs from its document's name, which the IR keeps within limits.
    const ids = literal(members.map(({ definition }) => escaped(definition.id)))
    const inAscii = literal(members.map(({ asciiId }) => escaped(asciiId)))
    const found = unique([ids, inAscii]).map((list) => `${name}[${list}.indexOf(id)]`)
    return { name, documents, lookup: `    case '${kind}': return ${found.join(' ?? ')}` }
  })
  const index = groups.map(({ lookup }) => lookup).join('\n')
  return [
    ...groups.map(({ name, documents }) => `export const ${name} = ${documents}`),
    `export function find(kind, id) {\n  switch (kind) {\n${index}\n  }\n}`,
    `export default { ${groups.map(({ name }) => name).join(', ')} }\n`,
  ].join('\n')
}

/** JSON for a string literal. Escapes within the JSON, where no minifier undoes it. */
function escaped(value: unknown): string {
  return JSON.stringify(JSON.stringify(value).replace(LIVE_TEXT, unicodeEscape)).slice(1, -1)
}

/** A watcher's builds share the definitions that an edit has not touched. */
const documentText = memoizedWeakly((definition: Definition) =>
  memoized((asciiId: string) => escaped(plainDocument(definition, asciiId))),
)

/** Marked pure, so that unused kinds are dropped. */
function literal(items: string[]): string {
  return items.length === 0 ? '[]' : `/* @__PURE__ */ JSON.parse("[${items.join(',')}]")`
}
