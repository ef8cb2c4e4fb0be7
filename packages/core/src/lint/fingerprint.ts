// What ESLint's `--cache` must know: a file's findings depend on the files around it.
import { createHash } from 'node:crypto'
import { CONFIG_FILE } from '../config/index.ts'
import { openTree } from '../discover/tree.ts'
import { walk } from '../discover/walk.ts'
import { DIRECTIVE_PREFIX } from '../model/passages.ts'
import { readBounded } from '../model/source-size.ts'
import { decodeText } from '../model/text.ts'
import { defaultsAt, forgetProjects, placeFile } from './project.ts'

const DEFINITION = /\.(?:mdc?|ya?ml|json)$/i

/** The bytes of the fragments that a definition includes. */
function fragmentsIn(file: string, bytes: Buffer, workspace: string): Buffer[] {
  const place = placeFile(file, workspace)
  if (!place || !(place.placement.body ?? decodeText(bytes).includes(DIRECTIVE_PREFIX))) return []
  const { context, tree } = place
  const source = context.project.read(place.path)
  return ((source && context.compose(source))?.fragments ?? []).map((path) => tree.read(path))
}

/** Changes with the list of files and with the bytes of any definition, fragment or config file. */
export function fingerprint(workspace: string): string {
  // Findings stored under a new fingerprint must not come from an older view of the disk.
  forgetProjects()
  const config = defaultsAt(workspace)
  if (!config) return 'removed'
  const hash = createHash('sha256')
  const tree = openTree(config, new Set())
  for (const { name, path: relative } of walk(tree, '', ({ name }) => name !== '.eslintcache')) {
    const file = tree.absolute(relative)
    hash.update(`\0${relative}\0`)
    const isRead = name === CONFIG_FILE || (DEFINITION.test(name) && placeFile(file, workspace))
    if (!isRead) continue
    try {
      const bytes = readBounded(file)
      hash.update(bytes)
      for (const fragment of fragmentsIn(file, bytes, workspace)) hash.update(fragment)
    } catch {
      hash.update('unreadable')
    }
  }
  return hash.digest('hex')
}
