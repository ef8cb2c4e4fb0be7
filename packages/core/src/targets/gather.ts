// Joins the pieces of all jobs into one output a path.
import {
  isSameContent,
  joinOwners,
  type Entry,
  type Output,
  type Provenance,
  type Section,
} from '../model/artifact.ts'
import { compareText, groupBy } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Piece } from './job.ts'

/** Folds the parts that say the same, such as one rule reaching AGENTS.md for two targets. */
function distinct<T extends Provenance>(parts: T[], keyOf: (part: T) => string): T[] {
  return [...groupBy(parts, keyOf).values()].map((same) => ({ ...same[0]!, ...joinOwners(same) }))
}

function join(path: string, pieces: Piece[]): Output | undefined {
  const [first] = pieces as [Piece]
  if ('content' in first) {
    if (pieces.length === 1) return first
    const files = pieces.filter((piece) => 'content' in piece)
    const agree = files.filter((file) => isSameContent(file, first))
    return agree.length === pieces.length ? { ...first, ...joinOwners(files) } : undefined
  }
  const allSections = pieces.flatMap((piece): Section[] =>
    'section' in piece ? [piece.section] : [],
  )
  const allEntries = pieces.flatMap((piece): Entry[] => ('entry' in piece ? [piece.entry] : []))
  if (pieces.length !== Math.max(allSections.length, allEntries.length)) return undefined
  if ('section' in first) {
    const sections = distinct(allSections, ({ text }) => text)
    return { path, ...joinOwners(sections), share: { format: 'markdown', sections } }
  }
  const entries = distinct(allEntries, ({ at, value }) => JSON.stringify([at, value]))
  return { path, ...joinOwners(entries), share: { format: first.format, entries } }
}

function ownerOf(piece: Piece): Provenance {
  return 'content' in piece ? piece : 'section' in piece ? piece.section : piece.entry
}

/** Two values for one key, such as namesake MCP servers from two plugins. */
function keyClashes(output: Output): Diagnostic[] {
  if (!('share' in output) || !('entries' in output.share)) return []
  const owned = output.share.entries.filter(({ mode }) => mode === 'set')
  return [...groupBy(owned, ({ at }) => JSON.stringify(at)).values()]
    .filter((rivals) => rivals.length > 1)
    .map((rivals) => {
      const { sources, targets } = joinOwners(rivals)
      return {
        severity: 'error',
        code: 'output-collision',
        message: `"${rivals[0]!.at.join('.')}" in ${output.path} would get different values from ${sources.join(' and ')}. Rename one.`,
        path: sources[0],
        line: 1,
        column: 1,
        target: targets[0],
      }
    })
}

export function gather(pieces: Piece[], diagnostics: Diagnostic[]): Output[] {
  const outputs: Output[] = []
  for (const [path, group] of groupBy(pieces, (piece) => piece.path)) {
    const output = join(path, group)
    if (output) {
      outputs.push(output)
      diagnostics.push(...keyClashes(output))
      continue
    }
    const { sources, targets } = joinOwners(group.map(ownerOf))
    diagnostics.push({
      severity: 'error',
      code: 'output-collision',
      message: `${path} would be written twice with different content, from ${sources.join(' and ')}. Rename or move one.`,
      path: sources[0],
      line: 1,
      column: 1,
      target: targets[0],
    })
  }
  return outputs.sort((a, b) => compareText(a.path, b.path))
}
