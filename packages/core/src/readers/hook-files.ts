// The files that travel with a hook.
import { posix } from 'node:path'
import { unique, type DataPath } from '../model/data.ts'
import type { Asset } from '../model/extension.ts'
import { childOf, foldersAbove, nameOf, parentOf } from '../model/paths.ts'
import type { Attachment } from '../model/source.ts'
import { decodeText } from '../model/text.ts'
import { importsOf } from './script-imports.ts'
import { asShellWord, hasScriptExtension, scriptsIn } from './scripts.ts'

/** The folder that holds a hook's `hooks` folder: its package, or the root. */
export function homeOf(path: string): string {
  return parentOf(foldersAbove(path).find((each) => nameOf(each) === 'hooks') ?? path)
}

/** By its text, for a file that has not been parsed or cannot be. */
export function readsLikeHook(text: string): boolean {
  return /\bevent["']?\s*:/i.test(text) && /\bcommand["']?\s*:/i.test(text)
}

function isDefinition({ path, content }: Asset): boolean {
  if (/^(?:hooks\.json|README\.md)$/i.test(nameOf(path))) return true
  return /\.(?:ya?ml|json)$/i.test(path) && readsLikeHook(decodeText(content))
}

/** What the script at `path` below `base` may import. */
export function besideScript(base: string, path: string, isPackage = base !== ''): Attachment[] {
  const as = /^(?:.*?\/)?hooks(?=\/)/.exec(path)?.[0] ?? (isPackage && parentOf(path))
  // The root's other folders are the user's own, and may hold anything.
  return as ? [{ paths: [childOf(base, as)], as, except: isDefinition }] : []
}

/** Where a path that `definition` names leads, and its place among the hook's files. */
function locate(path: string, definition: string, exists: (path: string) => boolean) {
  const home = homeOf(definition)
  const paths = unique([home, parentOf(definition), ''].map((base) => posix.join('.', base, path)))
  const found = paths.find(exists)
  const source = found ?? paths[0]!
  const as = home && source.startsWith(`${home}/`) ? source.slice(home.length + 1) : source
  return { source, as, found }
}

/** The files and folders under a hook's `files`. */
export function attachListed(
  listed: string[],
  definition: string,
  exists: (path: string) => boolean,
): Attachment[] {
  return listed.map((path, index) => {
    const { source, as } = locate(path, definition, exists)
    return { paths: [source], as, field: ['alongside', index], imports: importsOf }
  })
}

/** The scripts that `command` runs, and the command with each under its place among the files. */
export function attachScripts(
  command: string,
  definition: string,
  field: DataPath,
  exists: (path: string) => boolean,
): { command: string; attachments: Attachment[] } {
  const home = homeOf(definition)
  const attachments: Attachment[] = []
  let settled = ''
  let from = 0
  for (const { path, start, end } of scriptsIn(command)) {
    const { source, as, found } = locate(path, definition, exists)
    // A program such as `./gradlew` is the project's own, and works only where it is.
    if (!hasScriptExtension(path) && !/^(?:hooks|scripts)\//.test(as)) continue
    attachments.push({ paths: [source], as, field, imports: importsOf })
    if (!found) continue
    attachments.push(...besideScript(source === as ? '' : home, as))
    settled += command.slice(from, start) + asShellWord(as)
    from = end
  }
  return { command: settled + command.slice(from), attachments }
}
