// Loads the compiler only for a build that has work to do: that takes longer than finding out.
import { savedBuild } from '../../../core/src/index.ts'
import { tuneV8 } from '../v8-flags.ts'
import { mayBeSaved, printSaved, toOptions, type BuildInput } from './build-flags.ts'

export async function loadBuild(input: BuildInput) {
  const { flags } = input
  const isPlain = mayBeSaved(input) && !flags.watch && !flags.stage
  const saved = isPlain ? savedBuild(toOptions(input), { isPartial: true }) : undefined
  if (saved) return { run: () => printSaved(saved, flags) }
  const { run } = await import('./build.ts')
  tuneV8()
  return { run: () => run(input, saved === false) }
}
