// What became of each source on each target.
import type { Built } from './context.ts'
import { groupBy, unique } from '../model/data.ts'
import { hasErrors, type Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import type { InspectedCell } from '../model/inspection.ts'
import { isMeantFor } from '../targets/job.ts'
import type { Platform } from '../targets/platform.ts'
import { PLATFORMS } from '../targets/platforms/index.ts'

const LOSSES = ['dropped-field', 'widened-access', 'target-limits', 'valid-overrides']

export function platformOf(id: string): Platform | undefined {
  return Object.values(PLATFORMS).find((platform) => platform.id === id)
}

function isFor(extension: Extension, target: string): boolean {
  const platform = platformOf(target)
  if (platform) return isMeantFor(extension, platform)
  const { platforms } = extension
  return target === 'ir' || (platforms?.[target] ?? platforms?.['*']) !== 'none'
}

function outcomeOf(diagnostics: Diagnostic[]): Pick<InspectedCell, 'outcome' | 'isMinor'> {
  if (hasErrors(diagnostics)) return { outcome: 'error' }
  const losses = diagnostics.filter(({ code }) => LOSSES.includes(code))
  if (losses.length === 0)
    return { outcome: diagnostics.some(({ code }) => code === 'degraded') ? 'adapted' : 'carried' }
  const isMinor = diagnostics.every(({ severity }) => severity === 'info')
  return { outcome: 'lost', ...(isMinor && { isMinor }) }
}

/** Files and diagnostics are given by their indexes. */
export function cellsOf({ artifacts, extensionAt }: Built, diagnostics: Diagnostic[]) {
  const origins = artifacts.flatMap(({ sources }, file) => sources.map((from) => ({ from, file })))
  const filesFrom = groupBy(origins, ({ from }) => from)
  const diagnosticsAt = groupBy(diagnostics.keys(), (index) => diagnostics[index]!.path)
  const about = (source: string, target?: string) =>
    (diagnosticsAt.get(source) ?? []).filter((index) => diagnostics[index]!.target === target)

  function cellOf(source: string, target: string): InspectedCell {
    const extension = extensionAt.get(source)
    const files = (filesFrom.get(source) ?? [])
      .map(({ file }) => file)
      .filter((file) => artifacts[file]!.targets.includes(target))
    let own = about(source, target)
    // An identical copy is rendered, and reported, under the path of the first.
    if (own.length === 0 && extension) own = about(extension.origin.path, target)
    // A loss that names no target holds everywhere but on the source's own platform.
    const general = about(source)
      .map((index) => diagnostics[index]!)
      .filter(
        ({ severity, code }) =>
          severity === 'error' || (code === 'degraded' && extension?.platform !== target),
      )
    const cell = { files: unique(files), diagnostics: own }
    const relevant = [...general, ...own.map((index) => diagnostics[index]!)]
    const isAbsent = extension ? !isFor(extension, target) : !hasErrors(relevant)
    if (isAbsent && files.length === 0) return { outcome: 'absent', ...cell }
    return { ...outcomeOf(relevant), ...cell }
  }

  return { about, cellOf }
}
