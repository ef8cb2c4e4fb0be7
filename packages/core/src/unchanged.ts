// The short way through a build, when an earlier one had nothing to do and nothing has moved since.
import fs from 'node:fs'
import path from 'node:path'
import { toJson, type Compilation } from './compile.ts'
import { resolveConfig, type Run } from './config/index.ts'
import type { Config, Options } from './model/options.ts'
import { MANIFEST, readReceipt, saveReceipt } from './output/index.ts'

type Said = ReturnType<typeof toJson>

/** What a build has to tell, without the content of its files. */
export interface Outcome extends Pick<
  Compilation,
  'root' | 'config' | 'sources' | 'diagnostics' | 'failed'
> {
  outputs: Said['artifacts']
}

/** Another copy of agentmill may build otherwise. `check` and `force` matter only to changes. */
function keyOf({ check, force, ...config }: Config): string {
  const { ino, ctimeMs } = fs.statSync(import.meta.filename)
  return JSON.stringify([config, import.meta.filename, ino, ctimeMs, process.version])
}

/** For a build that succeeded and changed nothing. */
export function noteUnchanged(result: Compilation, config: Config): void {
  // What a target of the user's own depends on cannot be known.
  if (config.customTargets.length > 0) return
  const { root, outDir } = config
  const written = [
    MANIFEST,
    `${outDir}/${MANIFEST}`,
    ...result.outputs.map((output) => output.path),
  ]
  const files = [...result.visited(), ...written.map((file) => path.resolve(root, file))]
  saveReceipt(root, keyOf(config), files, result, toJson(result))
}

/** What a build would tell, if it is sure to have nothing to do. */
export function recallUnchanged(options: Options, run?: Run): Outcome | undefined {
  const { root, config } = resolveConfig(options, run)
  const said = config?.customTargets.length === 0 && readReceipt<Said>(root, keyOf(config))
  if (!said) return undefined
  const { sources, artifacts: outputs, diagnostics } = said
  return { root, config, sources, outputs, diagnostics, failed: false }
}
