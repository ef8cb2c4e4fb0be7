// Merges our part into a shared file, or gives the file that it makes by itself.
import type { Artifact, Output, Share } from '../../types/artifact.ts'
import { invalidSharedFile, OutputError } from '../errors.ts'
import { sidesOf } from '../git.ts'
import { findBlock } from './block.ts'
import type { MergeInput, SharedFile } from './editor.ts'
import { jsonEditor } from './json.ts'
import { mergeSections } from './sections.ts'
import { claimEntries, mergeSettings } from './settings.ts'
import { tomlEditor } from './toml.ts'

const EDITORS = { json: jsonEditor, toml: tomlEditor }
const BOM = '\uFEFF'

function holdsSections(share: Share): share is Extract<Share, { sections: unknown }> {
  return share.format === 'markdown' || share.format === 'ignore'
}

export const editorOf = (file: string) => EDITORS[file.endsWith('.toml') ? 'toml' : 'json']

export function emptyShare(format: Share['format']): Share {
  return format === 'json' || format === 'toml' ? { format, entries: [] } : { format, sections: [] }
}

/** What a shared file should hold, and our record of it. */
export function mergeShare(share: Share, input: MergeInput): SharedFile {
  try {
    return mergeResolved(share, withoutOurConflicts(share.format, input))
  } catch (error) {
    // The parsers are recursive.
    if (error instanceof RangeError) throw invalidSharedFile('it is nested too deeply')
    throw error
  }
}

/** Takes one side of a merge conflict if the sides differ only in our part. */
function withoutOurConflicts(format: Share['format'], input: MergeInput): MergeInput {
  const sides = input.text === undefined ? undefined : sidesOf(input.text)
  if (!sides) return input
  const usersPart = (text: string) => {
    const all = { text, record: input.record, keep: () => false, onConflict: () => undefined }
    return mergeResolved(emptyShare(format), all).text?.replace(/[\s,]+/g, '') ?? ''
  }
  try {
    // A rule may quote conflict markers, which are then part of a block that is as we wrote it.
    const isText = format === 'markdown' || format === 'ignore'
    if (isText && !sidesOf(usersText(input.text!, format))) return input
    if (usersPart(sides[0]) !== usersPart(sides[1])) return input
  } catch (error) {
    if (error instanceof OutputError) return input
    throw error
  }
  input.onMend?.()
  return { ...input, text: sides[0], onConflict: () => undefined }
}

/** The text with all that is between our marks left out, but for markers that pair with one outside. */
function usersText(text: string, format: 'markdown' | 'ignore'): string {
  const block = findBlock(text, format)
  const body = block && (sidesOf(block.body)?.[0] ?? block.body)
  return block ? text.slice(0, block.start) + body! + text.slice(block.end) : text
}

function mergeResolved(share: Share, input: MergeInput): SharedFile {
  const { format } = share
  if (input.text !== undefined && (!input.record || input.isRecordIncomplete?.())) {
    // Nothing but our own part is in it, so only the manifest went missing.
    const fresh = mergeResolved(share, { ...input, text: undefined, record: undefined })
    if (fresh.text === input.text.replaceAll('\r\n', '\n')) return { ...fresh, text: input.text }
  }
  const bom = input.text?.startsWith(BOM) ? BOM : ''
  const before = input.text?.slice(bom.length)
  const bare = { ...input, text: before }
  const { text, parts } = holdsSections(share)
    ? mergeSections(share, bare)
    : mergeSettings(EDITORS[share.format], share, claimEntries(EDITORS[share.format], share, bare))

  const created = before === undefined || input.record?.created
  // Blank space is not JSON, so `{}` was appended to it.
  const wasBlank = format === 'json' && before?.trim() === '' ? before : input.record?.wasBlank
  if (parts) {
    const origin = created ? { created } : wasBlank !== undefined && { wasBlank }
    return { text: bom + text, record: { format, ...origin, ...parts } }
  }
  const isEmpty = text.trim() === (format === 'json' ? '{}' : '')
  if (isEmpty && created) return {}
  return { text: bom + (isEmpty ? (wasBlank ?? text) : text) }
}

/** Renders shared files as they would be in an empty project. */
export function toArtifacts(outputs: Output[]): Artifact[] {
  const onConflict = (error: OutputError) => {
    throw error
  }
  return outputs.flatMap((output) => {
    if (!('share' in output)) return [output]
    const { share, ...rest } = output
    try {
      const { text } = mergeShare(share, { keep: () => false, onConflict })
      return text === undefined ? [] : [{ ...rest, content: text }]
    } catch (error) {
      // Entries that contradict each other have no rendering. Planning reports them.
      if (error instanceof OutputError) return []
      throw error
    }
  })
}
