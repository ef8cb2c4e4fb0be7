// The code of `virtual:agentmill`. Its types are in client.d.ts.
import type { Compilation } from '../compile.ts'
import { unicodeEscape } from '../model/literals.ts'
import { exportProject } from './export.ts'
import { isPackage, KINDS, sourcePaths, type Kind } from '../model/extension.ts'
import { OUR_EXTENSION } from '../model/ir-fields.ts'
import type { IrDocument } from '../model/ir.ts'

/**
 * What bundlers and their plugins replace even inside a string (`process.env.X`, `import.meta`,
 * `__VITE_ASSET__`, Rollup's `!~{001}~`), and what would end an inline script or a line.
 */
const LIVE_TEXT = /[<\u2028\u2029]|(?<=import|process)\.|(?<=_)_|(?<=!)~|(?<=source\w*URL)=/g

export function virtualModule({ project, sources }: Compilation): string {
  // A narrowed run also reads sources that it does not build.
  const built = new Set(sources.map(({ path }) => path))
  const exported = (project ? exportProject(project) : []).filter(
    ({ extension }) =>
      isPackage(extension) || sourcePaths(extension).some((path) => built.has(path)),
  )
  const groups = KINDS.map((kind) => ({
    kind,
    name: exportName(kind),
    members: exported.filter(({ extension }) => extension.kind === kind),
  }))
  // A long or short id differs from its document's name, which the IR keeps within limits.
  const index = groups.map(({ kind, name, members }) => {
    const ids = literal(members.map(({ extension }) => extension.id))
    return `    case '${kind}': return ${name}[${ids}.indexOf(id)]`
  })
  return [
    ...groups.map(({ name, members }) => {
      const documents = members.map(({ document }) => withoutOurExtension(document))
      return `export const ${name} = ${literal(documents)}`
    }),
    `export function find(kind, id) {\n  switch (kind) {\n${index.join('\n')}\n  }\n}`,
    `export default { ${groups.map(({ name }) => name).join(', ')} }\n`,
  ].join('\n')
}

function exportName(kind: Kind): string {
  return `${kind.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())}s`
}

/** It is there to rebuild the source from, and holds every bundled file. */
function withoutOurExtension(document: IrDocument): IrDocument {
  const { platform_extensions = {}, ...metadata } = document.metadata ?? {}
  const others = Object.entries(platform_extensions).filter(([key]) => key !== OUR_EXTENSION)
  const rest = others.length > 0 ? { platform_extensions: Object.fromEntries(others) } : {}
  return { ...document, metadata: { ...metadata, ...rest } }
}

/** Escapes within the JSON, where no minifier undoes it. Marked pure, so unused kinds are dropped. */
function literal(value: unknown[]): string {
  if (value.length === 0) return '[]'
  const json = JSON.stringify(value).replace(LIVE_TEXT, unicodeEscape)
  return `/* @__PURE__ */ JSON.parse(${JSON.stringify(json)})`
}
