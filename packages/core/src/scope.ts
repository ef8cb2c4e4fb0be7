// What a run answers for. Output that belongs to anything else stays as it is.
import { matchTrees } from './discover/globs.ts'
import type { Output, Provenance } from './model/artifact.ts'
import type { Diagnostic } from './model/diagnostic.ts'
import type { Config } from './model/options.ts'
import { relativePath } from './model/paths.ts'

/** Tells whether a source lies within the paths that a narrowed run was given. */
export function sourceScope(config: Config, read: ReadonlySet<string>): (file: string) => boolean {
  if (!config.narrowed.sources) return () => true
  const relative = (glob: string) => relativePath(config.root, glob) || '**'
  const isIncluded = matchTrees((config.include ?? ['.']).map(relative))
  const isExcluded = matchTrees(config.exclude.map(relative))
  return (file) => read.has(file) || (isIncluded(file) && !isExcluded(file))
}

export function targetScope({
  narrowed,
  targets,
  customTargets,
}: Config): (target: string) => boolean {
  const ids = [...targets, ...customTargets.map(({ id }) => id)]
  return (target) => !narrowed.targets || ids.includes(target)
}

/** Tells whether an owner's last output must stay because its source is broken. */
export function skippedOwners(skipped: Diagnostic[]): (owner: Provenance) => boolean {
  const keys = new Set(skipped.map(({ path, target = '' }) => `${target}:${path}`))
  return ({ sources, targets }) =>
    keys.size > 0 &&
    sources.some((file) => ['', ...targets].some((target) => keys.has(`${target}:${file}`)))
}

/** The outputs, and the parts of shared ones, that `isOurs` accepts. */
export function selectOutputs(outputs: Output[], isOurs: (owner: Provenance) => boolean): Output[] {
  return outputs.filter(isOurs).map((output): Output => {
    if (!('share' in output)) return output
    const { share } = output
    return share.format === 'markdown'
      ? { ...output, share: { ...share, sections: share.sections.filter(isOurs) } }
      : { ...output, share: { ...share, entries: share.entries.filter(isOurs) } }
  })
}
