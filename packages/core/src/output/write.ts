import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { groupBy } from '../model/data.ts'
import { hasErrors } from '../model/diagnostic.ts'
import { settle, stage, unstage } from './apply.ts'
import type { Draft } from './draft.ts'
import type { Job, Result } from './job.ts'
import { quietStamp, tryLock } from './lock.ts'
import { formatManifest } from './manifest.ts'
import { prefixOf, STATE } from './paths.ts'
import { draftOutput } from './plan.ts'
import { toDiagnostic } from './problems.ts'

/** The path that a file system error would be about, relative to the root. */
interface Progress {
  path: string
}

/** Plans every job and, only if none has an error, carries them out. */
export async function writeOutput(jobs: Job[]): Promise<Result> {
  const byBase = groupBy(jobs, ({ root, base }) => path.resolve(root, base))
  const joined = [...byBase.values()].map((group) => group.reduce(joinJobs))
  const progress = { path: STATE }
  try {
    for (;;) {
      const result = tryWrite(joined, progress)
      if (result) return result
      // At random, so that two builds that met do not meet again.
      await sleep(20 + Math.random() * 80)
    }
  } catch (error) {
    return { diagnostics: [toDiagnostic(error, progress.path)], changes: [] }
  }
}

/** One folder has one manifest. */
function joinJobs(first: Job, second: Job): Job {
  return {
    ...first,
    outputs: [...first.outputs, ...second.outputs],
    sources: new Set([...first.sources, ...second.sources]),
    keep: (owner) => first.keep(owner) && second.keep(owner),
  }
}

/** Undefined if another build is at work. */
function tryWrite(jobs: Job[], progress: Progress): Result | undefined {
  const eachBase = <T>(work: (base: string) => T) =>
    jobs.map(({ root, base }) => {
      progress.path = prefixOf(root, base) + STATE
      return work(path.resolve(root, base))
    })

  // Planning before locking lets a build that fails, or has nothing to do, touch nothing at all.
  const stamps = eachBase(quietStamp)
  let planned = stamps.includes(undefined) ? undefined : planAll(jobs)
  if (eachBase(quietStamp).some((stamp, index) => stamp !== stamps[index])) planned = undefined
  if (planned?.drafts.length === 0) return planned.result

  const releases: ReturnType<typeof tryLock>[] = []
  try {
    eachBase((base) => releases.push(tryLock(base)))
    if (releases.includes(undefined)) return undefined
    if (!planned) {
      for (const job of jobs) {
        const { draft } = draftOutput({ ...job, outputs: [], keep: () => true })
        if (draft) settle(draft)
      }
      planned = planAll(jobs)
    }
    applyAll(planned.drafts, progress)
    return planned.result
  } finally {
    for (const release of releases.reverse()) release?.()
  }
}

function planAll(jobs: Job[]): { result: Result; drafts: Draft[] } {
  const planned = jobs.map(draftOutput)
  const diagnostics = planned.flatMap(({ plan }) => plan.diagnostics)
  if (hasErrors(diagnostics)) {
    const stillTrue = diagnostics.filter(({ code }) => code !== 'backup')
    return { result: { diagnostics: stillTrue, changes: [] }, drafts: [] }
  }
  const drafts = planned
    .map(({ draft }) => draft!)
    .filter(({ steps, next, state }) => steps.length > 0 || formatManifest(next) !== state.text)
  return { result: { diagnostics, changes: planned.flatMap(({ plan }) => plan.changes) }, drafts }
}

function applyAll(drafts: Draft[], progress: Progress): void {
  try {
    const commits = drafts.map((draft) =>
      stage(draft, (file) => (progress.path = draft.prefix + file)),
    )
    for (const commit of commits) commit()
  } catch (error) {
    drafts.forEach(unstage)
    throw error
  }
}
