// Settles the folder that imported sources go to.
import fs from 'node:fs'
import path from 'node:path'
import { CONFIG_FILE, invalidOption } from '../../config/file.ts'
import { resolveConfig } from '../../config/index.ts'
import { includedBy, walk, type Tree } from '../../fs/tree.ts'
import { recordedOutput } from '../../output/recovery.ts'
import { clientFolderOf } from '../../project/client-files.ts'
import { loadProject } from '../../project/load.ts'
import { includeFilter } from '../../project/patterns.ts'
import { surveyProject } from '../../project/survey.ts'
import type { Config } from '../../types/options.ts'
import { unique } from '../../utils/data.ts'
import { isWithin } from '../../utils/paths.ts'
import type { Match } from './match.ts'

/** For the sources, where the conventional places are the product's. */
export const SOURCE_FOLDER = 'agentmill'

/** The config with the caller's `srcDir`, and whether the config file has yet to get that. */
export function resolveDestination({ root, srcDir }: { root?: string; srcDir?: string }) {
  const written = resolveConfig({ root })
  const resolved = srcDir === undefined ? written : resolveConfig({ root: written.root, srcDir })
  const { config } = resolved
  const problem = config && written.config && whyUnusable(config, written.config)
  return {
    ...resolved,
    ...(problem && { config: undefined, diagnostics: [invalidOption(problem)] }),
    addsSrcDir: srcDir !== undefined && !written.config?.hasSrcDir,
  }
}

function whyUnusable({ root, srcDir }: Config, written: Config): string | undefined {
  const refusal = `Cannot import into "${srcDir || '.'}"`
  if (/^\.\.(?:\/|$)|^\w:/.test(srcDir)) return `${refusal}, which is outside the project.`
  if (srcDir && clientFolderOf(srcDir) === srcDir) {
    return `${refusal}, where a copy would take its original's place. Name a folder that no client reads, or run "agentmill init --install" to build the files where they are.`
  }
  if (srcDir === written.srcDir) return undefined
  if (written.hasSrcDir) {
    return `${refusal}: the config's "srcDir" is "${written.srcDir || '.'}". Change that, or leave out --src-dir.`
  }
  if (includedBy(written).length > 0 || !fs.existsSync(path.join(root, CONFIG_FILE)))
    return undefined
  const [lost] = loadProject(written, recordedOutput(root, '').files).sources
  return (
    lost &&
    `${refusal}: a build would no longer read ${lost.path}. Move your sources there and set "srcDir", or leave out --src-dir.`
  )
}

/** The top-level folders of those `sources` that only look like definitions for the project's agents. */
export function productFolders(config: Config, sources: { path: string }[]): string[] {
  if (config.hasSrcDir || sources.length === 0) return []
  const { lookAlikes } = surveyProject(config)
  const products = sources.filter((source) =>
    lookAlikes.some((each) => isWithin(source.path, each.path)),
  )
  return unique(products.map((source) => source.path.split('/')[0]!))
}

/** The folders that new sources would go to, and that hold only files which `include` leaves out. */
export function leftOutFolders(config: Config, tree: Tree, matches: Match[]): string[] {
  if (config.hasSrcDir || includedBy(config).length === 0) return []
  const isIncluded = includeFilter(config, tree)
  const folders = matches.flatMap(({ source, isNew }) => (isNew ? source.split('/')[0]! : []))
  return unique(folders).filter((folder) => {
    const files = walk(tree, folder).map((entry) => entry.path)
    return files.length > 0 && !files.some((file) => isIncluded(file))
  })
}
