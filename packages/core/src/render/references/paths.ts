// Makes the paths outside links follow: those below a variable, in a client's folder, or with `../`.
import { posix } from 'node:path'
import { SKILL_FOLDER_WORDS, type NamedPath } from '../../read/named-paths.ts'
import { PROJECT_DIR_VARIABLE } from '../../read/script-imports.ts'
import { hasScriptExtension } from '../../read/scripts.ts'
import type { Range } from '../../types/document.ts'
import { writtenAt } from '../../utils/definitions.ts'
import { memoized, memoizedWeakly } from '../../utils/memo.ts'
import { childOf, isWithin, nameOf, parentOf } from '../../utils/paths.ts'
import { escapePath, replaceRanges, targetOf, type Reference } from '../../utils/references.ts'
import { shellWord } from '../../utils/shell.ts'
import { escapeRegExp, flatCopy } from '../../utils/text.ts'
import type { Dead } from './check.ts'
import type { Copies, Copy } from './copies.ts'
import { placeOfText, sourceTextOf, type Original, type Resolved } from './resolve.ts'
import { destinationOf, needsAbsolutePath, rootVariableIn } from './respell.ts'

/** One written text, with what it is written from. */
interface Page {
  original: Original
  copy: Copy
  copies: Copies
  /** With its header, which ends at `bodyStart`. */
  text: string
  bodyStart: () => number
  findLinks: (text: string) => Reference[]
  findPaths: (text: string) => NamedPath[]
}

/** `false`: the reference is dead. `undefined`: it is right as typed. */
type Spelling = string | false | undefined

const PLUGIN_FOLDER_WORDS = '<plugin-folder>'

const between = (folder: string, path: string) => posix.relative(`/${folder}`, `/${path}`) || '.'

const isMention = ({ text }: Page, { start }: Range) => text[start - 1] === '@'
const skillFolderOf = ({ definition }: Original) => parentOf(writtenAt(definition.origin))

/** The folder that holds the SKILL.md which this copy is or belongs to. */
function writtenSkillOf({ original: { file }, copy: { path } }: Page): string | undefined {
  if (file) return path.slice(0, -file.path.length - 1)
  return nameOf(path) === 'SKILL.md' ? parentOf(path) : undefined
}

/** A variable with no path after it is used where a command takes it, and otherwise only named. */
function isArgument({ text }: Page, { start, prefix }: NamedPath): boolean {
  // With a default, or passed on under its own name, it may be any plugin's folder.
  if (/\w:?-/.test(prefix) || /PLUGIN_ROOT=["']?$/.test(text.slice(Math.max(0, start - 20), start)))
    return false
  return /(?:\bcd |\w=|\s--?[A-Za-z][\w-]* |\.(?:sh|py|[cm]?js)["']? )["']?$/.test(
    text.slice(Math.max(0, start - 40), start),
  )
}

/** The file or folder of the sources that a path means, if there is one. */
function targetIn(page: Page, named: NamedPath): string | undefined {
  const { original, copies } = page
  const { definition } = original
  const { base, name = '', path } = named
  const folder = {
    package: () => copies.folderOf(definition),
    skill: () => (definition.kind === 'skill' ? skillFolderOf(original) : undefined),
    file: () => parentOf(original.path),
    'installed-skill': () => copies.skillNamed(name, definition),
    'installed-package': () =>
      isMention(page, named)
        ? copies.packageWhere(definition, (home, id) => [id, nameOf(home)].includes(name))
        : copies.packageNamed(name, definition),
    'installed-members': () =>
      copies.packageWhere(definition, (home) => !!copies.sourceTypeOf(targetOf(named, home))),
  }[base]()
  if (folder === undefined) return undefined
  const isFolder = page.text[named.end - 1] === '/'
  const isMeant = name ? isFolder && isMention(page, named) : isFolder || isArgument(page, named)
  if (!path && !isMeant) return undefined
  // A client's whole folder holds more than one package's members.
  if (base === 'installed-members' && !path.endsWith('.md')) return undefined
  const target = targetOf(named, folder)
  const type = target === folder ? 'folder' : copies.sourceTypeOf(target)
  if (base !== 'file') return type && target
  const isTyped = sourceTextOf(original).includes(path) && target !== original.path
  return type === 'file' && isTyped && copies.isOurs(target, definition) ? target : undefined
}

/** Where the output has a target, relative to the root. */
function placeFor({ original, copy, copies }: Page, named: NamedPath, resolved: Resolved) {
  const { definition } = original
  const { target } = resolved
  const fromPackage = named.base.endsWith('package') || copies.runsInPackage(target)
  const whole = fromPackage ? copies.inPackage(target, definition, copy) : undefined
  const place = whole ?? destinationOf({ original, copy, resolved }, copies)
  return place !== undefined && (copy.root === '' || copies.writtenAt(place)) ? place : undefined
}

function inProject(page: Page, named: NamedPath, place: string): Spelling {
  const { copy, text, bodyStart } = page
  const path = between(copy.root, place)
  if (named.prefix.includes('_PROJECT_DIR')) return `${named.prefix.split('/')[0]}/${path}`
  // A hook in a header runs wherever the session is by then.
  const line = text.slice(text.lastIndexOf('\n', named.start) + 1, named.start)
  const isHook = named.start < bodyStart() && !/^allowed-tools|\w\([^)]*$/.test(line)
  if (isHook && /^\s*hooks:/m.test(text.slice(0, named.start)))
    return posix.join(`\${${PROJECT_DIR_VARIABLE}}`, path)
  return path.includes('/') || path === '.' ? path : `./${path}`
}

/** An absolute path, in quotes if it needs them and stands in none. */
function inHome({ text }: Page, { start, quote }: NamedPath, place: string): Spelling {
  const isQuoted = quote !== '' || /["']/.test(text.charAt(start - 1))
  if (text.endsWith('](', start)) return escapePath({ form: 'link', path: '' }, place)
  return isQuoted ? place : shellWord(place)
}

function inPlugin(page: Page, named: NamedPath, place: string): Spelling {
  const { original, copy, text, bodyStart } = page
  const pluginFolder = rootVariableIn(copy)
  const path = between(copy.root, place)
  const isMoved = path !== posix.normalize(named.path).replace(/\/$/, '')
  const isOwn = !!pluginFolder && named.prefix.includes(pluginFolder.slice(2, -1)) && !isMoved
  if (isOwn && (original.file || named.prefix === pluginFolder)) return undefined
  if (pluginFolder && !original.file) return posix.join(pluginFolder, path)
  // Its author has named the folder that their own client installs it in.
  const isAtHome = original.definition.dialect === copy.readers[0]!.target.family && !isMoved
  const isInstalled = isAtHome && named.base === 'installed-package' && !isMention(page, named)
  if (named.start < bodyStart() || isInstalled) return undefined
  // A prose placeholder does not work in a command that the client runs itself.
  const line = text.slice(text.lastIndexOf('\n', named.start) + 1, named.start)
  const isRun = !original.file && /(?:^|\s)!`[^`]*$|[!@]\{[^}]*$/.test(line)
  return !isRun && writtenSkillOf(page) !== undefined && posix.join(PLUGIN_FOLDER_WORDS, path)
}

/** For a path that stays inside the skill. */
function inSkill(page: Page, named: NamedPath, place: string, folder: string): Spelling {
  const { original, copy, bodyStart } = page
  const variables = copy.readers.map(({ target }) => target.skills.syntax.skillFolder)
  const own = variables.every((each) => each === variables[0]) ? variables[0] : undefined
  if (named.prefix === SKILL_FOLDER_WORDS || (own && named.prefix.includes(own.replace(/\W/g, ''))))
    return undefined
  if (named.start < bodyStart()) return elsewhere(page, named, place)
  return posix.join(original.file || !own ? SKILL_FOLDER_WORDS : own, between(folder, place))
}

function elsewhere(page: Page, named: NamedPath, place: string): Spelling {
  if (page.copy.readers[0]!.target.scope === 'user') return inHome(page, named, place)
  return (page.copy.readers[0]!.target.plugin ? inPlugin : inProject)(page, named, place)
}

function spellingOf(page: Page, named: NamedPath, resolved: Resolved): Spelling {
  const { copy, copies, text } = page
  const { base, prefix, path, start } = named
  const isAtHome = /^~|^\$\{?HOME/.test(prefix)
  const isInClient = base === 'installed-skill' || base === 'installed-members'
  if (isInClient && !isAtHome && !copy.readers[0]!.target.plugin) {
    const typed = childOf(copy.root, `${prefix.replace(/^(?:\.|\$[^/]+)\//, '')}/${path}`)
    const isThere = copy.root ? copies.writtenAt : copies.typeOf
    if (isThere(typed.replace(/\/$/, '')) && !copies.runsInPackage(resolved.target))
      return undefined
  }
  const place = placeFor(page, named, resolved)
  if (place === undefined) return false
  const skill = writtenSkillOf(page)
  const pluginFolder = rootVariableIn(copy)
  const isLink = base !== 'skill' && !pluginFolder && text.endsWith('](', start)
  if (base === 'file' || isLink) {
    if (needsAbsolutePath(copy, place)) return inHome(page, named, place)
    const isRight = base === 'file' && targetOf(named, parentOf(copy.path)) === place
    return isRight ? undefined : between(parentOf(copy.path), place)
  }
  const isRelative = base === 'skill' && skill !== undefined && targetOf(named, skill) === place
  const isOwnFile = base === 'installed-skill' && skill !== undefined && isWithin(place, skill)
  if (isRelative || (isOwnFile && copy.readers[0]!.target.plugin))
    return inSkill(page, named, place, skill)
  return elsewhere(page, named, place)
}

/** A script that needs its package, where a skill's page names it by its path in the skill. */
function scriptsNamed({ original, copy, copies, text }: Page): NamedPath[] {
  const { files } = original.definition
  if (!files) return []
  const folder = skillFolderOf(original)
  const scripts = files
    .map(({ path }) => path)
    .filter((path) => copies.runsInPackage(childOf(folder, path)))
  if (scripts.length === 0 || copy.readers[0]!.target.plugin) return []
  const names = scripts.map(escapeRegExp).join('|')
  const pattern = new RegExp(String.raw`(?<=^|[\s"'\x60(])(\./)?(${names})(?![\w/-])`, 'g')
  return [...text.matchAll(pattern)].map(({ 0: all, 1: prefix = '', 2: path = '', index }) => ({
    ...{ base: 'skill' as const, prefix, quote: '', path },
    ...{ start: index, end: index + all.length },
  }))
}

/** The spelling, with the quote and the last `/` that the path had. */
function asTyped(spelling: string, { quote, end }: NamedPath, text: string): string {
  const whole = spelling + (text[end - 1] === '/' ? '/' : '')
  return whole + quote
}

function withNotes(page: Page, result: string): string {
  const skill = writtenSkillOf(page)
  if (skill === undefined) return result
  const notes = [
    [SKILL_FOLDER_WORDS, skill, "this skill's folder"],
    [PLUGIN_FOLDER_WORDS, page.copy.root, "this plugin's folder"],
  ].flatMap(([words = '', folder = '', what]) =>
    result.includes(words) && !page.text.includes(words)
      ? `Above, \`${words}\` stands for ${what}: \`${between(parentOf(page.copy.path), folder)}\` from the folder that holds this file.`
      : [],
  )
  return notes.length > 0 ? `${[result.trimEnd(), ...notes].join('\n\n')}\n` : result
}

/** By a target and the text that names it. One for all copies, so that it is counted once. */
const resolvedAs = memoizedWeakly((original: Original) =>
  memoized((key: string): Resolved => {
    const [target = '', typed = ''] = key.split('\n')
    return { target, isFromRoot: false, isImport: false, place: () => placeOfText(original, typed) }
  }),
)

/** The text with each path spelt for its copy, and the paths that cannot follow. */
export function followPaths(page: Page): { text: string; dead: Dead[] } {
  const { original, copy, text } = page
  const isScript = !!original.file && hasScriptExtension(original.file.path)
  const all = page.findPaths(original.file ? text : flatCopy(text))
  // A script cannot hold a prose placeholder, and in a plugin its paths are right already.
  const found = isScript
    ? all.filter(({ base }) => base === 'package' && !copy.readers[0]!.target.plugin)
    : [...all, ...scriptsNamed(page)].sort((a, b) => a.start - b.start)
  const targets = found.map((named) => targetIn(page, named))
  if (targets.every((target) => target === undefined)) return { text, dead: [] }
  // An import that leads somewhere from its file has been spelt anew, and matches no longer.
  const isNamed = ({ start }: Range) =>
    found.some((each) => each.start === start && each.base.startsWith('installed'))
  const links = isScript
    ? []
    : page.findLinks(text).filter((it) => it.form !== 'import' || !isNamed(it))
  // A page whose examples name no real file only explains the variable.
  const isManual = found.some(({ base, path }, at) => base === 'package' && path && !targets[at])
  const edits: (Range & { text: string })[] = []
  const dead: Dead[] = []
  for (const [index, named] of found.entries()) {
    const { start, end, path, base } = named
    const target = targets[index]
    const isTaken = [...links, ...edits].some((each) => each.start < end && start < each.end)
    if (target === undefined || isTaken || (isManual && base === 'package' && !path)) continue
    const resolved = resolvedAs(original)(`${target}\n${path || named.prefix}`)
    const spelling = copy.readers[0]!.target.cloud ? false : spellingOf(page, named, resolved)
    const isShipped = () => !!copy.path && placeFor(page, named, resolved) !== undefined
    if (spelling === false) dead.push({ copy, resolved, isShipped: isShipped() })
    else if (spelling !== undefined)
      edits.push({ start, end, text: asTyped(spelling, named, text) })
  }
  return { text: withNotes(page, replaceRanges(text, edits)), dead }
}
