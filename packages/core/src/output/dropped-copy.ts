// Warns when text of the user's in an instruction file takes the place of our copy of another one.
import { unique } from '../utils/data.ts'
import { unlessMissing } from './disk.ts'
import type { Draft } from './draft.ts'
import { findBlock, removeBlock } from './merge/block.ts'

/** Without headings, comments and imports, which do not make a file a version of its own. */
function ownLines(text: string): string[] {
  return text
    .replace(/<!--[^]*?-->/g, '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !/^(?:#+ .*|@\S+)$/.test(line))
}

/** Later builds see only two versions that differ, which is a notice, since it may be intended. */
export function reportDroppedCopies(draft: Draft, file: string, before: string, after: string) {
  const record = draft.state.manifest.shared.get(file)
  if (record?.format !== 'markdown') return
  const remaining = draft.next.shared.get(file)?.sections ?? []
  const dropped = unique((record.sections ?? []).flatMap(({ sources }) => sources)).filter(
    (source) =>
      !remaining.some(({ sources }) => sources.includes(source)) && draft.hosts().has(source),
  )
  if (dropped.length === 0) return
  const block = findBlock(after)
  if (ownLines(block ? removeBlock(after, block) : after).length === 0) return
  const kept = new Set(ownLines(after))
  const lost = new Set(ownLines(before).filter((line) => !kept.has(line)))
  for (const source of dropped) {
    const text = unlessMissing(() => draft.disk.read(source))?.toString() ?? ''
    if (!ownLines(text).some((line) => lost.has(line))) continue
    draft.diagnostics.push({
      severity: 'warning',
      code: 'different-versions',
      message: `This file now has text of its own, so it no longer gets a copy of ${source}. To give its clients both, move that text to ${source} and build again.`,
      path: draft.prefix + file,
    })
  }
}
