// Finds a Markdown file's frontmatter, and reads it where no positions are needed.
import type GrayMatter from 'gray-matter'
import type { Data, Range, SyntaxProblem } from '../types/document.ts'
import { dataOf } from '../utils/data.ts'
import { lazyModule } from '../utils/memo.ts'
import { flatCopy, isBlank, linesOf, type Line } from '../utils/text.ts'
import { error, warning } from './nodes.ts'
import type { Node } from './nodes.ts'
import { readSimple } from './yaml/simple.ts'

export interface Frontmatter {
  range: Range
  /** Where the Markdown resumes. */
  next: number
  problems: SyntaxProblem[]
}

const OPENING = /^---[ \t]*(?:([A-Za-z]+)[ \t]*)?$/
const OTHER_LANGUAGE = /^(?:js|javascript|ts|coffee|coffeescript|cson|json|toml)$/i
const CLOSING = /^---[ \t]*$/
const KEY = /^[ \t]*(?:[\p{L}_$][\p{L}\p{M}\p{N}_.$/-]*|"[^"]*"|'[^']*')[ \t]*:(?:[ \t\u00a0]|$)/u
const FIELD = /^[a-z][\w-]*:(?!\/\/)/
const MAIN_FIELD = /^(?:name|description)[ \t]*[:=]/i

/** Whether the lines under a leading `---` are fields, and not Markdown under a horizontal rule. */
function holdsFields(lines: Line[], isClosed: boolean): boolean {
  const texts = lines.map(({ text }) => text)
  const first = texts.findIndex((text) => !/^[ \t]*(?:#|$)/.test(text))
  // Only `#` lines: comments right under the dashes, but headings after a blank line.
  if (first < 0) return isClosed && (texts.every(isBlank) || !isBlank(texts[0]!))
  if (KEY.test(texts[first]!) || (isClosed && /^\{\s*(?:["'\w]|$)/.test(texts[first]!))) return true
  // A mistake in the first line must not turn the fields under it into prose.
  let inFirstParagraph = first === 0
  for (const text of texts.slice(first)) {
    if (/^[ \t]*(?:```|~~~)/.test(text)) break
    if (isBlank(text)) inFirstParagraph = false
    if ((inFirstParagraph && FIELD.test(text)) || (isClosed && MAIN_FIELD.test(text))) return true
  }
  return false
}

export function findFrontmatter(text: string): Frontmatter | undefined {
  let opening: Line | undefined
  let closing: Line | undefined
  const inside: Line[] = []
  for (const line of linesOf(text)) {
    if (!opening) {
      if (OPENING.test(line.text)) opening = line
      else if (!isBlank(line.text)) return undefined
    } else if (CLOSING.test(line.text)) {
      closing = line
      break
    } else inside.push(line)
  }
  if (!opening) return undefined

  const dashes = { start: opening.start, end: opening.end }
  const problems: SyntaxProblem[] = []
  const language = OPENING.exec(opening.text)?.[1]
  if (language && /^ya?ml$/i.test(language)) {
    const fix = [{ start: opening.start + 3, end: opening.end, text: '' }]
    problems.push(
      warning(
        'frontmatterLanguage',
        dashes,
        'Clients expect a bare `---` here. Remove the language.',
        fix,
      ),
    )
  } else if (language && OTHER_LANGUAGE.test(language)) {
    const message = `Frontmatter in \`${language}\` is not read, and never run. Write it as YAML under a bare \`---\`.`
    problems.push(error('frontmatterLanguage', dashes, message))
  } else if (!holdsFields(inside, closing !== undefined)) return undefined
  else if (language)
    problems.push(
      error('misplacedFrontmatter', dashes, 'Put the opening `---` on a line of its own.'),
    )

  if (!closing) {
    const message =
      'This frontmatter is never closed. Add a line with only `---` after its last field.'
    problems.push(error('unclosedFrontmatter', dashes, message))
  }
  if (opening.start > 0) {
    const message =
      'Clients find frontmatter only on the first line. Remove the blank lines before it.'
    problems.push(
      warning('misplacedFrontmatter', dashes, message, [
        { start: 0, end: opening.start, text: '' },
      ]),
    )
  }
  const range = { start: opening.next, end: closing?.start ?? opening.next }
  return { range, next: (closing ?? opening).next, problems }
}

const grayMatter = lazyModule<typeof GrayMatter>('gray-matter')

function rejectJavaScript(): never {
  throw new Error('JavaScript frontmatter is not supported.')
}

/** Perhaps a number, a date or a merge key in YAML 1.1. A version with three parts is none. */
const SPECIAL_VALUE = /^(?!\d+\.\d+\.\d+$)(?:[-+]?[\d.][\w.:+ -]*|<<)$/
const SPECIAL_KEY = /^(?:true|false|null|__proto__|<<)$/i

function isSameInYaml11({ data, children }: Node): boolean {
  if (!children) return typeof data !== 'string' || !SPECIAL_VALUE.test(data)
  for (const [key, child] of children)
    if (SPECIAL_KEY.test(key) || !isSameInYaml11(child)) return false
  return true
}

/** Most headers, which then need no library loaded. */
function simpleValues(text: string): Data | undefined {
  const end = text.startsWith('---\n') ? text.indexOf('\n---') : -1
  const yaml = flatCopy(text.slice('---\n'.length, end + 1))
  const root = yaml.includes('\r') ? undefined : readSimple(yaml, (offset) => offset)
  return root && isSameInYaml11(root) ? dataOf(root.data) : undefined
}

/**
 * The frontmatter's values as a client that uses gray-matter reads them: as YAML 1.1, without
 * repairs. Empty if there is none or it is invalid. For a source, use `parseDocument`.
 */
export function frontmatterValues(text: string): Data {
  const simple = simpleValues(flatCopy(text))
  if (simple) return simple
  const matter = grayMatter()
  try {
    // By default gray-matter runs a `---js` header, and without options it caches every text.
    return dataOf(matter(text, { engines: { javascript: rejectJavaScript } }).data)
  } catch {
    return {}
  }
}
