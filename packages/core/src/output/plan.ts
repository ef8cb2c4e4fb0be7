import fs from 'node:fs'
import { compareText } from '../model/data.ts'
import { once } from '../model/lazy.ts'
import { parentOf } from '../model/paths.ts'
import { unifiedDiff } from './diff.ts'
import { attempt, startDraft, type Draft } from './draft.ts'
import type { Job, Plan } from './job.ts'
import { MANIFEST, prefixOf, STATE } from './paths.ts'
import { placeOutputs } from './place.ts'
import { planFile, planStaleFile } from './plan-files.ts'
import { planShare, planStaleShare } from './plan-shared.ts'
import { toDiagnostic } from './problems.ts'

/** Compares what a job wants with what is on disk. Writes nothing. */
export function planOutput(job: Job): Plan {
  return draftOutput(job).plan
}

export function draftOutput(job: Job): { plan: Plan; draft?: Draft } {
  let draft: Draft
  try {
    draft = startDraft(job)
  } catch (error) {
    const diagnostics = [toDiagnostic(error, prefixOf(job.root, job.base) + MANIFEST)]
    return { plan: { diagnostics, changes: [], diff: () => '' } }
  }
  fillDraft(draft)
  const { prefix, steps, diagnostics } = draft
  const changes = steps
    .map(({ file, action }) => ({ path: prefix + file, action }))
    .sort((a, b) => compareText(a.path, b.path))
  const byPath = once(() => new Map(steps.map((step) => [prefix + step.file, step])))
  const diff: Plan['diff'] = ({ path }) => unifiedDiff(path, byPath().get(path)!)
  return { plan: { diagnostics, changes, diff }, draft }
}

function fillDraft(draft: Draft): void {
  const placed = placeOutputs(draft)
  const { files, shared } = draft.state.manifest
  // Removals come first, because they may make room.
  for (const [file, record] of files) {
    const output = placed.get(file)
    if (!output || 'share' in output) attempt(draft, file, () => planStaleFile(draft, file, record))
  }
  for (const [file, record] of shared) {
    if (!placed.has(file)) attempt(draft, file, () => planStaleShare(draft, file, record))
  }
  for (const [file, output] of placed) {
    attempt(draft, file, () => {
      if ('share' in output) planShare(draft, file, output)
      else planFile(draft, file, output)
    })
  }
  attempt(draft, MANIFEST, () => noteUserFolders(draft))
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
