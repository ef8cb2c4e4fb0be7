// Windows has many spellings for one program or file, and a guard must hold for each of them.
import path from 'node:path'

export const isWindows = () => process.platform === 'win32'

/** Without its folder. On Windows also without its ending, and in lower case. */
export function programName(word: string): string {
  if (!isWindows()) return path.posix.basename(word)
  return path.win32.basename(word.toLowerCase()).replace(/\.(?:exe|com|cmd|bat|ps1)$/, '')
}

/**
 * The usual spelling of `\\?\C:\a`, of Git Bash's `/c/a`, and of `a.` and `a::$DATA`, which both
 * open `a`. On another system, the path as it is.
 */
export function plainPath(file: string): string {
  if (!isWindows()) return file
  return file
    .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, '')
    .replace(/^[\\/]{2}[?.][\\/]UNC(?=[\\/])/i, '\\')
    .replace(/^\/([a-z])(?:\/|$)/i, '$1:/')
    .replace(/::\$DATA$/i, '')
    .replace(/(?<=[^\\/. ])[. ]+(?=[\\/]|$)/g, '')
}

/** Where the command starts among the arguments of cmd.exe or PowerShell; otherwise -1. */
export function windowsScriptStart(program: string, args: string[]): number {
  const isPowerShell = program === 'powershell' || program === 'pwsh'
  if (!isPowerShell && program !== 'cmd') return -1
  // Git Bash takes `/c` for a path, so it is written `//c` there.
  const flag = isPowerShell ? /^-c(?:om\w*)?$/i : /^\/\/?[ck]$/i
  const at = args.findIndex((word) => flag.test(word))
  if (at >= 0) return at + 1
  const isBare = program === 'powershell' && !args.some((word) => /^-f(?:ile)?$/i.test(word))
  return isBare ? args.findIndex((word) => !word.startsWith('-')) : -1
}
