// Runs regular expressions over long texts. Prompts are most of what a build reads.

/** As `matchAll`, which copies the expression for each text. `pattern` has the `g` flag. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  for (let match; (match = pattern.exec(text));) {
    matches.push(match)
    if (match[0] === '') pattern.lastIndex += text.codePointAt(match.index)! > 0xffff ? 2 : 1
  }
  return matches
}

/**
 * The matches of a slow `pattern` in the lines where a quick `hint` occurs. The pattern must not
 * look past a line feed. Both have the `g` flag, and each `index` counts from the start of `text`.
 */
export function matchesInLines(
  text: string,
  hint: RegExp,
  pattern: RegExp | ((line: string) => RegExp),
): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  hint.lastIndex = 0
  while (hint.test(text)) {
    const start = text.lastIndexOf('\n', hint.lastIndex - 1) + 1
    const end = text.indexOf('\n', hint.lastIndex)
    const line = end < 0 ? text.slice(start) : text.slice(start, end)
    for (const match of matchesOf(line, typeof pattern === 'function' ? pattern(line) : pattern)) {
      match.index += start
      matches.push(match)
    }
    hint.lastIndex = start + line.length
  }
  return matches
}

const MAX_TEXTS = 32

/** For the few texts of one source. A `Map` would hash each whole text, even one that it lacks. */
export function memoizedByText<V>(compute: (text: string) => V): (text: string) => V {
  const known: { text: string; value: V }[] = []
  return (text) => {
    // Texts of different lengths compare at once.
    for (const each of known) if (each.text === text) return each.value
    const value = compute(text)
    if (known.unshift({ text, value }) > MAX_TEXTS) known.pop()
    return value
  }
}
