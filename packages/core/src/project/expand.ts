// Expands the directives of a body and of the fragments that it includes.
import { MAX_SOURCE_LENGTH } from '../parse/nodes.ts'
import type { Condition, Passage } from '../types/definition.ts'
import { didYouMean, nearestFinder, suggestionFor } from '../utils/names.ts'
import { withThousands } from '../utils/text.ts'
import {
  narrow,
  readTargets,
  splitDirectives,
  type Directive,
  type TargetNames,
} from './directives.ts'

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
  /** The fragment that it is copied from. */
  fragment?: Body
}

interface Problem<B> {
  severity: 'error' | 'warning'
  message: string
  body: B
  offset: number
  site: number
}

interface Frame<B> {
  body: B
  /** The files that include it, outermost first, and then itself. */
  trail: B[]
  condition: Condition
  indent: string
  site?: number
}

const TOO_LONG = `The body grows past ${withThousands(MAX_SOURCE_LENGTH)} characters here. Include less.`

const startsLine = ({ text }: Body, offset: number) => offset === 0 || text[offset - 1] === '\n'

/** Collects the expanded text and its problems, and enforces the size limit. */
function createOutput<B extends Body>(main: B) {
  const runs: Run[] = []
  const problems = new Map<string, Problem<B>>()
  // Directives count as well: fragments that hold nothing else can multiply too.
  let length = main.text.length
  let isStopped = false

  function report(frame: Frame<B>, offset: number, message: string, isError = true) {
    const { body, site = offset } = frame
    const severity = isError ? 'error' : 'warning'
    const key = `${body.path}\0${offset}\0${message}`
    if (!problems.has(key)) problems.set(key, { severity, message, body, offset, site })
  }

  /** Nothing more is read after this. */
  function stop(frame: Frame<B>, offset: number, message: string) {
    report(frame, offset, message)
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
    const fragment = isCopied && frame.site !== undefined ? body : undefined
    runs.push({ passage, site, isInPlace: isCopied && !fragment, fragment })
  }

  const finish = () => ({ runs, problems: [...problems.values()] })
  return { add, report, stop, hasRoom, isStopped: () => isStopped, finish }
}

interface ExpandOptions<B extends Body> {
  values: Record<string, string>
  targets: TargetNames
  /** The fragment, or why it cannot be included. */
  open: (written: string, from: B, isInCode: boolean) => B | string
}

const NAMES = ['include', 'only', 'except', 'end', 'value']
/** For includes, and for the blocks of one file. */
export const MAX_DEPTH = 32

export function expand<B extends Body>(main: B, { values, targets, open }: ExpandOptions<B>) {
  const { add, report, stop, hasRoom, isStopped, finish } = createOutput(main)
  const nearestValue = nearestFinder(() => Object.keys(values))

  function include(frame: Frame<B>, { argument, offset, indent, isInCode }: Directive) {
    const fragment = open(argument, frame.body, isInCode)
    if (typeof fragment === 'string') return fragment
    const trail = [...frame.trail, fragment]
    const first = trail.findIndex(({ identity }) => identity === fragment.identity)
    if (first < frame.trail.length) {
      const cycle = trail.slice(first).map(({ path }) => path)
      return `Circular include: ${cycle.join(' → ')}. Remove one of the includes.`
    }
    if (frame.trail.length > MAX_DEPTH)
      return `Includes are nested more than ${MAX_DEPTH} deep here. Flatten them.`
    if (!hasRoom(frame, offset, fragment.text.length)) return undefined
    const text = fragment.text.trimEnd()
    const isBlock = indent !== undefined
    // What is put inside a line still needs the indent, if it opens that line.
    const opensLine = startsLine(frame.body, offset)
    visit({
      body: { ...fragment, text: text && isBlock ? `${text}\n` : text },
      trail,
      condition: frame.condition,
      indent: isBlock || opensLine ? frame.indent + (indent ?? '') : '',
      site: frame.site ?? offset,
    })
    return undefined
  }

  function value(frame: Frame<B>, { argument: name, offset }: Directive) {
    if (name === '') return 'Name the value here, as the option "define" does.'
    if (!Object.hasOwn(values, name)) {
      const advice = suggestionFor(nearestValue(name)) || ' Add it to the option "define".'
      return `Unknown value "${name}".${advice}`
    }
    add(frame, offset, values[name]!, false)
    return undefined
  }

  function openBlock(frame: Frame<B>, { name, argument, offset }: Directive): Frame<B> {
    const { ids, problems: unknown } = readTargets(argument, targets)
    for (const message of unknown) report(frame, offset, message)
    const condition = narrow(frame.condition, name === 'only' ? 'only' : 'except', ids)
    const isNewlyEmpty = condition.only?.length === 0 && frame.condition.only?.length !== 0
    // A shared fragment may well have passages that one of its users never needs.
    if (unknown.length === 0 && isNewlyEmpty && frame.site === undefined)
      report(frame, offset, 'The blocks around this one leave it no target.', false)
    return { ...frame, condition }
  }

  function visit(start: Frame<B>) {
    const blocks: { outer: Frame<B>; opener: Directive }[] = []
    let frame = start

    /** Returns what is wrong with it. */
    function follow(directive: Directive): string | undefined {
      const { name, argument, isClosed } = directive
      if (!NAMES.includes(name)) {
        const advice = didYouMean(name, NAMES) || ` Use one of: ${NAMES.join(', ')}.`
        return `Unknown directive "${name}".${advice}`
      }
      if (!isClosed) report(frame, directive.offset, 'Close this with "-->" on the same line.')
      if (name === 'include') return include(frame, directive)
      if (name === 'value') return value(frame, directive)
      if (name !== 'end') {
        if (blocks.length === MAX_DEPTH) {
          const message = `Blocks are nested more than ${MAX_DEPTH} deep here. Close each with <!-- agentmill:end -->.`
          stop(frame, directive.offset, message)
        }
        blocks.push({ outer: frame, opener: directive })
        frame = openBlock(frame, directive)
        return undefined
      }
      const block = blocks.pop()
      if (!block) return 'This "end" has no "only" or "except" before it in this file. Remove it.'
      frame = block.outer
      return argument === '' ? undefined : `"end" takes nothing after it. Remove "${argument}".`
    }

    for (const part of splitDirectives(start.body.text)) {
      if (part.type === 'text') add(frame, part.offset, part.text, true)
      else if (!part.isQuoted) {
        const message = follow(part)
        if (message) report(frame, part.offset, message)
      } else if (part.name === 'value' && Object.hasOwn(values, part.argument)) {
        const message = `In code, a directive stays as it is. Write "value!" to fill in "${part.argument}" here.`
        report(frame, part.offset, message, false)
      }
      if (isStopped()) return
    }
    for (const { opener } of blocks) {
      const message = `This "${opener.name}" is never closed. Add <!-- agentmill:end --> in the same file.`
      report(frame, opener.offset, message)
    }
  }

  visit({ body: main, trail: [main], condition: {}, indent: '' })
  return finish()
}
