// The files that a Claude plugin needs at its root, though they are no definition's own.
import { readAssets } from '../discover/assets.ts'
import type { Tree } from '../discover/tree.ts'
import { unique } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension, Project } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
import { childOf, MANIFESTS } from '../model/paths.ts'
import { pathsBelow, PLUGIN_ROOT, textsIn } from '../model/plugin-paths.ts'
import { decodeText } from '../model/text.ts'

/** Claude Code finds these in a plugin by their names. */
const LOADED = ['bin', '.lsp.json']

function namedBy({ files = [], ...fields }: Extension): string[] {
  const pages = files.filter(({ path }) => /\.(?:md|sh|py|[cm]?js)$/i.test(path))
  const texts = [...textsIn(fields), ...pages.map(({ content }) => decodeText(content))]
  return texts.flatMap((text) => pathsBelow(PLUGIN_ROOT, text))
}

export function withPluginFiles(
  project: Project,
  definitions: Set<string>,
  { targets }: Config,
  tree: Tree,
  diagnostics: Diagnostic[],
): Project {
  const packages = project.packages.map((group) => {
    const { manifest, members, folder = '' } = group
    const restored = manifest?.origin.restored
    if (restored) return { ...group, files: restored.pluginFiles }
    if (!targets.includes('claude-plugin') && !targets.includes('ir')) {
      const lost =
        manifest?.platform === 'claude' ? LOADED.filter((name) => tree.has(folder, name)) : []
      for (const name of lost) {
        const message =
          'Left out of the output: only the claude-plugin target has a place for this.'
        diagnostics.push({
          severity: 'warning',
          code: 'skipped-file',
          message,
          path: childOf(folder, name),
        })
      }
      return group
    }
    const names = unique([
      ...(manifest ? [...LOADED, 'scripts', ...namedBy(manifest)] : []),
      ...members.flatMap(namedBy),
    ])
    const isBuilt = (path: string) =>
      MANIFESTS.includes(path.toLowerCase()) || definitions.has(childOf(folder, path))
    const attachments = names.map((as) => ({ paths: [childOf(folder, as)], as }))
    const read = readAssets(tree, undefined, childOf(folder, 'manifest.json'), attachments)
    diagnostics.push(...read.diagnostics)
    return { ...group, files: read.files.filter(({ path }) => !isBuilt(path)) }
  })
  return { ...project, packages }
}
