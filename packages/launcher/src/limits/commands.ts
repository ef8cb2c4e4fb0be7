// Holds a command line to the rules of an agent or a policy: every part must be allowed, and no part denied.
import fs from 'node:fs'
import path from 'node:path'
import { isWindows, plainPath, windowsScriptStart } from '../windows.ts'
import { parseShell, type SimpleCommand, type Word } from './parse-shell.ts'
import { matchesCommand, matchesWildcard } from './patterns.ts'
import { changesFolder, foldersOf, programOf, usesOfArguments } from './arguments.ts'
import { readerOf } from './reading.ts'
import { describeUse, pathDenials, permits, usesOfPatch, type Rules, type Use } from './rules.ts'

export interface Shell {
  /** The tool whose rules apply. */
  tool: 'Bash' | 'PowerShell'
  parse: typeof parseShell
  /** It is also how the client reads files and applies patches. */
  hasFileCommands: boolean
}

export const UNCLEAR =
  'run a command that cannot be checked; write it out as plain commands and paths'

const ASSIGNMENT = /^\w+\+?=/
/** They only change when or how fast the command after them runs. */
const TIMERS = new Set(['timeout', 'time', 'nice', 'nohup'])
const WRAPPERS = new Set([
  ...TIMERS,
  ...'sudo doas env exec command builtin coproc xargs stdbuf setsid watch find'.split(' '),
])
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh'])
/** How many of a wrapper's arguments may be the program that it starts. */
const MAX_WRAPPED = 32
const MAX_SCRIPTS = 4

const lineOf = (words: Word[]) => words.map(({ text }) => text).join(' ')

function withoutTimers(words: Word[]): Word[] {
  if (!TIMERS.has(words[0]?.text ?? '')) return words
  const isTimer = ({ text }: Word) => TIMERS.has(text) || /^(?:-n|-?[\d.]+[smhd]?)$/.test(text)
  return words.slice(
    Math.max(
      0,
      words.findIndex((word) => !isTimer(word)),
    ),
  )
}

/** The script that a command hands to a shell. One that it reads from a pipe or terminal is unknown. */
function scriptOf(words: Word[], input: Word | undefined): Word | undefined {
  const [program, args] = [programOf(words), words.slice(1)]
  if (program === 'eval') return args.find(({ expands }) => expands) ?? { text: lineOf(args) }
  const texts = args.map(({ text }) => text)
  const start = windowsScriptStart(program, texts)
  if (start >= 0) {
    const script = args.slice(start)
    const unknown = script.find(({ expands }) => expands === 'anything')
    return unknown ?? { text: lineOf(script).replaceAll('\\', '/') }
  }
  if (!SHELLS.has(program)) return undefined
  const flag = args.findIndex(({ text }) => /^-[a-z]+$/.test(text) && text.includes('c'))
  const operand = args.slice(flag + 1).find(({ text }) => !text.startsWith('-'))
  if (flag >= 0) return operand
  const runsFile = operand && !args.some(({ text }) => text === '-s')
  return runsFile ? undefined : (input ?? { text: '', expands: 'anything' })
}

/** A command without its assignments, and each command that it may start if it is a wrapper. */
function unwrapped(words: Word[]): Word[][] {
  const start = words.findIndex(({ text }) => !ASSIGNMENT.test(text))
  if (start < 0) return []
  const own = words.slice(start)
  const count = WRAPPERS.has(programOf(own)) ? Math.min(own.length, MAX_WRAPPED) : 1
  return Array.from({ length: count }, (_, index) => own.slice(index))
}

/** Every command line that a denial is matched against. `undefined` stands for one that is unknown. */
function spellingsOf({ words, input }: SimpleCommand, depth = 0): (string | undefined)[] {
  const commands = unwrapped(words)
  const program = commands[0]?.[0]
  if (program?.expands && !/^\[\[?$/.test(program.text)) return [undefined]
  return commands.flatMap((inner) => {
    const lines = [lineOf(inner), lineOf([{ text: programOf(inner) }, ...inner.slice(1)])]
    const script = scriptOf(inner, input)
    if (!script) return lines
    const isKnown = script.expands !== 'anything' && depth < MAX_SCRIPTS
    const parts = isKnown ? parseShell(script.text) : undefined
    return [...lines, ...(parts?.flatMap((part) => spellingsOf(part, depth + 1)) ?? [undefined])]
  })
}

/** The file that a word names. After a `cd`, a relative path is unknown. */
function fileOf({ text, expands }: Word, hasMoved: boolean): string | undefined {
  const isKnown = !expands && !/^~[^/]/.test(text) && (!hasMoved || path.isAbsolute(text))
  return isKnown ? text : undefined
}

/** What a patch that comes through the shell would do. Empty for any other command. */
function patchedBy({ words, input }: SimpleCommand, hasMoved: boolean): Use[] {
  if (lineOf(words) !== 'apply_patch' || !input || input.expands) return []
  return usesOfPatch(input.text).map(({ tool, subject = '' }) => ({
    tool,
    subject: fileOf({ text: subject }, hasMoved),
  }))
}

/** Whether the agent's file tools permit the command, where it stands for one of them. */
function isFileCommand(part: SimpleCommand, rules: Rules, hasMoved: boolean): boolean {
  const { words } = part
  const patched = patchedBy(part, hasMoved)
  if (patched.length > 0) return patched.every((use) => permits(rules, use))
  const reader = readerOf(words)
  if (!reader?.tools) return reader !== undefined
  const [own] = reader.tools
  if (rules.denied.some(({ name, pattern }) => name === own && !pattern)) return false
  const files = words
    .slice(1)
    .map((word) => fileOf(word, hasMoved))
    .filter(
      (file) =>
        !file || /^[~/]/.test(file) || fs.existsSync(path.resolve(rules.cwd, plainPath(file))),
    )
  if (files.length === 0 && reader.isRecursive) files.push('.')
  return files.every((subject) => reader.tools!.some((tool) => permits(rules, { tool, subject })))
}

/** A command, and those in the scripts that it hands to a shell. */
function withScripts(part: SimpleCommand, depth = 0): SimpleCommand[] {
  const scripts = unwrapped(part.words).flatMap((inner) => scriptOf(inner, part.input) ?? [])
  const parts = depth < MAX_SCRIPTS ? scripts.flatMap(({ text }) => parseShell(text) ?? []) : []
  return [part, ...parts.flatMap((each) => withScripts(each, depth + 1))]
}

/** The first file of a command that the agent may not touch. `hasMoved`: its folder is unknown. */
function forbiddenFile(part: SimpleCommand, rules: Rules, hasMoved: boolean): Use | undefined {
  const usesOf = (tool: string, words: Word[]) =>
    words.map((word) => ({ tool, subject: fileOf(word, hasMoved) }))
  const redirected = [...usesOf('Write', part.writes), ...usesOf('Read', part.reads)]
  const denials = pathDenials(rules)
  const named = () => [
    ...patchedBy(part, hasMoved),
    ...usesOfArguments(unwrapped(part.words), hasMoved ? undefined : rules.cwd),
  ]
  return (
    redirected.find((use) => !permits(rules, use)) ??
    (denials.denied.length > 0 ? named().find((use) => !permits(denials, use)) : undefined)
  )
}

/** What the agent may not do, completing "may not …". Undefined when the command may run. */
export function checkCommand(command: string, rules: Rules, shell: Shell): string | undefined {
  const isBanned = rules.denied.some(({ name, pattern }) => name === shell.tool && !pattern)
  const own = isBanned ? [] : rules.allowed?.filter(({ name }) => name === shell.tool)
  const isWhole = own?.some(({ pattern }) => pattern === undefined) ?? true
  const allowed = own?.flatMap(({ pattern }) => pattern ?? []) ?? []
  const denied = rules.denied.flatMap(({ name, pattern }) =>
    name === 'Bash' || name === shell.tool ? (pattern ?? []) : [],
  )
  // A command is also compared with its program in lower case.
  if (isWindows())
    denied.push(...denied.map((it) => it.replace(/^\S+/, (name) => name.toLowerCase())))
  const fileRules = isWhole ? pathDenials(rules) : rules
  if (isWhole && denied.length + fileRules.denied.length === 0) return undefined

  const line = command.trim()
  if (denied.some((pattern) => matchesWildcard(pattern, line))) return `run \`${line}\``
  if (allowed.includes(line) && !line.includes('*') && denied.length === 0) return undefined
  const parts = line ? shell.parse(command) : undefined
  if (!parts) return UNCLEAR
  const hasMoved = parts.some(({ words }) => words.some(changesFolder))

  const isAllowed = (part: SimpleCommand) => {
    const text = lineOf(withoutTimers(part.words))
    // `$(cat <<'EOF' …)` is the usual way to pass a long argument.
    if (isWhole || part.words.length === 0 || (text === 'cat' && part.input)) return true
    if (allowed.some((pattern) => matchesCommand(pattern, text))) return true
    return shell.hasFileCommands && isFileCommand(part, rules, hasMoved)
  }
  for (const part of parts) {
    const spellings = denied.length > 0 ? spellingsOf(part) : []
    const isDenied = (text = '') => denied.some((pattern) => matchesCommand(pattern, text))
    if (!isAllowed(part) || spellings.some(isDenied)) {
      const patched = shell.hasFileCommands ? patchedBy(part, hasMoved) : []
      const refused = patched.find((each) => !permits(rules, each))
      return refused ? describeUse(refused) : `run \`${lineOf(part.words)}\``
    }
    if (spellings.includes(undefined)) return UNCLEAR
  }
  // A denial holds in each folder that the line visits. A grant needs to know the one.
  const all = parts.flatMap((part) => withScripts(part))
  const folders = fileRules.allowed && hasMoved ? undefined : foldersOf(all, rules.cwd)
  for (const cwd of folders ?? [rules.cwd]) {
    for (const part of all) {
      const bound = parts.includes(part) ? fileRules : pathDenials(rules)
      const use = forbiddenFile(part, { ...bound, cwd }, !folders)
      if (!use) continue
      const isUnclear = isWhole && use.subject === undefined
      return isUnclear ? UNCLEAR : `${describeUse(use)}, as this command would`
    }
  }
  return undefined
}
