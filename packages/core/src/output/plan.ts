// Plans an output folder: resolves where each artifact goes, and compares that with the disk.
import fs from 'node:fs'
import type { FileOutput, Output, Share, SharedOutput } from '../types/artifact.ts'
import type { Cache } from '../types/cache.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { compareText } from '../utils/data.ts'
import { isSameContent, joinOwners } from '../utils/definitions.ts'
import { once } from '../utils/memo.ts'
import { parentOf } from '../utils/paths.ts'
import { reportProgress } from '../utils/progress.ts'
import { unifiedDiff } from './content.ts'
import { isOutputPath, leadsOutside, MANIFEST, prefixOf, STATE } from './disk.ts'
import { startDraft, type Draft } from './draft.ts'
import { OutputError, toDiagnostic } from './errors.ts'
import { differsInLayoutOnly } from './fingerprint.ts'
import type { Keep } from './manifest.ts'
import { hashOfValue } from './merge/editor.ts'
import { toArtifacts } from './merge/share.ts'
import { keepOthers, requireSameOwners } from './excerpt.ts'
import {
  addFingerprints,
  isLinkToOwnSource,
  planFile,
  planLinkedFile,
  planShare,
  planStaleFile,
  planStaleShare,
} from './plan-files.ts'
import { requireUnclaimed } from './projects.ts'
import { carryOver, hasSamePaths, settle, unchangedFile } from './unchanged.ts'

/** Everything that one run wants in one folder. */
export interface OutputFolder {
  /** Absolute. */
  root: string
  /** The only folder written to, relative to the root: the `outDir`, or `''` to install. */
  base: string
  outputs: Output[]
  /** Relative to the root. Never overwritten or removed, not through a link either. */
  sources: Set<string>
  /** The instruction and settings files among them that lie in place, and may gain our part. */
  hosts?: Set<string>
  keep: Keep
  /** Replace hand-written and hand-edited files, keeping a backup. */
  force: boolean
  /** A hand edit is only a warning: its file stays as it is, and the rest is written. */
  keepsEdits?: boolean
  cache?: Cache
  /** Makes `outputs` only the new versions of these files. All other output stays as it is. */
  replaced?: FileOutput[]
  /** For a user-level install, whose base is the top of the file system. */
  home?: {
    /** Absolute. The folder that holds the manifest, the lock and the backups of all projects. */
    stateBase: string
    /** What this project's sources start with in the manifest. */
    project: string
  }
}

export interface Change {
  /** Relative to the root, with links resolved. */
  path: string
  action: 'create' | 'update' | 'remove'
}

export interface WriteResult {
  diagnostics: Diagnostic[]
  /** Sorted by path. The manifest and backups are not among them. */
  changes: Change[]
}

interface Plan extends WriteResult {
  /** A unified diff from what is on disk to what the build would write. */
  diff: (change: Change) => string
  /** Absent if the manifest cannot be read. */
  draft?: Draft
}

type Placed = Map<string, Output>

const NOT_ASCII = /[^ -~]/

/** Turns an error into a diagnostic, so that the other files are still planned. */
function attempt(draft: Draft, path: string, work: () => void): void {
  try {
    work()
  } catch (error) {
    const diagnostic = toDiagnostic(error, path)
    const isKept = diagnostic.code === 'edited-output' && draft.wanted.keepsEdits
    draft.diagnostics.push(isKept ? { ...diagnostic, severity: 'warning' } : diagnostic)
    if (!isKept) return
    const { files, shared } = draft.state.manifest
    const file = path.slice(draft.prefix.length)
    if (files.has(file)) draft.next.files.set(file, files.get(file)!)
    if (shared.has(file)) draft.next.shared.set(file, shared.get(file)!)
  }
}

/** The artifacts by real path. Those that links lead to the same file are joined. */
function placeOutputs(draft: Draft): Placed {
  const placed = new Map<string, Output>()
  const byInode = new Map<string, string>()
  const byFoldedName = new Map<string, string>()
  const areNamesChecked = hasSamePaths(draft)
  for (const output of draft.wanted.outputs) {
    const unchanged = unchangedFile(draft, output)?.file
    if (unchanged && areNamesChecked && !placed.has(unchanged)) {
      placed.set(unchanged, output)
      continue
    }
    attempt(draft, output.path, () => {
      let file = unchanged ?? realPathOf(draft, output)
      if (!unchanged && 'content' in output && isLinkToOwnSource(draft, file, output)) {
        planLinkedFile(draft, output)
        return
      }
      const inode = 'share' in output ? draft.disk.sharedInode(file) : undefined
      if (inode) byInode.set(inode, (file = byInode.get(inode) ?? file))
      const existing = placed.get(file)
      if (!existing) claimName(byFoldedName, placed, file, output)
      placed.set(file, existing ? joinOutputs(existing, output, draft.prefix + file) : output)
    })
  }
  return placed
}

/** Node would write `a:b` as a hidden stream of `a`, and the others as files that Git cannot read. */
const NOT_ON_WINDOWS = /[<>:"|?*]|[. ]$|^(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:\.|$)/i

function realPathOf({ disk, prefix }: Draft, output: Output): string {
  const file = output.path.slice(prefix.length)
  if (!output.path.startsWith(prefix) || !isOutputPath(file)) {
    const message = `This output of ${originOf(output)} is outside the output folder. Correct its name or path template.`
    throw new OutputError('unsafe-path', message)
  }
  const refused =
    process.platform === 'win32' && file.split('/').find((it) => NOT_ON_WINDOWS.test(it))
  if (refused) {
    const message = `Windows does not allow the name "${refused}", in this output of ${originOf(output)}. Rename the source.`
    throw new OutputError('unsafe-path', message)
  }
  if (!('share' in output)) return disk.locate(file) ?? leadsOutside()
  const hasJsonc = file.endsWith('.json') && disk.stat(`${file}c`) !== undefined
  return disk.locateThroughLink(hasJsonc ? `${file}c` : file) ?? leadsOutside()
}

/** macOS and Windows take names that differ only in letter case for the same file or folder. */
function claimName(names: Map<string, string>, placed: Placed, file: string, output: Output): void {
  for (let name = file; name !== ''; name = parentOf(name)) {
    const folded = (NOT_ASCII.test(name) ? name.normalize() : name).toLowerCase()
    const other = names.get(folded)
    if (other === undefined) names.set(folded, name)
    else if (other !== name) throw collision(output, `differs only in letter case from ${other}`)
    else if (name === file || placed.has(name)) {
      throw collision(output, `needs ${name} to be both a file and a folder`)
    } else return
  }
}

function joinOutputs(first: Output, second: Output, real: string): Output {
  const owners = joinOwners([first, second])
  if ('share' in first && 'share' in second) {
    checkLinkedSettings(first, second, real)
    const share = joinShares(first, second)
    if (share) return { ...first, ...owners, share }
  } else if ('content' in first && 'content' in second && isSameContent(first, second)) {
    return { ...first, ...owners }
  }
  throw collision(second, `resolves to the same file as ${first.path}, with different content`)
}

/** Clients spell one server differently, so a link can join their settings only while they agree. */
function checkLinkedSettings(first: SharedOutput, second: SharedOutput, real: string): void {
  const valuesOf = ({ share }: SharedOutput) =>
    'entries' in share ? share.entries.filter(({ mode }) => mode === 'set') : []
  const values = new Map(
    valuesOf(first).map(({ at, value }) => [hashOfValue(at), hashOfValue(value)]),
  )
  const clash = valuesOf(second).find(({ at, value }) => {
    const other = values.get(hashOfValue(at))
    return other !== undefined && other !== hashOfValue(value)
  })
  if (!clash) return
  const link = second.path === real ? first.path : second.path
  const message = `${first.path} and ${second.path} need different values for "${clash.at.join('.')}", but a link makes them one file. Remove the link at ${link}, so that each client gets its own.`
  throw new OutputError('output-collision', message)
}

function joinShares(first: SharedOutput, second: SharedOutput): Share | undefined {
  const [a, b] = [first.share, second.share]
  if ('sections' in a && 'sections' in b) {
    // An import of the other name would now be the file importing itself.
    const imports = [`@${first.path}`, `@${second.path}`]
    const sections = [...a.sections, ...b.sections]
    return { ...a, sections: sections.filter(({ text }) => !imports.includes(text.trim())) }
  }
  if ('sections' in a || 'sections' in b || b.format !== a.format) return undefined
  return { ...a, entries: [...a.entries, ...b.entries] }
}

function collision(output: Output, reason: string): OutputError {
  const message = `This output of ${originOf(output)} ${reason}. Rename one of the sources, or remove the link if one joins them.`
  return new OutputError('output-collision', message)
}

function originOf({ sources, targets }: Output): string {
  return (sources.length > 0 ? sources : targets).join(', ')
}

/** Writes nothing. */
export function planOutput(folder: OutputFolder): Plan {
  let draft: Draft
  try {
    draft = startDraft(folder)
  } catch (error) {
    const diagnostics = [toDiagnostic(error, prefixOf(folder.root, folder.base) + MANIFEST)]
    return { diagnostics, changes: [], diff: () => '' }
  }
  fillDraft(draft)
  const { prefix, steps, diagnostics } = draft
  const changes = steps
    .toSorted((a, b) => compareText(a.file, b.file))
    .map(({ file, action }) => ({ path: prefix + file, action }))
  const byPath = once(() => new Map(steps.map((step) => [prefix + step.file, step])))
  const diff: Plan['diff'] = ({ path }) => unifiedDiff(path, byPath().get(path)!)
  return { diagnostics, changes, diff, draft }
}

function fillDraft(draft: Draft): void {
  const placed = placeOutputs(draft)
  const plan = (file: string, work: () => void) => attempt(draft, draft.prefix + file, work)
  // Removals come first, because they may make room.
  if (draft.state.excerpt) keepOthers(draft, placed)
  else planStale(draft, placed)
  let done = 0
  for (const [file, output] of placed) {
    reportProgress('comparing files', ++done, placed.size)
    if (carryOver(draft, file, output)) continue
    plan(file, () => {
      requireUnclaimed(draft, file, output)
      if ('share' in output) planShare(draft, file, output)
      else planFile(draft, file, output)
      if ('content' in output) settle(draft, file, output)
    })
  }
  addFingerprints(draft)
  plan(MANIFEST, () => noteUserFolders(draft))
  if (draft.state.excerpt) plan(MANIFEST, () => requireSameOwners(draft))
}

function planStale(draft: Draft, placed: Placed): void {
  const { files, shared } = draft.state.manifest
  const plan = (file: string, work: () => void) => attempt(draft, draft.prefix + file, work)
  for (const [file, record] of files) {
    const output = placed.get(file)
    // Without a manifest, a shared file of the launcher's was taken for a whole one.
    if (output && 'share' in output && record.hash === '' && holdsOnly(draft, file, output))
      continue
    if (!output || 'share' in output) plan(file, () => planStaleFile(draft, file, record))
  }
  for (const [file, record] of shared) {
    if (!placed.has(file)) plan(file, () => planStaleShare(draft, file, record))
  }
}

function holdsOnly({ disk }: Draft, file: string, output: SharedOutput): boolean {
  return toArtifacts([output]).some(({ content }) =>
    differsInLayoutOnly(file, disk.read(file), content),
  )
}

function noteUserFolders({ disk, state, next, steps }: Draft): void {
  const used = () => [...next.files.keys(), ...next.shared.keys()]
  for (const folder of state.manifest.userFolders) {
    if (used().some((file) => file.startsWith(`${folder}/`))) next.userFolders.add(folder)
  }
  const seen = new Set(['', STATE])
  for (const { file, action } of steps) {
    if (action !== 'create' || state.manifest.files.has(file)) continue
    for (let folder = parentOf(file); !seen.has(folder); folder = parentOf(folder)) {
      seen.add(folder)
      if (!disk.folder(folder).exists) continue
      if (fs.readdirSync(disk.absolute(folder)).length === 0) next.userFolders.add(folder)
      break
    }
  }
}
