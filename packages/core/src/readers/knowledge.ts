import { posix } from 'node:path'
import { unique } from '../model/data.ts'
import type { IrKnowledge } from '../model/ir.ts'
import { travellingPath } from '../model/knowledge.ts'
import { toKebabCase } from '../model/names.ts'
import { OVERFLOW_FILE } from '../model/overflow.ts'
import { nameOf, parentOf } from '../model/paths.ts'
import type { Attachment, Siblings } from '../model/source.ts'

/** The local knowledge that travels with a source. A `~` or absolute path is never read. */
export function knowledgeFiles(sourcePath: string, knowledge: IrKnowledge[] = []): Attachment[] {
  return knowledge.flatMap((entry, index) => {
    const as = travellingPath(entry)
    if (!as) return []
    const paths = unique([posix.join(parentOf(sourcePath), as), as])
    return [{ paths, as, field: ['knowledge', index, 'path'] }]
  })
}

/** What a cloud bundle holds in `knowledge/` for the service to index, but for the overflow. */
export function uploadedKnowledge(sourcePath: string, files?: Siblings): IrKnowledge[] {
  const home = posix.join(parentOf(sourcePath), 'knowledge')
  const entries = (kind: 'file' | 'directory', paths: string[] = []) =>
    paths
      .map(nameOf)
      .filter((name) => name !== OVERFLOW_FILE)
      .map((name): IrKnowledge => ({
        name: toKebabCase(name) || name,
        kind,
        path: `knowledge/${name}`,
        load_mode: 'indexed',
      }))
  return [...entries('file', files?.list(home)), ...entries('directory', files?.folders(home))]
}
