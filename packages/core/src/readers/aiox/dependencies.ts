// The tasks, templates and checklists that an AIOX file names.
import { posix } from 'node:path'
import { dataOf, unique, type Data } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import { parentOf } from '../../model/paths.ts'
import type { Attachment, Source } from '../../model/source.ts'

/** AIOX documents one place, `development`, but keeps most templates and checklists in `product`. */
const ROOTS = ['development', 'product', '', 'infrastructure']
/** A missing file of these types is reported. `tools` names programs, and scripts lie anywhere. */
const EXPECTED = ['tasks', 'templates', 'checklists']
const MENTION = /\.aio[xs]-core\/([\p{L}\p{M}\w./-]+\.\w+)/gu
/** Some lists hold sentences, so a name with spaces must have an ending. */
const FILE_NAME = /^[\p{L}\w](?:[\p{L}\p{M}\w./-]*|[\p{L}\p{M}\w./ -]*\.(?:md|ya?ml))$/u

/** The `.aiox-core` folder around a file, or else the folder that holds `agents/` and `tasks/`. */
function coreFolder(path: string): string {
  return /^(?:.*\/)?\.?aio[xs]-core(?=\/)/.exec(path)?.[0] ?? parentOf(parentOf(path))
}

function listed(core: string, lists: Data): Attachment[] {
  return Object.entries(lists).flatMap(([type, names]) => {
    if (type === 'tools' || !Array.isArray(names)) return []
    return names.flatMap((name: unknown, index): Attachment[] => {
      if (typeof name !== 'string' || !FILE_NAME.test(name)) return []
      const files = /\.\w+$/.test(name) ? [name] : [`${name}.md`, `${name}.yaml`]
      const paths = ROOTS.flatMap((root) => files.map((file) => posix.join(core, root, type, file)))
      const field = EXPECTED.includes(type) ? ['projectFiles', type, index] : undefined
      return [{ paths, as: name, field }]
    })
  })
}

export function withDependencies(source: Source, lists: unknown): Source {
  const { path, text }: Document = source.document
  const core = coreFolder(path)
  const attachments = listed(core, dataOf(lists))
  return {
    ...source,
    attachments,
    withFiles(exists) {
      const mentioned = [...text.matchAll(MENTION)].map(([, file]) => [posix.join(core, file!)])
      const found = [...attachments.map(({ paths }) => paths), ...mentioned].flatMap(
        (paths) => paths.find(exists) ?? [],
      )
      const inPlace = unique(found).map((file) => ({ paths: [file], as: file }))
      const missing = attachments.filter(({ paths }) => !paths.some(exists))
      return { ...source, attachments: [...inPlace, ...missing], filesKeepTheirPaths: true }
    },
  }
}
