// What a manifest says about where it goes: support levels, and paths other than the usual.
import { isPackage, type Extension } from '../model/extension.ts'
import { IR_PLATFORMS } from '../model/ir-fields.ts'
import { isMeantFor, report, settingFor, startJob, take, type Job, type Tree } from './job.ts'
import { waiveFields } from './leftovers.ts'
import { isUsualTemplate, relocate } from './relocate.ts'

function reportSupport(job: Job) {
  const { platform, extension } = job
  const named = settingFor(platform, extension.platforms)
  const level = named ?? extension.platforms?.['*']
  const notice = (topic: string, message: string) =>
    report(job, {
      code: 'degraded',
      field: ['platforms', platform.family ?? platform.id],
      topic,
      message,
      severity: 'info',
    })
  if (level === 'partial' || level === 'experimental') {
    const message = `This ${extension.kind} declares ${level} support for ${platform.title}.`
    notice(`${level} support`, message)
  } else if (!named && extension.deployment?.pathTemplate !== undefined) {
    const outcome = level === 'none' ? 'it is not built there' : 'it is built as for "generic"'
    const message = `"platforms" leaves out ${platform.title}, so ${outcome}. Add "${platform.id}" with its level of support.`
    notice('not among its platforms', message)
  }
}

function reportIntent(job: Job, intendedFor: string[] = []) {
  const { id, family = id, title } = job.platform
  job.carried.add('intendedFor')
  if (intendedFor.includes(IR_PLATFORMS[family] ?? family)) return
  report(job, {
    code: 'degraded',
    field: ['intendedFor'],
    topic: 'not among its target_platforms',
    message: `"target_platforms" does not name ${title}. It is built all the same; try it there.`,
    severity: 'info',
  })
}

function reportFlags(job: Job) {
  for (const flag of ['core', 'autoInstall'] as const) {
    if (job.extension.deployment?.[flag] === undefined) continue
    report(job, {
      code: 'dropped-field',
      field: ['deployment', flag],
      topic: `${flag} has no effect`,
      message: `"${flag}" has no effect on this ${job.extension.kind}: every source that is built is written.`,
      severity: 'info',
    })
  }
}

function place(job: Job) {
  const { platform, extension } = job
  const { pathTemplate, pathOverrides } = take(job, 'deployment') ?? {}
  const override = settingFor(platform, pathOverrides)
  const template = override ?? pathTemplate
  if (template === undefined || isUsualTemplate(template, extension.kind)) return
  const key = pathOverrides?.[platform.id] ? platform.id : platform.family
  const field = override ? ['pathOverrides', key!] : ['pathTemplate']
  relocate(job, template, ['deployment', ...field])
}

/** Takes a definition's rendered jobs, and adds one for each target that it is not meant for. */
export function deploy(trees: Tree[], extension: Extension, jobs: Job[]): Job[] {
  const { deployment, platforms } = extension
  if ('intendedFor' in extension) for (const job of jobs) reportIntent(job, extension.intendedFor)
  if (!deployment && !platforms) return jobs
  for (const job of jobs) {
    // An adapter may have rendered only a part of the definition.
    job.extension = { ...job.extension, deployment, platforms }
    reportSupport(job)
    // For a package, the flags decide what the option `packages` builds.
    if (!isPackage(extension)) reportFlags(job)
    place(job)
  }
  const absent = trees
    .filter(({ platform }) => !isMeantFor(extension, platform))
    .map((tree) => startJob(tree, extension))
  for (const job of absent) {
    reportSupport(job)
    waiveFields(job)
  }
  return [...jobs, ...absent]
}
