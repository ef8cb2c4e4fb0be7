// How a server's local files are named. Readers attach them, and targets point at them.
import { posix } from 'node:path'
import { unique } from './data.ts'
import { isCalled, nameOf, parentOf } from './paths.ts'

export const PLUGIN_SERVERS = '.mcp.json'
export const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}'

const RELATIVE = /^(?![/~@-]|[a-z][\w+.-]*:)[^$]+$/i
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|php|pl|sh|ps1|jar)$/i

/** The package or project that a server's source belongs to. */
export function serverHome(source: string): string {
  const folder = parentOf(source)
  return nameOf(folder) === 'mcp' && !isCalled(source, PLUGIN_SERVERS) ? parentOf(folder) : folder
}

export function isRelativePath(word: string): boolean {
  return RELATIVE.test(word)
}

/** The root-relative files that a word of the command line may mean, the likeliest first. */
export function scriptPaths(word: string, source: string, isProgram: boolean, cwd?: string) {
  const home = serverHome(source)
  const inPlugin = word.split(`${PLUGIN_ROOT}/`)[1]
  const isScript = isRelativePath(word) && (isProgram ? word.includes('/') : SCRIPT.test(word))
  const folders = cwd ? [cwd.replace(PLUGIN_ROOT, home || '.')] : [home, '', parentOf(source)]
  const paths = inPlugin
    ? [posix.join(home, inPlugin)]
    : folders.filter(() => isScript).map((folder) => posix.join(folder, word))
  // Installed packages are no use without the rest of their folder.
  const isOwn = (path: string) => !/^\.\.\/|(?:^|\/)(?:node_modules|\.?venv)\//.test(path)
  return unique(paths.filter((path) => isRelativePath(path) && isOwn(path)))
}
