import type { Share } from '../../model/artifact.ts'
import type { SharedRecord } from '../manifest.ts'
import { jsonEditor } from './json.ts'
import { mergeMarkdown } from './markdown.ts'
import type { Merged, MergeInput } from './merge.ts'
import { mergeSettings } from './settings.ts'
import { tomlEditor } from './toml.ts'

const EDITORS = { json: jsonEditor, toml: tomlEditor }
const BOM = '\uFEFF'

/** What a shared file should hold, and our record of it. No text means no file. */
export function mergeShare(
  share: Share,
  input: MergeInput,
): { text: string | undefined; record: SharedRecord | undefined } {
  const { format } = share
  if (input.text !== undefined && !input.record) {
    // Nothing but our own part is in it, so only the manifest went missing.
    const fresh = mergeShare(share, { ...input, text: undefined })
    if (fresh.text === input.text.replaceAll('\r\n', '\n')) return { ...fresh, text: input.text }
  }
  const bom = input.text?.startsWith(BOM) ? BOM : ''
  const before = input.text?.slice(bom.length)
  const { text, parts } = merge(share, { ...input, text: before })

  const created = before === undefined || input.record?.created
  // Blank space is not JSON, so `{}` was appended to it.
  const wasBlank = format === 'json' && before?.trim() === '' ? before : input.record?.wasBlank
  if (parts) {
    const origin = created ? { created } : wasBlank !== undefined && { wasBlank }
    return { text: bom + text, record: { format, ...origin, ...parts } }
  }
  const isEmpty = text.trim() === (format === 'json' ? '{}' : '')
  if (isEmpty && created) return { text: undefined, record: undefined }
  return { text: bom + (isEmpty ? (wasBlank ?? text) : text), record: undefined }
}

function merge(share: Share, input: MergeInput): Merged {
  return share.format === 'markdown'
    ? mergeMarkdown(share.sections, input)
    : mergeSettings(EDITORS[share.format], share.entries, input)
}
