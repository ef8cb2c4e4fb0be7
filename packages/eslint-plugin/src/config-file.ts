// A config file that stops the build must not pass lint in silence.
import path from 'node:path'
import { configOf } from '../../core/src/index.ts'

/** The rule that reports the config file's mistakes. */
export const CONFIG_CHECK = 'valid-schema'

/** None unless `filename` is its project's config file. */
export function configFaultsIn(filename: string, cwd: string) {
  const linted = path.resolve(cwd, filename)
  const { file, faults } = configOf(linted, cwd)
  return file === linted ? faults : []
}

const warned = new Set<string>()

/** A run may take only definitions. One warning serves them all. */
export function warnOfBrokenConfig(definition: string, cwd: string): void {
  const { file, faults } = configOf(path.resolve(cwd, definition), cwd)
  if (!faults[0] || warned.has(file)) return
  warned.add(file)
  process.emitWarning(
    `Definitions are linted with the default options until ${file} is corrected. ${faults[0].message}`,
    'AgentmillWarning',
  )
}
