import type { Diagnostic } from '../model/diagnostic.ts'
import type { Asset } from '../model/extension.ts'
import { childOf, nameOf, parentOf } from '../model/paths.ts'
import type { Attachment } from '../model/source.ts'
import { isSkillFile } from './classify.ts'
import { isInside, unreadable, walk, type Entry, type Tree } from './tree.ts'

const ENVIRONMENT_FILE = /^\.env(?:rc)?(?:\..+)?$|\.env$/i
const SAMPLE = /(?:^|\.)(?:example|sample|template|dist)(?:\.|$)/i
const CLUTTER = new Set(['.DS_Store', 'Thumbs.db', '__pycache__'])

export function holdsSecrets(name: string): boolean {
  return ENVIRONMENT_FILE.test(name) && !SAMPLE.test(name)
}

/** The files that travel with a definition: those in its `home` folder, and those that it names. */
export function readAssets(
  tree: Tree,
  home: string | undefined,
  definition: string,
  attachments: Attachment[] = [],
) {
  const files = new Map<string, Asset>()
  const diagnostics: Diagnostic[] = []

  const leaveOut = (path: string, reason: string) => {
    const message = `Left out of the output: ${reason}`
    diagnostics.push({ severity: 'warning', code: 'skipped-file', message, path })
    return false
  }
  const accept = (entry: Entry) => {
    if (entry.path === definition || CLUTTER.has(entry.name)) return false
    const reason = reasonToLeaveOut(entry, tree, home ?? '')
    if (reason) return leaveOut(entry.path, reason)
    // A nested skill keeps its own files.
    return entry.type !== 'folder' || !tree.list(entry.path).some(({ name }) => isSkillFile(name))
  }
  const add = (source: string, path: string, except?: Attachment['except']) => {
    try {
      const content = tree.readWhole(source)
      const asset = { path, content, executable: tree.isExecutable(source) }
      if (!except?.(asset)) files.set(path, asset)
    } catch (error) {
      diagnostics.push(unreadable(source, error))
    }
  }
  const addFolder = (folder: string, as: string, except?: Attachment['except']) => {
    for (const { path } of walk(tree, folder, accept)) {
      add(path, childOf(as, folder ? path.slice(folder.length + 1) : path), except)
    }
  }

  if (home !== undefined) addFolder(home, '')
  for (const { paths, as, except } of attachments) {
    const entry = paths.map((path) => entryAt(tree, path)).find(Boolean)
    if (!entry || files.has(as)) continue
    const real = entry.type === 'broken-link' ? undefined : tree.realPath(entry.path)
    if (/(?:^|\/)\.\.(?:\/|$)/.test(as))
      leaveOut(entry.path, 'it lies outside the folder of the source that names it.')
    else if (!accept({ ...entry, link: real })) continue
    else if (entry.type === 'folder') addFolder(entry.path, as, except)
    else add(entry.path, as)
  }
  return { files: [...files.values()], diagnostics }
}

function entryAt(tree: Tree, path: string): Entry | undefined {
  return tree.list(parentOf(path)).find(({ name }) => name === nameOf(path))
}

function reasonToLeaveOut({ name, type, link }: Entry, tree: Tree, folder: string) {
  if (type === 'broken-link') return 'this link leads nowhere. Repair or remove it.'
  const names = link ? [name, nameOf(link.replaceAll('\\', '/'))] : [name]
  if (type === 'file' && names.some(holdsSecrets)) {
    return 'files like this hold secrets. Name it .env.example if it has none, or list it under "exclude".'
  }
  if (link && !['', folder].some((home) => isInside(link, tree.realPath(home)))) {
    return 'this leads outside the project. Put a copy here if it should be shipped.'
  }
  return undefined
}
