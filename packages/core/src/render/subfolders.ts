// Definitions in a subfolder's own client folders, such as web/.claude/skills, which apply there only.
import type { Definition } from '../types/definition.ts'
import type { Job, SkillLike } from '../types/job.ts'
import type { Target } from '../types/platform.ts'
import { groupBy } from '../utils/data.ts'
import { keyOf, scopeOf } from '../utils/definitions.ts'
import { toKebabCase } from '../utils/names.ts'
import { childOf, nameOf, parentOf } from '../utils/paths.ts'
import { addInstructions } from './instructions.ts'
import { degrade, startJob, widen, withinDestination } from './job.ts'
import { code } from './markdown.ts'
import { foldersOf } from './originals.ts'

const MOVED = ['skill', 'agent', 'command'] as const

const isMoved = ({ kind }: Job['definition']) => MOVED.some((each) => each === kind)

const asGlob = (folder: string) => folder.replace(/[*?[\]{}()!]/g, '[$&]').replace('[!]', '?')

/** All clients can tie a rule at the root to paths, and few load one from a subfolder. */
function withScopeInPaths(definition: Definition): Definition {
  const scope = scopeOf(definition)
  if (definition.kind !== 'rule' || !scope || definition.origin.isInstructions) return definition
  const rule = { ...definition, id: `${toKebabCase(scope)}-${definition.id}`.replace(/^-/, '') }
  if (rule.activation !== 'always' && rule.activation !== 'paths') return rule
  const paths = (rule.paths ?? ['**']).map((glob) => {
    if (glob.startsWith(`${scope}/`)) return glob
    const isAnywhere = !glob.includes('/') && glob !== '**'
    return `${asGlob(scope)}/${isAnywhere ? '**/' : ''}${glob.replace(/^\.?\//, '')}`
  })
  return { ...rule, activation: 'paths', paths }
}

/** The definitions as a target takes them. A plugin or a service has no subfolders to tell ids apart. */
export function withScopes(definitions: Definition[], target: Target): Definition[] {
  if (!definitions.some(scopeOf)) return definitions
  const all = definitions.map(withScopeInPaths)
  if (target.scope === 'project') return all
  const byId = groupBy(all, keyOf)
  return all.map((definition) => {
    const { id, origin } = definition
    const scope = scopeOf(definition)
    if (!scope || !isMoved(definition)) return definition
    const ownId = byId.get(keyOf(definition))!.length > 1 ? `${toKebabCase(scope)}-${id}` : id
    return { ...definition, id: ownId, origin: { ...origin, inPlace: undefined } }
  })
}

/** The launcher is registered at the root, and knows an agent only by its name. */
function withoutLauncher(job: Job, isOwnFile: (path: string) => boolean, scope: string) {
  const isHookNotice = ({ topic }: Job['diagnostics'][number]) =>
    topic === 'tool limits enforced by a hook'
  if (!job.diagnostics.some(isHookNotice)) return
  job.diagnostics = job.diagnostics.filter((each) => !isHookNotice(each))
  job.parts = job.parts.filter(({ path }) => isOwnFile(path))
  const message = `${job.target.title} needs a hook to enforce some of these limits, and an agent in ${scope}/ gets none. The prompt states them. Move the agent to the root to have them enforced.`
  widen(job, ['tools'], 'tool limits not enforced', message)
}

/** Moves a job's skill, agent or command under the subfolder that it applies to. */
export function moveToScope(job: Job) {
  const { definition, destination, target } = job
  const scope = scopeOf(definition)
  if (!scope || !isMoved(definition) || job.parts.length === 0) return
  const folders = MOVED.flatMap((kind) => foldersOf(target, kind))
  const isOwnFile = (path: string) =>
    folders.some(({ folder }) => withinDestination(job, path).startsWith(`${folder}/`))
  withoutLauncher(job, isOwnFile, scope)
  job.parts = job.parts.map((part) => {
    const path = childOf(destination.dir, `${scope}/${withinDestination(job, part.path)}`)
    return isOwnFile(part.path) ? { ...part, path } : part
  })
}

/** The folder of skills that the model is sent to. In a project, it is the same for all clients. */
function skillsFolder(job: Job): string | undefined {
  const copy = job.parts.find(({ path }) => nameOf(path) === 'SKILL.md')
  const path = job.destination.selfContained
    ? copy && withinDestination(job, copy.path)
    : job.definition.origin.inPlace?.paths[0]
  return path && parentOf(parentOf(path))
}

/** For a client that may load a subfolder's files only when it is started there. */
export function tellOfScope(job: Job<SkillLike>) {
  const { definition, target } = job
  const scope = scopeOf(definition)
  if (!scope || !isMoved(definition)) return
  if (definition.kind === 'skill' && target.skills.loading?.followsWork) return
  const folder =
    definition.kind === 'skill' && definition.modelInvocable !== false && skillsFolder(job)
  if (folder) {
    const text = `For work in ${code(`${scope}/`)} there are more skills, in ${code(`${folder}/`)}. Unless you have them already, read the description at the top of each \`SKILL.md\` there, and follow those that fit the task and are not marked \`disable-model-invocation\`.\n`
    // All the skills of a folder give the same text, which is then written once.
    const origin = { path: definition.origin.path, locate: () => ({ line: 1, column: 1 }) }
    const pointer = startJob(job, { ...definition, kind: 'skill', id: toKebabCase(folder), origin })
    if (addInstructions(pointer, text)) {
      job.parts.push(...pointer.parts)
      return
    }
  }
  if (job.parts.length === 0) return
  const message = `This ${definition.kind} is written under ${scope}/. Start ${target.title} there to use it.`
  degrade(job, [], 'written in a subfolder', message, 'info')
}
