// Which blocks may be restyled, and which of the fixes leave their meaning alone.
import { isDeepStrictEqual } from 'node:util'
import type * as Yaml from 'yaml'
import {
  applyEdits,
  lazyModule,
  type Block,
  type Finding,
  type LintedFile,
  type TextEdit,
} from '../../core/src/index.ts'

type Document = LintedFile['source']['document']

const yaml = lazyModule<typeof Yaml>('yaml')

/** Each try reads the block again. The other fixes wait for ESLint's next pass. */
const MOST_TRIED = 50

/** Style waits until the YAML says what was meant: restyling a fault could hide it. */
export function styledBlock({ path, text, block }: Document): Block | undefined {
  // Cursor reads the header of a rule line by line, not as YAML.
  if (block?.syntax !== 'yaml' || /\.mdc$/i.test(path)) return undefined
  if (block.problems.length > 0 || block.misreadings.length > 0) return undefined
  // In an indented fence, the margin belongs to the Markdown.
  const opening = text.slice(0, block.range.start).trimEnd().split('\n').at(-1)!
  return block.place === 'fence' && /^[ \t]/.test(opening) ? undefined : block
}

/** What we read, and what a client on YAML 1.1 reads: to that one `"no"` and `no` differ. */
function meaningOf(document: Document | undefined) {
  const block = document && styledBlock(document)
  if (!block) return undefined
  const { start, end } = block.range
  try {
    const older: unknown = yaml().parse(document.text.slice(start, end), {
      version: '1.1',
      logLevel: 'error',
      // The block has no repeated key, and the library's check takes quadratic time.
      uniqueKeys: false,
    })
    const around = [document.text.slice(0, start), document.text.slice(end)]
    return [block.data, older, around]
  } catch {
    return undefined
  }
}

/** Takes the fix off each finding where it is unsafe, or overlaps one that goes first. */
export function keepSafeFixes<T extends Finding>(
  findings: T[],
  document: Document,
  reread: (text: string) => Document | undefined,
): T[] {
  const candidates: TextEdit[] = []
  const edits = findings.flatMap(({ fix = [] }) => fix)
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start > (candidates.at(-1)?.end ?? -1)) candidates.push(edit)
  }
  if (candidates.length === 0) return findings

  const meaning = meaningOf(document)
  const isSafe = (some: TextEdit[]) =>
    meaning !== undefined &&
    isDeepStrictEqual(meaning, meaningOf(reread(applyEdits(document.text, some))))
  const oneByOne = () =>
    candidates
      .slice(0, MOST_TRIED)
      .reduce<TextEdit[]>(
        (kept, edit) => (isSafe([edit]) && isSafe([...kept, edit]) ? [...kept, edit] : kept),
        [],
      )
  // A disable comment may hold back any one fix, and then the others must not depend on it.
  const isAllSafe = !document.text.includes('eslint-disable') && isSafe(candidates)
  const safe = new Set(isAllSafe ? candidates : oneByOne())
  return findings.map((finding) =>
    finding.fix?.every((edit) => safe.has(edit)) ? finding : { ...finding, fix: undefined },
  )
}
