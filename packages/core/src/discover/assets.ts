import type { Diagnostic } from '../model/diagnostic.ts'
import type { Asset } from '../model/extension.ts'
import { childOf } from '../model/paths.ts'
import type { Attachment } from '../model/source.ts'
import { isSkillFile } from './classify.ts'
import { barrier, holdsSecrets } from './private.ts'
import { unreadable, type Entry, type Tree } from './tree.ts'
import { entryAt } from './typed-paths.ts'
import { walk } from './walk.ts'

const CLUTTER = /^(?:\.DS_Store|Thumbs\.db|[Dd]esktop\.ini|__pycache__|\..+\.sw[op])$/

const REASONS = {
  broken: 'this link leads nowhere. Repair or remove it.',
  secret:
    'files like this hold secrets. Name it .env.example if it has none, or list it under "exclude".',
  outside: 'this leads outside the project. Put a copy here if it should be shipped.',
  above: 'it lies outside the folder of the source that names it.',
}

const CRLF_SCRIPT =
  'This script has Windows line ends, so Linux and macOS cannot start it. Save it with LF.'

/** The system takes the CR for a part of the interpreter's name. */
function hasCrlfShebang(content: Buffer): boolean {
  return content[0] === 0x23 && /^#![^\n]*\r\n/.test(content.toString('latin1', 0, 256))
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

  const leaveOut = (path: string, reason: keyof typeof REASONS) => {
    const message = `Left out of the output: ${REASONS[reason]}`
    const code = reason === 'secret' ? 'secret-file' : 'skipped-file'
    diagnostics.push({ severity: 'warning', code, message, path })
    return false
  }
  const accept = (entry: Entry, mayLeadAway = entry.link !== undefined) => {
    if (entry.path === definition || CLUTTER.test(entry.name)) return false
    if (entry.type === 'broken-link') return leaveOut(entry.path, 'broken')
    const barred =
      (mayLeadAway || holdsSecrets(entry.path)) && barrier(tree, entry.path, definition)
    if (barred) return leaveOut(entry.path, barred)
    // A nested skill keeps its own files.
    return entry.type !== 'folder' || !tree.list(entry.path).some(({ name }) => isSkillFile(name))
  }
  const add = (source: string, path: string, except?: Attachment['except']) => {
    try {
      const content = tree.readWhole(source)
      const asset = { path, content, executable: tree.isExecutable(source) }
      if (except?.(asset)) return
      // Two names that differ only in the form of their accents are one file on macOS.
      files.set(path.normalize(), asset)
      if (hasCrlfShebang(content)) {
        diagnostics.push({
          severity: 'warning',
          code: 'crlf-script',
          message: CRLF_SCRIPT,
          path: source,
        })
      }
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
    if (!entry || files.has(as.normalize())) continue
    if (/(?:^|\/)\.\.(?:\/|$)/.test(as)) leaveOut(entry.path, 'above')
    else if (!accept(entry, true)) continue
    else if (entry.type === 'folder') addFolder(entry.path, as, except)
    else add(entry.path, as)
  }
  return { files: [...files.values()], diagnostics }
}
