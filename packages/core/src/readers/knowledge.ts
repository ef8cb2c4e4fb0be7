import { posix } from 'node:path'
import { unique } from '../model/data.ts'
import type { IrKnowledge } from '../model/ir.ts'
import { travellingPath } from '../model/knowledge.ts'
import { parentOf } from '../model/paths.ts'
import type { Attachment } from '../model/source.ts'

/** The local knowledge that travels with a source. A `~` or absolute path is never read. */
export function knowledgeFiles(sourcePath: string, knowledge: IrKnowledge[] = []): Attachment[] {
  return knowledge.flatMap((entry, index) => {
    const as = travellingPath(entry)
    if (!as) return []
    const paths = unique([posix.join(parentOf(sourcePath), as), as])
    return [{ paths, as, field: ['knowledge', index, 'path'] }]
  })
}
