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

/** A shell may drop a variable of any other name, so `env` has to set that one after it. */
const isShellName = (name: string) => /^[A-Za-z_]\w*$/.test(name)

const throughEnv = (settings: string[]) => (settings.length > 0 ? ['env', '--', ...settings] : [])

/** The words stay outside the script, where the client can still expand them. */
export function changingFolder({
  cwd = '',
  command = '',
  args = [],
  env = {},
  ...rest
}: Connection): Connection {
  const variables = Object.entries(env)
  const odd = variables.filter(([key]) => !isShellName(key)).map((entry) => entry.join('='))
  const folder = cwd.startsWith('-') ? `./${cwd}` : cwd
  return {
    ...rest,
    command: 'sh',
    args: ['-c', 'CDPATH= cd "$0" && exec "$@"', folder, ...throughEnv(odd), command, ...args],
    env: Object.fromEntries(variables.filter(([key]) => isShellName(key))),
  }
}

/** The same server, with every reference left to the shell. `used` are those that it needs. */
export function expandingInShell({ command = '', args = [], env = {}, ...rest }: Connection) {
  const used = [command, ...args, ...Object.values(env)].flatMap(referencesIn)
  const isFixed = ([key, text]: [string, string]) =>
    isShellName(key) && referencesIn(text).length === 0 && !used.some(({ name }) => name === key)
  const computed = Object.entries(env)
    .filter((entry) => !isFixed(entry) && entry[1] !== `\${${entry[0]}}`)
    .map(([key, text]) => ({
      isName: isShellName(key),
      word: expandingWord(`${key}=${text}`),
    }))
  const words = (isName: boolean) =>
    computed.filter((each) => each.isName === isName).map(({ word }) => word)
  const [exported, odd] = [words(true), words(false)]
  const line = [...throughEnv(odd), ...[command, ...args].map(expandingWord)]
  // The arguments are expanded first, so that they see the client's variables and not the server's.
  const script =
    exported.length > 0
      ? `set -- ${line.join(' ')}; export ${exported.join(' ')}; exec "$@"`
      : `exec ${line.join(' ')}`
  const fixed = Object.fromEntries(Object.entries(env).filter(isFixed))
  return { connection: { ...rest, command: 'sh', args: ['-c', script], env: fixed }, used }
}
