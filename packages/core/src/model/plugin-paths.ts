import { posix } from 'node:path'
import { unique } from './data.ts'

export const PLUGIN_ROOT = 'CLAUDE_PLUGIN_ROOT'
export const PROJECT_DIR = 'CLAUDE_PROJECT_DIR'

/** The paths that `text` names below an environment variable, as in `"$NAME"/a` or `${NAME}/a`. */
export function pathsBelow(variable: string, text: string): string[] {
  if (!text.includes(variable)) return []
  const name = String.raw`\$(?:\{${variable}\}|${variable})`
  const path = String.raw`[\p{L}\p{M}\p{N}_.@+/-]`
  const quoted = String.raw`"${name}/((?:${path}| (?![-/]))+\.\w+)"`
  const pattern = new RegExp(`${quoted}|${name}"?/(${path}+)`, 'gu')
  // Quotes hold either one path with spaces in it, or a whole command.
  const found = [...text.matchAll(pattern)].map(([, whole, bare]) =>
    posix.normalize(whole?.replace(/(\.\w+) .*/, '$1') ?? bare!).replace(/(?<![./])[./]+$/, ''),
  )
  return unique(found.filter(Boolean))
}

/** Every string in nested data. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}
