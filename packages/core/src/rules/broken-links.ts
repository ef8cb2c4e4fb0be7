// The links and imports of a source that lead nowhere, for `no-broken-reference`.
import { isMarkdown } from '../read/definition.ts'
import type { Range } from '../types/document.ts'
import type { ProjectIndex, Report } from '../types/lint.ts'
import type { Source } from '../types/source.ts'
import { unique } from '../utils/data.ts'
import { once } from '../utils/memo.ts'
import { childOf, foldersAbove, parentOf } from '../utils/paths.ts'
import { findReferences, spell, targetOf, type Reference } from '../utils/references.ts'
import { CHANGE_TO, changeTo, fieldRange } from './ranges.ts'

export const LINK_MESSAGES = {
  brokenLink: 'Broken link: {{path}} does not exist. Add the file, or correct the link.',
  movedLink:
    'Broken link: {{path}} does not exist. Did you mean "{{right}}"? A link starts at its source, and the build adjusts it for each output.',
  ...CHANGE_TO,
}

type Problem = Report<keyof typeof LINK_MESSAGES>

const FILE_OR_FOLDER = /(?:\.[a-z]\w*|\/)$/i
const LEADING_DOTS = /^(?:\.\.?\/)+/
/** An absolute path, an alias, the user's `.tool/` folder, or a file that is installed later. */
const ELSEWHERE = /^(?:[/@]|\.\w+\/)|(?:^|\/)node_modules\//
const PLACEHOLDERS = [
  /[{}$*[\]<>|…]|\.{3}|XX|NNN|YYYY/,
  /(?:^|\/)(?:path\/to\/|(?:your|my|some)[-_]|(?:foo|bar|baz|xxx+|file|filename|name|path|link|url)(?:[./]|$))/i,
]
const EXAMPLE =
  /<(examples?|template|sample)\b[^>]{0,200}>[^]{0,20000}?<\/\1>|<!--[^]{0,2000}?-->/gi

/** Other paths in a prompt usually name a file of whichever project the model works in. */
function startsAtSource({ path, form }: Reference, { placement }: Source): boolean {
  if (form !== 'import' && placement.folder !== undefined) return true
  // A project's own instructions are about this very project.
  if (placement.inPlace && placement.isInstructions && /\.md$/i.test(path)) return true
  return path.startsWith('../')
}

function isCandidate(reference: Reference, source: Source): boolean {
  const { path } = reference
  if (!FILE_OR_FOLDER.test(path) || ELSEWHERE.test(path)) return false
  return startsAtSource(reference, source) && !PLACEHOLDERS.some((pattern) => pattern.test(path))
}

export function brokenLinks(source: Source, project: ProjectIndex): Problem[] {
  const { document, placement } = source
  // A template's links are for the document that is made from it.
  if (!isMarkdown(document) || placement.kind === 'template') return []
  const { path, body, text } = document
  const candidates = findReferences(body, (each) => isCandidate(each, source))
  if (candidates.length === 0) return []
  const paths = [path, project.realPath?.(path) ?? path, ...(placement.inPlace?.paths ?? [])]
  const folders = unique([...paths.map(parentOf), placement.inPlace?.scope ?? '', ''])
  const examples = once((): Range[] =>
    [...body.matchAll(EXAMPLE)].map(({ 0: all, index }) => ({
      start: index,
      end: index + all.length,
    })),
  )
  return candidates.flatMap((reference): Problem | [] => {
    if (folders.some((folder) => project.exists(targetOf(reference, folder)))) return []
    if (examples().some(({ start, end }) => start < reference.start && reference.start < end))
      return []
    const { start } = fieldRange(source, ['body', reference.start])
    const range = { start, end: start + reference.end - reference.start }
    // A file that was moved, or written for its installed place, has the wrong number of `../`.
    const tail = reference.path.replace(LEADING_DOTS, '').replace(/\/$/, '')
    const meant = (reference.path.startsWith('../') && tail ? foldersAbove(path) : [])
      .map((folder) => childOf(folder, tail))
      .find((each) => project.exists(each))
    const data = { path: reference.path }
    if (meant === undefined) return { range, messageId: 'brokenLink', data }
    const right = spell(reference, parentOf(path), meant)
    const isAsTyped = text.startsWith(body.slice(reference.start, reference.end), start)
    return {
      range,
      messageId: 'movedLink',
      data: { ...data, right },
      suggestions: isAsTyped ? [changeTo(right, [{ ...range, text: right }])] : [],
    }
  })
}
