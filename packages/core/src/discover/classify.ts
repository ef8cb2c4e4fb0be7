import type { Kind } from '../model/extension.ts'
import { foldersAbove, MANIFESTS, nameOf, packageKindAt, parentOf } from '../model/paths.ts'
import type { Placement } from '../model/source.ts'

/** What one path cannot tell. Without it, the conventional layout is assumed. */
export interface Layout {
  /** The kind that the `kinds` option gives a path. */
  declaredKind?: (path: string) => Kind | undefined
  isSkillFolder?: (folder: string) => boolean
  isPackageFolder?: (folder: string) => boolean
}

const MARKDOWN = /\.md$/i
const DATA = /^[^/]+\.(?:json|ya?ml)$/i
const MARKDOWN_OR_DATA = /\.md$|^[^/]+\.(?:json|ya?ml)$/i

/** By folder name: the kind inside, and which paths below the folder can be one. */
const PLACES = new Map<string, { kind: Kind; holds: RegExp }>([
  ['agents', { kind: 'agent', holds: MARKDOWN_OR_DATA }],
  ['skills', { kind: 'skill', holds: /^[^/]+\.md$/i }],
  ['commands', { kind: 'command', holds: MARKDOWN }],
  ['rules', { kind: 'rule', holds: MARKDOWN }],
  ['prompts', { kind: 'prompt', holds: MARKDOWN }],
  ['templates', { kind: 'template', holds: MARKDOWN }],
  ['tasks', { kind: 'task', holds: /^[^/]+\.md$/i }],
  ['hooks', { kind: 'hook', holds: DATA }],
  ['mcp', { kind: 'mcp-server', holds: DATA }],
  ['tools', { kind: 'tool', holds: DATA }],
  ['teams', { kind: 'team', holds: DATA }],
  ['agent-teams', { kind: 'team', holds: /^[^/]+\.ya?ml$/i }],
  ['behaviors', { kind: 'behavior', holds: /^[^/]+\/BEHAVIOR\.md$/ }],
])

/** Endings that tell the kind wherever the file is. */
const ENDINGS: [RegExp, Kind][] = [
  [/^SOUL\.md$|\.soul\.md$/, 'soul'],
  [/\.agent\.md$/i, 'agent'],
  [/\.prompt\.md$/i, 'command'],
  [/\.instructions\.md$|\.mdc$/i, 'rule'],
]

const EXTENSION = /(?:\.(?:agent|prompt|instructions|soul))?\.[^./]+$/i
const CATALOGUE = /^(?:manifest|addon|schema)\.json$/

export const KIND_FOLDERS = [...PLACES.keys(), 'instructions']

export function isSkillFile(name: string): boolean {
  return name.toLowerCase() === 'skill.md'
}

/** What the file at a root-relative path would define, if anything. Reads nothing. */
export function classify(path: string, layout: Layout = {}): Placement | undefined {
  const file = nameOf(path)
  const folder = parentOf(path)
  const declared = layout.declaredKind?.(path)
  if (isSkillFile(file) && (declared ?? 'skill') === 'skill') {
    // `commands/skill.md` is a command called "skill".
    const isNamesake = file !== 'SKILL.md' && !declared && isInKindFolder(path)
    if (!isNamesake) return inFolder('skill', folder)
  }
  if (declared) return { kind: declared, name: file.replace(EXTENSION, ''), declared: true }
  if (owningSkillFolder(path, layout) !== undefined) return undefined
  if (file === 'BEHAVIOR.md') return inFolder('behavior', folder)

  const place = placeOf(path, layout)
  const manifest = MANIFESTS.find((name) => path === name || path.endsWith(`/${name}`))
  if (manifest && (!place || manifest.includes('/'))) {
    const root = path.slice(0, -manifest.length).replace(/\/$/, '')
    return inFolder(packageKindAt(root) ?? 'addon', root)
  }
  if (CATALOGUE.test(file)) return undefined

  const kind =
    ENDINGS.find(([ending]) => ending.test(file))?.[1] ??
    (place?.holds.test(place.below) ? place.kind : undefined)
  if (!kind) return undefined
  // Subfolders tell commands and rules apart: `git/sync.md` and `db/sync.md`.
  const isQualified = kind === place?.kind && (kind === 'command' || kind === 'rule')
  return { kind, name: (isQualified ? place.below : file).replace(EXTENSION, '') }
}

/** The folder of the nearest skill that holds `path`. */
export function owningSkillFolder(path: string, layout: Layout): string | undefined {
  const { isSkillFolder = (folder: string) => nameOf(parentOf(folder)) === 'skills' } = layout
  return foldersAbove(path).find((folder) => folder !== '' && isSkillFolder(folder))
}

/** Whether `path` lies directly in a kind's folder, and not in a skill that has such a name. */
export function isInKindFolder(path: string): boolean {
  const folder = parentOf(path)
  return PLACES.has(nameOf(folder)) && nameOf(parentOf(folder)) !== 'skills'
}

function inFolder(kind: Kind, folder: string): Placement {
  return { kind, name: nameOf(folder), folder }
}

/** The outermost kind folder within the file's package: `prompts/agents/a.md` is a prompt. */
function placeOf(path: string, layout: Layout) {
  let outermost
  for (const folder of foldersAbove(path)) {
    if (packageKindAt(folder) && (outermost || !PLACES.has(nameOf(folder)))) break
    if (layout.isPackageFolder?.(folder)) break
    const place = PLACES.get(nameOf(folder))
    if (place) outermost = { ...place, below: path.slice(folder.length + 1) }
  }
  return outermost
}
