import { posix } from 'node:path'
import type { Behavior } from './extension.ts'

const BY_ENDING: Record<string, string> = {
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.py': 'python3',
  '.rb': 'ruby',
  '.ps1': 'pwsh',
  '.bash': 'bash',
}

/** The words that go before a script's path. Scripts often lack the executable bit. */
export function interpreterOf({ files }: Behavior, script: string): string[] {
  const content = files?.find(({ path }) => path === script)?.content
  const start = new TextDecoder().decode(content?.subarray(0, 256))
  if (start.includes('\0')) return []
  const shebang = /^#![ \t]*(?:\S*\/env[ \t]+(?:-S[ \t]*)?(?=\w\S*(?<!=\S*)(?:\s|$)))?(\S.*)/.exec(
    start,
  )
  return shebang?.[1]!.trim().split(/\s+/) ?? [BY_ENDING[posix.extname(script)] ?? 'sh']
}

/** By name. A script that only an event names goes by its path. */
export function scriptsOf({ scripts = {}, hooks = {} }: Behavior): Map<string, string> {
  const all = new Map(Object.entries(scripts))
  const named = new Set(all.values())
  for (const { script } of Object.values(hooks).flat()) {
    if (script && !named.has(script)) all.set(script, script)
  }
  return all
}
