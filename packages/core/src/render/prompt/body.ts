// Writes a body in a client's syntax: placeholders are translated, and literal text stays literal.
import type { Invocable } from '../../types/definition.ts'
import type { DataPath } from '../../types/document.ts'
import type { Syntax, Token } from '../../types/format.ts'
import type { Job, Loss } from '../../types/job.ts'
import { memoizedWeakly } from '../../utils/memo.ts'
import { degrade, isInOwnPlugin, isOwnDialect, markCarried, widen } from '../job.ts'
import { code, oneLine } from '../markdown.ts'
import { parseBody } from './tokens.ts'

export interface Fallback extends Pick<Loss, 'topic' | 'severity'> {
  /** Completes "<Platform> …". */
  problem: string
  note?: string
}

const ARGUMENTS: Fallback = {
  topic: 'arguments put in words',
  problem: 'cannot fill in this argument, so the prompt tells the model what stands there',
  note: 'Above, `<arguments>` stands for the text that the user gave with this request, and `<argument …>` for that part of it.',
  severity: 'info',
}
const SKILL_FOLDER: Fallback = {
  topic: 'skill folder put in words',
  problem: "has no variable for a skill's folder, so the prompt tells the model what stands there",
  note: 'Above, `<skill-folder>` stands for the folder that holds this SKILL.md.',
  severity: 'info',
}
const SHELL: Fallback = {
  topic: 'inline shell left to the model',
  problem: 'cannot run this command before the prompt, so the model is asked to run it',
  severity: 'info',
}

const FILE: Fallback = {
  topic: 'file left to the model',
  problem: 'cannot put this file into the prompt, so the model is asked to read it',
  severity: 'info',
}

/** The token in the platform's own syntax, if it has one. */
function natively(token: Token, syntax: Syntax): string | undefined {
  switch (token.type) {
    case 'text':
      return token.text
    case 'all-arguments':
      return syntax.allArguments
    case 'argument':
      return token.name && syntax.namedArguments ? token.text : syntax.argument?.(token.index)
    case 'input':
      if (!syntax.inputs) return syntax.input?.(token.name)
      return token.text.startsWith('${input:') ? token.text : `\${input:${token.name}}`
    case 'shell':
      if (token.command.includes('$ARGUMENTS[') && !syntax.argument) return undefined
      return syntax.shell?.(translateShell(token.command, syntax))
    case 'file':
      return syntax.file?.(translateShell(token.path, syntax))
    case 'skill-folder':
      return syntax.skillFolder
    case 'plugin-folder':
      // Spelt after rendering, when it is known where the package's files are.
      return token.text
  }
}

function translateShell(command: string, syntax: Syntax): string {
  return command
    .replace(/\$ARGUMENTS(?:\[(\d+)\])?/g, (_, index?: string) =>
      index === undefined
        ? (syntax.allArguments ?? '<arguments>')
        : (syntax.argument?.(Number(index)) ?? `<argument ${Number(index) + 1}>`),
    )
    .replace(/\$\{CLAUDE_SKILL_DIR\}|\{baseDir\}/g, () => syntax.skillFolder ?? '<skill-folder>')
}

function inWords(token: Token, syntax: Syntax): [string, Fallback] {
  switch (token.type) {
    case 'argument':
      return [`<argument ${token.name ?? token.index + 1}>`, ARGUMENTS]
    case 'input':
      return [`<argument ${token.name}>`, ARGUMENTS]
    case 'shell':
      return [`(run ${code(translateShell(token.command, syntax))} and use its output)`, SHELL]
    case 'file':
      return [`(read ${code(translateShell(token.path, syntax))} and use its contents)`, FILE]
    case 'skill-folder':
      return ['<skill-folder>', SKILL_FOLDER]
    default:
      return ['<arguments>', ARGUMENTS]
  }
}

export const EXPANDED = 'literal text may be expanded'

/**
 * Literal text in the body that the client would act on, and that no escape can stop. It may arise
 * only beside a placeholder: for Gemini CLI, `@$ARGUMENTS` becomes `@{{args}}`, a file to insert.
 */
export function findLiveText(job: Job<Invocable>, syntax: Syntax) {
  if (!syntax.live) return undefined
  const parts = parseBody(job).tokens.map((token) => {
    const own = natively(token, syntax)
    const isMeant = token.type !== 'text' && own !== undefined
    return { token, isMeant, text: own ?? inWords(token, syntax)[0] }
  })
  const body = parts.reduce((all, { text }) => all + text, '')
  if (!syntax.live.test(body)) return undefined
  let [index, start] = [0, 0]
  const everywhere = new RegExp(syntax.live, `${syntax.live.flags}g`)
  for (const { 0: match, index: at } of body.matchAll(everywhere)) {
    while (at >= start + parts[index]!.text.length) start += parts[index++]!.text.length
    const { token, isMeant, text } = parts[index]!
    if (isMeant && at + match.length <= start + text.length) continue
    const offset = token.offset + (token.type === 'text' ? at - start : 0)
    return { text: match.slice(0, 20), offset }
  }
  return undefined
}

function rewording(text: string): string {
  return /^\$\d\d/.test(text)
    ? `If it is a price, write "USD ${text.slice(1)}".`
    : 'Reword it, or move it to a file of its own.'
}

export function reportLiveText(job: Job, syntax: Syntax, field: DataPath, text: string) {
  const { title, skills } = job.target
  // A shared file has the live patterns of all its readers; each reports only its own.
  if (syntax.isShared && !skills.syntax.live && !skills.syntax.escaped) return
  job.liveText.push(text)
  const why = syntax.isShared
    ? 'other clients read the same file, so it is not escaped'
    : 'has no escape for it'
  const message = /^(?:!`|```!)/.test(text)
    ? `${title} takes "${oneLine(text)}" for a command to run, even in an example. Put a space after the "!" if it is only text.`
    : `${title} may take the literal text "${text}" for a placeholder, and ${why}. ${rewording(text)}`
  degrade(job, field, EXPANDED, message)
}

function reportExpansions(job: Job<Invocable>, syntax: Syntax) {
  const { title } = job.target
  const { tokens, ambiguous } = parseBody(job)
  const live = findLiveText(job, syntax)
  if (live) reportLiveText(job, syntax, ['body', live.offset], live.text)
  if (ambiguous !== undefined && !isInOwnPlugin(job)) {
    const [number] = /\$\d/.exec(job.definition.body.slice(ambiguous)) ?? ['$1']
    const message = `"${number}" is built as plain text, so no argument is filled in here. If you mean the first argument, write $ARGUMENTS[0].`
    degrade(job, ['body', ambiguous], '$1 kept as text', message)
  }
  const shell = syntax.shellRunsUnasked && tokens.find(({ type }) => type === 'shell')
  if (shell) {
    const message = `${title} runs this command when the user invokes the prompt, whatever its permissions say.`
    widen(job, ['body', shell.offset], 'inline shell runs unasked', message)
  }
}

export function escape(text: string, { escaped }: Syntax): string {
  return escaped ? text.replace(escaped, '\\$&') : text
}

const renderings = memoizedWeakly<Invocable, { pieces: string[]; body: string }[]>(() => [])

/** Most targets get the same body. Others share its pieces, as long as it is read by `flatCopy`. */
function joinShared(source: Invocable, pieces: string[]): string {
  const known = renderings(source)
  const same = known.find((each) => each.pieces.every((piece, at) => piece === pieces[at]))
  if (same) return same.body
  const joined = pieces.reduce((all, piece) => all + piece, '')
  const body = joined === source.body ? source.body : joined
  known.push({ pieces, body })
  return body
}

/** In its own client: `$0` where we would write `$ARGUMENTS[0]`, or a shell block of one line. */
function isRightAsTyped(token: Token): boolean {
  return token.type === 'shell' || (token.type === 'argument' && token.text === `$${token.index}`)
}

export function renderBody(job: Job<Invocable>, syntax: Syntax): string {
  markCarried(job, 'body')
  reportExpansions(job, syntax)
  const isOwn = isOwnDialect(job) && !syntax.isShared
  const fallbacks = new Map<Fallback, number>()
  const pieces: string[] = []
  const { tokens, ambiguous } = parseBody(job)
  const isKept = isInOwnPlugin(job)
  for (const [index, token] of tokens.entries()) {
    // Renumbering only some of its `$1` would give them two meanings.
    const isUnclear = token.type === 'argument' && ambiguous !== undefined
    if (isKept && (token.type === 'text' || isUnclear)) {
      pieces.push(job.definition.body.slice(token.offset, tokens[index + 1]?.offset))
      continue
    }
    const text = isOwn && isRightAsTyped(token) ? token.text : natively(token, syntax)
    if (text === undefined) {
      const [words, fallback] = inWords(token, syntax)
      if (!fallbacks.has(fallback)) fallbacks.set(fallback, token.offset)
      pieces.push(words)
    } else pieces.push(token.type === 'text' ? escape(text, syntax) : text)
  }
  for (const [fallback, offset] of fallbacks) fallBack(job, fallback, offset, syntax)
  return joinShared(job.definition, pieces)
}

function fallBack(job: Job, fallback: Fallback, offset: number, syntax?: Syntax) {
  const { topic, problem, note, severity } = fallback
  if (note) job.notes.push(note)
  const where = syntax?.isShared ? ', in a file that other clients read too,' : ''
  const message = `${job.target.title}${where} ${problem}.`
  degrade(job, ['body', offset], topic, message, severity)
}
