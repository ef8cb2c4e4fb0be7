// The files that a command names in its arguments, which a denial of a path also binds.
import fs from 'node:fs'
import path from 'node:path'
import { os } from '../built-ins.ts'
import { plainPath, programName } from '../windows.ts'
import type { SimpleCommand, Word } from './parse-shell.ts'
import { matchesName } from './patterns.ts'
import type { Use } from './rules.ts'

/** They take a file's name, and never open the file. */
const NAME_ONLY = new Set('echo printf ls stat test [ [[ cd pushd basename dirname'.split(' '))
const CHANGERS = new Set('tee touch truncate rm mv'.split(' '))
/** PowerShell's commands and aliases for the same, which it takes in any letter case. */
const CHANGING_CMDLET =
  /^(?:(?:set|add|clear)-content|(?:new|remove|move|rename)-item|out-file|tee-object|del|erase|move|ren|rd|[nrm]i)$/i
const COPIER = /^(?:cp|copy|copy-item|cpi)$/i
const MAX_FOLDERS = 32

export const programOf = ([first]: Word[]) => programName(first?.text ?? '')

export const changesFolder = ({ text }: Word) =>
  /^(?:cd|pushd)$/.test(text) || /^(?:set|push)-location$/i.test(text)

const inHome = (text: string) =>
  plainPath(text).replace(/^(?:~|\$(?:[Ee]nv:)?(?:HOME|USERPROFILE)|\$\{HOME\})(?=$|\/)/, () =>
    os().homedir(),
  )

/** Every folder that a part of the line may run in. Undefined when one of them is unknown. */
export function foldersOf(parts: SimpleCommand[], cwd: string): string[] | undefined {
  const folders = new Set([cwd])
  for (const { words } of parts) {
    const at = words.findIndex(changesFolder)
    if (at < 0) continue
    const to = words.slice(at + 1).find(({ text }) => !/^-./.test(text)) ?? { text: '~' }
    if (to.expands || to.text === '-' || folders.size > MAX_FOLDERS) return undefined
    for (const from of [...folders]) folders.add(path.resolve(from, inHome(to.text)))
  }
  return [...folders]
}

/** The word, and the files that a glob in its last name stands for. */
function expanded({ text, expands }: Word, cwd: string | undefined): string[] {
  const file = inHome(text)
  if (expands !== 'files' || cwd === undefined) return [file]
  const [folder, glob] = [path.dirname(file), path.basename(file)]
  try {
    const names = fs
      .readdirSync(path.resolve(cwd, folder))
      .filter((name) => matchesName(glob, name) && (glob.startsWith('.') || !name.startsWith('.')))
    return [file, ...names.map((name) => path.join(folder, name))]
  } catch {
    return [file]
  }
}

function changedBy(program: string, args: Word[]): Word[] {
  const operands = args.filter(({ text }) => !text.startsWith('-'))
  if (COPIER.test(program)) return operands.slice(-1)
  if (program !== 'sed')
    return CHANGERS.has(program) || CHANGING_CMDLET.test(program) ? operands : []
  return args.some(({ text }) => /^-[a-zA-Z]*i|^--in-place/.test(text)) ? operands.slice(1) : []
}

/**
 * `commands` are a command and those that it may wrap. An argument counts as read only if it is a
 * file, so that a commit message is not taken for one. Without `cwd`, that cannot be told.
 */
export function usesOfArguments(commands: Word[][], cwd: string | undefined): Use[] {
  const [whole = []] = commands
  const mayBeFile = (file: string, { expands }: Word) =>
    cwd === undefined ||
    (expands !== undefined && !/\s/.test(file)) ||
    fs.existsSync(path.resolve(cwd, file))
  const read = NAME_ONLY.has(programOf(whole))
    ? []
    : whole.slice(1).flatMap((word) => expanded(word, cwd).filter((it) => mayBeFile(it, word)))
  const changed = commands
    .flatMap((words) => changedBy(programOf(words), words.slice(1)))
    .flatMap((word) => expanded(word, cwd))
  return [
    ...read.map((subject) => ({ tool: 'Read', subject })),
    ...changed.map((subject) => ({ tool: 'Write', subject })),
  ]
}
