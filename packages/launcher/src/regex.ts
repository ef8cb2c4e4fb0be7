// Matches a regular expression without backtracking, in time proportional to the length of the text
// times that of the pattern. `RegExp` takes minutes for `*rm *-r*f* /*` on a long command, and the
// linear engines lack the lookaheads that picomatch writes. All states of an NFA advance together.

interface State {
  next: State[]
  /** Consumes one character that it accepts. */
  accepts?: (code: number) => boolean
  /** Consumes nothing, and lets only some positions of a text through. */
  holdsIn?: (text: string) => (at: number) => boolean
}

/** Makes the states of a part of the pattern, which lead to `next`. */
type Part = (next: State, isBackwards: boolean) => State

const TOKEN =
  /\(\?(?:<?[=!]|:|<\w+>)|\[(?:\\.|[^\]\\])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|.)|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/
/** Models take no longer name for a tool. */
const MAX_NAME = 128

function character(source: string, flags: string): Part {
  // Most of a filter is plain text, which needs no `RegExp` to be compiled for each letter.
  if (source.length === 1 && source !== '.' && !flags.includes('i')) {
    return (next) => ({ next: [next], accepts: (code) => code === source.charCodeAt(0) })
  }
  const pattern = new RegExp(source, flags)
  const known: (boolean | undefined)[] = []
  const accepts = (code: number) => (known[code] ??= pattern.test(String.fromCharCode(code)))
  return (next) => ({ next: [next], accepts })
}

function boundary(source: string): Part {
  const pattern = new RegExp(source, 'y')
  const holdsIn = (text: string) => (at: number) => {
    pattern.lastIndex = at
    return pattern.test(text)
  }
  return (next) => ({ next: [next], holdsIn })
}

/** One scan from the text's end finds every position at which a lookahead holds. */
function lookaround(opening: string, body: Part): Part {
  const isAhead = !opening.includes('<')
  const start = body({ next: [] }, isAhead)
  const holdsIn = (text: string) => {
    const ends = scan(start, text, isAhead)
    return (at: number) => Boolean(ends[at]) === opening.endsWith('=')
  }
  return (next) => ({ next: [next], holdsIn })
}

function repeated(body: Part, [, sign, from, comma, to]: RegExpExecArray): Part {
  const min = sign ? Number(sign === '+') : Number(from)
  const max = sign === '?' ? 1 : sign || (comma && !to) ? Infinity : Number(to || from)
  return (next, isBackwards) => {
    let state = next
    if (max === Infinity) {
      state = { next: [next] }
      state.next.push(body(state, isBackwards))
    } else {
      for (let count = min; count < max; count++) state = { next: [next, body(state, isBackwards)] }
    }
    for (let count = 0; count < min; count++) state = body(state, isBackwards)
    return state
  }
}

function parse(source: string, flags: string): Part {
  const tokens = source.match(TOKEN) ?? []
  let index = 0

  function atom(token: string): Part {
    if (/^\\[1-9k]/.test(token)) throw new Error('a backreference needs backtracking')
    if (/^(?:[$^]|\\[bB])$/.test(token)) return boundary(token)
    if (!token.startsWith('(')) return character(token, flags)
    const body = group()
    return /[=!]$/.test(token) ? lookaround(token, body) : body
  }

  function group(): Part {
    const branches: Part[][] = [[]]
    for (let token; (token = tokens[index++]) !== undefined && token !== ')';) {
      const parts = branches.at(-1)!
      const quantifier = QUANTIFIER.exec(token)
      if (token === '|') branches.push([])
      else parts.push(quantifier ? repeated(parts.pop()!, quantifier) : atom(token))
    }
    return (next, isBackwards) => {
      const prepend = (state: State, part: Part) => part(state, isBackwards)
      const chain = (parts: Part[]) =>
        isBackwards ? parts.reduce(prepend, next) : parts.reduceRight(prepend, next)
      return { next: branches.map(chain) }
    }
  }

  return group()
}

/** Marks each position at which a match ends, wherever it began. Only the last state has no next. */
function scan(start: State, text: string, isBackwards: boolean): Uint8Array {
  const ends = new Uint8Array(text.length + 1)
  const visited = new Map<State, number>()
  const conditions = new Map<State['holdsIn'], (at: number) => boolean>()
  let pending: State[] = []
  for (let step = 0; step <= text.length; step++) {
    const at = isBackwards ? text.length - step : step
    const code = step < text.length ? text.charCodeAt(isBackwards ? at - 1 : at) : undefined
    const following: State[] = []
    for (let state: State | undefined = start; state; state = pending.pop()) {
      if (visited.get(state) === at) continue
      visited.set(state, at)
      const { next, accepts, holdsIn } = state
      if (holdsIn && !conditions.has(holdsIn)) conditions.set(holdsIn, holdsIn(text))
      if (next.length === 0) ends[at] = 1
      else if (accepts) {
        if (code !== undefined && accepts(code)) following.push(next[0]!)
      } else if (!holdsIn || conditions.get(holdsIn)!(at)) pending.push(...next)
    }
    pending = following
  }
  return ends
}

const compiled = new Map<string, State>()

/** As `RegExp.test` with the flag `s`. Throws for an invalid pattern and for a backreference. */
export function matches(source: string, text: string, ignoresCase = false): boolean {
  const flags = ignoresCase ? 'is' : 's'
  const key = `${flags}/${source}`
  if (!compiled.has(key)) {
    const checked = new RegExp(source, flags).source
    compiled.set(key, parse(checked, flags)({ next: [] }, false))
  }
  return scan(compiled.get(key)!, text, false).includes(1)
}

/** For a matcher. One with a backreference runs as a `RegExp`, and takes every long name. */
export function matchesName(source: string, name: string): boolean {
  try {
    return matches(source, name)
  } catch {
    return name.length > MAX_NAME || new RegExp(source).test(name)
  }
}
