// Diagnostics for instruction files: hidden files, versions that differ, and text that an import alters.
import type { Rule } from '../../kinds/rule.ts'
import type { Target } from '../../types/platform.ts'
import { affecting } from '../../utils/diagnostics.ts'
import { COMMON_FILE } from '../instructions.ts'
import { startJob } from '../job.ts'
import { reportLiveForms } from '../prompt/live-forms.ts'
import { filesOf, hiderOf, loadedFor } from './loading.ts'
import { sectionsFor, type Plan } from './plan.ts'

export function reportHidden(
  plan: Plan,
  target: Target,
  source: string | undefined,
  message: string,
  affected: string[] = [],
) {
  const affects = affecting(affected.map((path) => ({ path, target: target.id })))
  const place = { path: source, line: 1, column: 1, target: target.id, ...affects }
  plan.diagnostics.push({ severity: 'warning', code: 'hidden-instructions', message, ...place })
}

/** Reports our text in a file that the user's files or settings keep the client from loading. */
export function reportUnread(plan: Plan, target: Target) {
  const { files } = plan
  if (!target.instructionFiles) return
  const loaded = loadedFor(files, target, '')
  for (const path of new Set([COMMON_FILE, target.instructions?.path ?? COMMON_FILE])) {
    const sections = sectionsFor(plan, target, path)
    if (sections.length === 0 || loaded.includes(files.disk.realPath(path))) continue
    const file = filesOf(files, target).find(({ name }) => name === path)
    const hider = file && hiderOf(files, file, '')
    const setting = target.instructionFiles.namesSetting
    const [cause, remedy] = hider
      ? [`it loads ${hider} instead`, `Move the text of ${hider} into ${path}, or remove that file`]
      : setting
        ? [`"${setting.at.join('.')}" in ${setting.path} does not name it`, 'Add it there']
        : ['no file of its own can import it', 'Import it in one of your own']
    const message = `${target.title} does not get what is written for it in ${path}, because ${cause}. ${remedy}.`
    const sources = sections.flatMap(({ section }) => section.sources)
    reportHidden(plan, target, sources[0], message, sources)
  }
}

/** The client reads the user's own file, in which nothing can be escaped. */
export function reportImported(plan: Plan, target: Target, rule: Rule) {
  const forms = target.instructions?.liveForms
  if (!forms) return
  const job = startJob(
    plan.contexts.find((context) => context.target === target)!,
    rule,
  )
  reportLiveForms(job, rule.body, forms)
  plan.diagnostics.push(...job.diagnostics)
}

const wordsOf = ({ body }: Rule) => body.trim().split(/\s+/).join(' ')

/** Says once which clients load a version of a folder's instructions that differs from the first. */
export function reportDifferences(plan: Plan, folder: string, [first, ...others]: Rule[]) {
  const loads = (target: Target, { origin }: Rule) =>
    loadedFor(plan.before, target, folder).includes(plan.files.disk.realPath(origin.path))
  const titles = (targets: Target[]) => targets.map(({ title }) => title).join(', ')
  const firstPath = first!.origin.path
  for (const other of others) {
    const readers = plan.targets.filter((target) => loads(target, other))
    const keepers = readers.filter((target) => !loads(target, first!))
    const isShared = keepers.length === 0 && readers.length === plan.targets.length
    if (isShared || wordsOf(other) === wordsOf(first!)) continue
    const message =
      keepers.length > 0
        ? `This differs from ${firstPath}, and is loaded in its place by ${titles(keepers)}. To keep one text for all, make one file an import of the other, or a link to it.`
        : `This reaches ${readers.length > 0 ? `only ${titles(readers)}` : 'no target'}. Move what is meant for all clients to ${firstPath}.`
    const place = { path: other.origin.path, line: 1, column: 1 }
    plan.diagnostics.push({ severity: 'info', code: 'different-versions', message, ...place })
  }
}
