import { isUtf8 } from 'node:buffer'
import type { Share, SharedOutput } from '../model/artifact.ts'
import { overrule, spareSource, type Draft } from './draft.ts'
import type { SharedRecord } from './manifest.ts'
import { mergeShare } from './merge/share.ts'
import { keptOwners } from './owners.ts'
import { requireFile, requireFolder } from './plan-files.ts'
import { unparsable } from './problems.ts'

/** A recorded shared file to which this run adds nothing. */
export function planStaleShare(draft: Draft, file: string, record: SharedRecord): void {
  const { format, entries = [], sections = [] } = record
  if ([...entries, ...sections].every((part) => keptOwners(part, draft.job.keep).length > 0)) {
    draft.next.shared.set(file, record)
    return
  }
  const { disk } = draft
  if (disk.locate(file) !== file || !disk.stat(file)?.isFile() || draft.sources().has(file)) return
  planMerge(draft, file, format === 'markdown' ? { format, sections: [] } : { format, entries: [] })
}

export function planShare(draft: Draft, file: string, output: SharedOutput): void {
  if (draft.disk.stat(file) && draft.sources().has(file)) spareSource(draft, file, output)
  else planMerge(draft, file, output.share)
}

function planMerge(draft: Draft, file: string, share: Share): void {
  const stats = draft.removed.has(file) ? undefined : draft.disk.stat(file)
  if (stats) requireFile(stats)
  else requireFolder(draft, file)
  const before = stats && draft.disk.read(file)
  if (before && !isUtf8(before)) throw unparsable('it is not encoded as UTF-8')
  const original = before?.toString()
  const { text, record } = mergeShare(share, {
    text: original,
    record: draft.state.manifest.shared.get(file),
    keep: draft.job.keep,
    overrule(refusal) {
      if (!before) throw refusal
      overrule(draft, file, before, refusal)
    },
  })
  if (record) draft.next.shared.set(file, record)
  if (text === original) return
  const action = text === undefined ? 'remove' : before ? 'update' : 'create'
  draft.steps.push({ file, action, before, content: text, mode: stats?.mode, isShared: true })
}
