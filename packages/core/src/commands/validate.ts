// Judges AIOX files by their specification, and all others as a build would. Nothing here writes.
import path from 'node:path'
import { relativePath } from '../model/paths.ts'
import { noAioxFiles, selectAioxFiles, type AioxRequest, type AioxSelection } from './aiox-files.ts'
import { byPlace, prepare, type Compilation } from '../compile.ts'
import { compareText, defined } from '../model/data.ts'
import { failingWarnings, hasErrors } from '../model/diagnostic.ts'
import type { Validation, Verdict } from '../model/verdict.ts'
import { checkAioxFile, sectionsOf, versionOf } from './validate-aiox.ts'

export interface ValidateRequest extends AioxRequest {
  /** V3 is required. */
  strict?: boolean
  /** List each AIOX file's V2 and V3 sections. */
  diff?: boolean
}

export function validate(request: ValidateRequest): Validation {
  const { paths = [], all, type, strict, diff } = request
  const isWholeProject = paths.length === 0 && !all && type === undefined
  const { selection, built } = isWholeProject ? wholeProject(request) : chosenFiles(request)
  const { root, context, files, rejected } = selection
  if (!context) return { root, verdicts: [], diagnostics: selection.diagnostics, failed: true }

  const rebase = (file: string) => relativePath(root, path.resolve(built?.root ?? root, file))
  const isAsBuilt = isWholeProject && !strict && !diff
  const judged = new Set(isAsBuilt ? [] : [...files, ...rejected].map((file) => file.path))
  const fromBuild = (built?.diagnostics ?? [])
    .map((each) => (each.path ? { ...each, path: rebase(each.path) } : each))
    .filter((each) => !judged.has(each.path ?? ''))
    .filter(({ code }) => code !== 'no-sources' || judged.size === 0)
  const own = isAsBuilt
    ? []
    : [...selection.diagnostics, ...files.flatMap((file) => checkAioxFile(file, context, strict))]
  const diagnostics = [...own, ...fromBuild].sort(byPlace)

  const faulty = new Set(diagnostics.flatMap((each) => (hasErrors([each]) ? each.path : [])))
  const verdicts = new Map<string, Verdict>()
  const add = (verdict: Omit<Verdict, 'valid'>) =>
    verdicts.set(verdict.path, defined({ ...verdict, valid: !faulty.has(verdict.path) }))
  for (const { path, kind } of built?.sources ?? []) {
    add({ path: rebase(path), kind, version: 'unknown' })
  }
  for (const file of isAsBuilt ? [] : rejected) add({ ...file, version: 'unknown' })
  for (const file of files) {
    const { path, kind, source } = file
    const version = versionOf(file)
    const parsed = version === 'unknown' ? undefined : source.header?.data
    add({ path, kind, version, parsed, diff: diff ? sectionsOf(kind, parsed) : undefined })
  }

  if (verdicts.size === 0 && !hasErrors(diagnostics)) diagnostics.push(noAioxFiles(root, request))
  const warnings = built?.config ? failingWarnings(diagnostics, built.config) : []
  return {
    root,
    verdicts: [...verdicts.values()].sort((a, b) => compareText(a.path, b.path)),
    diagnostics,
    failed: hasErrors(diagnostics) || warnings.length > 0,
  }
}

interface Gathered {
  selection: AioxSelection
  built?: Compilation
}

function chosenFiles(request: AioxRequest): Gathered {
  const selection = selectAioxFiles(request)
  const { root, others: include } = selection
  if (include.length === 0) return { selection }
  return { selection, built: prepare({ root, include }, { isPartial: true }) }
}

function wholeProject({ root }: AioxRequest): Gathered {
  const here = prepare(defined({ root }))
  const isEmpty = here.config && here.sources.length === 0
  // A folder with no sources may lie inside an AIOX project.
  const above = isEmpty ? selectAioxFiles({ root }).root : here.root
  const built = above === here.root ? here : prepare({ root: above })
  const paths = built.sources
    .filter(({ kind }) => kind === 'agent' || kind === 'task')
    .map((source) => path.resolve(built.root, source.path))
  const selection = selectAioxFiles({ root, paths })
  // Without paths, the selection is that of an AIOX folder, which need not be this project's.
  return {
    selection: paths.length > 0 ? selection : { ...selection, files: [], rejected: [] },
    built,
  }
}
