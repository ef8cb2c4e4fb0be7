// A body while it is being composed: its text so far, its problems, and the limit on its size.
import { withThousands } from '../model/literals.ts'
import type { Condition, Passage } from '../model/passages.ts'
import { MAX_SOURCE_LENGTH } from '../model/source-size.ts'

export interface Body {
  path: string
  /** The same for every path that leads to the file. */
  identity: string
  text: string
}

export interface Run {
  passage: Passage
  /** Where it stands in the outermost body, or where the directive does that brought it. */
  site: number
  isInPlace: boolean
}

export interface Problem<B> {
  severity: 'error' | 'warning'
  message: string
  body: B
  offset: number
  site: number
}

export interface Frame<B> {
  body: B
  /** The files that include it, outermost first, and then itself. */
  trail: B[]
  condition: Condition
  indent: string
  site?: number
}

const TOO_LONG = `The body grows past ${withThousands(MAX_SOURCE_LENGTH)} characters here. Include less.`

export const startsLine = ({ text }: Body, offset: number) =>
  offset === 0 || text[offset - 1] === '\n'

export function startDraft<B extends Body>(main: B) {
  const runs: Run[] = []
  const problems = new Map<string, Problem<B>>()
  // Directives count as well: fragments that hold nothing else can multiply too.
  let length = main.text.length
  let isStopped = false

  function complain(frame: Frame<B>, offset: number, message: string, isError = true) {
    const { body, site = offset } = frame
    const severity = isError ? 'error' : 'warning'
    const key = `${body.path}\0${offset}\0${message}`
    if (!problems.has(key)) problems.set(key, { severity, message, body, offset, site })
  }

  /** Nothing more is read after this. */
  function stop(frame: Frame<B>, offset: number, message: string) {
    complain(frame, offset, message)
    isStopped = true
  }

  function hasRoom(frame: Frame<B>, offset: number, more: number): boolean {
    length += more
    if (length > MAX_SOURCE_LENGTH) stop(frame, offset, TOO_LONG)
    return !isStopped
  }

  /** Text that `isCopied` from a file was counted with that file. */
  function add(frame: Frame<B>, offset: number, text: string, isCopied: boolean) {
    const { body, condition, indent, site = offset } = frame
    const lines = indent === '' ? [text] : text.split(/(?<=\n)/)
    const growth = indent.length * lines.length + (isCopied ? 0 : text.length)
    if (text === '' || !hasRoom(frame, offset, growth)) return
    const indented = lines.map((line, index) => {
      if (index === 0 && !startsLine(body, offset)) return line
      return (line === '\n' ? indent.trimEnd() : indent) + line
    })
    const passage = { ...condition, text: indented.join('') }
    runs.push({ passage, site, isInPlace: isCopied && frame.site === undefined })
  }

  return {
    ...{ add, complain, stop, hasRoom },
    isStopped: () => isStopped,
    finish: () => ({ runs, problems: [...problems.values()] }),
  }
}
