// Makes a skill stand alone: the files that it needs from outside its folder go inside.
import { posix } from 'node:path'
import { PATH } from '../../read/folder-variables.ts'
import { findNamedPaths, SKILL_FOLDER_WORDS } from '../../read/named-paths.ts'
import type { FileOutput } from '../../types/artifact.ts'
import type { Asset } from '../../types/definition.ts'
import type { Range } from '../../types/document.ts'
import { unique } from '../../utils/data.ts'
import { foldersAbove, isWithin, nameOf, parentOf } from '../../utils/paths.ts'
import { findReferences, replaceRanges, spell, targetOf } from '../../utils/references.ts'
import { FILE_COPIES, PACKAGE_COPIES } from '../references/package-root.ts'
import { MARKDOWN_FILE, textOfBytes } from '../references/resolve.ts'
import { ARCHIVE_LIMITS, MAIN_FILE, sizeOfAll, STAGED_SKILLS } from './format.ts'

/** The folder in a skill for what lay outside it. */
const OUTSIDE = 'agentmill-files'
const SHELL_SCRIPT = /\.(?:ba|z)?sh$/i
const COPY = `${PACKAGE_COPIES}/[^/\\s]+|${FILE_COPIES}`
const IN_COPY = new RegExp(`^(?:${COPY})`)
const FROM_ROOT = new RegExp(
  String.raw`(?<![\w./-])(\./)?((?:${PACKAGE_COPIES}|${FILE_COPIES}|${STAGED_SKILLS})(?:/${PATH}*)?)`,
  'gu',
)

/** The rendered files of a bundle by their path in it, and those at or below each path. */
export interface Staged {
  files: Map<string, FileOutput>
  below: (path: string) => string[]
}

/** A place in a text that leads to a file or folder of the bundle. */
interface Mention extends Range {
  target: string
  /** It is a path from the bundle's root, which a command may run. */
  isFromRoot?: true
  /** What to write for a path in the skill. */
  spell: (path: string) => string
}

/** `to` may lie above the root that both start at. */
const wayTo = (folder: string, to: string) => posix.relative(`/_/_/${folder}`, `/_/_/${to}`) || '.'
const isMain = (path: string) => nameOf(path) === MAIN_FILE

function assetOf({ content, executable = false }: FileOutput, path: string): Asset {
  return { path, content: typeof content === 'string' ? Buffer.from(content) : content, executable }
}

/** `path` is the file's place in the bundle, and `folder` that of its folder in the skill. */
function mentionsIn(text: string, path: string, folder: string, staged: Staged): Mention[] {
  const between = (to: string) => wayTo(folder, to)
  const isScript = SHELL_SCRIPT.test(path)
  const links = (isScript ? [] : findReferences(text)).flatMap((link) => {
    const target = targetOf(link, parentOf(path))
    const isFound = link.form === 'import' ? staged.files.has(target) : !link.path.startsWith('/')
    return isFound ? { ...link, target, spell: (to: string) => spell(link, folder, to) } : []
  })
  const relative = (isScript ? [] : findNamedPaths(text))
    .filter(({ base }) => base === 'file')
    .map((named) => ({ ...named, target: targetOf(named, parentOf(path)), spell: between }))
    .filter(({ target }) => staged.files.has(target))
  const fromRoot = [...text.matchAll(FROM_ROOT)].map((match): Mention => {
    const { 1: dot = '', 2: typed = '', index: start } = match
    // A name that the reader completes may be any in its folder.
    const whole = typed.replace(/[./]+$/, '')
    const target = staged.below(whole).length > 0 ? whole : parentOf(whole)
    const lead = (to: string) =>
      isScript
        ? `$(dirname "\${BASH_SOURCE:-$0}")/${between(to)}`
        : `${SKILL_FOLDER_WORDS}${to && '/'}${to}`
    return { start, end: start + dot.length + target.length, target, isFromRoot: true, spell: lead }
  })
  return [...links, ...relative, ...fromRoot]
    .filter(({ target }) => target !== '' && staged.below(target).length > 0)
    .sort((a, b) => a.start - b.start)
    .filter(({ start }, index, all) => start >= (all[index - 1]?.end ?? 0))
}

function withNote(text: string, folder: string): string {
  if (!text.includes(SKILL_FOLDER_WORDS) || text.includes(`\`${SKILL_FOLDER_WORDS}\` stands for`))
    return text
  const way = posix.relative(`/${folder}`, '/')
  const what = way ? `\`${way}\`, from this file's folder` : 'the folder that holds this file'
  return `${text.trimEnd()}\n\nAbove, \`${SKILL_FOLDER_WORDS}\` stands for ${what}.\n`
}

/** The skill that a SKILL.md in a package's copy is published as. An archive holds only its own. */
function publishedMain(path: string, { files }: Staged): string | undefined {
  const main = `${STAGED_SKILLS}/${nameOf(parentOf(path))}/${MAIN_FILE}`
  return isMain(path) && IN_COPY.test(path) && files.has(main) ? main : undefined
}

/** A script may load any file of its package, so all go in but the skills that are not named. */
function packageFiles(named: string[], staged: Staged): string[] {
  const copies = unique(named.flatMap((path) => IN_COPY.exec(path) ?? []))
  return copies.flatMap((copy) => {
    const all = staged.below(copy)
    const unnamed = new Set(
      all
        .filter(isMain)
        .map(parentOf)
        .filter((skill) => skill !== copy && !named.some((path) => isWithin(path, skill))),
    )
    return all.filter((path) => !isMain(path) && !foldersAbove(path).some((it) => unnamed.has(it)))
  })
}

/** The files that its definition wrote elsewhere in the bundle, and that its prompt names. */
function namedInPrompt(folder: string, { files }: Staged): Asset[] {
  const main = files.get(`${folder}/${MAIN_FILE}`)!
  const prompt = Buffer.from(main.content).toString()
  return [...files].flatMap(([path, file]) => {
    if (path.startsWith('.agentmill/') || !file.sources.includes(main.sources[0]!)) return []
    const names = [path, ...foldersAbove(path).map((each) => `${each}/`)]
    return names.some((name) => prompt.includes(`\`${name}\``)) ? assetOf(file, path) : []
  })
}

/**
 * `linkedSkills` are the folders of other skills, or of all, that it leads to. `onlyNamed`
 * is what went in of a package that is too large to go in whole.
 */
export function standalone(folder: string, staged: Staged) {
  const placeOf = (path: string) =>
    isWithin(path, folder)
      ? path.slice(folder.length + 1)
      : `${OUTSIDE}/${path.replace(/^\.agentmill\//, '')}`
  const paths = new Set(staged.below(folder))
  const linkedSkills = new Set<string>()
  const named: string[] = []

  /** Takes in what a mention needs, and gives its place as seen from the skill's folder. */
  function follow({ target: mentioned, isFromRoot }: Mention): string {
    const target = publishedMain(mentioned, staged) ?? mentioned
    if (isWithin(target, folder)) return placeOf(target)
    const isCopy = IN_COPY.test(target)
    if (!isCopy && staged.below(target).some(isMain)) {
      linkedSkills.add(isMain(target) ? parentOf(target) : target)
      return wayTo(folder, target)
    }
    if (isFromRoot) named.push(target)
    // A package's folder goes in as typed, with the rest of the package.
    const isWithPackage = isCopy && isFromRoot && !staged.files.has(target)
    if (!isWithPackage) for (const each of staged.below(target)) paths.add(each)
    return placeOf(target)
  }

  const files = namedInPrompt(folder, staged)
  for (const path of paths) {
    const file = assetOf(staged.files.get(path)!, placeOf(path))
    const isPage = MARKDOWN_FILE.test(path)
    const text = isPage || SHELL_SCRIPT.test(path) ? textOfBytes(file.content) : ''
    const here = parentOf(file.path)
    const edits = mentionsIn(text, path, here, staged).flatMap((mention) => {
      const place = follow(mention)
      const isRight = wayTo(here, place) === wayTo(parentOf(path), mention.target)
      return isRight && !mention.isFromRoot ? [] : { ...mention, text: mention.spell(place) }
    })
    const result = replaceRanges(text, edits)
    const content = edits.length > 0 && Buffer.from(isPage ? withNote(result, here) : result)
    files.push(content ? { ...file, content } : file)
  }

  // A script of another skill may load the files beside it.
  const beside = named
    .filter((path) => isWithin(path, STAGED_SKILLS) && !MARKDOWN_FILE.test(path))
    .flatMap((path) => staged.below(path.split('/').slice(0, 3).join('/')))
  const assets = (all: string[]) =>
    unique(all)
      .filter((path) => !paths.has(path) && !isMain(path))
      .map((path) => assetOf(staged.files.get(path)!, placeOf(path)))
  const wanted = packageFiles(named, staged)
  const whole = [...files, ...assets([...beside, ...wanted])]
  const result = { files: whole, linkedSkills: [...linkedSkills], onlyNamed: undefined }
  const fits = whole.length <= ARCHIVE_LIMITS.files && sizeOfAll(whole) <= ARCHIVE_LIMITS.bytes
  if (fits || wanted.length === 0) return result
  const tops = unique(named.flatMap((path) => new RegExp(`^(?:${COPY})/[^/]+`).exec(path) ?? []))
  const part = wanted.filter((path) => tops.some((top) => isWithin(path, top)))
  const fewer = [...files, ...assets([...beside, ...part])]
  return { ...result, files: fewer, onlyNamed: tops.map(nameOf) }
}
