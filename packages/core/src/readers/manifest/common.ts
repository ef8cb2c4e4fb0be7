// The fields that manifests of every type share.
import { dataOf, defined } from '../../model/data.ts'
import type { Deployment } from '../../model/extension.ts'
import type { Spelling } from '../../model/spelling.ts'
import { canonicalTarget } from '../../model/target-ids.ts'
import { platforms } from '../fields/platforms.ts'
import * as value from '../fields/values.ts'
import type { Draft, Extras } from './draft.ts'

const SHARED = {
  title: value.text,
  version: value.text,
  author: value.text,
  license: value.text,
  homepage: value.text,
  category: value.text,
  keywords: value.sentences,
  capabilities: value.sentences,
  requires: value.sentences,
  platforms,
}

export const SHARED_KEYS: Spelling = [
  ...['id', 'type', 'name', 'description', 'memory', ...Object.keys(SHARED)],
  { deployment: ['pathTemplate', 'pathOverrides', 'additionalFiles', 'autoInstall', 'core'] },
]

/** The schema reports values of the wrong form, and a source with errors is never built. */
function readDeployment({ take }: Draft): Deployment {
  const field = (key: string) => take(['deployment', key])
  const overrides = field('pathOverrides')
  const byTarget = Object.entries(dataOf(overrides)).map(
    ([target, path]) => [canonicalTarget(target), String(path)] as const,
  )
  return defined({
    pathTemplate: value.text.read(field('pathTemplate')),
    pathOverrides: byTarget.length > 0 ? Object.fromEntries(byTarget) : undefined,
    core: value.flag.read(field('core')),
    autoInstall: value.flag.read(field('autoInstall')),
  })
}

export function readCommon(draft: Draft): Required<Omit<Extras, 'lack'>> {
  const fields: Extras['fields'] = {
    deployment: { value: readDeployment(draft), at: ['deployment'] },
  }
  for (const [field, type] of Object.entries(SHARED)) {
    const at = [field === 'title' ? 'name' : field]
    const read = type.read(draft.take(at))
    const isEmpty = Array.isArray(read) && read.length === 0
    if (read !== undefined && !isEmpty) fields[field] = { value: read, at }
  }
  // Prompts and tools have a category of their own, which often repeats the general one.
  const own = ['metadata', 'category']
  const category = draft.peek(own)
  if (category !== undefined && (fields.category?.value ?? category) === category) {
    fields.category = { value: draft.take(own), at: own }
  }
  const listed = value.strings(draft.take(['deployment', 'additionalFiles'])) ?? []
  const files = listed.map((file, index) => ({
    file,
    field: ['deployment', 'additionalFiles', index],
  }))
  return { fields, files }
}
