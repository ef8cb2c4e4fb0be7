// Renders definitions for the platforms that share one folder: one in a bundle, all in a project.
import { unlessUnaffected, type Cache } from '../model/cache.ts'
import { append } from '../model/data.ts'
import { hasErrors, type Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import { aliasesOf } from './aliases.ts'
import { catalogOf } from './catalog.ts'
import { deploy } from './deployment.ts'
import { reportRenamed } from './invocation-names.ts'
import { isMeantFor, report, startJob, type Job, type Piece, type Tree } from './job.ts'
import { adapt } from './kinds/index.ts'
import { emitSkill, type SkillRequest } from './kinds/skill.ts'
import { templateIndexes } from './kinds/template.ts'
import { reportLeftovers } from './leftovers.ts'
import type { Platform } from './platform.ts'
import { loads } from './sharing/instructions.ts'
import { withAudiences } from './sharing/passages.ts'
import { chooseFolders } from './sharing/skill-folders.ts'
import { viewFor } from './view.ts'

export interface Emitted {
  pieces: Piece[]
  diagnostics: Diagnostic[]
  cache?: Cache
}

function reportAdaptation({ job, reason }: SkillRequest, name: string) {
  const { kind } = job.extension
  reportRenamed(job, name)
  if (!reason) return
  report(job, {
    code: 'degraded',
    field: [],
    topic: 'written as skills',
    message: `${job.platform.title} ${reason}, so this ${kind} becomes a skill.`,
    severity: kind === 'agent' || kind === 'rule' ? 'warning' : 'info',
  })
}

function emitSkills(requests: SkillRequest[], name: string, barred: Platform[]) {
  for (const request of requests) reportAdaptation(request, name)
  const jobs = requests.map(({ job }) => job)
  const [first] = jobs
  if (!first) return
  if (first.prefix !== '') {
    emitSkill(jobs, [first.platform.skill.folders[0]], name)
    return
  }
  const groups = chooseFolders({ needing: jobs.map(({ platform }) => platform), barred })
  for (const { folders, readers } of groups) {
    emitSkill(
      jobs.filter(({ platform }) => readers.includes(platform)),
      folders,
      name,
    )
  }
}

/** Reports the clients that will see a definition although it is not meant for them in this form. */
function reportOnlookers(jobs: Job[], onlookers: Platform[], why: string) {
  for (const platform of onlookers) {
    const job = jobs.find(({ pieces }) => pieces.some(({ path }) => loads(platform, path)))
    if (!job) continue
    report(job, {
      code: 'degraded',
      field: ['platforms'],
      topic: 'also seen by other clients',
      message: `${platform.title} reads where this is written for ${job.platform.title}, and so sees it ${why}.`,
    })
  }
}

function emitOne(trees: Tree[], extension: Extension, name: string): Job[] {
  return withAudiences(trees, extension, (informed) => emitViews(informed, extension, name))
}

function emitViews(trees: Tree[], extension: Extension, name: string): Job[] {
  const native: Job[] = []
  const requests: SkillRequest[] = []
  const excluded: Platform[] = []
  for (const tree of trees) {
    if (!isMeantFor(extension, tree.platform)) {
      excluded.push(tree.platform)
      continue
    }
    const job = startJob(tree, viewFor(extension, tree.platform, tree.audience))
    const request = adapt(job, name)
    if (request) requests.push(request)
    else native.push(job)
  }
  const withSubagent = extension.kind === 'agent' ? native.map(({ platform }) => platform) : []
  emitSkills(requests, name, [...withSubagent, ...excluded])
  const skills = requests.map(({ job }) => job)
  reportOnlookers([...native, ...skills], excluded, 'despite "platforms"')
  reportOnlookers(skills, withSubagent, 'as a skill too')
  return deploy(trees, extension, [...native, ...skills])
}

export function emitAll(trees: Tree[], extensions: Extension[], into: Emitted) {
  const all = [...extensions, ...(trees[0]?.platform.adapt ? [] : templateIndexes(extensions))]
  all.push(...aliasesOf(trees, all, into.diagnostics))
  const catalog = catalogOf(all)
  const prefix = trees[0]?.prefix ?? ''
  for (const extension of all) {
    const name = catalog.nameOf(extension)
    const key = `${prefix}:${extension.kind}:${extension.id}`
    const own = unlessUnaffected(
      into.cache?.renderings,
      key,
      [extension, name],
      [catalog],
      (others) => {
        const informed = trees.map((tree) => ({ ...tree, catalog: others }))
        const emitted: Emitted = { pieces: [], diagnostics: [] }
        for (const job of emitOne(informed, extension, name)) finishJob(job, emitted)
        return emitted
      },
    )
    for (const piece of own.pieces) into.pieces.push(piece)
    for (const diagnostic of own.diagnostics) into.diagnostics.push(diagnostic)
  }
}

/** A settings file is read again for each entry that is merged into it. */
const MAX_SETTINGS = 200

function reportTooManySettings(job: Job) {
  if (job.pieces.filter((piece) => 'entry' in piece).length <= MAX_SETTINGS) return
  report(job, {
    code: 'target-limits',
    field: [],
    topic: 'too many settings',
    message: `This adds more than ${MAX_SETTINGS} hooks, servers or other entries to a client's settings. Split it, or join its hooks in one script.`,
    severity: 'error',
  })
}

/** A job with an error contributes no files: the client would reject them. */
export function finishJob(job: Job, into: Emitted) {
  reportLeftovers(job)
  reportTooManySettings(job)
  append(into.diagnostics, job.diagnostics)
  if (hasErrors(job.diagnostics)) return
  for (const piece of job.pieces) into.pieces.push(piece)
}
