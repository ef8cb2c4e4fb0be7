// The patterns of Claude Code's permission rules: https://code.claude.com/docs/en/permissions
// None becomes a regular expression, so no input can make a match take exponential time.
import fs from 'node:fs'
import path from 'node:path'
import { mapWords, unquoteWord } from '../../../core/src/utils/shell.ts'
import { os } from '../built-ins.ts'
import { attempt, MAX_LINKS, realPath } from '../files.ts'
import { isWindows, plainPath } from '../windows.ts'

export type Effect = 'allow' | 'deny'

/** The project's root, and the folder that the agent works in. */
export interface Folders {
  root: string
  cwd: string
}

/** `//c/a` or `C:\a`. Any other absolute pattern holds on every drive. */
const ON_DRIVE = /^(?:\/\/(?=.\/)|\/*(?=.:))([a-z]):?[\\/](.*)/is

/** Whether `items` match `tokens`, among which `star` stands for any run of items. */
function matchesSequence(
  tokens: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  matchesOne: (token: string, item: string) => boolean,
): boolean {
  let [next, afterStar, resume] = [0, -1, 0]
  for (let at = 0; at < items.length;) {
    const token = tokens[next]
    if (token === star) [afterStar, resume] = [++next, at]
    else if (token !== undefined && matchesOne(token, items[at]!)) [next, at] = [next + 1, at + 1]
    else if (afterStar < 0) return false
    else [next, at] = [afterStar, ++resume]
  }
  while (tokens[next] === star) next++
  return next === tokens.length
}

export function matchesWildcard(pattern: string, text: string): boolean {
  return matchesSequence(pattern, text, '*', (token, item) => token === item)
}

/** `command` is words without their quotes. `git *` and `git:*` also match a bare `git`. */
export function matchesCommand(pattern: string, command: string): boolean {
  const words = mapWords(pattern.trim().replace(/:\*$/, ' *'), unquoteWord)
  return matchesWildcard(words, command) || (words.endsWith(' *') && words.slice(0, -2) === command)
}

export function matchesDomain(pattern: string, url: string): boolean | undefined {
  const domain = pattern.replace(/^domain:\s*/, '').toLowerCase()
  try {
    return matchesWildcard(domain, new URL(url).hostname.replace(/\.$/, ''))
  } catch {
    return undefined
  }
}

function matchesCharacter(token: string, character: string): boolean {
  if (token.length < 3) return token === '?' || token.replace(/^\\(?=.)/, '') === character
  const isNegated = /^\[[!^]/.test(token)
  const ranges = token.slice(isNegated ? 2 : 1, -1).match(/.-.|./gsu) ?? []
  const isIn = ranges.some((range) => range.charAt(0) <= character && character <= range.slice(-1))
  return isIn !== isNegated
}

export function matchesName(glob: string, name: string): boolean {
  const tokens = glob.match(/\[[^[\]]+\]|\\.|./gsu) ?? []
  return glob === name || matchesSequence(tokens, Array.from(name), '*', matchesCharacter)
}

/** Follows links as the system does: before a `..`, and also where the target does not exist yet. */
function followLinks(file: string): string {
  let resolved = path.parse(file).root
  const namesOf = (text: string) =>
    text.slice(path.parse(text).root.length).replaceAll(path.sep, '/').split('/').reverse()
  const rest = namesOf(file)
  for (let links = 0, exists = true; rest.length > 0;) {
    const name = rest.pop()!
    const next = path.join(resolved, name)
    const stats: fs.Stats | undefined =
      exists || name === '..' ? attempt(() => fs.lstatSync(next)) : undefined
    exists = stats !== undefined
    if (stats?.isSymbolicLink() && links++ < MAX_LINKS) {
      const target = fs.readlinkSync(next)
      if (path.isAbsolute(target)) resolved = path.parse(target).root
      rest.push(...namesOf(target))
    } else resolved = next
  }
  // This also spells out short names, such as `PROGRA~1`.
  return isWindows() ? realPath(resolved) : resolved
}

/** The pattern's folder, and its names from there. A relative pattern starts in the project's root. */
function anchor(typed: string, effect: Effect, root: string, top: string): [string, string[]] {
  const [, drive, below] = (isWindows() ? ON_DRIVE.exec(typed) : null) ?? []
  const pattern = below === undefined ? typed : `//${below.replaceAll('\\', '/')}`
  const start = /^(?:\/\/|~\/|\/|\.\/)?/.exec(pattern)![0]
  const names = pattern.slice(start.length).split('/').filter(Boolean)
  let folder =
    start === '//' ? (drive ? `${drive}:\\` : top) : start === '~/' ? os().homedir() : root
  const isName =
    names.length === 1 || (effect === 'deny' && names.length === 2 && names[1] === '**')
  if (!start && isName && names[0] !== '..') return [folder, ['**', ...names]]
  while (names.length > 1 && !/[*?[\\]/.test(names[0]!)) folder = path.join(folder, names.shift()!)
  return [folder, names]
}

/** An allow pattern must match the file that is reached. A deny pattern may match any name for it. */
export function matchesPath(pattern: string, file: string, effect: Effect, folders: Folders) {
  const home = isWindows() ? /^~(?=$|[\\/])/ : /^~(?=$|\/)/
  const typed = plainPath(file).replace(home, () => os().homedir())
  const absolute = path.isAbsolute(typed) ? typed : `${folders.cwd}${path.sep}${typed}`
  const [folder, globs] = anchor(pattern, effect, folders.root, path.parse(absolute).root)
  // The disks of macOS and Windows usually ignore letter case.
  const ignoresCase = effect === 'deny' && process.platform !== 'linux'
  const inCase = (text: string) => (ignoresCase ? text.toLowerCase() : text)
  const isUnder = (from: string, to: string) => {
    const relative = path.relative(inCase(from), inCase(to))
    const names = relative.split(path.sep).filter(Boolean)
    if (names[0] === '..' || path.isAbsolute(relative)) return false
    // As in .gitignore, a pattern that matches a folder takes in its contents.
    return matchesSequence([...globs.map(inCase), '**'], names, '**', matchesName)
  }
  // Some clients remove `..` before the system follows a link.
  const reached = [absolute, path.resolve(absolute)].map(followLinks)
  const isMatch = (to: string) => isUnder(followLinks(folder), to)
  if (effect === 'allow') return reached.every(isMatch)
  return reached.some(isMatch) || isUnder(folder, path.resolve(absolute))
}
