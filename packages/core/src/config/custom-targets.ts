import type { CustomTarget } from '../model/custom-target.ts'
import { isData } from '../model/data.ts'
import { isKebabCase } from '../model/names.ts'
import type { Options } from '../model/options.ts'
import { canonicalTarget, TARGET_IDS } from '../model/target-ids.ts'
import { invalidOption } from './problems.ts'

function problemOf({ id, render }: Partial<CustomTarget>, index: number, all: CustomTarget[]) {
  if (typeof id !== 'string' || !isKebabCase(id) || typeof render !== 'function') {
    return 'A custom target needs a kebab-case "id" and a "render" function. See defineTarget.'
  }
  const taken: string[] = [...TARGET_IDS, ...all.slice(0, index).map((target) => target.id)]
  return taken.includes(canonicalTarget(id))
    ? `There is a target "${id}" already. Choose another id.`
    : undefined
}

/** Takes the `defineTarget` values out of `targets`, since no schema can describe a function. */
export function splitCustomTargets(options: Options) {
  const all: unknown[] = isData(options) && Array.isArray(options.targets) ? options.targets : []
  const customTargets = all.filter(isData) as unknown as CustomTarget[]
  const names = all.filter((target) => !isData(target))
  const targets = names.length > 0 ? names : undefined
  return {
    customTargets,
    isOnlyCustom: customTargets.length > 0 && !targets,
    plain: (customTargets.length > 0 ? { ...options, targets } : options) as Options,
    problems: customTargets
      .flatMap((...each) => problemOf(...each) ?? [])
      .map((text) => invalidOption(text)),
  }
}
