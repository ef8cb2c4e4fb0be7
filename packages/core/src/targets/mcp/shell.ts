// Has `sh` do what a client cannot. A variable's value is only ever expanded inside quotes.
import type { Connection } from '../../model/extension.ts'
import { escapeInQuotes, shellWord } from '../syntax/shell.ts'
import { partsOf, referencesIn } from './references.ts'

function expandingWord(text: string): string {
  const parts = partsOf(text).map((part) => {
    if (typeof part === 'string') return shellWord(part)
    // Without braces, a client that expands `${NAME}` itself leaves the script alone.
    if (!part.fallback) return `"$${part.name}"`
    return `"\${${part.name}:-${escapeInQuotes(part.fallback)}}"`
  })
  return parts.join('') || "''"
}

/** The words stay outside the script, where the client can still expand them. */
export function changingFolder({ cwd, command = '', args = [], ...rest }: Connection): Connection {
  return { ...rest, command: 'sh', args: ['-c', 'cd "$0" && exec "$@"', cwd!, command, ...args] }
}

/** The same server, with every reference left to the shell. `used` are those that it needs. */
export function expandingInShell({ command = '', args = [], env = {}, ...rest }: Connection) {
  const used = [command, ...args, ...Object.values(env)].flatMap(referencesIn)
  const isFixed = ([key, text]: [string, string]) =>
    referencesIn(text).length === 0 && !used.some(({ name }) => name === key)
  const computed = Object.entries(env)
    .filter((entry) => !isFixed(entry) && entry[1] !== `\${${entry[0]}}`)
    .map(([key, text]) => ({
      isName: /^[A-Za-z_]\w*$/.test(key),
      word: expandingWord(`${key}=${text}`),
    }))
  const words = (isName: boolean) =>
    computed.filter((each) => each.isName === isName).map(({ word }) => word)
  const [exported, odd] = [words(true), words(false)]
  const line = [
    ...(odd.length > 0 ? ['env', ...odd] : []),
    ...[command, ...args].map(expandingWord),
  ]
  // The arguments are expanded first, so that they see the client's variables and not the server's.
  const script =
    exported.length > 0
      ? `set -- ${line.join(' ')}; export ${exported.join(' ')}; exec "$@"`
      : `exec ${line.join(' ')}`
  const fixed = Object.fromEntries(Object.entries(env).filter(isFixed))
  return { connection: { ...rest, command: 'sh', args: ['-c', script], env: fixed }, used }
}
