import fs from 'node:fs'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Asset } from '../model/extension.ts'
import { nameOf } from '../model/paths.ts'
import { isSkillFile } from './classify.ts'
import { isInside, unreadable, type Entry, type Tree } from './tree.ts'

const ENVIRONMENT_FILE = /^\.env(?:rc)?(?:\..+)?$|\.env$/i
const SAMPLE = /(?:^|\.)(?:example|sample|template|dist)(?:\.|$)/i
const CLUTTER = new Set(['.DS_Store', 'Thumbs.db', '__pycache__'])

/** The files that travel with the definition in `folder`. A nested skill keeps its own. */
export function readAssets(tree: Tree, folder: string, definition: string) {
  const files: Asset[] = []
  const diagnostics: Diagnostic[] = []

  const accept = (entry: Entry) => {
    if (entry.path === definition || CLUTTER.has(entry.name)) return false
    const reason = reasonToLeaveOut(entry, tree, folder)
    if (reason) {
      const message = `Left out of the output: ${reason}`
      diagnostics.push({ severity: 'warning', code: 'skipped-file', message, path: entry.path })
      return false
    }
    return entry.type !== 'folder' || !tree.list(entry.path).some(({ name }) => isSkillFile(name))
  }

  for (const { path } of tree.walk(folder, accept)) {
    try {
      const file = tree.absolute(path)
      files.push({
        path: folder ? path.slice(folder.length + 1) : path,
        content: fs.readFileSync(file),
        executable: (fs.statSync(file).mode & 0o100) !== 0,
      })
    } catch (error) {
      diagnostics.push(unreadable(path, error))
    }
  }
  return { files, diagnostics }
}

function reasonToLeaveOut({ name, type, link }: Entry, tree: Tree, folder: string) {
  if (type === 'broken-link') return 'this link leads nowhere. Repair or remove it.'
  const names = link ? [name, nameOf(link.replaceAll('\\', '/'))] : [name]
  if (type === 'file' && names.some((each) => ENVIRONMENT_FILE.test(each) && !SAMPLE.test(each))) {
    return 'files like this hold secrets. Name it .env.example if it has none, or list it under "exclude".'
  }
  if (link && !['', folder].some((home) => isInside(link, fs.realpathSync(tree.absolute(home))))) {
    return 'this link leads outside the project. Put a copy here if it should be shipped.'
  }
  return undefined
}
