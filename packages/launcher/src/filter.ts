// Decides whether a hook's filter matches a call. In doubt a guard runs, and its script decides.
import path from 'node:path'
import type { Filter, HookFile } from '../../core/src/types/launcher.ts'
import { tokenizeShell, unquoteWord } from '../../core/src/utils/shell.ts'
import { realPath } from './files.ts'
import type { Payload } from './payload.ts'
import { matches } from './regex.ts'
import { isWindows, programName, windowsScriptStart } from './windows.ts'

interface Subject {
  text: string
  /** What `text` was made from. An exclude that matches this applies too. */
  typed?: string
}

/** A word that may stand before the program in a simple command. */
const PREAMBLE = /^(?:\w+=|(?:if|then|else|elif|do|while|until|time|sudo|env|exec|nohup|[{!])$)/
const SHELL = /^(?:(?:ba|z|da|k)?sh|eval)$/
const MAX_NESTING = 3

function withoutPreamble(command: string): string {
  for (const { 0: word, index } of command.matchAll(/\S+/g)) {
    if (!PREAMBLE.test(word)) return command.slice(index)
  }
  return command
}

/** Each simple command as the shell will run it: without quotes, redirections or a program's folder. */
function simpleCommands(line: string, depth = 0): Subject[] {
  const commands = [{ words: [] as string[], start: 0, end: line.length }]
  let isRedirected = false
  for (const { type, text, start, end } of tokenizeShell(line)) {
    const last = commands.at(-1)!
    if (type === 'separator') {
      last.end = start
      commands.push({ words: [], start: end, end: line.length })
    } else if (type === 'word' && !isRedirected) {
      const word = unquoteWord(text.replaceAll('\\\n', ''))
      if (word && (last.words.length > 0 || !PREAMBLE.test(word))) last.words.push(word)
    }
    isRedirected = type === 'redirection'
  }
  return commands.flatMap(({ words: [program = '', ...args], start, end }) => {
    const name = programName(program)
    const typed = withoutPreamble(line.slice(start, end).trim())
    const texts = new Set([typed, ...[program, name].map((first) => [first, ...args].join(' '))])
    const first = SHELL.test(name)
      ? args.findIndex((word) => !word.startsWith('-'))
      : windowsScriptStart(name, args)
    const nested =
      first < 0 || depth >= MAX_NESTING
        ? []
        : simpleCommands(args.slice(first).join(' '), depth + 1)
    return [...[...texts].map((text) => ({ text, typed })), ...nested]
  })
}

/** Splitting without regard to quotes also finds what `"$(…)"` and a here-document hold. */
function commandSubjects(command: string): Subject[] {
  const parts = [command, ...command.split(/[;&|()`\n]/)].map((part) => part.trim())
  const texts = new Set(parts.flatMap((part) => [part, withoutPreamble(part)]))
  // To PowerShell and cmd.exe, a backslash is part of a path.
  const lines = new Set([command, isWindows() ? command.replaceAll('\\', '/') : command])
  const parsed = [...lines]
    .flatMap((line) => simpleCommands(line))
    .filter(({ text }) => !texts.has(text))
  return [...[...texts].map((text) => ({ text })), ...parsed]
}

function fileSubjects(files: string[], root: string): Subject[] {
  const realRoot = realPath(root)
  const texts = files
    .flatMap((file) => [path.relative(root, file), path.relative(realRoot, realPath(file))])
    .map((file) => file.replaceAll(path.sep, '/').replace(/^(?:\.\.\/)+/, ''))
  // macOS takes both forms of an accented letter for the same.
  return [...new Set(texts)].flatMap((typed) =>
    [...new Set([typed, typed.normalize()])].map((text) => ({ text, typed })),
  )
}

function isSelected({ include, exclude }: Filter, { text, typed }: Subject, ignoresCase: boolean) {
  const isIncluded = (pattern: string) =>
    matches(pattern, text) || (ignoresCase && matches(pattern, text, true))
  const isExcluded = (pattern: string) =>
    matches(pattern, text) || (typed !== undefined && matches(pattern, typed))
  return (include.length === 0 || include.some(isIncluded)) && !exclude.some(isExcluded)
}

export function matchesFilter({ filter, canBlock }: HookFile, payload: Payload, root: string) {
  if (!filter) return true
  const { command = '', files = [] } = payload
  const isOnFiles = filter.on === 'files'
  try {
    const all = isOnFiles ? fileSubjects(files, root) : commandSubjects(command)
    const subjects = all.filter(({ text }) => text)
    // A guard must not be skipped because a payload was not understood.
    if (subjects.length === 0) return canBlock
    // Where the disk ignores case, a new `.ENV` is `.env`, and no existing file says so.
    return subjects.some((subject) => isSelected(filter, subject, isOnFiles && canBlock))
  } catch {
    // A glob with a backreference, or a word too long to be split.
    return canBlock
  }
}
