// Looks for dead references in the finished output, by following each as it is written.
import { isAbsolute } from 'node:path'
import type { Diagnostic, Position } from '../../types/diagnostic.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { affecting } from '../../utils/diagnostics.ts'
import { memoizedWeakly } from '../../utils/memo.ts'
import { childOf, isWithin, nameOf, parentOf } from '../../utils/paths.ts'
import { targetOf, type Reference } from '../../utils/references.ts'
import type { Copies, Copy } from './copies.ts'
import { keyOf, type Resolutions, type Resolved } from './resolve.ts'
import { importBase } from './respell.ts'

export interface Dead {
  copy: Copy
  resolved: Resolved
  /** The output has the file, but this page has no way to name it. */
  isShipped?: boolean
}

function leadsSomewhere(reference: Reference, copy: Copy, copies: Copies): boolean {
  const { root, path, readers } = copy
  const base = readers.map(({ target }) => importBase(target, copy)).find(Boolean)
  const folders =
    reference.form !== 'import' || base === 'file' ? [parentOf(path)] : [parentOf(path), root]
  return folders.some((folder) => {
    const target = targetOf(reference, folder)
    if (root === '') return copies.typeOf(target)
    if (readers[0]!.target.scope === 'user')
      return copies.writtenAt(
        isAbsolute(reference.path) ? reference.path.replace(/\/$/, '') : target,
      )
    return isWithin(target, root) && copies.writtenAt(target)
  })
}

/** The references of a copy's text that lead nowhere, although their originals did. */
export function findDead(
  copy: Copy,
  text: string,
  references: Reference[],
  resolutions: Resolutions,
  copies: Copies,
): Dead[] {
  return references.flatMap((reference) => {
    const key = keyOf(text, reference)
    if (resolutions.has(key) && !resolutions.get(key)) return []
    if (leadsSomewhere(reference, copy, copies)) return []
    const live = [...resolutions.values()].filter((each) => each !== undefined)
    const leadsTo = [parentOf(copy.path), copy.root].map((folder) => targetOf(reference, folder))
    const resolved =
      resolutions.get(key) ??
      live.find(({ target }) => leadsTo.includes(childOf(copy.root, target))) ??
      live.find(({ target }) => nameOf(target) === nameOf(leadsTo[0]!))
    // A path from the root means the project that the client works in, whichever that is.
    return resolved && !resolved.isFromRoot ? [{ copy, resolved }] : []
  })
}

const REMEDY = 'Move it into a skill, include its text, or give its URL.'

function describe({ copy, resolved: { target }, isShipped }: Dead): string {
  const { cloud, plugin, title } = copy.readers[0]!.target
  const name = target || 'The root folder'
  if (cloud) return `${name} is out of a cloud agent's reach. Include its text, or give its URL.`
  if (isShipped)
    return `${title} has no way to name ${target || 'its own folder'} from here. Name it in a skill's text instead.`
  if (plugin) return `${name} is not in the plugin, so this reference is dead there. ${REMEDY}`
  if (copy.root === '') return `${name} cannot be reached from ${copy.path}. ${REMEDY}`
  const where = copy.readers[0]!.config.home ? 'user-level install' : 'bundle'
  return `${name} is not in the ${where}, so this reference works only in a project that has it. ${REMEDY}`
}

/** A dead reference as plain data. Those of one reference in the sources share their `place`. */
export interface DeadReference {
  /** The same for all that one warning stands for. */
  group: string
  message: string
  place: Position & { path: string }
  targets: string[]
}

const placeOf = memoizedWeakly((resolved: Resolved) => resolved.place())

export function toDeadReference(dead: Dead): DeadReference {
  const { copy, resolved, isShipped } = dead
  const targets = copy.readers.map(({ target }) => target.id)
  // That message names its target.
  const group = `${isShipped ? targets[0] : ''} ${resolved.target}`
  return { group, message: describe(dead), place: placeOf(resolved), targets }
}

/** One warning for each file that is out of reach, at the first reference to it. */
export function reportDead(dead: DeadReference[]): Diagnostic[] {
  return [...groupBy(dead, ({ group }) => group).values()].map((same) => {
    const { message, place } = same[0]!
    const others = unique(same.map((each) => each.place)).length - 1
    const more = others > 0 ? ` It has ${others} more reference${others > 1 ? 's' : ''}.` : ''
    const targets = unique(same.flatMap((each) => each.targets))
    return {
      severity: 'warning',
      code: 'dead-reference',
      message: message + more,
      ...place,
      ...(targets.length === 1 && { target: targets[0] }),
      topic: 'linked file not in the output',
      ...affecting(
        same.flatMap((each) => each.targets.map((target) => ({ path: each.place.path, target }))),
      ),
    }
  })
}
