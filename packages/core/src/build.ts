import { prepare, type Compilation } from './compile.ts'
import { hasErrors } from './model/diagnostic.ts'
import type { Options } from './model/options.ts'
import { writeOutput, type Change } from './output/index.ts'

export interface BuildResult extends Compilation {
  changes: Change[]
}

/** Writes a compilation, unless it failed. */
export async function write(compilation: Compilation): Promise<BuildResult> {
  const { root, config, outputs, sources, isOutside, failed } = compilation
  if (failed || !config) return { ...compilation, changes: [] }
  const { diagnostics, changes } = await writeOutput([
    {
      root,
      base: config.outDir,
      outputs,
      sources: new Set(sources.map(({ path }) => path)),
      keep: isOutside,
      force: false,
    },
  ])
  return {
    ...compilation,
    diagnostics: compilation.diagnostics.concat(diagnostics),
    failed: hasErrors(diagnostics),
    changes,
  }
}

/** One run from the command line, where paths and targets narrow the project's own. */
export function build(options: Options): Promise<BuildResult> {
  return write(prepare(options, { isPartial: true }))
}
