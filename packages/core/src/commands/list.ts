// What a repository holds. Nothing is rendered, and a broken source is listed as such.
import { resolveConfig } from '../config/index.ts'
import { readEarlier } from '../earlier.ts'
import { loadProject } from '../load/index.ts'
import { compareText, defined, type Data } from '../model/data.ts'
import type { Diagnostic, SourceSummary } from '../model/diagnostic.ts'
import { KINDS, sourcePaths, type Extension } from '../model/extension.ts'

export interface Listed extends SourceSummary {
  description: string
  package?: string
  valid: boolean
  /** Its other fields. Files are given by their paths. */
  details: Data
}

export interface Listing {
  root: string
  /** By kind, then by id. Absent when the options are wrong. */
  sources?: Listed[]
  diagnostics: Diagnostic[]
}

const SUMMARISED = ['kind', 'id', 'description', 'package', 'origin']

function detailsOf(extension: Extension): Data {
  const fields = { ...extension, files: extension.files?.map(({ path }) => path) }
  const isShown = ([key, value]: [string, unknown]) =>
    !SUMMARISED.includes(key) && value !== undefined && value !== ''
  return Object.fromEntries(Object.entries(fields).filter(isShown))
}

export function listSources(options: { root?: string }): Listing {
  const { root, config, diagnostics } = resolveConfig(defined(options), {})
  if (!config) return { root, diagnostics }
  const loaded = loadProject(config, readEarlier(config).generated)
  const byPath = new Map(
    loaded.project.extensions.flatMap((each) =>
      sourcePaths(each).map((path) => [path, each] as const),
    ),
  )
  const sources = loaded.sources.map((source) => {
    const extension = byPath.get(source.path)
    return defined<Listed>({
      ...source,
      description: extension?.description ?? '',
      package: extension?.package,
      valid: !loaded.invalid.includes(source.path),
      details: extension ? detailsOf(extension) : {},
    })
  })
  sources.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || compareText(a.id, b.id))
  return {
    root,
    sources,
    diagnostics: loaded.diagnostics.filter(({ code }) => code !== 'no-sources'),
  }
}
