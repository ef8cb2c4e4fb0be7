// Which files the presets take, and what `--cache` must know about the others.
import { fingerprint, isLintable, workspaceOf } from '../../core/src/index.ts'

export const FILES = ['md', 'mdc', 'yaml', 'yml', 'json'].map((ending) => `**/*.${ending}`)

const workspaces = new Set<string>()

function isOrdinary(file: string): boolean {
  if (!isLintable(file, process.cwd())) return true
  workspaces.add(workspaceOf(file, process.cwd()))
  return false
}

/**
 * Globs cannot tell `tools/jq.json` from `tools/package.json`, or generated files from their
 * hand-written neighbours. ESLint takes functions here, though its types name only strings.
 */
export const IGNORES = [isOrdinary] as unknown as string[]

/** ESLint hashes the config as JSON, and only under `--cache`, so no other run pays for this. */
export const SETTINGS = {
  agentmill: { toJSON: () => ({ fingerprint: [...workspaces].sort().map(fingerprint).join() }) },
}
