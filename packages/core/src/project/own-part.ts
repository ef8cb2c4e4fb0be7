// Keeps what a build wrote into an instruction or settings file from being read back as a source.
import path from 'node:path'
import { attempt, type Tree } from '../fs/tree.ts'
import { hashOfValue } from '../output/merge/editor.ts'
import { blockRange, holdsUserText, ourEntries } from '../output/our-part.ts'
import { manifestIn } from '../output/recovery.ts'
import { parseDocument } from '../parse/document.ts'
import type { SettingsEntry } from '../types/artifact.ts'
import type { Block, DataPath, Document } from '../types/document.ts'
import type { Config } from '../types/options.ts'
import { isData } from '../utils/data.ts'
import { childOf } from '../utils/paths.ts'

/** Whether a file holds more than our part. One that cannot be read is reported when it is loaded. */
export function hasUserPart(tree: Tree, file: string, text: string): boolean {
  if (text === '') return attempt(() => tree.readSource(file).length > 0) ?? true
  return holdsUserText(tree.absolute(''), file, text)
}

/** The document as readers get it. Positions stay those of the file. */
export function withoutOwnPart(document: Document, tree: Tree): Document {
  const { block, text } = document
  if (block?.place === 'file') {
    // An extended package may hold output of its own build.
    const root = tree.packageOf(document.path) ?? ''
    const entries = ourEntries(tree.absolute(root), document.path.slice(childOf(root, '').length))
    return entries.length > 0 ? { ...document, block: withoutEntries(block, entries) } : document
  }
  const range = blockRange(text)
  if (!range) return document
  const before = text.slice(0, range.start)
  const after = text.slice(range.end).replace(/^\s*\n/, '')
  const rest = after.trim() ? before + after : before.replace(/(?<=\n)\s+$/, '')
  const cut = text.length - before.length - after.length
  return {
    ...parseDocument(document.path, rest),
    positionAt: (offset) => document.positionAt(offset < before.length ? offset : offset + cut),
  }
}

function withoutEntries(block: Block, entries: SettingsEntry[]): Block {
  const keyOf = (at: DataPath) => JSON.stringify(at)
  /** For each list that lost items: the indexes that the others have in the file. */
  const kept = new Map<string, number[]>()

  function strip(value: unknown, at: string[]): unknown {
    const below = entries.filter((entry) => at.every((key, index) => entry.at[index] === key))
    const here = below.filter((entry) => entry.at.length === at.length)
    if (here.some(({ mode }) => mode !== 'item')) return undefined
    if (Array.isArray(value) && here.length > 0) {
      const ours = new Set(here.map((entry) => hashOfValue(entry.value)))
      const indexes = [...value.keys()].filter((index) => !ours.has(hashOfValue(value[index])))
      kept.set(keyOf(at), indexes)
      return indexes.length > 0 ? indexes.map((index): unknown => value[index]) : undefined
    }
    if (!isData(value) || below.length === 0) return value
    const rest = Object.entries(value)
      .map(([key, item]) => [key, strip(item, [...at, key])] as const)
      .filter(([, item]) => item !== undefined)
    return rest.length > 0 || at.length === 0 ? Object.fromEntries(rest) : undefined
  }

  const inFile = (at: DataPath) =>
    at.map((key, depth) =>
      typeof key === 'number' ? (kept.get(keyOf(at.slice(0, depth)))?.[key] ?? key) : key,
    )
  return { ...block, data: strip(block.data, []), locate: (at) => block.locate(inFile(at)) }
}

/** Where an agent goes: to a folder for agents or, on a platform without one, to a skill. */
const AGENT_OUTPUT = /\/(?:agents|droids)\/[^/]+$|\/SKILL\.md$/

/** Whether the output on disk has an agent that was made from `source`. */
export function wasBuiltAsAgent({ root, outDir, install }: Config, source: string): boolean {
  const folder = path.resolve(root, install ? '' : outDir)
  const files = attempt(() => manifestIn(folder).files) ?? []
  return [...files].some(
    ([file, { sources }]) => sources.includes(source) && AGENT_OUTPUT.test(file),
  )
}
