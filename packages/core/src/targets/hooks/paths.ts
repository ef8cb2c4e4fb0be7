// Points a shell command at the copies of its files.
import { escapeRegExp } from '../../model/literals.ts'
import { PLUGIN_ROOT } from '../../model/mcp.ts'
import { expansionIn, mapByQuoting } from '../syntax/shell.ts'
import { HOOKS } from './launcher.ts'

export const FILES = `${HOOKS}/files`

/** Replaces each of `paths` where it is a whole word, with or without `./`. */
export function movePaths(command: string, paths: string[], folder: string): string {
  if (paths.length === 0) return command
  const names = paths
    .toSorted((a, b) => b.length - a.length)
    .map(escapeRegExp)
    // As a shell word, an apostrophe is spelled '\''.
    .map((name) => name.replaceAll("'", () => String.raw`'(?:\\'')?`).replaceAll(' ', '\\\\? '))
  const word = `(?<=^|[\\s"'=;&|(<])(?:\\./)?(${names.join('|')})(?=$|[\\s"';&|)<>])`
  return command.replace(new RegExp(word, 'g'), (_, path: string) => `${folder}/${path}`)
}

/** A plugin's files are not in the project, where its hooks run. */
export function fromPluginRoot(command: string): string {
  const file = /(?<![\w/.-])(?:\.\/)?(?=\.agentmill\/hooks\/files\/)/g
  return mapByQuoting(command, (part, quote) =>
    part.replace(file, () => `${expansionIn(quote, PLUGIN_ROOT)}/`),
  )
}
