import { isDeepStrictEqual } from 'node:util'
import type { Finding, TextEdit } from '../model/document.ts'
import { error, warning, type Node } from './reading.ts'

/** The first entry under each key. A repeated key is clear only when both values agree. */
export function withoutDuplicates(
  written: [name: string, entry: Node][],
  problems: Finding[],
  removalOf: (entry: Node, previous: Node) => TextEdit | undefined,
): Map<string, Node> {
  const entries = new Map<string, Node>()
  // Comparing costs as much as the larger value, so a key is compared only until it differs.
  const disputed = new Set<string>()
  for (const [index, [name, entry]] of written.entries()) {
    const first = entries.get(name)
    const range = entry.key ?? entry.value
    if (!first) entries.set(name, entry)
    else if (!disputed.has(name) && isDeepStrictEqual(first.data, entry.data)) {
      const removal = removalOf(entry, written[index - 1]![1])
      const message = `\`${name}\` is repeated with the same value. Remove one.`
      problems.push({ ...warning(range, message, removal && [removal]), isRepeat: true })
    } else {
      disputed.add(name)
      const message = `\`${name}\` is set twice, to different values. Keep one, or merge them.`
      problems.push(error(range, message))
    }
  }
  return entries
}
