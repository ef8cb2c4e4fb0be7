// Picks the shell for a hook's command. Commands are written for sh, which Windows may not have.
import { findGitBash, variable, type System } from '../../core/src/utils/git-bash.ts'
import { mapByQuoting, tokenizeShell, unquoteWord } from '../../core/src/utils/shell.ts'

export interface Invocation {
  command: string
  /** As `spawn` takes it: `true` is sh, or cmd.exe on Windows. */
  shell: string | true
}

/** What cmd.exe would take for plain text, or could not start. */
const POSIX_SYNTAX = /[$'`;\n]|\/dev\/null|(?:^|[&|(\s])(?:~\/|\[)|(?:^|[&|(])\s?\w+=/
const POSIX_PROGRAM =
  /^(?:(?:ba|z|da)?sh|env|test|true|false|cat|grep|printf|source|export|\.)$|\.(?:ba)?sh$/
const WINDOWS_COMMAND = /^(?:powershell|pwsh|cmd)(?:\.exe)?\s|%[a-z_]\w+%/i
const VARIABLE = /\$(?:\{(\w+)\}|(\w+))/g
/** These mean the same in both shells. */
const COMMON_OPERATOR = /^(?:&&|\|\|?|<|>>?)$/

/** With its variables filled in. Undefined where that takes a shell. */
function expandWord(word: string, system: System): string | undefined {
  const unknown: string[] = []
  const text = mapByQuoting(word, (part, quote) => {
    if (quote === "'") return unquoteWord(part)
    if ((quote ? /[$`]/ : /[$`*?[]|^~/).test(part.replace(VARIABLE, ''))) unknown.push(part)
    return unquoteWord(part).replace(VARIABLE, (whole, braced?: string, bare?: string) => {
      const value = variable(system, braced ?? bare!)
      if (value === undefined) unknown.push(whole)
      return value ?? ''
    })
  })
  return unknown.length > 0 ? undefined : text
}

/** cmd.exe expands `%` even between quotes, so it is escaped outside them. */
function cmdWord(text: string): string {
  if (/^[\w@+:./\\-]+$/.test(text)) return text
  return `"${text.replace(/\\+(?=%|$)/g, '$&$&').replaceAll('%', '"^%"')}"`
}

/** Programs with their arguments, joined by operators that cmd.exe has too. */
function translateForCmd(command: string, system: System): string | undefined {
  const words: string[] = []
  let [isProgram, lastEnd] = [true, -1]
  for (const { type, text, start, end } of tokenizeShell(command)) {
    if (type !== 'word') {
      // In `2>file`, the number belongs to the operator.
      const hasNumber = type === 'redirection' && start === lastEnd
      if (hasNumber || !COMMON_OPERATOR.test(text)) return undefined
      words.push(text)
    } else {
      const word = expandWord(text, system)
      if (word === undefined || /["\n]|^\/dev\//.test(word)) return undefined
      if (isProgram && (POSIX_PROGRAM.test(word) || /^\w+=/.test(word))) return undefined
      words.push(cmdWord(isProgram ? word.replaceAll('/', '\\') : word))
    }
    isProgram = type === 'separator'
    lastEnd = end
  }
  return words.join(' ')
}

function needsPosixShell(command: string): boolean {
  if (WINDOWS_COMMAND.test(command)) return /\$\{?CLAUDE_|'\.agentmill\//.test(command)
  const programs = tokenizeShell(command)
    .filter((_, index, tokens) => index === 0 || tokens[index - 1]!.type === 'separator')
    .map(({ text }) => unquoteWord(text))
  // cmd.exe takes the `/` in a program's path for the start of an option.
  const isPosix = (program: string) => POSIX_PROGRAM.test(program) || program.includes('/')
  return POSIX_SYNTAX.test(command) || programs.some(isPosix)
}

/** Undefined when no shell of this system can run the command. */
export function chooseShell(command: string, system: System): Invocation | undefined {
  if (system.platform !== 'win32' || !needsPosixShell(command)) return { command, shell: true }
  const bash = findGitBash(system)
  if (bash) return { command, shell: bash }
  const translated = translateForCmd(command, system)
  return translated === undefined ? undefined : { command: translated, shell: true }
}
