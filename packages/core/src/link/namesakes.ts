import { isDeepStrictEqual } from 'node:util'
import { groupBy } from '../model/data.ts'
import type { Diagnostic, Severity } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'

/** Identical definitions, which are built once, and the id that they get. */
export interface Copies {
  id: string
  members: [Extension, ...Extension[]]
}

/** Gives definitions of one kind unique ids. Those that cannot have one are errors, and left out. */
export function settleNamesakes(extensions: Extension[], diagnostics: Diagnostic[]): Copies[] {
  const report = (severity: Severity, { origin }: Extension, message: string) =>
    diagnostics.push({
      severity,
      code: 'no-duplicate-id',
      message,
      path: origin.path,
      ...origin.locate(['id']),
    })

  const settled: Copies[] = []
  const renamed: Copies[] = []
  for (const [id, namesakes] of groupBy(extensions, (extension) => extension.id)) {
    const usable = namesakes.filter((extension) => {
      const rival = namesakes.find(
        (other) => other.package === extension.package && !isSame(other, extension),
      )
      if (!rival) return true
      const message = `${extension.origin.path} and ${rival.origin.path} both define the ${extension.kind} "${id}". Rename or remove one.`
      report('error', extension, message)
      return false
    })
    const variants = foldCopies(usable)
    for (const members of variants) {
      // A source outside every package has no prefix to take, and keeps the plain id.
      const prefix = members.every((member) => member.package) && members[0].package
      if (variants.length === 1 || !prefix) settled.push({ id, members })
      else renamed.push({ id: `${prefix}-${id}`, members })
    }
  }

  const taken = new Map(settled.map(({ id, members }) => [id, members[0]]))
  for (const copies of renamed) {
    const [first] = copies.members
    const other = extensions.find((each) => each.id === first.id && !copies.members.includes(each))!
    const clash = `${other.origin.path} is a different ${first.kind} that is also called "${first.id}"`
    const holder = taken.get(copies.id)
    if (holder) {
      const message = `${clash}, and "${copies.id}" is taken by ${holder.origin.path}. Rename one of them.`
      for (const member of copies.members) report('error', member, message)
    } else {
      report(
        'warning',
        first,
        `${clash}, so this one is built as "${copies.id}". Rename it to choose its id yourself.`,
      )
      taken.set(copies.id, first)
      settled.push(copies)
    }
  }
  return settled
}

function foldCopies(namesakes: Extension[]): Copies['members'][] {
  const variants: Copies['members'][] = []
  for (const extension of namesakes) {
    const same = variants.find(([first]) => isSame(first, extension))
    if (same) same.push(extension)
    else variants.push([extension])
  }
  return variants
}

function isSame(a: Extension, b: Extension): boolean {
  const anywhere = { origin: undefined, package: undefined }
  return a === b || isDeepStrictEqual({ ...a, ...anywhere }, { ...b, ...anywhere })
}
