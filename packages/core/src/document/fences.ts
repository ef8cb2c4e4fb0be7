import type { Range } from '../model/document.ts'
import { indentOf, linesOf } from './lines.ts'

export interface Fence {
  /** What follows the opening marker, trimmed: `yaml`, `json title="x"`, or nothing. */
  info: string
  /** The lines between the markers. */
  content: Range
  /** From the opening line to the end of the closing one, without its line break. */
  outer: Range
}

/** Markdown's fenced code blocks from the line at `from` on. An unclosed one runs to the end. */
export function findFences(text: string, from = 0): Fence[] {
  const fences: Fence[] = []
  let open: { marker: string; indent: number; fence: Fence } | undefined
  for (const line of linesOf(text, from)) {
    const [lead, marker] = /^[ \t]*(`{3,}|~{3,})/.exec(line.text) ?? []
    if (!lead || !marker) continue
    const info = line.text.slice(lead.length).trim()
    const indent = indentOf(line.text)
    if (open) {
      // A marker indented four further is content, such as a sample inside a YAML string.
      if (info !== '' || !marker.startsWith(open.marker) || indent >= open.indent + 4) continue
      open.fence.content.end = line.start
      open.fence.outer.end = line.end
      open = undefined
    } else if (marker.startsWith('~') || !info.includes('`')) {
      const end = text.length
      const fence = { info, content: { start: line.next, end }, outer: { start: line.start, end } }
      fences.push(fence)
      open = { marker, indent, fence }
    }
  }
  return fences
}
