// Just enough of YAML's syntax to find one's way in text that does not parse.

interface LineParts {
  /** Past the indentation and any `- `. */
  keyAt: number
  /** As typed; absent in a bare list item or a line of text. */
  key?: string
  valueAt: number
  isItem: boolean
}

/** The index of the quote that closes the one at `from`, or -1. */
export function closingQuote(text: string, from = 0): number {
  const mark = text[from]
  for (let index = from + 1; index < text.length; index++) {
    if (mark === '"' && text[index] === '\\') index++
    else if (text[index] !== mark) continue
    else if (mark === "'" && text[index + 1] === "'") index++
    else return index
  }
  return -1
}

/** The index of the bracket that closes the one that `text` starts with, or -1. */
export function closingBracket(text: string): number {
  let depth = 0
  let previous = ''
  for (let index = 0; index < text.length; index++) {
    const char = text.charAt(index)
    if (/\s/.test(char)) continue
    if (char === '[' || char === '{') depth++
    else if ((char === ']' || char === '}') && --depth === 0) return index
    else if ((char === '"' || char === "'") && '[{,:'.includes(previous)) {
      index = closingQuote(text, index)
      if (index < 0) break
    } else if (char === '#' && /^\s# /.test(text.slice(index - 1, index + 2))) {
      index = text.indexOf('\n', index)
      if (index < 0) break
      continue
    }
    previous = char
  }
  return -1
}

function keyLength(rest: string): number {
  if (/^["'[{]/.test(rest)) {
    const end = (/^["']/.test(rest) ? closingQuote(rest) : closingBracket(rest)) + 1
    return end > 0 && /^[ \t]*:(?:[ \t]|$)/.test(rest.slice(end)) ? rest.indexOf(':', end) : -1
  }
  const found = /:(?:[ \t]|$)|(?:^|[ \t])#/.exec(rest)
  return found?.[0].startsWith(':') ? found.index : -1
}

export function splitLine(text: string): LineParts {
  const keyAt = text.search(/[^ \t-]|-[^ \t]|$/)
  const isItem = text.slice(0, keyAt).includes('-')
  const length = keyLength(text.slice(keyAt))
  if (length < 0) return { keyAt, valueAt: keyAt, isItem }
  const afterColon = keyAt + length + 1
  const valueAt = afterColon + text.slice(afterColon).search(/[^ \t]|$/)
  return { keyAt, key: text.slice(keyAt, keyAt + length).trimEnd(), valueAt, isItem }
}
