import { posix } from 'node:path'
import { unique } from '../model/data.ts'
import type { IrKnowledge } from '../model/ir.ts'
import { travellingPath } from '../model/knowledge.ts'
import { toKebabCase } from '../model/names.ts'
import { OVERFLOW_FILE } from '../model/overflow.ts'
import { childOf, isCalled, nameOf, parentOf } from '../model/paths.ts'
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

const uploadsBeside = (sourcePath: string) => posix.join(parentOf(sourcePath), 'knowledge')

/** The part of a cloud agent's prompt that its service had no room for. */
export function overflowBeside(sourcePath: string, files?: Siblings): string | undefined {
  return files?.read(childOf(uploadsBeside(sourcePath), OVERFLOW_FILE))?.text
}

/** What a cloud bundle holds in `knowledge/` for the service to index, but for the overflow. */
export function uploadedFiles(sourcePath: string): Attachment {
  const except: Attachment['except'] = ({ path }) => isCalled(path, `knowledge/${OVERFLOW_FILE}`)
  return { paths: [uploadsBeside(sourcePath)], as: 'knowledge', except }
}

/** The entries for `uploadedFiles`. */
export function uploadedKnowledge(sourcePath: string, files?: Siblings): IrKnowledge[] {
  const home = uploadsBeside(sourcePath)
  const entries = (kind: 'file' | 'directory', paths: string[] = []) =>
    paths
      .map(nameOf)
      .filter((name) => !isCalled(name, OVERFLOW_FILE))
      .map((name): IrKnowledge => ({
        name: toKebabCase(name) || name,
        kind,
        path: `knowledge/${name}`,
        load_mode: 'indexed',
      }))
  return [...entries('file', files?.list(home)), ...entries('directory', files?.folders(home))]
}
