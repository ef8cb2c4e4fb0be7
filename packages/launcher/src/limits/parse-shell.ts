// Finds every simple command that a shell would run for a command line. It reads a subset of Bash,
// in one pass, and gives up on the rest, so that no command can hide in syntax that it misreads.

export interface Word {
  /** Without quotes and escapes. An expansion stays as typed. */
  text: string
  /** What the shell may turn it into: names of files, or anything. */
  expands?: 'files' | 'anything'
}

export interface SimpleCommand {
  words: Word[]
  /** The files of its redirections. */
  reads: Word[]
  writes: Word[]
  /** The text of its here-document. */
  input?: Word
}

interface HereDocument {
  command: SimpleCommand
  delimiter: string
  isQuoted: boolean
  stripsTabs: boolean
}

interface Scanner {
  source: string
  at: number
  depth: number
  commands: SimpleCommand[]
}

class Unsupported extends Error {}

const MAX_DEPTH = 20
const BLANKS = /[ \t]+|\\\n/y
const COMMENT = /#[^\n]*/y
const REDIRECTION = /\d{0,2}(?:<<<|<<-?|<>|[<>]&|>[>|]|[<>](?!\())|&>>?/y
const PLAIN = /[^ \t\n;&|()<>'"`$\\]+/y
const VARIABLE = /\$(?:\w+|[@*#?$!-]|\{\w+(?::?[-+][\w ./:@-]*)?\})/y
const KEYWORDS = new Set('if then elif else fi while until do done ! { }'.split(' '))

function accept(scanner: Scanner, pattern: RegExp): string | undefined {
  pattern.lastIndex = scanner.at
  const text = pattern.exec(scanner.source)?.[0]
  scanner.at += text?.length ?? 0
  return text
}

function readUntil(scanner: Scanner, end: string): string {
  const index = scanner.source.indexOf(end, scanner.at)
  if (index < 0) throw new Unsupported()
  const text = scanner.source.slice(scanner.at, index)
  scanner.at = index + 1
  return text
}

/** Reads a variable or a substitution into `word`, if one starts here. */
function readExpansion(scanner: Scanner, word: Word): boolean {
  const start = scanner.at
  if (accept(scanner, /\$\(/y)) readList(scanner, true)
  else if (accept(scanner, /`/y)) {
    const source = readUntil(scanner, '`')
    // Between backticks, a backslash is read twice.
    if (source.includes('\\')) throw new Unsupported()
    readList({ ...scanner, source, at: 0 }, false)
  } else if (accept(scanner, /\$(?:[{[]|\\\n)/y)) {
    scanner.at = start
    if (!accept(scanner, VARIABLE)) throw new Unsupported()
  } else if (!accept(scanner, VARIABLE)) return false
  word.text += scanner.source.slice(start, scanner.at)
  word.expands = 'anything'
  return true
}

/** Reads text in which only expansions count, up to the closing quote or, without one, the end. */
function readQuoted(scanner: Scanner, word: Word, quote: '"' | '') {
  while (scanner.source.charAt(scanner.at) !== quote) {
    if (scanner.at >= scanner.source.length) throw new Unsupported()
    const escaped = accept(scanner, /\\["$`\\\n]/y)
    if (escaped) word.text += escaped.slice(1).trim()
    else if (!readExpansion(scanner, word)) word.text += scanner.source.charAt(scanner.at++)
  }
  scanner.at++
}

function readWord(scanner: Scanner): Word {
  const word: Word = { text: '' }
  const start = scanner.at
  for (;;) {
    const plain = accept(scanner, PLAIN)
    if (plain) {
      word.text += plain
      if (plain.includes('{') && plain !== '{}') word.expands = 'anything'
      else if (/[*?[]/.test(plain)) word.expands ??= 'files'
    } else if (accept(scanner, /'/y)) word.text += readUntil(scanner, "'")
    else if (accept(scanner, /\$?"/y)) readQuoted(scanner, word, '"')
    else if (accept(scanner, /\$'/y)) {
      const text = readUntil(scanner, "'")
      if (text.endsWith('\\')) throw new Unsupported()
      if (text.includes('\\')) word.expands = 'anything'
      word.text += text
    } else if (accept(scanner, /[<>]\(/y)) {
      readList(scanner, true)
      word.text += '/dev/fd/63'
    } else if (!readExpansion(scanner, word)) {
      const single = accept(scanner, /\\[^]|\$/y)
      if (!single) break
      if (single !== '\\\n') word.text += single.slice(-1)
    }
  }
  if (scanner.at === start) throw new Unsupported()
  return word
}

function readRedirection(scanner: Scanner, operator: string, command: SimpleCommand) {
  while (accept(scanner, BLANKS));
  const start = scanner.at
  const target = readWord(scanner)
  if (operator.endsWith('<<<')) command.input = target
  else if (operator.includes('<<')) {
    const typed = scanner.source.slice(start, scanner.at)
    if (target.expands || typed.includes('\n')) throw new Unsupported()
    const isQuoted = typed !== target.text
    return { command, delimiter: target.text, isQuoted, stripsTabs: operator.endsWith('-') }
  } else if (!(operator.endsWith('&') && /^(?:\d+|-)$/.test(target.text))) {
    const files = operator.includes('>') ? command.writes : command.reads
    if (!/^\/dev\/(?:null|stdout|stderr)$/.test(target.text)) files.push(target)
  }
  return undefined
}

function readHereDocument(scanner: Scanner, document: HereDocument, isNested: boolean) {
  const { command, delimiter, isQuoted, stripsTabs } = document
  let source = ''
  for (;;) {
    const typed = accept(scanner, /[^\n]*\n?/y)
    if (!typed) throw new Unsupported()
    const line = stripsTabs ? typed.replace(/^\t+/, '') : typed
    if (line === delimiter || line === `${delimiter}\n`) break
    // Bash can end the document at either of these lines.
    if (!isQuoted && line.endsWith('\\\n')) throw new Unsupported()
    if (isNested && line.startsWith(delimiter) && line.includes(')')) throw new Unsupported()
    source += line
  }
  command.input = { text: isQuoted ? source : '' }
  if (!isQuoted) readQuoted({ ...scanner, source, at: 0 }, command.input, '')
}

/** Reads commands up to the closing bracket if `isNested`, and otherwise to the end. */
function readList(scanner: Scanner, isNested: boolean) {
  if (++scanner.depth > MAX_DEPTH) throw new Unsupported()
  const documents: HereDocument[] = []
  let command: SimpleCommand | undefined
  const current = () => {
    if (!command) scanner.commands.push((command = { words: [], reads: [], writes: [] }))
    return command
  }
  while (scanner.at < scanner.source.length && scanner.source[scanner.at] !== ')') {
    if (accept(scanner, BLANKS) ?? accept(scanner, COMMENT)) continue
    const operator = accept(scanner, REDIRECTION)
    const separator = operator ? undefined : accept(scanner, /[;&|\n(]/y)
    if (operator) {
      const document = readRedirection(scanner, operator, current())
      if (document) documents.push(document)
    } else if (separator === '(') {
      // After a word, a bracket starts a function, an array or a glob qualifier.
      if (command) throw new Unsupported()
      readList(scanner, true)
    } else if (separator) {
      command = undefined
      if (separator !== '\n') continue
      for (const document of documents.splice(0)) readHereDocument(scanner, document, isNested)
    } else {
      const start = scanner.at
      const word = readWord(scanner)
      if (command || !KEYWORDS.has(scanner.source.slice(start, scanner.at))) {
        current().words.push(word)
      }
    }
  }
  const isClosed = accept(scanner, /\)/y) !== undefined
  if (isClosed !== isNested || documents.length > 0) throw new Unsupported()
  scanner.depth--
}

/** Undefined for a command line that is malformed, or outside the subset. */
export function parseShell(source: string): SimpleCommand[] | undefined {
  const scanner: Scanner = { source, at: 0, depth: 0, commands: [] }
  try {
    readList(scanner, false)
    return scanner.commands
  } catch (error) {
    if (error instanceof Unsupported) return undefined
    throw error
  }
}

/** Only the PowerShell that Bash would split in the same places, with a backslash as a slash. */
export function parsePowerShell(source: string): SimpleCommand[] | undefined {
  const lines = source.replaceAll('\r\n', '\n')
  if (/[`<{\r\u2018-\u201e]|\$'|@['"]|--%|\S#/.test(lines)) return undefined
  const withSlashes = lines.replaceAll('\\', '/')
  return parseShell(withSlashes.replace(/> *\$null(?=[\s;|)]|$)/gi, '>/dev/null'))
}
