// Finds the paths that Markdown text refers to, and spells them anew for another place.
import { posix } from 'node:path'
import type { Range } from '../types/document.ts'
import { codeFinder } from './markdown.ts'
import { matchesOf } from './matches.ts'
import { parentOf } from './paths.ts'

/** Its range is the path as typed, without a query, a fragment, quotes or the `@`. */
export interface Reference extends Range {
  /** `link` and `angled` (`<a b.md>`) are Markdown's; `html` is an attribute; `import` is `@path`. */
  form: 'link' | 'angled' | 'html' | 'import'
  /** Decoded, with `/`. */
  path: string
}

/** Follows an import in a file that a client reads without following imports. */
export const IMPORT_NOTE = ' (read this file now, unless its text is already included)'

const ANGLED = /<(?<angled>[^<>\n]{1,999})>/.source
const BARE = /(?!<)(?<link>(?:\\[()]|[^\s()]|\([^\s()]{0,200}\)){1,999}?)/.source
const TITLE = /(?:\s+(?:"[^"\n]{0,999}"|'[^'\n]{0,999}'|\([^()\n]{0,999}\)))?/.source
const LABEL = /^[ \t>]{0,40}(?:[-+*] +)?\[(?!\^)[^[\]\n]{1,999}\]:/.source

/** Each with a text that it cannot match without, or also a hint, which are far quicker to look for. */
const PATTERNS: [mark: string, RegExp, hint?: RegExp][] = [
  ['](', new RegExp(`(?<!\\\\)\\]\\(\\s{0,40}(?:${ANGLED}|${BARE})(?<!\\\\)${TITLE}\\s*\\)`, 'dg')],
  [
    ']:',
    new RegExp(`${LABEL}\\s{0,40}(?:${ANGLED}|${BARE})${TITLE}[ \\t]*$`, 'dgm'),
    new RegExp(`\\]:(?<=${LABEL})`, 'm'),
  ],
  [
    '<',
    /<(?:a|img|source|video|audio|link)\s(?:[^<>]{0,999}?\s)?(?:href|src)\s*=\s*(?<quote>["']?)(?<html>(?<=["'])[^"<>\n]+?|[^\s"'<>]+)\k<quote>(?=[\s/>])/dgi,
  ],
  ['@', /@(?<=(?:^|\s)[*_]{0,3}@)(?<import>(?:\\ |[^\s`])+)/dg],
]

/** An address, a place on the page, an absolute path, or a path that starts at a variable. */
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[#?~$%{\\]|\/\/|www\.|$)/i
const END_OF_SENTENCE = /(?<=[^.])[.,;:!?)\]"'*_]{1,9}$/

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** A backslash before punctuation is an escape. Any other, also in `..\..\a`, is Windows' `/`. */
function decode(typed: string, form: Reference['form']): string {
  const path = typed.replace(/\\(?:([ !-\-:-@[\]-`{-~])|\\?)/g, (_, char?: string) => char ?? '/')
  return form === 'import' ? path : percentDecoded(path.replaceAll('&amp;', '&'))
}

function referenceAt({ groups, indices }: RegExpExecArray): Reference | undefined {
  const form = (['link', 'angled', 'html', 'import'] as const).find((name) => groups![name])!
  const whole = groups![form]!
  const typed = (form === 'import' ? whole.replace(END_OF_SENTENCE, '') : whole).split(/[#?]/)[0]!
  // Cursor's own links start at the root.
  const path = form === 'import' ? typed : typed.replace(/^mdc:\/?/, '/')
  if (NOT_RELATIVE.test(percentDecoded(path))) return undefined
  const [start] = indices!.groups![form]!
  return { form, path: decode(path, form), start, end: start + typed.length }
}

/**
 * Links, images, link definitions, `href`, `src` and `@` imports outside code, in order. Any
 * `@word` may be an import: only a file of that name tells it from a person or a package.
 * `isWanted` spares the search for code where it rejects all.
 */
export function findReferences(
  text: string,
  isWanted: (reference: Reference) => boolean = () => true,
): Reference[] {
  const found: Reference[] = []
  for (const [mark, pattern, hint] of PATTERNS) {
    if (!text.includes(mark) || hint?.test(text) === false) continue
    for (const match of matchesOf(text, pattern)) {
      const reference = referenceAt(match)
      if (reference) found.push(reference)
    }
  }
  if (found.length === 0) return found
  found.sort((a, b) => a.start - b.start)
  const codeAt = codeFinder(text)
  return found.filter(
    (each, index) =>
      each.start >= (found[index - 1]?.end ?? 0) && isWanted(each) && !codeAt(each.start),
  )
}

/** Where a reference leads from a folder, relative to the root. A leading `/` starts at the root. */
export function targetOf({ path }: Pick<Reference, 'path'>, folder: string): string {
  const joined = posix.join(path.startsWith('/') ? '.' : folder || '.', path).replace(/\/$/, '')
  return joined === '.' ? '' : joined
}

const percentEncoded = (char: string) =>
  /[()']/.test(char) ? `%${char.charCodeAt(0).toString(16)}` : encodeURIComponent(char)

const UNSAFE = { link: /[\s%#?<>()]/g, angled: /[%#?<>]/g, html: /[\s%#?<>"'&]/g }

/** What to write in place of a reference, so that it leads from `folder` to `target`. */
export function spell({ form, path }: Reference, folder: string, target: string): string {
  // Both may be outside the root, so they are compared far below the top of the file system.
  const base = '/_'.repeat(`${folder}/${target}`.split('..').length)
  const relative = posix.relative(`${base}/${folder}`, `${base}/${target}`) || '.'
  const isAmbiguous = form === 'import' ? !/^[a-z.]/i.test(relative) : NOT_RELATIVE.test(relative)
  const hasDot = (path.startsWith('./') || isAmbiguous) && !/^\.\.?(?:\/|$)/.test(relative)
  return escapePath({ form, path }, `${hasDot ? './' : ''}${relative}`)
}

/** A path as it can stand in a reference of this form. */
export function escapePath({ form, path }: Pick<Reference, 'form' | 'path'>, to: string): string {
  const whole = `${to}${path.endsWith('/') ? '/' : ''}`
  if (form === 'import') return whole.replaceAll(' ', '\\ ')
  // Balanced parentheses need no escape, and are common in the folders of web frameworks.
  const isBalanced = form === 'link' && !/[()]/.test(whole.replace(/\([^()]*\)/g, ''))
  return whole.replace(UNSAFE[form], (char) =>
    isBalanced && /[()]/.test(char) ? char : percentEncoded(char),
  )
}

/** Replaces ranges, which are in order and do not overlap. */
export function replaceRanges(text: string, edits: (Range & { text: string })[]): string {
  if (edits.length === 0) return text
  let [result, end] = ['', 0]
  for (const edit of edits) {
    result += text.slice(end, edit.start) + edit.text
    end = edit.end
  }
  return result + text.slice(end)
}

/**
 * The text of the file at `from`, for a file at `to`. `follow` gets the path that a reference leads
 * to, and returns the path that it should lead to, or nothing to leave it as typed, as for a file
 * that does not exist. All paths are relative to the root. With `from` and `to` swapped, it undoes
 * a move.
 */
export function moveReferences(
  text: string,
  from: string,
  to: string,
  follow: (target: string) => string | undefined,
): string {
  const edits = findReferences(text).flatMap((reference) => {
    const target = follow(targetOf(reference, parentOf(from)))
    if (target === undefined || target === targetOf(reference, parentOf(to))) return []
    return [{ ...reference, text: spell(reference, parentOf(to), target) }]
  })
  return replaceRanges(text, edits)
}
