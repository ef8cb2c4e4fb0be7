// Renders each definition for all the targets of one destination.
import { step, track } from '../fs/steps.ts'
import { renderDefinition } from '../kinds/index.ts'
import { templateIndexes } from '../kinds/template.ts'
import type { Definition } from '../types/definition.ts'
import type { Emitted, Job, RenderContext, SkillRequest } from '../types/job.ts'
import type { Target } from '../types/platform.ts'
import { append, groupBy } from '../utils/data.ts'
import { scopeOf } from '../utils/definitions.ts'
import { hasErrors } from '../utils/diagnostics.ts'
import { reportProgress } from '../utils/progress.ts'
import { aliasesOf, catalogOf, reportRenamed, tracedCatalog } from './catalog.ts'
import { deploy } from './deployment.ts'
import { holderJob, type Holder } from './in-place.ts'
import { loads } from './instructions.ts'
import { degrade, isMeantFor, startJob } from './job.ts'
import { reportLeftovers } from './leftovers.ts'
import {
  keepOutOfSources,
  linkFinder,
  moveToSpareFolder,
  withLinkedPaths,
} from './linked-folders.ts'
import { checkServerNames, shippedServers, withServerNames } from './mcp/tool-names.ts'
import { asInOwnPlugin, keptPath, moveToKeptPath } from './names/kept.ts'
import { withNames } from './names/respell.ts'
import { findIn, originalFor } from './originals.ts'
import { viewFor, withAudiences } from './passages.ts'
import { placeSkill } from './place-skills.ts'
import { reportOtherFiles } from './placing/other-readers.ts'
import { identitiesOf } from './references/resolve.ts'
import { sameNameFinder } from './same-names.ts'
import { moveToScope, tellOfScope, withScopes } from './subfolders.ts'

const ON_REQUEST: unknown[] = ['model', 'manual']

function reportAdaptation({ job, reason }: SkillRequest, name: string) {
  const { kind } = job.definition
  if (!keptPath(job.definition, job.target)) reportRenamed(job, name)
  if (!reason) return
  const message = `${job.target.title} ${reason}, so this ${kind} becomes a skill.`
  // A rule that is loaded on request works as a skill does.
  const isUnasked =
    'activation' in job.definition && !ON_REQUEST.includes(job.definition.activation)
  if (isUnasked) {
    const effect = 'The model may not load it: name it in the prompts that need it.'
    degrade(job, [], 'rule loaded only on request', `${message} ${effect}`)
  } else degrade(job, [], 'written as skills', message, 'info')
}

/** The first job that writes where this client reads. */
function seenBy(target: Target, jobs: Job[]): Job | undefined {
  const isLoaded = (path: string) => loads(target, path) || findIn(target, 'agent', path)
  return jobs.find(({ parts }) => parts.some(({ path }) => isLoaded(path)))
}

function reportExcludedReaders(jobs: Job[], excluded: Target[]) {
  for (const target of excluded) {
    const job = seenBy(target, jobs)
    if (!job) continue
    const message = `${target.title} reads where this is written for ${job.target.title}, and so sees it despite "platforms". To hide it, leave ${job.target.title} out too.`
    degrade(job, ['platforms'], 'also seen by other clients', message)
  }
}

/** `served` have the agent as a subagent, and may also find the skill that it became for others. */
function reportSkillReaders(skills: Job[], served: Target[]) {
  for (const [job, readers] of groupBy(served, (target) => seenBy(target, skills))) {
    if (!job) continue
    const titles = readers.map(({ title }) => title).join(', ')
    const message = `This is written for ${job.target.title} where other clients read, so it is seen as a skill too in ${titles}.`
    degrade(job, ['platforms'], 'also seen as a skill', message, 'info')
  }
}

function emitViews(contexts: RenderContext[], definition: Definition, name: string): Job[] {
  const native: Job[] = []
  const requests: SkillRequest[] = []
  const excluded: Target[] = []
  const holders: Holder[] = []
  for (const context of contexts) {
    const original = originalFor(context, definition)
    if (original) {
      holders.push({ context, original })
      continue
    }
    if (!isMeantFor(definition, context.target)) {
      excluded.push(context.target)
      continue
    }
    const view = withNames(asInOwnPlugin(viewFor(definition, context), context), context)
    const job = startJob(context, withServerNames(view, context))
    checkServerNames(job)
    const request = renderDefinition(job, name)
    if (request) requests.push(request)
    else native.push(job)
  }
  const served = native.map(({ target }) => target)
  const withSubagent = definition.kind === 'agent' ? served : []
  const hiddenFrom = [...(definition.origin.inPlace ? served : withSubagent), ...excluded]
  for (const request of requests) reportAdaptation(request, name)
  const skills = placeSkill(
    requests.map(({ job }) => job),
    name,
    hiddenFrom,
  )
  reportExcludedReaders([...native, ...skills], excluded)
  reportSkillReaders(skills, withSubagent)
  reportOtherFiles(native)
  const writers = [...native, ...skills]
  for (const job of writers) moveToKeptPath(job)
  const others = contexts.filter((each) => !holders.some(({ context }) => context === each))
  const jobs = deploy(others, definition, writers)
  for (const job of writers) {
    moveToSpareFolder(job)
    moveToScope(job)
    keepOutOfSources(job)
  }
  const holding = holders.map((holder) => holderJob(holder, writers))
  for (const job of [...writers, ...holding]) tellOfScope(job)
  return [...jobs, ...holding]
}

/** `servers` are all that these definitions can reach, which for a plugin includes the others'. */
export function emitAll(
  contexts: RenderContext[],
  definitions: Definition[],
  into: Emitted,
  servers = shippedServers(contexts, definitions),
) {
  const [first] = contexts
  if (!first) return
  const sources = withScopes(withLinkedPaths(first, definitions), first.target)
  const all = [...sources, ...(first.target.cloud ? [] : templateIndexes(sources))]
  all.push(...aliasesOf(contexts, all, into.diagnostics))
  const catalog = {
    ...catalogOf(all),
    servers: () => servers,
    linkedFolders: linkFinder(first, sources),
  }
  const findSameNames = sameNameFinder(contexts, sources)
  const dir = first.destination.dir
  const trackedCatalog = track(into.cache, `catalog:${dir}`, catalog)
  const trackedDisk = first.disk && track(into.cache, 'disk', first.disk)
  const stage = `rendering ${contexts.length > 1 ? `${contexts.length} targets` : first.target.id}`
  for (const [index, definition] of all.entries()) {
    reportProgress(stage, index + 1, all.length)
    const name = catalog.nameOf(definition)
    const key = `render:${dir}:${definition.kind}:${scopeOf(definition)}:${definition.id}`
    const render = () => {
      const [others, disk] = [
        tracedCatalog(trackedCatalog(), first.spell, definition),
        trackedDisk?.(),
      ]
      const informed = contexts.map((context) => ({ ...context, catalog: others, disk }))
      const jobs = withAudiences(informed, definition, (each) => emitViews(each, definition, name))
      const emitted: Emitted = { parts: [], diagnostics: [] }
      for (const job of jobs) finishJob(job, emitted)
      return emitted
    }
    const own = step(into.cache, key, [definition, name, identitiesOf(definition.files)], render)
    append(into.parts, own.parts)
    append(into.diagnostics, own.diagnostics, findSameNames(definition, own.parts))
  }
}

/** A job with an error contributes no files: the client would reject them. */
export function finishJob(job: Job, into: Emitted) {
  reportLeftovers(job)
  append(into.diagnostics, job.diagnostics)
  if (!hasErrors(job.diagnostics)) append(into.parts, job.parts)
}
