// Loads the compiler only for a build that has work to do: that takes longer than finding out.
import { checkSavedBuild } from '../../../core/src/index.ts'
import { tuneV8 } from '../v8-flags.ts'
import { mayBeSaved, printSaved, toOptions, type BuildInput } from './build-flags.ts'

export async function loadBuild(input: BuildInput) {
  const { flags } = input
  const isPlain = mayBeSaved(input) && !flags.watch && !flags.stage
  const saved = isPlain ? checkSavedBuild(toOptions(input), { isPartial: true }) : undefined
  if (saved && !saved.edited) return { run: () => printSaved(saved.report, flags) }
  const { run } = await import('./build.ts')
  tuneV8()
  return { run: () => run(input, saved) }
}
