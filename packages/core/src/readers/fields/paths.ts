// Paths and globs, which may have been typed with Windows' separator.
import { list, sentences, type ValueType } from './values.ts'

const CLOSERS: Record<string, string> = { '[': ']', '(': ')', '{': '}' }
/** A class such as `[\w-]` is matched whole, so that it is passed over. */
const BACKSLASHES = /\[[^[\]]*\]|\\+/g

/** Files and folders. */
export const pathList: ValueType<string[]> = {
  ...sentences,
  read: (value) =>
    sentences.read(value)?.map((path) => path.replace(/\\+/g, '/').replace(/(?<=.)\/$/, '')),
}

/** With `/` for each `\` that plainly separates. Escapes, as in `app/\[id\]/*\.ts`, are kept. */
export function withSlashes(glob: string): string {
  if (!glob.includes('\\')) return glob
  const hasSlash = glob.includes('/')
  const isWindows = !hasSlash && /\\[\p{L}\p{N}_]|[^!\\]\\+\*/u.test(glob)
  const escaped = new Set(glob.match(/(?<=\\)[\])}]/g))
  return glob.replace(BACKSLASHES, (run, at: number) => {
    if (run.startsWith('[')) return run
    const before = glob.slice(Math.max(0, at - 2), at)
    const next = glob[at + run.length] ?? ''
    if (/^$|\w|\P{ASCII}/u.test(next)) return '/'
    if (/^!?$|\/$/.test(before) || /[\])}]/.test(next)) return run
    const closer = CLOSERS[next]
    if (closer) return hasSlash || escaped.has(closer) ? run : '/'
    return isWindows || next === '*' || before === '**' ? '/' : run
  })
}

/** A warning for a `\` that may be either, as in `config\.env` and `package\.json`. */
export function doubtAbout(glob: string): string | undefined {
  const read = withSlashes(glob)
  if (!(read === glob ? /\w\\+[.@]/ : /\w\\+[.@[({]/).test(read)) return undefined
  return `A \\ in ${read} escapes the character after it. Write / if it separates folders; a dot needs no escape.`
}

export const globList: ValueType<string[]> = {
  ...list,
  read: (value) => list.read(value)?.map(withSlashes),
  doubt: (value) => list.read(value)?.map(doubtAbout).find(Boolean),
}
